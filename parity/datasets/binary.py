"""Shlien's populations of binary vectors."""

import numpy as np
from numpy.typing import ArrayLike

from parity.datasets.population import Population, require_count
from parity.errors import InputError

# Every vector is listed, which past this takes gigabytes.
MAX_BITS = 22

# Table 1 of the paper.
CENTROIDS = np.array(
    [
        list(map(int, bits))
        for bits in ("1100001010111111", "0010111101101011", "1011001000000000", "1101110111000101")
    ],
    dtype=np.int8,
)


def all_vectors(bits: int) -> np.ndarray:
    require_count("bits", bits, 1, MAX_BITS)
    numbers = np.arange(2**bits)
    return np.column_stack([((numbers >> shift) & 1).astype(np.int8) for shift in reversed(range(bits))])


def distances(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The number of bits in which each row differs from each of the others."""
    return np.column_stack([(rows != other).sum(axis=1) for other in others])


def clouds(centroids: ArrayLike = CENTROIDS, radius: int = 3) -> Population:
    """Every vector within `radius` flips of a centroid; its class is the centroid's number."""
    centres = np.asarray(centroids)
    if centres.ndim != 2 or not centres.size or not np.isin(centres, (0, 1)).all():
        raise InputError("centroids must be rows of zeros and ones.")
    require_count("radius", radius, 0)
    vectors = all_vectors(centres.shape[1])
    within = distances(vectors, centres) <= radius
    if shared := int((within.sum(axis=1) > 1).sum()):
        raise InputError(
            f"Clouds of radius {radius} share {shared} vectors, which would have two classes. "
            f"Use a smaller radius, or centroids more than {2 * radius} apart."
        )
    members = within.any(axis=1)
    return Population(vectors[members], within[members].argmax(axis=1) + 1)


def find_centroids(
    count: int = 4, bits: int = 16, distance: int = 10, tries: int = 1000, seed: int = 0
) -> np.ndarray | None:
    """Search at random for vectors at least `distance` apart. None if `tries` candidates did not suffice."""
    require_count("count", count, 1)
    candidates = draw_candidates(tries, bits, seed)
    kept = keep_far_apart(candidates, count, distance)
    return candidates[kept] if len(kept) == count else None


def draw_candidates(tries: int, bits: int, seed: int) -> np.ndarray:
    require_count("tries", tries, 1)
    require_count("bits", bits, 1)
    return np.random.default_rng(seed).integers(2, size=(tries, bits), dtype=np.int8)


def keep_far_apart(candidates: np.ndarray, count: int, distance: int) -> list[int]:
    """Go through the candidates in order, keeping each that is far from all kept before, up to `count`."""
    require_count("distance", distance, 1)
    kept: list[int] = []
    eligible = np.ones(len(candidates), dtype=bool)
    while len(kept) < count and eligible.any():
        kept.append(int(eligible.argmax()))
        eligible &= (candidates != candidates[kept[-1]]).sum(axis=1) >= distance
    return kept


def ones_mod(bits: int = 11, classes: int = 5) -> Population:
    """Every vector; its class is one more than the remainder of its number of ones by `classes`."""
    require_count("classes", classes, 2)
    vectors = all_vectors(bits)
    return Population(vectors, vectors.sum(axis=1) % classes + 1)


def random_labels(bits: int = 11, classes: int = 5, seed: int = 0) -> Population:
    """Every vector, each with a class drawn at random."""
    require_count("classes", classes, 2)
    vectors = all_vectors(bits)
    return Population(vectors, np.random.default_rng(seed).integers(1, classes + 1, size=len(vectors)))
