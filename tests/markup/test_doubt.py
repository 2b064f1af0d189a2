"""One notion of doubt serves the report, the notes and the summary."""

from dataclasses import replace

import pytest

from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.finishing.finish import Handling

SOURCE = parse('<g id="1">one</g> and <g id="2">two</g>')


def rated(*confidences):
    return replace(Target.of(SOURCE), confidences=confidences)


@pytest.mark.parametrize(
    ("threshold", "expected"),
    [(None, [False, True, True, False]), (0.5, [False, False, True, False]), (1, [True, True, True, False])],
)
def test_a_tag_below_the_threshold_is_doubtful(threshold, expected):
    assert [tag.doubtful for tag in rated(0.99, 0.7, 0.2, 1.0).result("", threshold).tags] == expected


def test_a_doubtful_closing_tag_is_named_by_its_opening_tag():
    assert rated(1.0, 1.0, 1.0, 0.6).doubts() == ['Check the place of <g id="2">.']
    assert rated(1.0, 1.0, 0.6, 0.6).doubts() == ['Check the place of <g id="2">.']
    assert rated(1.0, 1.0, 1.0, 0.6).doubts(0.5) == []


@pytest.mark.parametrize(("threshold", "kept"), [(None, 'one and <g id="2">two</g>'), (0.8, "one and two")])
def test_without_a_threshold_only_a_tag_that_is_probably_wrong_is_left_out(threshold, kept):
    target = Handling("conservative", threshold).without_uncertain(rated(0.4, 0.4, 0.7, 0.7), SOURCE)
    assert target.render() == kept


def test_the_tags_of_a_failed_segment_are_not_doubtful():
    assert not any(tag.doubtful for tag in Target.failure(SOURCE, ValueError("no")).result().tags)
