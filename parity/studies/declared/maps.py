"""Labels on a square grid, as panels."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from parity.results.panels import ClassMap, Panel


def class_map(title: str, labels: np.ndarray) -> ClassMap:
    """A label of 0 leaves its cell empty."""
    return ClassMap(title, [row.replace("0", " ") for row in _rows(labels)])


def disagreement_map(name: str, r: np.ndarray, python: np.ndarray) -> ClassMap:
    differs = r != python
    return ClassMap(f"{name} ≠ R: {differs.sum():,}", _rows(differs), disagreement=True)


def side_by_side(titles: Sequence[str], r: Iterable[np.ndarray], python: Iterable[np.ndarray]) -> list[Panel]:
    """For each title, R's map, Python's, and where they differ."""
    return [
        panel
        for title, in_r, in_python in zip(titles, r, python, strict=True)
        for panel in (
            class_map(f"R, {title}", in_r),
            class_map(f"Python, {title}", in_python),
            disagreement_map("Python", in_r, in_python),
        )
    ]


def _rows(labels: np.ndarray) -> list[str]:
    return ["".join(map(str, row)) for row in labels.astype(int).reshape(math.isqrt(len(labels)), -1)]
