"""A placeholder's reader says what it asks for, and everything else goes by that."""

import pytest

from mtrain_markup.markup.checking import check
from mtrain_markup.markup.editing import as_text
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Argument
from mtrain_markup.markup.syntaxes import printf


@pytest.mark.parametrize(
    ("placeholder", "argument"),
    [
        ("%s", Argument("%", None, "s")),
        ("%2$5i", Argument("%", "2", "d")),
        ("%,d", Argument("%", None, "d")),
        ("%b", Argument("%", None, "b")),
        ("%lu", Argument("%", None, "lu")),
        ("%.*f", Argument("%", None, "*f")),
        ("%(name)s", Argument("%", "name", "s")),
        ("%&lt;name&gt;d", Argument("%", "name", "d")),
        ("%[2]v", Argument("%", "2", "v")),
        ("%1$tY", Argument("%", "1", "t")),
        ("%<PRIu64>", Argument("%", None, "<PRIu64>")),
        ("%Y", Argument("%", None, "Y", is_certain=False)),
        ("{}", Argument("{", None, "")),
        ("{0:N2}", Argument("{", "0", "")),
        ("{day, date, short}", Argument("{", "day", "date")),
        ("%%", None),
        ("{{name}}", None),
    ],
)
def test_the_reader_leaves_the_argument_on_the_span(placeholder, argument):
    assert [span.argument for span in parse(f"It is {placeholder} now").spans] == [argument]


def test_a_number_sign_is_the_argument_of_its_plural():
    segment = parse("{n, plural, other {{g, select, other {# files}}}}")
    assert [span.argument for span in segment.spans if span.argument] == [Argument("{", "n", "")]


def test_placeholders_that_are_a_pair_keep_their_arguments():
    segment = parse("See the %1$shelp page%2$s.")
    arguments = [Argument("%", "1", "s"), Argument("%", "2", "s")]
    assert [tag.argument for tag in segment.tags] == arguments
    assert [span.argument for span in as_text(segment, [0, 1]).segment.spans] == arguments


@pytest.mark.parametrize("first", ["%d", "%b", "%,d", "%tY"])
def test_swapped_positional_arguments_are_an_error(first):
    problems = check(parse(f"Set {first} for %s"), parse(f"Für %s setze {first}"))
    assert [problem.kind for problem in problems] == ["swapped-arguments"]


@pytest.mark.parametrize(
    ("text", "is_java", "directives"),
    [("% d of %sfiles, 5%%", False, ["% d", "%s", "%%"]), ("(%(d) and %,.2f%n", True, ["%(d", "%,.2f", "%n"])],
)
def test_a_format_string_has_no_doubtful_directives(text, is_java, directives):
    assert [text[each.start : each.end] for each in printf.directives(text, is_java=is_java)] == directives
