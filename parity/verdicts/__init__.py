"""Tolerances, equivalence tests and diagnosis."""

from parity.verdicts.checks import ERROR_RATE, IDENTICAL, TREE_SIZE, Check, Margin, Tolerance, not_run
from parity.verdicts.exact import judge_exact
from parity.verdicts.paired import Sample, judge_paired, judge_samples

__all__ = [
    "ERROR_RATE",
    "IDENTICAL",
    "TREE_SIZE",
    "Check",
    "Margin",
    "Sample",
    "Tolerance",
    "judge_exact",
    "judge_paired",
    "judge_samples",
    "not_run",
]
