"""Missing tags are inserted among pinned ones."""

import random

import pytest
from lxml import etree

from mtrain_markup.markup.checking.matching import origins_of
from mtrain_markup.markup.editing import only_tags
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.finishing.pinning import arrange_around


def arranged(source, pinned, proposal):
    return arrange_around(source, *(Target.of(each, origins_of(source, each)) for each in (pinned, proposal)))


@pytest.mark.parametrize(
    ("pinned", "proposal", "expected"),
    [
        ("<i>one</i> two three", "one <i>two</i> <b>three</b>", "<i>one</i> two <b>three</b>"),
        (
            "<u>one two</u> three <i>four</i>",
            "one <b>two three</b> <i>four</i>",
            "<u>one two</u><b> three</b> <i>four</i>",
        ),
        ("<b>one two <i>three</i>", "<b>one</b> two <i>three</i>", "<b>one</b> two <i>three</i>"),
    ],
)
def test_new_tags_give_way(pinned, proposal, expected):
    assert arranged(*map(parse, ("<b>eins</b> zwei <i>drei</i>", pinned, proposal))).render() == expected


def tagged_at_random(names, chance):
    parts = [f"w{number} " for number in range(8)]
    for name in chance.sample(names, len(names)):
        start, end = sorted(chance.choices(range(len(parts) + 1), k=2))
        inside = "".join(parts[start:end])
        parts[start:end] = [f"<{name}>{inside}</{name}>" if name != "x" else f"<x/>{inside}"]
    return parse("".join(parts))


@pytest.mark.parametrize("seed", range(4))
def test_pinned_tags_never_move_and_every_tag_arrives_well_formed(seed):
    chance, names = random.Random(seed), ["b", "i", "u", "em", "x"]
    for _ in range(100):
        source, proposal = (tagged_at_random(names, chance) for _ in range(2))
        whole = tagged_at_random([*chance.sample(names, 3), "own"], chance)
        lost = chance.choice([index for index, tag in enumerate(whole.tags) if tag.name != "own"])
        pinned = only_tags(whole, lost.__ne__).segment
        found = arranged(source, pinned, proposal).segment
        etree.fromstring(f"<p>{found.render()}</p>")
        remaining = ((tag.markup, tag.offset) for tag in found.tags)
        assert all((tag.markup, tag.offset) in remaining for tag in pinned.tags)
        assert sorted(tag.markup for tag in found.tags if tag.name != "own") == sorted(
            tag.markup for tag in source.tags
        )
