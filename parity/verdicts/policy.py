"""What counts as equal: every allowance, and the settings that turn some of them on.

An allowance is a difference of form that is let pass. Each one that a comparison needed is reported with it.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

import numpy as np

from parity.verdicts.checks import Tolerance
from parity.verdicts.standards import Standards


class Allowance(StrEnum):
    """Its value is the sentence that reports it."""

    # In every command.
    SPELLING = "Names or terms are spelled in each language's way, such as (Intercept) and Intercept."
    FACTOR = "A factor was compared by its labels."
    DURATION = "A duration was compared with its number in R's unit."
    KEYS_IN_INDEX = "One side keeps in its index what the other keeps in columns."
    ROW_NUMBERS = "Labels that only number the rows were not compared."
    # Unless `literal`.
    COLUMN_ORDER = "The columns are in another order."
    AS_TEXT = "A time, a number or a logical is held as text."
    BLANK = 'A blank that R holds as "" is missing in Python.'
    # Each by its own setting, or by the user's `key` or `up_to`.
    ROW_ORDER = "The rows are in another order."
    OTHER_NAMES = "Columns or items under other names were paired by their values."
    RESHAPED = "The same values are laid out in another shape, such as transposed or long."
    UNLABELLED = "One side has no labels, so the values were compared in their order."
    TIME_AS_NUMBER = "A time was compared with the number that R stores for it."
    ONE_LESS = "Positions are one less in Python, which counts from 0."
    MORE_IN_PYTHON = "Python has further columns or items, which were not compared."
    SIGN = "A column has the other sign."
    RELABELLING = "The same groups have other numbers or names."
    # Only in a trace.
    OWN_SLACK = (
        "A gap beyond 1.5e-8 lies within what R's own iteration, or the rounding of a sum, leaves open."
    )
    PRINTED_DIGITS = "Some numbers are known only to the digits that were printed or kept."
    PERCENTAGE = "One side shows as a percentage what the other shows as a share."
    FEWER_LABELS = "The port shortens or leaves out labels that R shows."
    DATE_FORMAT = "Dates, times or months were compared by what they mean, whatever their format."
    NO_PERIODS = "The port gives no dates for R's time series, so its periods were not compared."
    NO_SETTING = "The port's line lacks a loop's counter or a constant that R prints beside its results."
    MORE_IN_TEXT = "Beside R's results, the port's text has further values, which were not compared."
    LONG_TEXT = "The port words a very long text otherwise, and not all of its words were compared."
    EXCERPT = "The two show other numbers of a table's first or last rows."
    IN_A_FILE = "The port writes to a file what R prints, and does not print it all."
    HELD = "The port holds what R prints, and does not print it all."
    NAME_USED_AGAIN = "A script used the name again, and the port gives R's value all the same."


@dataclass(frozen=True)
class Policy:
    # The user's tolerances and `up_to`.
    standards: Standards = field(default_factory=Standards)
    # Columns that match the rows of any table that has them.
    key: tuple[str, ...] = ()
    # As `parity.compare` has promised: columns keep their order, text is only text, a blank is not missing,
    # any index but the default one holds labels, and positions in messages count from 0.
    literal: bool = False
    # Rows with labels are matched by them, in any order.
    any_label_order: bool = False
    # So are a table's rows with none: by columns that tell them apart, or else as a multiset. A bare vector
    # of numbers or a bare matrix keeps its order, which is all that says whose each value is.
    any_row_order: bool = False
    # Columns and items whose names do not pair are paired if their values agree.
    pairs_by_value: bool = False
    # Where the shapes or labels do not fit: transposed, long against wide, a table against a vector or dict.
    reshapes: bool = False
    # A bare array or list stands for the other side's labelled values, in their order.
    unlabelled: bool = False
    # A date from R equals its days since 1970, and a time its seconds.
    times_as_numbers: bool = False
    # R's values are positions.
    one_less: bool = False
    # Python may label rows that R only numbers, as with a forecast's dates.
    python_may_label: bool = False
    # It may do that, and have further columns and items.
    python_may_have_more: bool = False
    # Asked with a pair's path and both sides' doubles, if they fail the default and the user gave no other.
    tolerance_for: Callable[[tuple[str, ...], np.ndarray, np.ndarray], Tolerance | None] | None = None
    # Otherwise a comparison keeps and quotes only cells that differ, so that a report gives no others away.
    shows_agreeing: bool = False

    @classmethod
    def given(
        cls,
        atol: Any = None,
        rtol: Any = None,
        up_to: str | Collection[str] = (),
        key: str | Sequence[str] | None = (),
        **settings: Any,
    ) -> Self:
        """From a user's options."""
        columns = (key,) if isinstance(key, str) else tuple(key or ())
        return cls(Standards.given(atol, rtol, up_to), columns, **settings)


# Each command's settings. docs/verdicts.md says why they differ.
# parity.compare and assert_parity.
IN_TESTS: dict[str, Any] = {"literal": True, "times_as_numbers": True, "shows_agreeing": True}
# parity diff.
IN_FILES: dict[str, Any] = {"any_label_order": True}
# parity compare, and a study's twins.
IN_FUNCTIONS: dict[str, Any] = {
    "unlabelled": True,
    "python_may_label": True,
    "times_as_numbers": True,
    "shows_agreeing": True,
}
# parity functions. Order and layout are part of what a function returns.
IN_LIBRARIES: dict[str, Any] = {"unlabelled": True, "python_may_label": True}
