import pytest

from mtrain_markup import InputError
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import Protection


def protected(text, **options):
    segment = parse(text)
    return [segment.text[start:end] for start, end, _ in Protection(**options).find(segment)]


@pytest.mark.parametrize(
    "item",
    [
        *["%s", "%d", "%2$.1f", "%-10s", "%05.2lf", "%lld", "%zu", "%*d", "%.*s", "%#x", "%'d", "% d", "%+d", "%%"],
        *["%(name)s", "%@", "%1$@", "%1", "%1$tY", "%PRODUCTNAME", "%user%", "%{count}", "$(ARG1)", "$HOME"],
        *["{0}", "{}", "{name}", "{größe}", "{{name}}", "{{ a | b }}", "{0:N2}", "{n,number,#}", "{ $n }", "${sum}"],
        *["https://example.org/a_(b)?q=1&amp;r=2#top", "ftp://[::1]:21/x", "www.example.org/ä", "file:///tmp/x"],
        *["erika.muster+news@mail.example.org", "&product;", "__xml_0__", "C:\\neu\\test", "\\n"],
    ],
)
@pytest.mark.parametrize("frame", ["Siehe {} hier", "({}).", "„{}“, ja", "<b>{}</b>", "&quot;{}&quot;"])
def test_found_whole_and_without_the_punctuation_around_it(item, frame):
    assert protected(frame.replace("{}", item)) == [item]


@pytest.mark.parametrize("text", ["50 % der Fälle", "50% der Fälle", "100%ig", "die 5%-Hürde", "a &amp; b"])
def test_ordinary_text_is_not_protected(text):
    assert protected(text) == []


def test_adjacent_placeholders_stay_apart():
    assert protected("%s%d%% %dx%d {0}{1}") == ["%s", "%d", "%%", "%d", "%d", "{0}", "{1}"]


def test_translate_no_is_inherited_until_a_translate_yes():
    assert protected('a <p translate="no">b <i>c</i> <q translate="yes">d</q> e</p>') == ["b c ", " e"]


def test_elements_are_named_with_or_without_a_class():
    text = '<code>a</code> <span class="x cmd">b</span> <span>c</span>'
    assert protected(text, elements=["code", "span.cmd"]) == ["a", "b"]


def test_a_users_pattern_goes_before_the_built_in_ones():
    assert protected("Ticket AB-12%s und %s", patterns={"ticket": r"[A-Z]+-\d+%s"}) == ["AB-12%s", "%s"]


@pytest.mark.parametrize(("name", "pattern"), [("xml", "a"), ("two words", "a"), ("fine", "(")])
def test_a_bad_pattern_is_refused_by_name(name, pattern):
    with pytest.raises(InputError, match=name):
        Protection({name: pattern})
