"""The kernel extreme learning machine: Gaussian kernel ridge regression on class indicators."""

from functools import lru_cache

import numpy as np

from parity.datasets.grid import Answers, Grid, Setting
from parity.datasets.problem import Problem
from parity.native.classifiers.answers import answer_each, first_best
from parity.native.classifiers.kernels import Kernels


def kernel_ridge(problem: Problem, grid: Grid, seed: int) -> Answers:
    """scikit-learn's `KernelRidge(alpha=1 / C)`, with one eigendecomposition for all values of C."""
    kernels, targets = Kernels(problem), np.eye(problem.y.max() + 1)[problem.y]

    @lru_cache(maxsize=1)
    def spectrum(gamma: float) -> tuple[np.ndarray, np.ndarray]:
        values, vectors = np.linalg.eigh(kernels.gaussian(gamma)[0])
        return values, vectors

    def predict(setting: Setting) -> np.ndarray:
        values, vectors = spectrum(setting["gamma"])
        weights = vectors @ (vectors.T @ targets / (values + 1 / setting["C"])[:, None])
        return first_best(kernels.gaussian(setting["gamma"])[1] @ weights)

    return answer_each(grid, predict)
