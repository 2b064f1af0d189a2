"""The promise, over random trees and random alignments."""

from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from mtrain_markup.markup.parsing import parse
from tests.support import CASES, GUARANTEEING, ChaoticDecoder, ScriptedDecoder, is_well_formed, tag_bag, translator

seeded = settings(max_examples=100, derandomize=True, deadline=None, database=None)

TEXT = st.sampled_from(
    ["Haus", "das ", " ist ", " ", "  ", ".", ", ", "(", ")", "&amp;", "&lt;", "&#160;", "E-Mail", "„", "“", "é", "|"]
)
POINTS = st.sampled_from(["<x/>", "<br/>", "<!-- a > b -->", "<![CDATA[<b>]]>", '<ph id="1">&lt;i&gt;</ph>', "<?p?>"])
RANGES = st.sampled_from(['<bx id="1"/>', '<ex id="1"/>', '<sc id="2"/>', '<ec startRef="2"/>'])
VERBATIM = [" %2$.1f ", " {name} ", " https://example.org/a?b=1&amp;c ", " a.b@example.org ", " __xml_0__ "]


def trees(leaves):
    def element(children):
        attribute = st.sampled_from(["", "", "", ' translate="no"'])
        return st.builds("<g{}>{}</g>".format, attribute, st.lists(children, max_size=4).map("".join))

    return st.lists(st.recursive(leaves, element, max_leaves=8), max_size=7).map("".join).map(number_elements)


def number_elements(text):
    numbers = count()
    first, *rest = text.split("<g")
    return first + "".join(f'<g n="{next(numbers)}"{piece}' for piece in rest)


def parents(text):
    root = etree.fromstring(f"<r>{text}</r>")
    return {element.get("n"): element.getparent().get("n") for element in root.iter("g")}


@pytest.mark.parametrize("strategy", GUARANTEEING)
@seeded
@given(source=trees(TEXT | TEXT | POINTS | st.sampled_from(VERBATIM)), seed=st.integers(0, 999), force=st.booleans())
def test_every_tag_arrives_well_formed_and_nested_as_in_the_source(strategy, source, seed, force):
    result = translator(ChaoticDecoder(seed), strategy, force_masks=force).translate(source)
    assert tag_bag(result.text) == tag_bag(source)
    assert is_well_formed(result.text)
    assert parents(result.text) == parents(source)
    assert [(tag.tag, tag.offset) for tag in result.tags] == [(t.markup, t.offset) for t in parse(result.text).tags]
    for verbatim in VERBATIM:
        assert result.text.count(verbatim.strip()) == source.count(verbatim.strip())


@pytest.mark.parametrize("strategy", GUARANTEEING)
@seeded
@given(source=trees(TEXT | POINTS | RANGES), seed=st.integers(0, 999))
def test_overlapping_xliff_ranges_leave_the_xml_well_formed(strategy, source, seed):
    output = translator(ChaoticDecoder(seed), strategy).translate(source).text
    assert tag_bag(output) == tag_bag(source)
    assert is_well_formed(output)


@pytest.mark.parametrize("strategy", GUARANTEEING)
@seeded
@given(source=trees(TEXT | POINTS), seed=st.integers(0, 999))
def test_conservative_handling_drops_whole_pairs_and_reports_them(strategy, source, seed):
    result = translator(ChaoticDecoder(seed), strategy, uncertain="conservative").translate(source)
    dropped = "".join(tag.tag for tag in result.tags if tag.status == "dropped")
    assert is_well_formed(result.text)
    assert tag_bag(result.text) + tag_bag(dropped) == tag_bag(source)
    assert all(tag.confidence < 0.5 for tag in result.tags if tag.status == "dropped")
    if "|" not in source and "<br/>" not in source:  # a pair that reaches over a boundary always stays
        assert all(tag.confidence >= 0.5 for tag in result.tags if tag.status != "dropped")


@pytest.mark.parametrize("strategy", GUARANTEEING)
@seeded
@given(
    pieces=st.lists(TEXT | POINTS | st.sampled_from(["<b>", "</b>", "<i>", "</i>", "<br>", " & "]), max_size=14),
    seed=st.integers(0, 999),
)
def test_ill_formed_input_keeps_its_tags(strategy, pieces, seed):
    source = "".join(pieces)
    assert tag_bag(translator(ChaoticDecoder(seed), strategy).translate(source).text) == tag_bag(source)


@pytest.mark.parametrize("strategy", GUARANTEEING)
@seeded
@given(
    words=st.lists(st.sampled_from(["Haus", "<b>Tür</b>", "<i>ein <u>Buch</u></i>", "."]), min_size=1),
    seed=st.integers(0, 999),
)
def test_no_space_appears_just_inside_a_pair(strategy, words, seed):
    output = translator(ChaoticDecoder(seed), strategy).translate(" ".join(words)).text
    assert not [name for name in "biu" if f"<{name}> " in output or f" </{name}>" in output]


@pytest.mark.parametrize("strategy", GUARANTEEING)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_an_engine_that_copies_gives_back_the_source(strategy, case):
    source = case["source"]
    if case["id"] in ("lm-symbol-2", "punct-5", "nbsp-4", "emoji-3"):  # spacing and spelling are normalized
        assert tag_bag(translator(ScriptedDecoder(), strategy, target="de-AT").translate(source).text) == tag_bag(
            source
        )
    else:
        assert translator(ScriptedDecoder(), strategy, target="de-AT").translate(source).text == source
