"""Pairing a vector or a table of R's with one of the port's, as a whole."""

from collections.abc import Callable, Iterator

import numpy as np

from parity.porting.trace.comparing import Comparer, allowances_of
from parity.porting.trace.data import Block, first_rows, is_duration, rows_of
from parity.porting.trace.matches import Matches, are_namesakes
from parity.porting.trace.search import Values
from parity.results import Verdict
from parity.values.model import Value, Vector
from parity.verdicts.policy import Allowance

_MOST_EXCERPTS = 50
# R prints no more rows of a tibble.
_ROWS_PRINTED = 10


class Wholes:
    def __init__(self, matches: Matches, comparer: Comparer) -> None:
        self._matches, self._comparer = matches, comparer
        self._values = Values(matches.blocks)

    def match(self, block: Block, is_wanted: Callable[[Block], bool], may_have_more: bool = True) -> None:
        """With one of the port's that is wanted. It `may_have_more` columns than R's."""
        result, value = block.output, block.value
        is_telling = _is_telling(block)
        if value is None or (result.kind == "printed" and not is_telling):
            return
        namesakes = [each for each in self._matches.blocks if are_namesakes(result, each.output)]
        among = namesakes if result.kind == "written" and namesakes else self._matches.blocks
        wanted, namesakes = list(filter(is_wanted, among)), list(filter(is_wanted, namesakes))
        alike = self._values.like(value, set(wanted).__contains__) if is_telling else []
        candidates = [*namesakes, *sorted(alike, key=lambda each: each in self._matches.explained)]
        if block.excerpt:
            tables = [each for each in wanted if each.excerpt or rows_of(each.value) > rows_of(value)]
            candidates += tables[:_MOST_EXCERPTS]
        for candidate in dict.fromkeys(candidates):
            if any(self._take(block, candidate, form, may_have_more) for form in _forms(block, candidate)):
                return

    def match_excerpt(self, block: Block) -> None:
        """The port may show just the first rows of a long table that R prints."""
        for other in (
            list(self._matches.unexplained(block.output)) if rows_of(block.value) > _ROWS_PRINTED else ()
        ):
            if other.whole is not None and self._take(block, other, other.whole):
                return

    def _take(self, block: Block, candidate: Block, value: Value, may_have_more: bool = True) -> bool:
        assert block.value
        judged = self._comparer.judge(block.output, block.value, value)
        has_more = Allowance.MORE_IN_PYTHON in judged.allowances
        if judged.comparison.verdict != Verdict.EXACT or (has_more and not may_have_more):
            return False
        self._matches.wholes[block] = candidate
        if block.output.kind == candidate.output.kind != "final":
            self._matches.spoken_for.add(candidate)
        self._matches.explained.update([candidate, *(candidate.data or ())])
        self._matches.allow(block.output, *allowances_of(judged))
        if value is not candidate.value:
            is_text = block.halves is not None
            self._matches.allow(block.output, Allowance.PRINTED_DIGITS if is_text else Allowance.EXCERPT)
        return True


def _forms(block: Block, candidate: Block) -> Iterator[Value]:
    if candidate.value is None:
        return
    yield candidate.value
    if block.halves is not None and candidate.halves is not None and block.size == candidate.size:
        assert isinstance(block.value, Vector)
        assert isinstance(candidate.value, Vector)
        r, python = block.value.data, candidate.value.data
        # Both were rounded, so with other digits they may lie two halves apart.
        reach = np.where(block.halves == candidate.halves, 0, block.halves + candidate.halves)
        yield Vector(np.where(np.abs(r - python) <= reach, r, python))
    if block.excerpt and (candidate.excerpt == block.excerpt or candidate.output.kind == "final"):
        rows = rows_of(block.value) * (1 if block.excerpt == "head" else -1)
        yield first_rows(candidate.whole or candidate.value, rows)


def _is_telling(block: Block) -> bool:
    """As a whole, it would not equal another value by chance."""
    if block.data is None or is_duration(block.value) or any(datum.is_rich for datum in block.data):
        return True
    has_labels = sum(bool(datum.labels) for datum in block.data) > 1
    return has_labels or (len(block.data) > 2 and len({each.value for each in block.data}) > 1)
