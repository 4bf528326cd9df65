"""The verdicts' own error rates, by seeded simulation."""

import numpy as np
import pytest

from parity.results import Verdict
from parity.verdicts import ERROR_RATE, TREE_SIZE, Check, judge_paired

CHECK = Check("simulation", "gap", "", Verdict.EQUIVALENT)
TRIALS = 600
NOISES = {
    "normal": lambda random, shape: random.normal(size=shape),
    "heavy-tailed": lambda random, shape: random.standard_t(3, size=shape),
    "counted": lambda random, shape: (random.binomial(50, 0.3, size=shape) - 15) / 3,
}


def share(verdict, gaps, replicates, spread, noise="normal", margin=ERROR_RATE, level=0.3):
    random, shape = np.random.default_rng(0), (replicates, len(gaps))
    hits = 0
    for _ in range(TRIALS):
        common = level * random.uniform(0.5, 1.5, size=shape)
        shift = common * gaps if margin.relative else gaps
        r, python = (common + spread * NOISES[noise](random, shape) for _ in range(2))
        hits += judge_paired(CHECK, r, python + shift, margin, ["point"] * len(gaps)).verdict == verdict
    return hits / TRIALS


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(("replicates", "spread"), [(5, 0.002), (8, 0.01), (100, 0.04)])
def test_a_gap_at_the_margin_is_called_equivalent_at_most_5_percent_of_the_time(noise, replicates, spread):
    assert share(Verdict.EQUIVALENT, [0.02], replicates, spread, noise) <= 0.05


def test_one_point_at_the_margin_among_good_ones_is_enough():
    assert share(Verdict.EQUIVALENT, [0, 0, -0.02, 0], 10, 0.002) <= 0.05


def test_a_relative_gap_at_the_margin_is_called_equivalent_at_most_5_percent_of_the_time():
    assert share(Verdict.EQUIVALENT, [0.05], 6, 0.5, margin=TREE_SIZE, level=400) <= 0.05


@pytest.mark.parametrize("spread", [0.01, 1.0])
def test_no_gap_is_called_different_at_most_5_percent_of_the_time(spread):
    assert share(Verdict.DIFFERENT, [0] * 8, 5, spread) <= 0.05


def test_clear_cases_are_settled():
    assert share(Verdict.EQUIVALENT, [0, 0.005], 10, 0.004) > 0.95
    assert share(Verdict.DIFFERENT, [0, 0.05], 10, 0.004) > 0.95
