"""What a pair of learners declares, and what each of its engines returns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from parity.datasets.problem import Problem
from parity.results.panels import Role


@dataclass(frozen=True, eq=False)
class Fit:
    # Class codes for `Problem.x_new`.
    predicted: np.ndarray
    # Vote shares or output units: a row per new row, a column per class seen in training, in order.
    scores: np.ndarray | None = None
    # Forests: leaves per tree, out-of-bag error, and Gini importance per column on R's scale.
    leaves: np.ndarray | None = None
    oob_error: float | None = None
    importance: np.ndarray | None = None
    # R's forest and its replay: each tree as `getTree` gives it.
    trees: list[np.ndarray] | None = None
    # Networks: the sum of squared errors in each epoch.
    fit_error: np.ndarray | None = None


@dataclass(frozen=True)
class Engine:
    """One way to fit a learner. `fit` takes the problem, a seed and arguments under R's names."""

    key: str
    label: str
    role: Role
    fit: Callable[[Problem, int, Mapping[str, Any]], Fit]
    # Rough seconds for so many rows, so many columns and these arguments.
    cost: Callable[[int, int, Mapping[str, Any]], float]
    r_packages: tuple[str, ...] = ()
