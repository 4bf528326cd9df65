"""Tables, models and files that the port gives under the heading or the name of another."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from parity.porting.trace.arrangement import Fault
from parity.porting.trace.data import Output
from parity.porting.trace.labels import are_crossed
from parity.porting.trace.matches import Matches
from parity.porting.trace.vocabulary import Vocabulary
from parity.porting.trace.words import keys_in, meaning

# Each result is set against this many before and after it.
_NEIGHBOURS = 30


class _Headed(NamedTuple):
    r: str
    python: str
    counterpart: Output


class Headings:
    def __init__(self, r: Sequence[Output], matches: Matches, vocabulary: Vocabulary) -> None:
        """`r` is all that R's script reported, as a heading is no result."""
        self._vocabulary = vocabulary
        own, theirs = _headings(r), _headings(matches.reported)
        self._headed: dict[Output, _Headed] = {}
        for result in (each for each in matches.results if each.kind == "written" or _has_object(each)):
            alike = [
                each for each in matches.counterparts(result, of_main_parts=True) if each.kind == result.kind
            ]
            if first := min(alike, key=lambda each: each.event, default=None):
                titles = own.get(result) or _title(result), theirs.get(first) or _title(first)
                self._headed[result] = _Headed(*titles, first)
        self._with_headings = own.keys() & {
            each for each, its in self._headed.items() if its.counterpart in theirs
        }
        self._places = {result: at for at, result in enumerate(self._headed)}
        self._in_order = list(self._headed.values())

    def faults(self, result: Output) -> Iterator[Fault]:
        if not (own := self._headed.get(result)):
            return
        is_misnamed = result in self._with_headings and self._names_another_group(own)
        if is_misnamed or self._is_swapped(own, self._places[result]):
            remark = f"R gives this under {own.r!r}, and the port under {own.python!r}."
            yield Fault(own.counterpart.blocks[0], remark)

    def _names_another_group(self, own: _Headed) -> bool:
        r, python = keys_in(own.r), keys_in(own.python)
        groups = (self._vocabulary.axes[key] for key in r if key in self._vocabulary.axes)
        return any(group & python and not group & python & r for group in groups)

    def _is_swapped(self, own: _Headed, at: int) -> bool:
        near = self._in_order[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]
        others = (each for each in near if each.counterpart is not own.counterpart)
        return any(are_crossed(*map(meaning, (own.r, each.r, own.python, each.python))) for each in others)


def _headings(outputs: Sequence[Output]) -> dict[Output, str]:
    """A file's name; or the last line before an output, if that holds no result but a group's name."""
    found = {each: PurePosixPath(each.name).stem for each in outputs if each.kind == "written"}
    printed = [each for each in outputs if each.kind == "printed" and _has_words(each.text)]
    for before, output in pairwise(printed):
        values = [each.value for each in before.data if not each.optional]
        is_heading = len(values) < 2 and all(isinstance(each, str) for each in values)
        if is_heading and not _has_object(before) and before.statement != output.statement:
            found[output] = next(filter(_has_words, reversed(before.text.split("\n")))).strip()
    # As in print("Before:", table).
    return found | {each: each.caption for each in printed if _has_object(each) and each.caption}


def _title(output: Output) -> str:
    """With no heading: the name that a test prints of itself, or the words before a line's first number."""
    if any(block.item and block.item.kind == "htest" for block in output.blocks):
        return output.text.strip().partition("\n")[0]
    return "" if _has_object(output) else next((each.name for each in output.data), "")


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def _has_object(output: Output) -> bool:
    return any(block.item is not None for block in output.blocks)
