"""A table of observations, to fit models to."""

from pathlib import Path

import numpy as np
import pandas as pd

from parity.datasets.tables.numbers import number_share, parse_numbers
from parity.datasets.tables.sheet import read_sheet

# Fewer than for numbers: "none" and "-" may well be levels of a factor.
MISSING_TEXT = frozenset(["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "?"])
# A column with this share of numbers is one of numbers, and its other cells are mistakes.
MOSTLY = 0.8


def read_data(
    path: str | Path, *, encoding: str = "utf-8-sig", sheet: str | None = None, decimal: str | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """The table and notices. Numbers become int64 or float64, the rest text, and R's row names the index."""
    table = read_sheet(path, encoding=encoding, sheet=sheet)
    has_row_names = table.header[0] in ("", "Unnamed: 0")
    cells = {name: table.column(at) for at, name in enumerate(table.header) if at or not has_row_names}
    numeric = [name for name, column in cells.items() if _holds_numbers(column)]
    height = len(table.rows)

    def place(at: int) -> str:
        return f"{table.source}, row {table.rows[at % height].number}, column {numeric[at // height]}"

    numbers = parse_numbers(
        [cell for name in numeric for cell in cells[name]], place, decimal, table.usual_decimal
    )
    parsed = dict(zip(numeric, numbers.reshape(len(numeric), height), strict=True))
    frame = pd.DataFrame(
        {
            name: _narrowed(parsed[name]) if name in parsed else _texts(column)
            for name, column in cells.items()
        }
    )
    if not has_row_names:
        return frame, table.notices
    notice = "Took the first column, which has no name, as row names and not as data."
    return frame.set_axis(table.column(0)), [*table.notices, notice]


def _holds_numbers(column: list[str]) -> bool:
    share = number_share(column)
    if 0.5 < share < 1:
        # One stray cell is a typo, even in a short column. Levels such as 2, 3, 4, "5more" repeat.
        strays = [cell for cell in column if number_share([cell]) == 0]
        return len(strays) == 1 or (share >= MOSTLY and len(set(column)) > 10) or share >= 0.95
    return share == 1


def _narrowed(values: np.ndarray) -> np.ndarray:
    whole = np.all((values == np.round(values)) & (np.abs(values) < 2**53))
    return values.astype(np.int64) if whole else values


def _texts(column: list[str]) -> pd.Series:
    return pd.Series([None if cell in MISSING_TEXT else cell for cell in column])
