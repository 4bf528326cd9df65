"""The tasks of a learning curve: fit once, and measure over the whole population."""

import zlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from parity.datasets.population import Population
from parity.datasets.problem import Problem
from parity.learners.pair import Fit
from parity.running.tasks import Value
from parity.verdicts.divergence import forest_divergence

Fitter = Callable[[Problem, int, Mapping[str, Any]], Fit]


def measure(
    fit: Fitter,
    population: Population,
    rows: np.ndarray,
    test: np.ndarray,
    seed: int,
    arguments: Mapping[str, Any],
) -> Value:
    fitted = fit(_problem(population, rows), seed, arguments)
    predicted = (fitted.predicted + 1).astype(np.int8)
    wrong = predicted != population.y
    value = {
        "error": wrong.mean(),
        "training_error": wrong[rows].mean(),
        "test_error": wrong[test].mean(),
        "unseen": population.unseen_share(rows),
        "predicted": predicted,
    }
    if fitted.leaves is not None:
        value["leaves"] = fitted.leaves.mean()
    if fitted.trees is not None:
        # The trees of a full run would take gigabytes; a mismatch is traced by growing them again.
        value["trees"] = np.array([_checksum(tree) for tree in fitted.trees])
        value["votes"] = _checksum(np.round(np.asarray(fitted.scores) * len(fitted.trees)))
    if fitted.fit_error is not None:
        value |= {"outputs": np.asarray(fitted.scores, dtype=np.float32), "fit_error": fitted.fit_error}
    return value


def trace_trees(
    r_fit: Fitter,
    fit: Fitter,
    population: Population,
    rows: np.ndarray,
    seed: int,
    arguments: Mapping[str, Any],
) -> Value:
    problem = _problem(population, rows)
    r_trees, trees = (each(problem, seed, arguments).trees or [] for each in (r_fit, fit))
    return {"where": forest_divergence(r_trees, trees)}


def _problem(population: Population, rows: np.ndarray) -> Problem:
    x = population.x.astype(float)
    return Problem(x[rows], population.y[rows] - 1, x)


def _checksum(values: np.ndarray) -> int:
    # Adding zero turns a negative zero into the other.
    return zlib.crc32((np.ascontiguousarray(values, dtype="<f8") + 0.0).tobytes())
