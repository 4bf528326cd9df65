"""The years, quarters and months of R's time series, against those that the port gives for its values."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from parity.porting.trace.data import Block, Datum
from parity.porting.trace.matches import Matches

_FIRST_YEAR = 1000
_MONTHS = 12
# In text, months have been respelled as 2023-04.
_MONTH = re.compile(r"(?<!\d)([12]\d{3})-(0[1-9]|1[012])(?!\d)")
_QUARTER = re.compile(r"(?<!\d)([12]\d{3})[ -]?Q([1-4])\b|\bQ([1-4])[ -]?([12]\d{3})(?!\d)")


class Dated(NamedTuple):
    """One value of a series, with the period that each side gives it."""

    counterpart: Block
    r: str
    python: str


def has_calendar(block: Block) -> bool:
    times = block.item.times if block.item else ()
    return bool(times) and times[0] >= _FIRST_YEAR and times[1] in (1, 4, _MONTHS)


def periods_given(block: Block, matches: Matches) -> Iterator[Dated]:
    if not (block.item and has_calendar(block)):
        return
    start, frequency = block.item.times[0], int(block.item.times[1])
    labels = [(r.at, python.block, _label_of(python)) for r, python in matches.pairs(block) if r.is_rich]
    if whole := matches.wholes.get(block):
        labels.append((0, whole, _label_at(whole, 0)))
    for at, other, label in labels:
        if found := _month_in(label):
            year, month = found
            periods = round(start * frequency) + at, year * frequency + (month - 1) * frequency // _MONTHS
            yield Dated(other, *(_named(each, frequency) for each in periods))


def _named(periods: int, frequency: int) -> str:
    """That many periods after the start of year 0."""
    year, period = divmod(periods, frequency)
    return {1: f"{year}", 4: f"{year} Q{period + 1}", _MONTHS: f"{year}-{period + 1:02}"}[frequency]


def _label_of(datum: Datum) -> str:
    return datum.line if datum.block.item is None else _label_at(datum.block, datum.at)


def _label_at(block: Block, at: int) -> str:
    labels = getattr(block.value, "labels", None)
    if labels is None or len(labels) <= at:
        return ""
    label = labels[at]
    return label.strftime("%Y-%m") if isinstance(label, pd.Period) else str(label)


def _month_in(text: str) -> tuple[int, int] | None:
    """The year and the month, if the text names just one. A quarter stands for its first month."""
    found = {(int(year), int(month)) for year, month in _MONTH.findall(text)}
    found |= {(int(a or d), 3 * int(b or c) - 2) for a, b, c, d in _QUARTER.findall(text)}
    return found.pop() if len(found) == 1 else None
