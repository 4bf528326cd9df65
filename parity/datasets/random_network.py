"""A network with random weights, as a source of classes and features (Shlien, Appendix B)."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from parity.datasets.population import Population, require_count
from parity.errors import InputError

# Outputs are ranked by their sums, as tanh rounds most of them to ±1. Sums this close are tied.
RANKING_DECIMALS = 5


@dataclass(frozen=True, eq=False)
class RandomMLP:
    """Layers of tanh units. Each layer's weights are a matrix of sources by targets."""

    weights: list[np.ndarray]
    biases: list[np.ndarray]

    def outputs(self, x: ArrayLike, levels: int | None = None) -> np.ndarray:
        """The output units, as extra features: from −1 to 1, or cut evenly into `levels` grades from 1."""
        activations = np.tanh(self._output_sums(x))
        if levels is None:
            return activations
        require_count("levels", levels, 2)
        return np.digitize(activations, np.linspace(-1, 1, levels + 1)[1:-1]) + 1

    def labels(self, x: ArrayLike, rank: int = 1) -> np.ndarray:
        """The number, from 1, of each row's highest output, or of its `rank`-th highest."""
        require_count("rank", rank, 1, len(self.biases[-1]))
        sums = self._output_sums(x).round(RANKING_DECIMALS)
        return np.argsort(-sums, axis=1, kind="stable")[:, rank - 1] + 1

    def population(self, x: ArrayLike, rank: int = 1, suppress: Collection[int] = ()) -> Population:
        """The rows with their labels, less those whose class is in `suppress`."""
        for label in suppress:
            require_count("A class to suppress", label, 1, len(self.biases[-1]))
        labels = self.labels(x, rank)
        kept = ~np.isin(labels, list(suppress))
        return Population(np.asarray(x)[kept], labels[kept])

    def _output_sums(self, x: ArrayLike) -> np.ndarray:
        activations = sums = _rows(x, len(self.weights[0]))
        for weights, biases in zip(self.weights, self.biases, strict=True):
            sums = activations @ weights + biases
            activations = np.tanh(sums)
        return sums


def random_mlp(
    x: ArrayLike, hidden: Sequence[int] = (4, 6), classes: int = 5, sd: float = 20.0, seed: int = 0
) -> RandomMLP:
    """Draw normal weights, and set each bias so that the unit's mean activation over `x` is zero.

    `x` may have any number of columns, numeric or binary.
    """
    rows = _rows(x)
    return balance(draw_weights((rows.shape[1], *hidden, classes), sd, seed), rows)


def draw_weights(sizes: Sequence[int], sd: float, seed: int) -> list[np.ndarray]:
    for size in sizes:
        require_count("A layer's size", size, 1)
    if not 0 < sd < np.inf:
        raise InputError(f"sd must be a number above zero, not {sd!r}.")
    generator = np.random.default_rng(seed)
    return [generator.normal(0, sd, shape) for shape in pairwise(sizes)]


def balance(weights: list[np.ndarray], x: np.ndarray) -> RandomMLP:
    """Without such biases, most networks put every row in one class."""
    biases, activations = [], x
    for layer in weights:
        sums = activations @ layer
        biases.append(np.array([_balancing_bias(unit) for unit in sums.T]))
        activations = np.tanh(sums + biases[-1])
    return RandomMLP(weights, biases)


def _balancing_bias(sums: np.ndarray) -> float:
    from scipy.optimize import brentq

    return brentq(
        lambda bias: np.tanh(sums + bias).mean(), -sums.max() - 1, -sums.min() + 1, xtol=1e-14, maxiter=500
    )


def _rows(x: ArrayLike, columns: int | None = None) -> np.ndarray:
    rows = np.asarray(x)
    if rows.ndim != 2 or not rows.size or rows.dtype.kind not in "biuf" or not np.isfinite(rows).all():
        raise InputError("x must be a table of numbers with at least one row, and no missing value.")
    if columns not in (None, rows.shape[1]):
        raise InputError(f"x has {rows.shape[1]} columns, and this network has {columns} inputs.")
    return rows.astype(float)
