"""What a result that agrees leaves unchecked around its values, so that the output can say it."""

from collections.abc import Iterator

from parity.porting.trace.data import Block, Datum, Output, lines_of
from parity.porting.trace.listings import Listings
from parity.porting.trace.matches import Matches
from parity.porting.trace.moments import moments_in
from parity.porting.trace.periods import has_calendar, periods_given
from parity.porting.trace.vocabulary import Vocabulary
from parity.verdicts.policy import Allowance


class Leeway:
    def __init__(self, matches: Matches, vocabulary: Vocabulary, listings: Listings) -> None:
        self._matches, self._listings = matches, listings
        # The port's statements whose text has numbers, or words of the data, that nothing of R's explains.
        said = {key for result in matches.results for key in _words_of(result)}
        self._saying_more = {
            output.statement
            for output in matches.reported
            for each in output.data
            if each.block.item is None and not each.optional and each not in matches.explained
            if not isinstance(each.value, str) or (each.value in vocabulary.axes and each.value not in said)
        }

    def of(self, block: Block) -> Iterator[Allowance]:
        matches, pairs = self._matches, self._matches.pairs(block)
        if has_calendar(block) and not any(periods_given(block, matches)):
            yield Allowance.NO_PERIODS
        if any(_is_respelled(r, python) for r, python in pairs):
            yield Allowance.DATE_FORMAT
        if block.item is None and any(_lacks_a_setting(line, matches) for line in lines_of(block)):
            yield Allowance.NO_SETTING
        texts = (python.block for r, python in pairs if python.block.item is None and not r.optional)
        if any(each.output.statement in self._saying_more for each in texts):
            yield Allowance.MORE_IN_TEXT
        yield from self._listings.allowances(block)


def _words_of(result: Output) -> set[float | str]:
    return {key for each in result.data for key in (each.value, *each.keys)}


def _is_respelled(r: Datum, python: Datum) -> bool:
    if not (isinstance(r.value, str) and r.text):
        return False
    in_text = (each for each in (r, python) if each.block.item is None and each.text)
    is_changed = any(moments_in(each.text) and each.text not in each.block.output.text for each in in_text)
    return is_changed or r.value != python.value


def _lacks_a_setting(line: list[Datum], matches: Matches) -> bool:
    """Beside its results, R's line has a counter or a constant that the port's has not."""
    lacking = [each for each in line if each.optional and each not in matches.data]
    return bool(lacking) and not all(each.optional for each in line)
