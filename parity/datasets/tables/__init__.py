"""Users' tables, read as people save them. Whatever is left out or assumed is told in a notice."""

from parity.datasets.tables.data import read_data
from parity.datasets.tables.families import read_families
from parity.datasets.tables.layout import Layout
from parity.datasets.tables.names import find_name
from parity.datasets.tables.scores import read_scores, scores_of_frame
from parity.datasets.tables.sheet import Sheet, read_sheet

__all__ = [
    "Layout",
    "Sheet",
    "find_name",
    "read_data",
    "read_families",
    "read_scores",
    "read_sheet",
    "scores_of_frame",
]
