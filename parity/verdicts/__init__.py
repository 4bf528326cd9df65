"""Tolerances, equivalence tests and diagnosis."""

from parity.verdicts.checks import ERROR_RATE, IDENTICAL, TREE_SIZE, Check, Margin, Tolerance, not_run
from parity.verdicts.exact import judge_exact
from parity.verdicts.paired import judge_paired

__all__ = [
    "ERROR_RATE",
    "IDENTICAL",
    "TREE_SIZE",
    "Check",
    "Margin",
    "Tolerance",
    "judge_exact",
    "judge_paired",
    "not_run",
]
