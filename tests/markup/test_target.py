import pytest

from mtrain_markup import InputError, Placement
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.target import Target


def test_placed_tags_are_the_sources_with_their_partners():
    source = parse("<b>red</b> <i>car</i> {n}")
    places = [("<i>", 0, 2), ("</i>", 5, 3), ("<b>", 6, 0), ("</b>", 10, 1)]
    placements = [Placement(tag, offset, 0.8, "placed", index) for tag, offset, index in places]
    target = Target.placed(parse("coche rojo {n}"), placements, source.tags)
    assert target.segment == parse("<i>coche</i> <b>rojo</b> {n}")
    assert target.origins == (2, 3, 0, 1)


def test_a_result_lists_dropped_tags_last():
    dropped, kept = Placement("<x/>", None, 0.1, "dropped", 0), Placement("<y/>", 2, 0.9, "placed", 1)
    result = Target.placed(parse("abc"), [dropped, kept]).result("<x/>de<y/>f")
    assert (result.text, result.tags, result.source) == ("ab<y/>c", (kept, dropped), "<x/>de<y/>f")


def test_values_follow_a_rewritten_text():
    target = Target.of(parse("<b>Hi</b> {name}"))
    assert target.rewritten("Hi,  {name}", target.tags).segment == parse("<b>Hi</b>,  {name}")


def test_a_failure_keeps_the_segment():
    result = Target.failure(parse("a <b>c</b>"), InputError("too long.")).result()
    assert (result.text, result.error) == ("a <b>c</b>", "too long")


def test_no_tag_lacks_an_origin():
    with pytest.raises(ValueError, match="origin"):
        Target(parse("a<x/>"))


def test_halves_that_are_written_alike_keep_their_kinds_when_tags_have_changed_order():
    source = parse("[one](a.md) **two**", ["markdown"])
    places = [("**", 0, 2), ("**", 4, 3), ("[", 5, 0), ("](a.md)", 9, 1)]
    placements = [Placement(tag, offset, 0.8, "placed", index) for tag, offset, index in places]
    target = Target.placed(parse("zwei eins"), placements, source.tags)
    assert target.with_tags(target.tags).segment == parse("**zwei** [eins](a.md)", ["markdown"])


def test_halves_without_an_origin_take_turns():
    source = parse("**one** and **two**", ["markdown"])
    placements = [Placement("**", offset, 1.0, "placed") for offset in (0, 3, 8, 11)]
    assert Target.placed(parse("one and two"), placements, source.tags).segment == source
