import re

import numpy as np
import pytest

from parity.errors import InputError
from parity.results import Verdict
from parity.verdicts import ERROR_RATE, IDENTICAL, Check, Margin, Tolerance, judge_exact, judge_paired
from parity.verdicts.panels import comparison_panel

CHECK = Check("test", "one", "One", Verdict.EXACT)
RELATIVE = Tolerance("rounding", relative=1e-9)


@pytest.mark.parametrize(
    ("r", "python", "verdict"),
    [
        ([1.0, 2.0], [1.0, 2.0 + 1e-12], "exact"),
        ([1e-29], [1e-43], "different"),
        ([0.0], [1e-300], "different"),
        ([1.0, np.nan], [1.0, np.nan], "exact"),
        ([1.0, np.nan], [1.0, 2.0], "different"),
        ([np.inf], [np.inf], "exact"),
        ([np.inf], [-np.inf], "different"),
        ([np.inf], [1e308], "different"),
        ([1.0, 1.0], [1.0], "different"),
        ([np.nan], [np.nan], "inconclusive"),
        ([], [], "inconclusive"),
    ],
)
def test_deterministic_verdicts(r, python, verdict):
    assert judge_exact(CHECK, r, python, RELATIVE).verdict == verdict


def test_a_failure_gives_the_point_the_gap_and_the_margin():
    comparison = judge_exact(CHECK, [1, 2, 3], [1, 2.5, 3.2], Tolerance("why", absolute=0.1), ["a", "b", "c"])
    assert (
        comparison.detail
        == "2 of 3 values are out of tolerance. The worst is at b: R 2, Python 2.5, gap 0.5, margin 0.1."
    )
    assert comparison.failed


@pytest.mark.parametrize(
    ("r", "python", "start"),
    [
        ([1.0], [1.5], "The one number is out of tolerance, at a: R 1, Python 1.5"),
        ([1.0, 2.0], [1.5, 2.0], "1 of 2 values is out of tolerance. The worst is at a: R 1, Python 1.5"),
    ],
)
def test_one_bad_value_is_told_in_the_singular(r, python, start):
    assert judge_exact(CHECK, r, python, RELATIVE, ["a", "b"][: len(r)]).detail.startswith(start)


def test_the_one_bad_value_among_many_is_listed_first():
    python = np.zeros(10_000)
    python[7_000] = np.nan
    assert judge_exact(CHECK, np.zeros(10_000), python, IDENTICAL).points[0].label == "[7000]"


def test_the_largest_gap_is_named_listed_and_drawn_though_others_lie_further_beyond_their_margins():
    r = np.append(np.full(99, 1e-6), 1000)
    comparison = judge_exact(CHECK, r, np.append(2 * r[:99], 1001), RELATIVE)
    assert "The furthest beyond its margin is at [" in comparison.detail
    assert comparison.detail.endswith("The largest gap, 1, is at [99].")
    assert [point.gap for point in comparison.points] == [1e-6] * 19 + [1]
    assert comparison_panel(comparison).rows[-1].label == "[99]"


@pytest.mark.parametrize("length", [50, 3_000, 200_000])
@pytest.mark.parametrize("infinite", [0, 25])
def test_the_largest_finite_gap_is_listed_wherever_it_lies(length, infinite):
    random = np.random.default_rng(length)
    r = random.normal(size=length)
    python = r + random.normal(size=length)
    python[random.choice(length, infinite, replace=False)] = np.inf
    largest = np.where(np.isfinite(python), np.abs(python - r), 0).argmax()
    assert f"[{largest}]" in [point.label for point in judge_exact(CHECK, r, python, RELATIVE).points]


def test_the_worst_values_of_a_long_column_are_those_that_sorting_finds():
    gaps = np.random.default_rng(0).permutation(1.01 ** np.arange(-30_000.0, 0))
    points = judge_exact(CHECK, np.zeros(len(gaps)), gaps, IDENTICAL).points
    assert [point.label for point in points] == [f"[{at}]" for at in np.argsort(-gaps)[:20]]


def test_values_that_are_all_off_by_one_factor_come_in_the_order_of_their_gaps():
    r = np.random.default_rng(0).permutation(np.arange(1.0, 101))
    comparison = judge_exact(CHECK, r, r * 0.99553, RELATIVE)
    assert [point.r for point in comparison.points] == list(range(100, 80, -1))
    assert f"The worst is at [{r.argmax()}]" in comparison.detail


def test_a_curve_names_its_largest_gap_where_another_point_is_noisier():
    gaps = np.array([[0.5] * 6, [0.35, 0.55] * 3]).T
    detail = judge_paired(CHECK, np.zeros_like(gaps), gaps, ERROR_RATE, ["steady", "noisy"]).detail
    assert "The interval reaches furthest beyond its margin at noisy:" in detail
    assert detail.endswith("The largest gap, +0.5, is at steady.")


def paired(gaps, **options):
    gaps = np.array(gaps, dtype=float)[:, None]
    return judge_paired(CHECK, np.zeros_like(gaps), gaps, ERROR_RATE, ["here"], **options)


def test_the_interval_is_that_of_a_t_test():
    # t.test(c(1, 2, 3, 4, 5) / 1000)$conf.int
    (point,) = paired([0.001, 0.002, 0.003, 0.004, 0.005]).points
    assert (point.low, point.high) == pytest.approx((0.001036757, 0.004963243), rel=1e-6)


def test_failing_to_find_a_difference_is_not_equivalence_and_says_what_would_settle_it():
    gaps = [0.05, -0.05] * 3
    comparison = paired(gaps)
    needed = int(re.search(r"About (\d+) replicates", comparison.detail)[1])
    assert comparison.verdict == "inconclusive"
    assert paired(np.resize(gaps, needed)).verdict == "equivalent"
    assert paired(np.resize(gaps, needed // 2)).verdict == "inconclusive"


@pytest.mark.parametrize("replicates", [1, 2, 4])
def test_too_few_replicates_never_agree(replicates):
    assert paired([0] * replicates).verdict == "inconclusive"


def test_identical_coarse_replicates_do_not_pass_for_certainty():
    assert paired([0] * 5).verdict == "equivalent"
    assert paired([0] * 5, resolution=0.1).verdict == "inconclusive"


def test_a_missing_replicate_is_never_dropped():
    assert paired([0, 0, 0, 0, 0, np.nan]).verdict == "different"


@pytest.mark.parametrize("size", [0, -1, np.nan, np.inf])
def test_a_margin_that_means_nothing_is_refused(size):
    with pytest.raises(InputError):
        Margin(size, "")
