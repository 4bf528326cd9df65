"""A finite set of labelled rows to sample from."""

from dataclasses import dataclass

import numpy as np

from parity.errors import InputError


@dataclass(frozen=True, eq=False)
class Population:
    """Every distinct row `x` with its class `y`, from 1. An error rate over it has no sampling noise."""

    x: np.ndarray
    y: np.ndarray

    def __len__(self) -> int:
        return len(self.y)

    def draw(self, size: int, seed: int = 0) -> np.ndarray:
        """The positions of `size` rows drawn with replacement."""
        require_count("size", size, 0)
        return np.random.default_rng(seed).integers(len(self), size=size)

    def sample(self, size: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """`x` and `y` of `size` rows drawn with replacement."""
        rows = self.draw(size, seed)
        return self.x[rows], self.y[rows]

    def unseen_share(self, rows: np.ndarray) -> float:
        """The share of the population that is not among these positions."""
        return 1 - len(np.unique(rows)) / len(self)


def require_count(name: str, value: object, least: int, most: int | None = None) -> None:
    if not isinstance(value, int | np.integer) or value < least or (most is not None and value > most):
        limits = f"of at least {least}" if most is None else f"from {least} to {most}"
        raise InputError(f"{name} must be a whole number {limits}, not {value!r}.")
