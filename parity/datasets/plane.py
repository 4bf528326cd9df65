"""Populations on a grid over the unit square."""

import numpy as np

from parity.datasets.population import Population, require_count
from parity.errors import InputError

BACKGROUND = 2


def grid_points(side: int = 41) -> np.ndarray:
    """`side` by `side` points from (0, 0) to (1, 1), bottom row first."""
    require_count("side", side, 2, 2000)
    return np.column_stack([axis.ravel() for axis in np.meshgrid(*[np.linspace(0, 1, side)] * 2)])


def squares(
    count: int = 20, size: float = 0.3, shrink: bool = False, classes: int = 4, side: int = 51, seed: int = 0
) -> Population:
    """A grid of class 2 overlaid with squares of random place and class.

    With `shrink`, their sides fall evenly from `size` towards zero, so that later ones add finer detail.
    """
    points = grid_points(side)
    return Population(points, paint_squares(points, draw_squares(count, size, shrink, classes, seed)))


def draw_squares(count: int, size: float, shrink: bool, classes: int, seed: int) -> np.ndarray:
    """A row per square: its centre's two coordinates, its side and its class."""
    require_count("count", count, 0)
    require_count("classes", classes, BACKGROUND)
    if not 0 < size <= 1:
        raise InputError(f"size must be above 0 and at most 1, not {size!r}.")
    generator = np.random.default_rng(seed)
    sides = np.linspace(size, 0 if shrink else size, count, endpoint=False)
    return np.column_stack(
        [generator.random((count, 2)), sides, generator.integers(1, classes + 1, size=count)]
    )


def paint_squares(points: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    labels = np.full(len(points), BACKGROUND)
    for *centre, side, label in drawn:
        labels[(np.abs(points - centre) <= side / 2).all(axis=1)] = label
    return labels
