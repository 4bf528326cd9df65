"""RSNNS::mlp beside its twins. The arguments are size, maxit, learn_rate, lin_out and shuffle."""

import warnings
from collections.abc import Mapping
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from parity.datasets.problem import Problem
from parity.learners.pair import Engine, Fit
from parity.r.mlp import fit_mlp
from parity.r.rows import checked_numbers

Arguments = Mapping[str, Any]


def _fit_r(problem: Problem, seed: int, arguments: Arguments) -> Fit:
    fit = fit_mlp(problem, seed, **arguments)
    return Fit(fit.predicted, fit.outputs, fit_error=fit.fit_error)


def _fit_torch(problem: Problem, seed: int, arguments: Arguments) -> Fit:
    from parity.native.torch_mlp import TorchMLP

    network = TorchMLP(random_state=seed, **arguments).fit(problem.x, problem.y)
    outputs = network.outputs(problem.x_new)
    return Fit(network.classes_[outputs.argmax(axis=1)], outputs, fit_error=network.fit_error_)


def _fit_stock(problem: Problem, seed: int, arguments: Arguments) -> Fit:
    """The same layers and limit on epochs; the rest is scikit-learn's own (ReLU, Adam, cross-entropy)."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    x, x_new = checked_numbers(problem)
    hidden, epochs = _layers_and_epochs(arguments)
    network = MLPClassifier(hidden, max_iter=epochs, random_state=seed % 2**32)
    with warnings.catch_warnings():
        # Stopping after so many epochs is what was asked for.
        warnings.simplefilter("ignore", ConvergenceWarning)
        network.fit(x, problem.y)
    return Fit(network.predict(x_new), network.predict_proba(x_new))


def _layers_and_epochs(arguments: Arguments) -> tuple[list[int], int]:
    return np.atleast_1d(arguments.get("size", 5)).tolist(), arguments.get("maxit", 100)


def _cost(
    per_fit: float, per_update: float, per_weight: float, rows: int, columns: int, arguments: Arguments
) -> float:
    hidden, epochs = _layers_and_epochs(arguments)
    # The classes are not known here; five is typical.
    weights = sum(sources * targets for sources, targets in pairwise([columns, *hidden, 5]))
    return per_fit + rows * epochs * (per_update + per_weight * weights)


R = Engine("r", "R", "r", _fit_r, partial(_cost, 0.15, 4e-7, 4e-9), ("RSNNS",))
TORCH = Engine("torch", "TorchMLP", "python", _fit_torch, partial(_cost, 0.003, 1e-7, 3e-10))
STOCK = Engine(
    "stock", "scikit-learn as it comes", "control", _fit_stock, partial(_cost, 0.02, 1.5e-6, 5e-10)
)
