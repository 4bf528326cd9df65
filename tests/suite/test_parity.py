"""The parity suite: one test for each comparison of the quick profile."""

import os

import pytest

from parity.results import Verdict
from parity.running.experiments import Settings
from parity.studies.catalogue import EXPERIMENTS

pytestmark = pytest.mark.xdist_group("suite")

CHECKS = [check for experiment in EXPERIMENTS for check in experiment.checks(Settings())]


@pytest.mark.parametrize(
    "check",
    [pytest.param(check, id=check.id, marks=pytest.mark.experiment(check.experiment)) for check in CHECKS],
)
def test_comparison_comes_out_as_expected(check, quick_results):
    (comparison,) = (each for each in quick_results.comparisons if each.id == check.id)
    (section,) = (each for each in quick_results.sections if each.id == check.experiment)
    if comparison.verdict == Verdict.NOT_RUN and not section.failures and not os.environ.get("CI"):
        pytest.skip(f"not run: {comparison.detail}")
    assert comparison.passed, f"{comparison.verdict}, expected {comparison.expected}. {comparison.detail}"


@pytest.mark.experiment("all")
def test_every_comparison_has_a_test_and_no_task_failed(quick_results):
    assert sorted(each.id for each in quick_results.comparisons) == sorted({check.id for check in CHECKS})
    assert quick_results.failures == []
