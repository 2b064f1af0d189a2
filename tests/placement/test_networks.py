"""Training a ranker's networks, on made-up examples in which the first row is always the right one."""

from dataclasses import replace

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from mtrain_markup.markup.parsing import parse
from mtrain_markup.placement.built_in import built_in_ranker
from mtrain_markup.placement.evidence import Lexicon, evidence_alone, split_pair
from mtrain_markup.placement.learned.features import ALONE, BESIDE_A_MODEL, OWN, describe
from mtrain_markup.placement.training.networks import Example, Regime, train_ranker, untrained, with_layout
from mtrain_markup.text.subwords import Subwords

LAYOUT = OWN[False]
COMMON, RARE, RIVAL = 1, 2, 3  # lexical slots


def example(slot):
    return Example(np.zeros((2, len(LAYOUT.columns)), np.float16), np.repeat([[slot], [RIVAL]], LAYOUT.slots, axis=1))


def trained(regime):
    examples = [example(COMMON)] * 60 + [example(RARE)]
    with threadpool_limits(1):
        return train_ranker(untrained(LAYOUT, 1, 1), [examples], 1, 1, 1, lambda networks: None, regime)


@pytest.mark.parametrize(("fewest", "learns_the_rare"), [(0, True), (2 * LAYOUT.slots, False)])
def test_a_slot_that_is_too_rare_learns_nothing(fewest, learns_the_rare):
    (weights,) = trained(Regime(fewest=fewest, only_added=True)).lexical
    assert weights[COMMON] > 0 > weights[RIVAL]
    assert (weights[RARE] > 0) == learns_the_rare


@pytest.mark.parametrize("only_added", [False, True])
def test_no_layer_reads_slots_that_are_only_added(only_added):
    (first,) = trained(Regime(only_added=only_added)).first
    assert first[len(LAYOUT.columns) : -1].any() != only_added


def test_a_ranker_with_more_inputs_starts_with_the_scores_that_it_had():
    subwords = Subwords(b"", by_script=True)
    pair = parse("Open <b>the second window</b> now."), parse("Öffnen Sie jetzt das zweite Fenster.")
    evidence = evidence_alone(Lexicon(subwords), *split_pair(*pair, subwords))
    (candidates,) = describe(evidence, evidence.bitext.tree.children)
    # The added slots would hit the weights of others by chance.
    narrow = replace(built_in_ranker(False), lexical=np.zeros_like(built_in_ranker(False).lexical))
    wide = with_layout(narrow, ALONE[False])
    assert (narrow.layout, wide.layout) == (BESIDE_A_MODEL[False], ALONE[False])
    assert dict(wide.rank(candidates)) == pytest.approx(dict(narrow.rank(candidates)), abs=0.01)
