import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mtrain_markup.markup import syntaxes
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Segment, Tag
from mtrain_markup.markup.syntaxes import OPTIONAL, xml
from mtrain_markup.markup.tree import build_tree
from tests.support import CASES


def shape(text, **options):
    return [(tag.kind, tag.offset, tag.partner) for tag in parse(text, **options).tags]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_hard_segments_split_into_their_text_and_render_back(case):
    assert xml.read(case["expected"]).text == case["plain"]
    assert parse(case["source"]).render() == case["source"]


@settings(max_examples=500, derandomize=True, database=None)
@given(st.lists(st.sampled_from([*"<>/\"' =a!?-&;", "<!--", "-->", "<ph i='1'>", "</ph>", "<![CDATA[", "]]>"])))
def test_any_string_renders_back(pieces):
    assert parse("".join(pieces)).render() == "".join(pieces)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a<b>c</b>", [("open", 1, 1), ("close", 2, 0)]),
        ("<B>c</b>", [("open", 0, 1), ("close", 1, 0)]),
        ("a<br>b<link>c</link>", [("point", 1, None), ("open", 2, 2), ("close", 3, 1)]),
        ("a</i>b<b>", [("close", 1, None), ("open", 2, None)]),
        ("<ph>a</ph>", [("open", 0, 1), ("close", 1, 0)]),
        ('<ph id="1">a<sub>b<ph id="2">c</ph></sub></ph>d', [("point", 0, None)]),
        ('<bpt i="1">{</bpt>a<ept i="1">}</ept>', [("open", 0, 1), ("close", 1, 0)]),
        ('<bx id="1"/>a<ex id="2"/>', [("open", 0, 1), ("close", 1, 0)]),
        ('<bx id="1" rid="a"/>a<ex id="1" rid="b"/>', [("open", 0, None), ("close", 1, None)]),
        ('<it pos="end">}</it>a<em/>', [("close", 0, None), ("point", 1, None)]),
        ("<a title=Anna's>b</a>", [("open", 0, 1), ("close", 1, 0)]),
        ("a < b > c <3", []),
    ],
)
def test_kinds_offsets_and_partners(text, expected):
    assert shape(text) == expected


def test_in_documents_a_bare_ph_is_native_code():
    assert shape("<ph>a</ph>b", bare_native_code=True) == [("point", 0, None)]


def test_an_xml_element_keeps_its_pair_when_a_range_overlaps_it():
    tree = build_tree(parse('<bx id="1"/>a<g>b<ex id="1"/>c</g>'))
    assert [(element.opening, element.closing) for element in tree.descendants()] == [(0, None), (1, 3), (None, 2)]


def test_a_tag_outside_the_text_is_refused():
    with pytest.raises(ValueError, match="outside the text"):
        Segment("ab", (Tag("<x/>", "point", 3),))


def test_the_quick_look_for_prose_hides_no_markup(monkeypatch):
    chance = random.Random(1)
    pieces = [*"ab cD.:!-()',…。", "www", "src", "ex", "<b>", "</b>", " ", "mailto"]
    lines = ["".join(chance.choices(pieces, k=6)) for _ in range(4000)] + [case["source"] for case in CASES]
    quick = [parse(line, OPTIONAL) for line in lines]
    assert syntaxes.is_prose("Well, it's (nearly) done: see the e-mail!")
    monkeypatch.setattr(syntaxes, "is_prose", lambda text: False)
    assert [line for line, segment in zip(lines, quick, strict=True) if parse(line, OPTIONAL) != segment] == []
