"""The three ways of tuning and testing."""

import numpy as np

from parity.datasets.benchmark import DataSet, Partitions, Split
from parity.running.tasks import derive_seed
from parity.studies.wainberg.rerun.scoring import Round

PUBLISHED, NESTED, CROSS_VALIDATED = "published", "nested", "cross-validated"
PROTOCOLS = {
    PUBLISHED: "tune once on a half-and-half split of all rows, then average four test sets drawn from them",
    NESTED: "the same four test sets, but tune on a half-and-half split of each training set",
    CROSS_VALIDATED: "four stratified folds that test each row once, with tuning and scaling inside each "
    "training set",
}
FOLDS = 4


def protocols_of(data_set: DataSet) -> list[str]:
    """A set that comes split has a test file that tuning never saw, so there is no flaw to take out."""
    return [PUBLISHED] if data_set.partitions.comes_split else list(PROTOCOLS)


def rounds_of(data_set: DataSet, protocol: str, seed: int) -> tuple[Round, ...]:
    partitions, y = data_set.partitions, data_set.y
    if partitions.comes_split:
        files = Split(*np.split(np.arange(len(y)), [partitions.rows]))
        return (Round(partitions.tuning, (files,)),)
    if protocol == PUBLISHED:
        return (Round(partitions.tuning, partitions.folds),)
    random = np.random.default_rng(derive_seed(seed, "splits", data_set.name, protocol))
    rescale = protocol == CROSS_VALIDATED
    folds = stratified_folds(np.arange(len(y)), y, FOLDS, random) if rescale else partitions.folds
    return tuple(Round(_halves(fold.train, y, random), (fold,), rescale) for fold in folds)


def draw_partitions(y: np.ndarray, random: np.random.Generator) -> Partitions:
    """Partitions with the flaws of the published ones: each test set is drawn anew from all rows."""
    rows = np.arange(len(y))
    folds = tuple(stratified_folds(rows, y, FOLDS, random)[0] for _ in range(FOLDS))
    return Partitions(_halves(rows, y, random), folds)


def stratified_folds(
    rows: np.ndarray, y: np.ndarray, count: int, random: np.random.Generator
) -> tuple[Split, ...]:
    """Deal the rows out class by class. A class with fewer rows than folds is absent from some."""
    shuffled = random.permutation(rows)
    fold_of = np.empty(len(rows), dtype=int)
    fold_of[np.argsort(y[shuffled], kind="stable")] = np.arange(len(rows)) % count
    return tuple(Split(shuffled[fold_of != fold], shuffled[fold_of == fold]) for fold in range(count))


def _halves(rows: np.ndarray, y: np.ndarray, random: np.random.Generator) -> Split:
    return stratified_folds(rows, y, 2, random)[1]
