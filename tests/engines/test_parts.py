"""All five kinds of markup through engines that reverse, or reorder and drop at random."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mtrain_markup.engines.phrase_based.base import Decoder, Forced
from mtrain_markup.markup.parsing import parse
from tests.support import GUARANTEEING, ChaoticDecoder, ScriptedDecoder, translator, with_options, word_by_word

WORDS = {"Datei": "file", "Dateien": "files", "öffnen": "open", "Seite": "page", "Zahl": "number", "datei": "file"}
WORDS |= {"der": "l'", "fünf": "五", "5": "6", "leer": ""}


class Reversing(Decoder):
    """Reverses the words as far as it may. It gets 5 wrong, and drops `leer` unless that stands alone."""

    def translate(self, request):
        def translate_word(word):
            return ["empty"] if request.words == ("leer",) else WORDS.get(word, word).split()

        return word_by_word(request, translate_word, list.reverse)

    def close(self):
        pass


def translated(source, *syntaxes, decoder=None, **options):
    made = translator(decoder or Reversing(), **options)
    made = with_options(made, syntaxes=frozenset(syntaxes))
    return made.translate(source)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<li>Seite</li><li>Zahl</li>", "<li>page</li><li>number</li>"),
        ("Seite\\n  - Datei öffnen\tZahl|Seite", "page\\n  - open file\tnumber|page"),
        ("<b>Datei öffnen\nSeite</b>", "<b>open file\npage</b>"),
        ("Seite<script>Datei öffnen</script>", "page<script>Datei öffnen</script>"),
        ("Datei <x/> öffnen Seite", "page open <x/> file"),
        ("%d Dateien %s öffnen", "files %d open %s"),
        ("%1$d Dateien %2$s öffnen", "open %2$s files %1$d"),
        ("Seite „<b>Datei</b>“ öffnen", "open “<b>file</b>” page"),
        ("Seite '%s' (Zahl)", "(number) '%s' page"),
        ("&lt;Datei&gt; öffnen", "open &lt;file&gt;"),
        ("Datei<sup>1</sup> öffnen", "open file<sup>1</sup>"),
        ("5 m<sup>2</sup> Seite", "page 5 m<sup>2</sup>"),
        ("Seite 5", "5 page"),
        ("Datei <b>leer</b>", "<b>empty</b> file"),
        ("DATEI <b>ÖFFNEN</b> %s", "%s <b>OPEN</b> FILE"),
        ("<u>D</u>atei öffnen", "open <u>f</u>ile"),
        ("&laquo; Datei öffnen", "&laquo; open file"),
        ("Datei öffnen »", "open file »"),
        ("Datei öffnen,", "open file"),
        ("- [x] Datei öffnen", "- [x] open file"),
        ('öffnen <a href=\\"x\\">Datei<\\/a>', '<a href=\\"x\\">file<\\/a> open'),
        ('Seite &lt;a href="<x/>"&gt;Datei öffnen&lt;/a&gt;', 'page &lt;a href="<x/>"&gt;open file&lt;/a&gt;'),
        ("{ $n -> [one] Datei *[other] { $n } Dateien }", "{ $n -> [one] file *[other] files { $n } }"),
        ("Seite %dms", "%dms page"),
        (
            "Seite {n, plural, one {<b>#</b> Datei} other {{g, select, other {# Dateien}}}}",
            "{n, plural, one {file <b>#</b>} other {{g, select, other {files #}}}} page",
        ),
        ("{n, plural, other {# der}}", "{n, plural, other {l' #}}"),
        ("''{0}'' öffnen", "open ''{0}''"),
    ],
)
def test_nothing_but_prose_moves(source, expected):
    result = translated(source)
    assert (result.text, result.problems) == (expected, ())
    assert [(tag.tag, tag.offset) for tag in result.tags] == [(t.markup, t.offset) for t in parse(expected).tags]
    assert [parse(source).tags[tag.source_index].markup for tag in result.tags] == [tag.tag for tag in result.tags]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("&Datei öffnen", "open &file"),
        ("Dat_ei öffnen", "open fil_e"),
        ("~fünf", "五(~F)"),
        ("&amp;Zahl", "&amp;number"),
    ],
)
def test_an_accelerator_gets_a_letter_of_its_word(source, expected):
    assert translated(source, "accelerators").text == expected


def test_markdown_pairs_follow_their_words():
    assert translated("# [Datei](a_b.md) **öffnen**", "markdown").text == "# **open** [file](a_b.md)"


def test_the_target_languages_plural_forms_are_supplied():
    result = translated("{n, plural, one {Datei} other {<b>#</b> Dateien}}", target="pl")
    assert result.text == "{n, plural, one {file} few {files <b>#</b>} many {files <b>#</b>} other {files <b>#</b>}}"
    assert [problem.kind for problem in result.problems] == ["plural-form"]
    assert translated("{n, plural, =1 {Datei} other {Dateien}}").text == "{n, plural, =1 {file} other {files}}"


def test_an_apostrophe_never_quotes_icus_syntax():
    assert translated("{n, select, other {der}}").text == "{n, select, other {l’}}"


@pytest.mark.parametrize("value", ["$NAME", "https://example.org/a", "%s", "max_size"])
def test_no_word_is_glued_to_a_value(value):
    words = [each for each in ("max", "_", "size") if value == "max_size"] or [
        "__url__" if ":" in value else "__placeholder__"
    ]
    size = len(words)
    decoder = ScriptedDecoder(f"{' '.join(words)} |0-{size - 1}| that |{size}-{size + 1}| ||| {size}-{size}")
    assert translated(f"{value}, die", decoder=decoder).text == f"{value} that"


def test_a_malformed_segment_is_kept_and_reported():
    result = translated("Datei {n, plural, one {öffnen")
    assert result.text == "Datei {n, plural, one {öffnen"
    assert "lacks a brace" in result.error


@pytest.mark.parametrize(("value", "zones"), [("%d", ((1, 3),)), ("{{count}}", ((1, 3),)), ("{name}", ())])
def test_a_number_stays_beside_what_it_counts(value, zones):
    decoder = ScriptedDecoder()
    translated(f"Jetzt {value} Dateien öffnen", decoder=decoder)
    assert decoder.requests[0].zones == zones


def test_a_value_stays_in_its_clause():
    decoder = ScriptedDecoder()
    translated("Seite: %s öffnen.", decoder=decoder)
    assert (decoder.requests[0].walls, decoder.requests[0].forced) == ((1, 2, 4), (Forced(2, 3, ("__placeholder__",)),))


PROSE = st.sampled_from(["Haus", "das Buch", "ist da", "Ende.", "„gut so“", "(hier)"])
VALUES = st.sampled_from(["%s", "%d", "{name}", '<x id="1"/>', "<%= a %>", "$HOME", "https://a.org/b"])
MARKERS = st.sampled_from(["Haus<!-- a -->", "{\\an8}Haus", "Haus<sup>1</sup>"])
COPIED = st.sampled_from(["max_size", "--dry-run", '<i translate="no">a b</i>', "20 €", "`a b`"])
BOUNDARIES = ["\\n", "\t", "<hr/>", " | "]
PAIRS = [("<b>", "</b>"), ("<0>", "</0>"), ("{{#a}}", "{{/a}}"), ("[b]", "[/b]"), ("&lt;u&gt;", "&lt;/u&gt;")]
PAIRS += [('<x id="START_LINK"/>', '<x id="CLOSE_LINK"/>'), ("<li>", "</li>"), ("{n, plural, one {a} other {", "}}")]


def messages(children):
    inside = st.lists(children, min_size=1, max_size=3).map(" ".join)
    return st.builds(lambda pair, text: f"{pair[0]}Tür {text}{pair[1]}", st.sampled_from(PAIRS), inside)


MESSAGES = st.lists(
    st.recursive(PROSE | PROSE | VALUES | MARKERS | COPIED | st.sampled_from(BOUNDARIES), messages, max_leaves=6),
    min_size=1,
    max_size=5,
).map(" ".join)


@pytest.mark.parametrize("strategy", GUARANTEEING)
@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(source=MESSAGES, seed=st.integers(0, 999))
def test_all_five_kinds_survive_a_careless_engine(strategy, source, seed):
    result = translated(source, decoder=ChaoticDecoder(seed), strategy=strategy)
    assert result.error is None
    assert [problem for problem in result.problems if problem.severity == "error"] == []
    ours, theirs = parse(source), parse(result.text)
    assert sorted(tag.markup for tag in theirs.tags) == sorted(tag.markup for tag in ours.tags)
    for span in ours.spans:
        assert result.text.count(ours.written(span)) >= source.count(ours.written(span))


@pytest.mark.parametrize("boundary", [*BOUNDARIES, "<br/>", "</p><p>"])
@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(seed=st.integers(0, 999))
def test_no_word_crosses_a_boundary(boundary, seed):
    source = f"Links <b>links</b> %s{boundary}Rechts <i>rechts</i> {{0}}"
    left, right = translated(source, decoder=ChaoticDecoder(seed)).text.lower().split(boundary.strip(" "))
    assert not any(each in left for each in ("rechts", "<i>", "{0}"))
    assert not any(each in right for each in ("links", "<b>", "%s"))


def test_a_value_that_a_phrase_based_engine_puts_before_the_words_is_doubtful():
    made = translator(Reversing())
    leading, following = (made.translate(source) for source in ("öffnen <x/>", "<x/> öffnen"))
    assert (leading.text, following.text) == ("<x/> open", "open <x/>")
    assert (leading.tags[0].doubtful, following.tags[0].doubtful) == (True, False)
