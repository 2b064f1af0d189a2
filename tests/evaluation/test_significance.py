import math

import pytest

from mtrain_markup.evaluation.figure import ratio
from mtrain_markup.evaluation.significance import resample


def estimate(outcomes, seed=1):
    return resample({"share": ratio([(outcome, 1) for outcome in outcomes])}, seed)["share"]


def test_the_interval_of_a_proportion_is_the_textbooks():
    margin = 100 * 1.96 * math.sqrt(0.5 * 0.5 / 400)
    assert estimate([0, 1] * 200).interval() == pytest.approx((50 - margin, 50 + margin), abs=0.6)


def test_pairing_finds_a_gain_that_overlapping_intervals_hide():
    worse, better = estimate([0, 1] * 200), estimate([1, 1] * 12 + [0, 1] * 188)
    assert better.interval()[0] < worse.value
    assert better.p_value(worse) == worse.p_value(better) < 0.01


def test_a_gain_among_as_many_losses_is_not_significant():
    # 52 segments won and 48 lost: a sign test gives 0.76.
    one, other = estimate([1] * 52 + [0] * 48), estimate([0] * 52 + [1] * 48)
    assert one.p_value(other) == pytest.approx(0.76, abs=0.05)


def test_a_system_does_not_differ_from_itself():
    assert estimate([0, 1, 1] * 9).p_value(estimate([0, 1, 1] * 9)) == 1


def test_resamples_with_nothing_to_count_are_ignored():
    estimates = resample({"rare": ratio([(1, 2)] + [(0, 0)] * 9), "never": ratio([(0, 0)] * 10)}, 1)
    assert estimates.keys() == {"rare"}
    assert estimates["rare"].interval() == (50, 50)
