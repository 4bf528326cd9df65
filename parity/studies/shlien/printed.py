"""Numbers printed in the paper. They are inputs and expectations, never results."""

import numpy as np

_TABLE_2 = [
    ("0110111100101010", 2),
    ("1001011010000000", 3),
    ("1100111111000101", 4),
    ("0001110101000101", 4),
    ("1100011000111111", 1),
    ("0010001101111011", 2),
    ("1000000010111110", 1),
    ("0011111111001011", 2),
    ("0101001010011111", 1),
    ("1100110111000101", 4),
    ("0000001010111110", 1),
    ("0010011101001010", 2),
]
TABLE_2_ROWS = np.array([[int(bit) for bit in bits] for bits, _ in _TABLE_2], dtype=np.int8)
TABLE_2_CLASSES = np.array([label for _, label in _TABLE_2])

# Each node's left child, right child, split variable, status and prediction.
_TABLE_3 = """
    2 3 15 1 0, 4 5 14 1 0, 6 7 8 1 0, 8 9 16 1 0, 10 11 5 1 0
    12 13 14 1 0, 14 15 2 1 0, 0 0 0 -1 3, 16 17 4 1 0, 18 19 3 1 0
    0 0 0 -1 4, 0 0 0 -1 2, 0 0 0 -1 1, 0 0 0 -1 2, 20 21 3 1 0
    0 0 0 -1 2, 22 23 3 1 0, 24 25 12 1 0, 0 0 0 -1 3, 0 0 0 -1 4
    0 0 0 -1 2, 0 0 0 -1 4, 0 0 0 -1 3, 0 0 0 -1 4, 0 0 0 -1 1
"""
_NODES = np.array(_TABLE_3.replace(",", " ").split(), dtype=float).reshape(-1, 5)
# With the split point of a bit, it has the columns of `getTree`.
TABLE_3 = np.insert(_NODES, 3, np.where(_NODES[:, 3] == 1, 0.5, 0), axis=1)
