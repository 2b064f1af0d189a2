"""Which of a target's tags is which of its source's."""

import pytest

from mtrain_markup.markup.checking.matching import counterparts, origins_of
from mtrain_markup.markup.parsing import parse


@pytest.mark.parametrize(
    ("source", "target", "origins"),
    [
        ("<b>a</b> <i>b</i>", "<i>b</i> <b>a</b>", [2, 3, 0, 1]),
        ('<g id="1">a</g> <g id="2">b</g>', '<g id="2">b</g> <g id="1">a</g>', [2, 3, 0, 1]),
        ('<a href="/en" title="Help">a</a>', '<a href="/de" title="Hilfe">a</a>', [0, 1]),
        ("<b>a</b>", "<b>a</b> <b>b</b> <u>c</u>", [0, 1, None, None, None, None]),
        ("<b>a</b>", "a</b>", [1]),
        ("{n, plural, other {<b>#</b>}}", "{n, plural, one {<b>#</b>} other {<b>#</b>}}", [0, 1, 0, 1]),
    ],
)
def test_origins(source, target, origins):
    assert origins_of(parse(source), parse(target)) == origins


@pytest.mark.parametrize(
    ("source", "target", "ids_bind", "found"),
    [
        ('<x id="1"/>a', '<x id="7"/>a', False, {0: 0}),
        ('<x id="1"/>a', '<x id="7"/>a', True, {}),
        ('<x id="1" ctype="lb"/>a<x id="2" ctype="image"/>', 'a<x id="1" ctype="image"/>', False, {1: 0}),
        ('<g id="1">a</g>', '<g id="1"/>a', True, {0: 0, 1: 0}),
        ('<span class="a">a</span>', '<span class="b">a</span>', False, {0: 0, 1: 1}),
        ("<b>a</b>", "a</b>", False, {1: 0}),
    ],
)
def test_tagging_recognizes_a_tag_in_any_spelling(source, target, ids_bind, found):
    assert counterparts(parse(source), parse(target), ids_bind=ids_bind) == found
