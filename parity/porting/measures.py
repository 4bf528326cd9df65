"""What is compared between R and Python as it comes, whose random numbers are not R's."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from parity.running.tasks import Value
from parity.verdicts import ERROR_RATE, Margin

DISAGREEMENT = Margin(0.02, "two points beyond what a change of seed does to R's own result")


@dataclass(frozen=True)
class Measure:
    name: str
    title: str
    # In a sentence.
    noun: str
    margin: Margin
    # From a fit, and from R's fit to the largest training set of that split with another seed.
    of: Callable[[Value, Value], float]


def importance_shares(fit: Value) -> np.ndarray:
    return fit["importance"] / (fit["importance"].sum() or 1)


CURVE = Measure("curve", "Learning curve", "test error", ERROR_RATE, lambda fit, _: fit["error"])
# Equal error rates can come from quite different predictions.
PREDICTIONS = Measure(
    "predictions",
    "Predictions",
    "the share of predictions unlike a second R run's",
    DISAGREEMENT,
    lambda fit, again: float(np.mean(fit["predicted"] != again["predicted"])),
)
OUT_OF_BAG = Measure(
    "oob", "Out-of-bag error", "out-of-bag error", ERROR_RATE, lambda fit, _: fit["oob_error"]
)
IMPORTANCE = Measure(
    "importance",
    "Importances",
    "the share of importance placed otherwise than in a second R run",
    DISAGREEMENT,
    lambda fit, again: float(np.abs(importance_shares(fit) - importance_shares(again)).sum() / 2),
)


def given_or(size: float | None, default: Margin) -> Margin:
    return default if size is None else Margin(size, "as given with --margin")
