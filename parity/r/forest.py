"""The real randomForest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from parity.datasets.problem import Problem
from parity.errors import InputError
from parity.r.rows import checked_numbers, confirm_rows
from parity.r.session import call

# R scores no split with a side that weighs this much or less.
LIGHTEST_SIDE = 1e-5
# With more levels than this and two classes, R splits a factor only between levels whose shares differ.
FEW_LEVELS = 10


@dataclass(frozen=True, eq=False)
class RForest:
    # The class codes seen in training, in the order of every column per class below.
    classes: np.ndarray
    # `predict(model, x_new)`, and the same with `type = "prob"`.
    predicted: np.ndarray
    shares: np.ndarray
    # `predict(model)` and `$votes`; -1 and NaN for a row that was never out of bag.
    oob_predicted: np.ndarray
    oob_shares: np.ndarray
    # `$err.rate[, "OOB"]`: the error after each tree.
    oob_errors: np.ndarray
    # `$importance` and `importance()`, a row per column of the data. With `importance=True` their columns
    # are each class, MeanDecreaseAccuracy and MeanDecreaseGini; otherwise only the last.
    importance: np.ndarray
    scaled_importance: np.ndarray
    leaves: np.ndarray
    # `getTree`'s tables, if asked for.
    trees: list[np.ndarray] | None

    @property
    def oob_error(self) -> float:
        return float(self.oob_errors[-1])

    @property
    def gini_importance(self) -> np.ndarray:
        return self.importance[:, -1]


def fit_forest(
    problem: Problem,
    seed: int,
    *,
    ntree: int = 500,
    mtry: int | None = None,
    nodesize: int = 1,
    maxnodes: int | None = None,
    replace: bool = True,
    sampsize: int | None = None,
    classwt: Sequence[float] | None = None,
    importance: bool = False,
    trees: bool = False,
) -> RForest:
    """`set.seed(seed)`, then `randomForest`, then `predict` on the new rows."""
    x, x_new = checked_numbers(problem)
    _refuse_endless_fit(x, problem.y, classwt)
    if not replace and (sampsize or math.ceil(0.632 * len(x))) == len(x):
        _refuse_even_levels(problem)
    _refuse_small_counts(
        ntree=(ntree, 1), nodesize=(nodesize, 1), maxnodes=(maxnodes, 2), sampsize=(sampsize, 2)
    )
    arguments = {
        "ntree": ntree,
        "mtry": mtry,
        "nodesize": nodesize,
        "maxnodes": maxnodes,
        "replace": replace,
        "sampsize": sampsize,
        "classwt": None if classwt is None else np.asarray(classwt, dtype=float),
        "importance": importance,
    }
    given = {name: value for name, value in arguments.items() if value is not None}
    fit = call("forest.R", "fit_forest", problem.x, problem.y, problem.x_new, seed, given, trees)
    confirm_rows(problem, fit["checksum"][0])

    classes, (rows, columns) = fit["classes"], x.shape
    # R counts classes from 1, which leaves 0 for a row without a prediction.
    codes = np.concatenate([[-1], classes])
    return RForest(
        classes=classes,
        predicted=codes[fit["predicted"]],
        shares=fit["shares"].reshape(len(x_new), len(classes), order="F"),
        oob_predicted=codes[np.nan_to_num(fit["oob_predicted"]).astype(int)],
        oob_shares=fit["oob_shares"].reshape(rows, -1, order="F"),
        oob_errors=fit["oob_errors"],
        importance=fit["importance"].reshape(columns, -1, order="F"),
        scaled_importance=fit["scaled_importance"].reshape(columns, -1, order="F"),
        leaves=fit["leaves"].astype(int),
        trees=np.split(np.ascontiguousarray(fit["nodes"]), fit["node_counts"].cumsum()[:-1])
        if trees
        else None,
    )


def _refuse_small_counts(**counts: tuple[int | None, int]) -> None:
    for name, (value, least) in counts.items():
        if value is not None and not (isinstance(value, int | np.integer) and value >= least):
            raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def _refuse_endless_fit(x: np.ndarray, y: np.ndarray, classwt: Sequence[float] | None) -> None:
    """R draws a tree again, without limit, until its root splits."""
    counts = np.unique(y, return_counts=True)[1]
    if len(counts) < 2:
        raise InputError("All training rows have one class. A forest needs at least two.")
    if (x == x[0]).all():
        raise InputError(
            "No column varies among the training rows, so no tree can split and R would never return. "
            "Give it a column with at least two values."
        )
    if classwt is None:
        return
    shares = np.asarray(classwt, dtype=float)
    if shares.shape != counts.shape or not (np.isfinite(shares) & (shares > 0)).all():
        raise InputError(f"classwt must hold one number above zero for each of the {len(counts)} classes.")
    if (shares / shares.sum() * len(y) / counts).min() <= LIGHTEST_SIDE:
        raise InputError(
            f"classwt makes the rows of one class weigh under {LIGHTEST_SIDE:g}, which R cannot split off "
            "and may never return from. Use less extreme weights."
        )


def _refuse_even_levels(problem: Problem) -> None:
    """For samples that always hold every row, and so can never break a tie between levels."""
    if len(np.unique(problem.y)) > 2:
        return
    for _, column in pd.DataFrame(problem.x).items():
        if column.nunique() == 1:
            continue
        unordered = isinstance(column.dtype, pd.CategoricalDtype) and not column.cat.ordered
        if not unordered or len(column.cat.categories) <= FEW_LEVELS:
            return
        first_class = pd.Series(problem.y == problem.y.min()).groupby(column.array, observed=False)
        if first_class.mean().fillna(0).nunique() > 1:
            return
    raise InputError(
        "Every level of every varying column has the same share of each class, and every sample holds all "
        "rows, so no tree can split and R would never return. Lower sampsize, or use replace=True."
    )
