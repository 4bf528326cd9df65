"""Where the policy lets values decide: the order of a table's rows, and the columns under other names."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from parity.values.convert import is_nested
from parity.values.model import Table, Vector
from parity.values.shapes import height, taken
from parity.verdicts.cells import are_identical, doubles
from parity.verdicts.parts import Parts
from parity.verdicts.policy import Allowance, Policy
from parity.verdicts.rows import Rows, by_own_key, by_sorting

# No tolerance but a user's reaches so far: this share of a column's largest value, and this much besides.
_FAR_SHARE = 0.1
_FAR_FLOOR = 1e-3
Columns = dict[int, tuple[Vector, Vector]]


def paired_columns(r: Table, python: Table, parts: Parts) -> Columns:
    """By their positions in R's table."""
    return {at: (r.columns[at], python.columns[other]) for at, other in sorted(parts.partners.items())}


def in_rs_order(r: Vector, python: Vector, partners: np.ndarray | None) -> tuple[Vector, Vector]:
    """The rows that both have."""
    if partners is None:
        return r, python
    shared = partners >= 0
    return r if shared.all() else taken(r, shared), taken(python, partners[shared])


@dataclass(frozen=True)
class Trials:
    r: Table
    python: Table
    policy: Policy
    # Whether two columns agree, given the name of R's.
    agree: Callable[[Vector, Vector, str], bool]
    # Where the tables lie, for messages.
    where: str

    def match_rows(self, parts: Parts, rows: Rows) -> Rows:
        """By the paired columns, if `rows` goes only by position."""
        columns = paired_columns(self.r, self.python, parts)
        if rows.are_matched or not self.policy.any_row_order or not self._may_move(columns):
            return rows
        if self._is_even and self._all_agree(parts, None):
            return rows
        pairs = list(columns.values())
        found = by_own_key(pairs, [parts.r[at] for at in columns], self.policy, self.where)
        if (
            found is None
            and self._is_even
            and self._may_agree_in_some_order(parts)
            and self._all_agree(parts, moved := by_sorting(pairs, self.policy))
        ):
            found = Rows(moved, allowances=[Allowance.ROW_ORDER], are_matched=True)
        return rows if found is None else replace(found, allowances=rows.allowances + found.allowances)

    def pair_columns(self, parts: Parts, rows: Rows) -> tuple[Parts, Rows]:
        """The columns that are paired tell the rows apart, and the rows then show which others agree."""
        matched = self.match_rows(parts, rows)
        if matched.partners is None and (matched.complaint or not self._is_even):
            return parts, matched
        plain = parts.copy()
        plain.pair_by_value(lambda at, other: self._agrees(parts, at, other, matched.partners))
        if rows.are_matched or not (self.policy.any_row_order and self._is_even and all(plain.left)):
            return plain, matched
        # The columns that would tell the rows apart may be among those under other names.
        free = parts.copy()
        free.pair_by_value(lambda at, other: self._agrees_sorted(parts, at, other))
        if len(free.partners) > len(plain.partners):
            moved = self.match_rows(free, rows)
            if self._all_agree(free, moved.partners):
                return free, moved
        return plain, matched

    @property
    def _is_even(self) -> bool:
        return height(self.r) == height(self.python)

    def _may_move(self, columns: Columns) -> bool:
        """Alone, a column says whose each value is only by its order, unless it is a set of names."""
        if not (columns and height(self.r) and height(self.python)) or self.r.names is None:
            return False
        if any(is_nested(each.data) for pair in columns.values() for each in pair):
            return False
        if len(self.r.columns) > 1:
            return len(columns) > 1
        names = self.r.columns[0].data
        return names.dtype.kind in "OU" and len(set(names)) == len(names)

    def _may_agree_in_some_order(self, parts: Parts) -> bool:
        """One column of numbers is much quicker to sort than whole rows."""
        for at, other in () if self.policy.standards.up_to else parts.partners.items():
            r, python = self.r.columns[at].data, self.python.columns[other].data
            if r.dtype == python.dtype == np.float64 and not are_identical(r, python):
                partners = np.empty(len(r), int)
                partners[np.argsort(r, kind="stable")] = np.argsort(python, kind="stable")
                return self._agrees(parts, at, other, partners)
        return True

    def _all_agree(self, parts: Parts, partners: np.ndarray | None) -> bool:
        return all(self._agrees(parts, at, other, partners) for at, other in parts.partners.items())

    def _agrees(self, parts: Parts, at: int, other: int, partners: np.ndarray | None) -> bool:
        r, python = in_rs_order(self.r.columns[at], self.python.columns[other], partners)
        return len(r.data) > 0 and not self._are_far(r, python) and self.agree(r, python, parts.r[at])

    def _agrees_sorted(self, parts: Parts, at: int, other: int) -> bool:
        pair = self.r.columns[at], self.python.columns[other]
        if self._are_far(*pair, np.sort) or any(is_nested(each.data) for each in pair):
            return False
        return self._agrees(parts, at, other, by_sorting([pair], self.policy))

    def _are_far(self, r: Vector, python: Vector, arrange: Callable[..., np.ndarray] = np.asarray) -> bool:
        """A quick look, which rules out most pairs."""
        given = self.policy.standards
        if given.atol or given.rtol or given.up_to:
            return False
        are_numbers = [each.data.dtype.kind in "biuf" for each in (r, python)]
        if not all(are_numbers):
            return any(are_numbers) and (_starts_with_word(r) or _starts_with_word(python))
        if are_identical(r.data, python.data):
            return False
        one, other = arrange(doubles(r.data)), arrange(doubles(python.data))
        with np.errstate(all="ignore"):
            reach = _FAR_SHARE * np.fmax.reduce(np.abs(one), initial=0) + _FAR_FLOOR + self.policy.one_less
            return bool((np.abs(one - other) > reach).any())


def _starts_with_word(column: Vector) -> bool:
    """One that spells no number and no logical."""
    first = column.data[0] if len(column.data) else None
    return isinstance(first, str) and first[:1].isalpha() and first.upper() not in ("TRUE", "FALSE", "INF")
