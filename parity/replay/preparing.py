"""What is worked out once for all the trees of a forest."""

import numpy as np

from parity.replay.layout import Data
from parity.replay.quicksort import MOST_WAITING, sort_as_r


def class_weights(y: np.ndarray, classwt: np.ndarray | None) -> np.ndarray:
    """R's weight for a row of each class. Even without `classwt`, rounding can leave it just off 1."""
    counts = np.bincount(y)
    # cumsum adds from left to right, as R does; sum does not.
    priors = counts / len(y) if classwt is None else classwt / np.cumsum(classwt)[-1]
    return priors * len(y) / counts


def prepare(x: np.ndarray, y: np.ndarray, levels: np.ndarray, weights: np.ndarray) -> Data:
    rows, columns = x.shape
    whole = bool((weights == 1).all())
    ranks = np.empty((columns, rows), np.uint32)
    values = []
    for column in range(columns):
        if levels[column]:
            distinct, ranks[column] = np.arange(1.0, levels[column] + 1), x[:, column] - 1
        else:
            distinct, ranks[column] = np.unique(x[:, column], return_inverse=True)
        values.append(distinct)
    row_of_item = item_of_row = np.arange(rows)
    if whole and all(len(distinct) < rows and _midpoints_separate(distinct) for distinct in values):
        row_of_item, item_of_row = _merge_copies(ranks, y)
        ranks = np.take(ranks, row_of_item, axis=1)
    places = np.left_shift(ranks, 32, dtype=np.uint64)
    for column in range(columns):
        order = np.argsort(ranks[column]) if whole else _r_order(ranks[column])
        places[column, order] |= np.arange(len(order), dtype=np.uint64)
    return Data(
        x=x,
        y=y.astype(np.uint32),
        class_weights=weights,
        whole=whole,
        field_bits=64 // len(weights),
        item_of_row=item_of_row.astype(np.uint32),
        row_of_item=row_of_item.astype(np.uint32),
        ranks=ranks,
        places=places,
        values=np.concatenate(values),
        first_value=np.cumsum([0, *map(len, values)]).astype(np.uint64),
        levels=levels.astype(np.uint32),
    )


def _midpoints_separate(distinct: np.ndarray) -> bool:
    """A midpoint can round up to a value. A row then grows on one side and its copy votes on the other."""
    with np.errstate(over="ignore"):
        midpoints = (distinct[:-1] + distinct[1:]) / 2
    return bool(((distinct[:-1] <= midpoints) & (midpoints < distinct[1:])).all())


def _merge_copies(ranks: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One row of each kind, and the kind of each row."""
    kinds = y.astype(np.int64)
    for column in ranks:
        if kinds.max() >= 2**31:
            kinds = np.unique(kinds, return_inverse=True)[1]
        kinds = kinds * (int(column.max()) + 1) + column
    return np.unique(kinds, return_index=True, return_inverse=True)[1:]


def _r_order(ranks: np.ndarray) -> np.ndarray:
    order = np.arange(len(ranks), dtype=np.uint32)
    sort_as_r(ranks.astype(np.float64), order, np.zeros(MOST_WAITING, np.uint32))
    return order
