"""Emphasis stays emphasis to CommonMark, wherever the translation puts it."""

from itertools import product

import pytest
from markdown_it import MarkdownIt

from mtrain_markup.formats.markdown.inline import MarkdownNotation
from mtrain_markup.markup.result import Placement
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.target import Target
from tests.formats.accenting import findings
from tests.formats.markdown.test_keywords import repaired

each_mark = pytest.mark.parametrize(("mark", "name"), [("*", "em"), ("_", "em"), ("**", "strong"), ("__", "strong")])


def rendered(source, template):
    """In the template, a digit stands for that tag of the source."""
    notation, text, placements = MarkdownNotation({}, "paragraph"), "", []
    source = notation.read(source, ())
    for each in template:
        if each.isdigit():
            placements.append(Placement(source.tags[int(each)].markup, len(text), 1.0, "placed", int(each)))
        else:
            text += each
    target = Target.placed(Segment(text), placements, source.tags)
    return MarkdownIt().renderInline(notation.finished(notation.escaped(target, source), source).render())


@each_mark
def test_emphasis_that_has_moved_before_a_link(mark, name):
    for before, words, after in product(["请", "请，", "So "], ["小心", "「小心」", "(gut) "], ["打开", "，打开"]):
        found = rendered(f"Open [the file](a.md) with {mark}care{mark}.", f"{before}2{words}3{after}0文件1")
        emphasis = words.replace(words.strip(), f"<{name}>{words.strip()}</{name}>")
        assert found == f'{before}{emphasis}{after}<a href="a.md">文件</a>'


@each_mark
def test_two_emphases_do_not_become_one_inside_the_other(mark, name):
    found = rendered(f"{mark}Open{mark} and {mark}Close{mark}", "0「打开」1和2「关闭」3")
    assert found == f"<{name}>「打开」</{name}>和<{name}>「关闭」</{name}>"


@pytest.mark.parametrize(
    ("source", "target", "kinds"),
    [
        ("**Open** and **Close**", "**「打开」**和**「关闭」**", ["refused"]),
        ("**Open** and **Close**", "「**打开**」和「**关闭**」", []),
        ("*Read *Emma* now*", "*Lies *Emma* jetzt*", []),
    ],
)
def test_check_finds_an_end_that_is_read_as_a_start(tmp_path, source, target, kinds):
    assert [kind for _, kind in findings(tmp_path, source, target)] == kinds


def test_repair_puts_the_stop_after_such_an_end(tmp_path):
    assert (
        repaired(tmp_path, "**Open.** Then **close**.\n", "**打开。**然后**关闭**。\n") == "**打开**。然后**关闭**。\n"
    )
