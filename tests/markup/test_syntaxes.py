"""What each spelling is read as. The samples are model-written, after each grammar's documentation."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mtrain_markup import InputError
from mtrain_markup.markup.limits import DEEPEST_CHOICE, syntax_fault
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.syntaxes import OPTIONAL, check_syntaxes

FRAMES = ["Open {} now", "({}).", "„{}“, yes", "<b>{}</b>"]


def spans(text, *syntaxes):
    segment = parse(text, syntaxes)
    return [(segment.written(span), span.role) for span in segment.spans]


def tags(text, *syntaxes):
    return [(tag.markup, tag.role, tag.partner) for tag in parse(text, syntaxes).tags]


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize(
    "value",
    [
        *["%<n>d", "%<total>.2f", "%-5<n>d", "%[1]s", "%[2]*d", "%1$#@x@", "%(user.name)s", "%file.name%", "%L1"],
        *["%1!s!", "%1%", "%<PRIu64>", "%<s", "%site", "%%name%%", "<%= x.y %>", "<<Name>>", ":name", ":smile:"],
        *["@user", "#topic", "!link", "[node:title]", "[[name]]", "[% x %]", "[_1]", '[gallery size="a b"]'],
        *["${a.b()}", "${x:-y}", "#{a[0]}", "{ NUMBER($n) }", "{ -brand }", "{$a->b}", "{name!r:>{w}}", "{{{raw}}}"],
        *["C:\\Program Files\\New Folder\\table.txt"],
        *["{!Account.Name}", "{a + b}", "((name))", "[#name]"],
        *["{% now 'Y' %}", "$t(a.b)", "@:menu.file", "*|FNAME|*", "\\(name)", "$NAME$", "{n, number, integer}"],
    ],
)
def test_a_placeholder_is_one_value(value, frame):
    assert spans(frame.replace("{}", value)) == [(value, "value")]


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize(
    "code",
    [
        *["max_file_size", "_private", "/usr/share/list", "~/new/table", "./run.sh", "docs/open-file.md", "notes.txt"],
        *["*.odt", ".bashrc", "os.path.join", "--dry-run", "--color=never", "-v", "close()", "range(1, 5)", "getName"],
        *["std::vector", "mode=fast", "`open file`", "``a b``", ":ref:`page styles <page-style>`", "text/html"],
        *["example.com/help/new-file", "--color[=WHEN]", "[!NOTE]"],
        *["$1,299.50", "12,50 €", "USD 30", "2.5 cm", "10 MB"],
    ],
)
def test_code_and_amounts_are_copied_whole(code, frame):
    assert spans(frame.replace("{}", code)) == [(code, "copied")]


@pytest.mark.parametrize(
    "prose",
    [
        *["and/or", "the file(s)", "Datei(en)", "Nutzer(innen)", "e.g. this, i.e. that", "z.B. Name und -pfad"],
        *["read/write/execute", "Ein-/Ausgabe", "<b>On</b>/Off", "Note: at 10:30", "<b>Note</b>:this", "C# and #1"],
        *["Press [Enter] or [see below]", 'the "Heading 2" style', "it's 5 o'clock", "a < b and c > d", "R&D"],
    ],
)
def test_prose_stays_prose(prose):
    assert spans(prose) == []


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        *[("<0>", "</0>"), ("&lt;12&gt;", "&lt;/12&gt;"), ("{1>", "<1}"), ("{b>", "<b}"), ("%s", "%s"), ("{0}", "{1}")],
        *[("{{#a}}", "{{/a}}"), ("{{#if x}}", "{{/if}}"), ("{{if .X}}", "{{end}}"), ("{% if a %}", "{% endif %}")],
        *[("<% if a %>", "<% end %>"), ("[b]", "[/b]"), ("[url=https://a.org]", "[/url]"), ("{\\i1}", "{\\i0}")],
        *[("{{link}}", "{{/link}}"), ("%{b}", "%{/b}")],
        *[("{i}", "{/i}"), ("%{link_start}", "%{link_end}"), ("{$START_LINK_1}", "{$CLOSE_LINK}")],
        *[('<x id="START_LINK_1"/>', '<x id="CLOSE_LINK"/>'), ("<color=#f00>", "</color>")],
        *[('<ph id="1">&lt;b&gt;</ph>', '<ph id="2">&lt;/b&gt;</ph>'), ('&lt;a href="x?a&amp;b"&gt;', "&lt;/a&gt;")],
    ],
)
def test_a_pair_in_any_spelling(opening, closing):
    text = f"Read the {opening}help page{closing} first."
    assert tags(text) == [(opening, "pair", 1), (closing, "pair", 0)]
    assert parse(text).text == "Read the help page first."


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("From {start_date} to {end_date}", ["{start_date}", "{end_date}"]),
        ("%d file%s", ["%d", "%s"]),
        ("a {{#a}} <b>c {{/a}}</b>", ["{{#a}}", "{{/a}}"]),  # it would cross the element
        ("only </0> here", ["</0>"]),
    ],
)
def test_halves_that_form_no_pair_are_values(text, values):
    assert spans(text) == [(value, "value") for value in values]


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("<li>a</li><td>b</td>", ["boundary"] * 4),
        ("Font<text:line-break/>Size<w:tab/>Style", ["boundary"] * 2),
        ("Font<br>Size", ["boundary"]),
        ("Open the file and<br>save the table", ["marker"]),
        ('<g ctype="x-html-LI">a</g>', ["boundary"] * 2),
        ('a<x id="LINE_BREAK"/>b', ["boundary"]),
        ("<option>a</option><option>b</option>", ["boundary"] * 4),
        ("Use <option>-v</option> here", ["pair"] * 2),
        ("Delete <x/>?", ["value"]),
        ('<x id="INTERPOLATION"/>px', ["value"]),
        ("Usage: copy <file>", ["value"]),
        ("Delete it.<x/>", ["marker"]),
        ("<img/> Open it", ["marker"]),
        ("a <!-- b --> c", ["marker"]),
    ],
)
def test_a_tags_role(text, roles):
    assert [role for _, role, _ in tags(text)] == roles


def test_boundaries_in_text():
    assert spans("a\\nb\tc|d\ne") == [(each, "boundary") for each in ("\\n", "\t", "|", "\n")]
    assert spans('the "|" or <code>|</code> in C:\\new') == [("|", "copied"), ("C:\\new", "value")]
    assert parse("a\n  b&#10;c", is_wrapped=True).spans[0][:2] == (5, 10)


def test_percent_n_is_a_line_break_or_a_count():
    assert spans("Done.%nDelete %n files") == [("%n", "boundary"), ("%n", "value")]


def test_nothing_in_a_script_is_markup():
    for text in (
        "<script>if (a<b && c>d) {x}</script>",
        "&lt;script&gt;if (a&lt;b &amp;&amp; c&gt;d) {x}&lt;/script&gt;",
    ):
        segment = parse(text)
        assert ([tag.role for tag in segment.tags], [span[:3] for span in segment.spans]) == (
            ["boundary"] * 2,
            [(0, len(segment.text), "copied")],
        )


def test_formulas_and_footnotes():
    assert spans("H<sub>2</sub>O in the table<sup>1</sup>") == [("H2O", "copied"), ("1", "copied")]
    assert spans('The table<a href="#n">1</a> in A<b>4</b>') == [("1", "copied")]


@pytest.mark.parametrize(
    ("text", "offset"),
    [("&Open", 0), ("Save &amp;As", 5), ("Pre_ferences", 3), ("~New", 0), ("A && &B", 5), ("max_size of _Table", 12)],
)
def test_an_accelerator(text, offset):
    assert [tag.offset for tag in parse(text, ["accelerators"]).tags] == [offset]
    assert not parse(text).tags


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a **b *c*** d", ["**", "*", "*", "**"]),
        ("![a](b_c_.png) ~~d~~ __e__", ["![", "](b_c_.png)", "~~", "~~", "__", "__"]),
        ("[a][c] and `*c* <i>`", ["[", "][c]"]),
        ("2 * 3 * 4, snake_case_name and \\*a\\*", []),
    ],
)
def test_markdown(text, expected):
    assert [markup for markup, _, _ in tags(text, "markdown")] == expected


def test_icu_at_any_depth():
    segment = parse("A {g, select, f {{n, plural, offset:1 =0 {'{'} other {<b>#</b> {x}}}} other {# b}}.")
    assert [
        (each.argument, each.kind, [segment.text[a:b] for _, a, b in each.branches]) for each in segment.choices
    ] == [
        ("g", "select", ["{n, plural, offset:1 =0 {'{'} other {# {x}}}", "# b"]),
        ("n", "plural", ["'{'", "# {x}"]),
    ]
    assert [segment.written(span) for span in segment.spans if span.role == "value"] == ["#", "{x}"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Hello {name, welcome", "never closed"),
        ("{n, plural, one {# file} other {# files}", "lacks a brace"),
        ("{n, select, a {" * (DEEPEST_CHOICE + 1) + "}}" * (DEEPEST_CHOICE + 1), "limit of 20"),
    ],
)
def test_malformed_text_is_named(text, cause):
    assert cause in syntax_fault(parse(text))


def test_an_unknown_syntax_is_refused():
    with pytest.raises(InputError, match="accelerators, markdown"):
        check_syntaxes(["rst"])


PIECES = [*"{}[]()<>%$#&_*`|\\'\" /.:", "a", "Word", "1", "s", "{n, plural, one {", "<b>", "</b>", "<0>", "</0>"]
PIECES += ["&lt;", "&gt;", "&amp;", "{{#a}}", "{{/a}}", "<sup>", "</sup>", "<script>", "</script>", "https://a.b/"]


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@example("[b]a[<i>/b] https://a.org", set())
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join), st.sets(st.sampled_from(sorted(OPTIONAL))))
def test_any_text_is_read_without_loss(text, syntaxes):
    segment = parse(text, syntaxes)
    assert segment.render() == text
    edges = [0, *(edge for span in segment.spans for edge in span[:2]), len(segment.text)]
    assert edges == sorted(edges)
    assert all(segment.tags[tag.partner].partner == n for n, tag in enumerate(segment.tags) if tag.partner is not None)


def test_an_address_ends_before_a_subtitle_code():
    assert [tag.markup for tag in parse("See https://a.org/{id}{\\an8} now").tags] == ["{\\an8}"]


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("$LINK_START$", "$LINK_END$"),
        ("$START_BOLD$", "$END_BOLD$"),
        ("$HELP_LINK_START$", "$HELP_LINK_END$"),
        ("%link_start%", "%link_end%"),
        ("%(link_start)s", "%(link_end)s"),
    ],
)
def test_named_halves_are_a_pair_whatever_stands_between_them(opening, closing):
    assert tags(f'Open {opening}"$NAME$"{closing} now') == [(opening, "pair", 1), (closing, "pair", 0)]
    assert spans(f"Open {opening} now") == [(opening, "value")]


def test_the_ends_of_a_period_are_no_pair():
    assert tags("From $START_DATE$ to $END_DATE$") == []
