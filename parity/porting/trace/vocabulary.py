"""The words in R's data, which tell a group's name from text that is typed into the script."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from parity.capture.facts import Statement
from parity.capture.recording import Item, Recording
from parity.porting.trace.data import MOST_DATA, cells_of
from parity.porting.trace.moments import CALENDAR, respell
from parity.porting.trace.words import Words, key_of
from parity.values.model import Table, Vector

_CHOOSING = {"ifelse", "if_else", "case_when", "switch", "if"}


class Vocabulary:
    def __init__(self, recording: Recording) -> None:
        # The keys of columns' names and of vectors' labels.
        self.columns: set[str] = set()
        # For each word, all that stand in a column with it.
        self.axes: dict[str, Words] = {}
        # The same, also for the labels of a vector and the names of a table's columns.
        self.groups: dict[str, Words] = {}
        # The words in its columns as they are spelled.
        self._spellings: set[str] = set()
        typed = " ".join(recording.texts)
        # In a date such as 02/04/2023. A port is taken to print it as R's script does.
        self._is_day_first = any(f"%d{mark}%m" in typed for mark in "/.-")
        for columns in dict.fromkeys(tuple(name for name, _ in event.pieces) for event in recording.events):
            _add_group(self.groups, frozenset(map(key_of, filter(None, columns))))
        names = {number: name for event in recording.events for name, number in event.pieces}
        for number, name in names.items():
            piece = recording.pieces[number]
            self.columns.update(map(key_of, [name, *(piece.labels or ())]))
            _add_group(self.groups, frozenset(map(key_of, piece.labels or ())))
            if piece.length > 1 and piece.values.dtype.kind not in "biufm":
                distinct = pd.unique(piece.values)
                self._spellings.update(each for each in distinct if isinstance(each, str))
                cells = cells_of(Vector(distinct))
                words = frozenset(each for each in cells if isinstance(each, str))
                _add_group(self.axes, words)
        for items in recording.finals.values():
            for labels in _names_in(items):
                _add_group(self.groups, frozenset(map(key_of, labels)))
        self.groups |= self.axes
        for periods in CALENDAR:
            _add_group(self.groups, frozenset(periods) | {name[:3] for name in periods})
        # As `axes`, with the words that the script has typed as a vector or chooses among.
        self.alternatives: dict[str, Words] = {}
        for texts in (each for statement in recording.statements for each in _typed_together(statement)):
            _add_group(self.alternatives, frozenset(key for key in map(key_of, texts) if len(key) > 1))
        self.alternatives |= self.axes
        # The words that are values in R's text, with all others of their groups; and their spellings.
        self.reported: dict[str, str] = {}

    def add_reported(self, words: Mapping[str, str]) -> None:
        for key, text in words.items():
            if key not in self.reported:
                self.reported |= {
                    each: each for each in self.groups.get(key, ()) if each not in self.reported
                }
            self.reported[key] = text

    def respelled(self, text: str) -> str:
        """With its dates and times in one spelling, unless R's data have them as words."""
        return respell(text, self._is_day_first, self._spellings.__contains__)

    def __contains__(self, key: object) -> bool:
        return key in self.groups or key in self.columns


def chosen_among(statement: Statement) -> list[str]:
    if statement.role == "conditional":
        return list(statement.texts)
    choosing = (call for call in statement.calls if call.name in _CHOOSING)
    code = " ".join(argument.code for call in choosing for argument in call.arguments)
    return [text for text in statement.texts if code and text.strip() in code]


def _typed_together(statement: Statement) -> Iterator[list[str]]:
    # The statements inside a loop have their own texts.
    if statement.role == "loop":
        return
    if statement.role != "conditional" and len(choices := chosen_among(statement)) > 1:
        yield choices
    for call in (each for each in statement.calls if each.name == "c"):
        texts = [each.literal for each in call.arguments if isinstance(each.literal, str)]
        if len(texts) == len(call.arguments) > 1:
            yield texts


def _names_in(items: Sequence[Item]) -> Iterator[list[str]]:
    """Those of a list's models, and of a table's rows. No column holds them, and a script may pick one."""
    yield [item.name.removeprefix("$") for item in items if item.name.count("$") == 1]
    for table in (item.value for item in items if isinstance(item.value, Table)):
        if table.labels is not None and not table.numbered and len(table.labels) <= MOST_DATA:
            yield [each for each in table.labels if isinstance(each, str) and not each.isdecimal()]


def _add_group(groups: dict[str, Words], words: Words) -> None:
    """Each word keeps the largest group that it is in."""
    groups.update({word: words for word in words if len(words) > len(groups.get(word, ()))})
