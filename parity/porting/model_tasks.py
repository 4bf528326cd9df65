"""Fitting one engine to one split of a user's table, in a worker."""

import hashlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from parity.datasets.problem import Problem
from parity.learners.pair import Engine
from parity.porting.splits import class_codes, split_rows
from parity.running.tasks import Value
from parity.verdicts.divergence import forest_divergence


def fit_split(engine: Engine, seed: int, arguments: Mapping[str, Any], **split: Any) -> Value:
    problem, truth = _problem(**split)
    fit = engine.fit(problem, seed, arguments)
    # A digest is enough to tell that two forests are the same, at a thousandth of the size.
    nodes = None if fit.trees is None else np.concatenate(fit.trees, dtype=float) + 0.0
    return {
        "error": float(np.mean(fit.predicted != truth)),
        "predicted": fit.predicted,
        "scores": fit.scores,
        "oob_error": fit.oob_error,
        "importance": fit.importance,
        "fit_error": fit.fit_error,
        "trees": None if nodes is None else hashlib.sha256(nodes.tobytes()).hexdigest(),
    }


def trace_forests(
    engines: tuple[Engine, Engine], seed: int, arguments: Mapping[str, Any], **split: Any
) -> Value:
    problem, _ = _problem(**split)
    r, python = (engine.fit(problem, seed, arguments).trees or [] for engine in engines)
    return {"divergence": forest_divergence(r, python)}


def _problem(
    table: pd.DataFrame, target: str, size: int, run_seed: int, replicate: int
) -> tuple[Problem, np.ndarray]:
    train, test = split_rows(table[target], size, run_seed, replicate)
    x, (y, _) = table.drop(columns=target), class_codes(table[target])
    return Problem(x.iloc[train], y[train], x.iloc[test]), y[test]
