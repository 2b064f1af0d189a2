"""Values in the gaps of a given translation, and the confidence that each case earns."""

import pytest

from mtrain_markup.markup.parsing import parse
from mtrain_markup.placement import rates
from mtrain_markup.placement.bitext import Bitext, Proposal
from mtrain_markup.placement.finishing.anchoring import in_given_text
from mtrain_markup.text.subwords import split_words
from mtrain_markup.text.tokens import Tokenized


def anchored(source, target, *proposals):
    sides = (Tokenized(segment, tuple(split_words(segment))) for segment in map(parse, (source, target)))
    settled = in_given_text(Bitext(*sides, ()), dict(enumerate(Proposal(*each) for each in proposals)))
    return [settled[tag] for tag in sorted(settled)]


@pytest.mark.parametrize(
    ("proposals", "expected"),
    [
        ([(4, 0.95), (10, 0.95)], [(4, rates.GAPS_CONFIRMED), (10, rates.GAPS_CONFIRMED)]),
        ([(4, 0.6), (10, 0.95)], [(4, rates.GAPS_IN_ORDER), (10, rates.GAPS_IN_ORDER)]),
        ([(0, 0.95), (10, 0.95)], [(4, rates.GAPS_IN_ORDER), (10, rates.GAPS_IN_ORDER)]),
        ([(10, 0.6), (4, 0.95)], [(4, rates.GAPS_DISPUTED), (10, rates.GAPS_DISPUTED)]),
        ([(10, 0.93), (4, 0.96)], [(10, 0.93), (4, 0.96)]),
    ],
)
def test_several_gaps_are_rated_by_what_the_method_proposes(proposals, expected):
    assert anchored("From <x/> to <y/> now", "Von  nach  jetzt", *proposals) == expected


def test_the_only_gap_overrules_the_method():
    assert anchored("Delete <x/> now", "Jetzt  löschen", (0, 0.95)) == [(6, rates.ONLY_GAP)]


@pytest.mark.parametrize(("source", "target"), [("Error: <x/>", "Erreur :"), ("f() in module <x/>", "f() im Modul")])
def test_what_the_text_has_anyway_is_no_gap(source, target):
    assert anchored(source, target, (len(target), 0.8)) == [(len(target), 0.8)]
