"""What a script printed: each piece of text, with the values that its statement had handed over to be
shown."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

import pandas as pd

from parity.capture.facts import function_names
from parity.capture.recording import Event, Item
from parity.porting.trace.data import (
    MOST_DATA,
    Block,
    Datum,
    Label,
    Output,
    cells_of,
    is_duration,
    size_of,
    take_apart,
)
from parity.porting.trace.lineage import Lineage, Node, computes
from parity.porting.trace.lines import Lines
from parity.porting.trace.objects import ROUNDING, Objects, unknown_object
from parity.porting.trace.printed import Pool, Token, shown_by, tokens_in
from parity.porting.trace.vocabulary import Vocabulary
from parity.porting.trace.words import key_of, keys_in, meaning
from parity.values.model import Opaque, Record, Value, Vector

# A value that is handed to one of these is shown as an object, and not as a number in a line of text.
_SHOWING_IN_PYTHON = function_names("print to_string to_markdown print_summary summary summary2")
_DESCRIBING_IN_R = function_names("kable str glimpse")
_BUILDING_TEXT = function_names("paste paste0 sprintf format formatC glue str_glue toString")
_BY_ROW_IN_R = function_names("sprintf paste paste0")
_TAPS_KEPT, _TAPS_PER_LINE = 100, 10
_GROUP_MEANS = re.compile(r"^ *mean in group (.+?) +mean in group (.+?) *$", re.MULTILINE)


class Printing:
    def __init__(self, lineage: Lineage, vocabulary: Vocabulary) -> None:
        self._lineage, self._is_r = lineage, lineage.recording.language == "R"
        self.objects, self._vocabulary = Objects(lineage), vocabulary
        self._lines = Lines(lineage, vocabulary, self.objects)
        # The script may have a function of its own under such a name.
        self._printing_in_r = {"print", "show"} - (
            lineage.last_bound.keys() - lineage.recording.finals.keys()
        )
        # What was made into text by a statement that printed none.
        self._unprinted: list[Event] = []
        # How many of those there were when text was last printed.
        self._before_last_text = 0

    def outputs(self) -> Iterator[Output]:
        taps: dict[int, list[Event]] = {}
        ended: Event | None = None
        for at, event in enumerate(self._lineage.events):
            # R prints a statement's value after the statement has ended.
            is_its_value = (
                ended and self._is_r and (ended.statement, ended.round) == (event.statement, event.round)
            )
            if ended and not is_its_value:
                self._unprinted += _in_text(taps.pop(ended.statement, []))
                ended = None
            if event.kind == "shown":
                taps.setdefault(event.statement, []).append(event)
            elif event.kind == "printed":
                blocks = self._blocks(at, event.text, taps.pop(event.statement, []))
                caption = self._caption(at, event.text) if any(each.item for each in blocks) else ""
                self._before_last_text = len(self._unprinted)
                yield Output("printed", self._name(at), at, event.statement, blocks, event.text, caption)
            elif event.kind in ("ran", "returned"):
                ended = event
        self._unprinted += [event for own in taps.values() for event in _in_text(own)]

    def written(self, text: str, at: int) -> Block:
        """A file of text, which any statement may have formatted."""
        data = _handed_earlier(self._unprinted, text)
        handed = _numbers(data)
        pool = Pool(handed, []) if len(handed) <= MOST_DATA else Pool([], handed)
        return self._lines.written(text, pool, [each for each in data if isinstance(each.value, str)], at)

    def _name(self, at: int) -> str:
        """The variable, if the statement just shows one."""
        statement = self._lineage.statement(Node(at))
        variables = set(statement.reads) & self._lineage.last_bound.keys() - statement.called
        return variables.pop() if len(variables) == 1 and not computes(statement) else ""

    def _caption(self, at: int, text: str) -> str:
        """The text that it starts with, if that is typed into the statement. It may end in a group's name."""
        line = text.strip().partition("\n")[0]
        typed = (each.strip() for each in self._lineage.statement(Node(at)).texts)
        start = next((each for each in typed if meaning(each) and line.startswith(each)), "")
        return line if start and key_of(line.removeprefix(start)) in self._vocabulary.axes else start

    def _blocks(self, at: int, text: str, taps: list[Event]) -> list[Block]:
        objects = self._objects_in_r(taps, at) if self._is_r else _objects_in_python(taps)
        if not objects and (document := self.objects.printed_json(text, at)):
            return [document]
        text = text if objects else self._vocabulary.respelled(text)
        tokens = tokens_in(text)
        blocks: list[Block] = []
        for item, via in objects:
            if item.is_model:
                blocks += self.objects.model(item, tokens)
                _label_group_means(blocks[-1], text)
            elif item.kind:
                blocks.append(unknown_object(item, item.text or text))
            else:
                blocks.append(self.objects.printed_table(item, via, taps, at))
        if self._is_r and objects:
            return blocks
        if blocks:
            heading = self._lines.heading.union(*map(keys_in, self._lineage.statement(Node(at)).texts))
            for datum in (each for block in blocks for each in block.data or ()):
                datum.heading = heading
        blocks.append(self._text(at, text, tokens, taps, blocks))
        handed = [item for event in taps for item in event.items]
        if self._is_r:
            # As in cat("Missing:", names), where there are none.
            return blocks + [each for item in handed if (each := Block(item, [])).is_empty][:1]
        # Its text, such as "0 days 08:45:00", has no number in R's unit.
        durations = (item for item in handed if _is_single(item.value) and is_duration(item.value))
        return blocks + [Block(item, []) for item in durations]

    def _text(
        self, at: int, text: str, tokens: list[Token], taps: list[Event], objects: list[Block]
    ) -> Block:
        """What the text holds beside the objects."""
        items = [item for event in taps for item in event.items]
        has_table = any(not block.is_model for block in objects)
        handed = _handed(taps, text, lambda item: not item.kind and (not has_table or _is_single(item.value)))
        inside = _numbers(_data_of(item for item in items if item.kind))
        if has_table:
            tokens = _showing_each(tokens, _numbers(handed))
        elif objects:
            shown = shown_by(tokens, [each for block in objects for each in block.data or ()]).values()
            taken = {(each.value, each.half) for each in shown}
            tokens = [
                each
                for each in tokens
                if (each.value, each.half) not in taken or any(map(each.shows, _numbers(handed)))
            ]
        elif tokens and not _numbers(handed):
            handed += _handed_earlier(self._made_earlier(text), text)[-MOST_DATA:]
        words = [each for each in handed if isinstance(each.value, str)]
        return self._lines.printed(text, tokens, Pool(_numbers(handed), inside), words, at, bool(objects))

    def _made_earlier(self, text: str) -> list[Event]:
        """What a text may have been made from. Among very many values, some would print alike by chance."""
        most = _TAPS_KEPT + _TAPS_PER_LINE * text.count("\n")
        if len(self._unprinted) <= most:
            return self._unprinted
        recent = self._unprinted[self._before_last_text :]
        return recent if len(recent) <= most else recent[-_TAPS_PER_LINE:]

    def _objects_in_r(self, taps: list[Event], at: int) -> list[tuple[Item, str]]:
        """What was printed as an object, and by which function."""
        described = [event for event in taps if event.name in _DESCRIBING_IN_R]
        summaries = [
            event
            for event in taps
            if any(item.kind == "summary" for item in event.items) and event.name == "summary"
        ]
        printed = [event for event in taps if event.name in self._printing_in_r]
        found = [
            (item, event.name) for event in (described or summaries or printed)[-1:] for item in event.items
        ]
        return [] if len(found) == 1 and self._is_text(found[0][0], at) else found

    def _is_text(self, item: Item, at: int) -> bool:
        """Sentences, or a single number or word with no name."""
        value = item.value
        if item.kind or not isinstance(value, Vector) or value.labels is not None:
            return False
        if value.data.dtype.kind != "O" or isinstance(value.data, pd.Categorical):
            return len(value.data) == 1 and value.data.dtype.kind not in "mM"
        return len(value.data) == 1 or bool(self._lineage.statement(Node(at)).called & _BUILDING_TEXT)


def _label_group_means(test: Block, text: str) -> None:
    """Only R's text says whose the two means of a t-test are."""
    if found := _GROUP_MEANS.search(text):
        keys = dict(zip(("estimate1", "estimate2"), map(key_of, found.groups()), strict=True))
        for datum in (each for each in test.data or () if each.part in keys):
            datum.labels = (Label(keys[datum.part], frozenset(keys.values())),)


def _objects_in_python(taps: list[Event]) -> list[tuple[Item, str]]:
    found = []
    for event, item in [(tap, each) for tap in taps for each in tap.items]:
        is_table = not item.kind and not _is_single(item.value)
        is_shown = event.name in _SHOWING_IN_PYTHON or (is_table and event.name in ("format", "str"))
        if is_shown and (item.is_model or is_table):
            found.append((item, event.name))
    return found


def _in_text(taps: list[Event]) -> list[Event]:
    """Those of a statement that makes text. One that only rounds has made a new value."""
    return taps if any(each.name not in (*ROUNDING, "head", "tail", "summary") for each in taps) else []


def _handed_earlier(taps: Sequence[Event], text: str) -> list[Datum]:
    runs = groupby(taps, lambda event: (event.statement, event.round))
    return [datum for _, own in runs for datum in _handed(list(own), text, lambda _: True)]


def _handed(taps: Sequence[Event], text: str, is_wanted: Callable[[Item], bool]) -> list[Datum]:
    """In the order of the text. R's sprintf() and paste() make a line of each row of their vectors."""
    vectors = [_data_of([item]) for event in taps for item in event.items if is_wanted(item)]
    rows = max(map(len, vectors), default=0)
    is_by_row = 1 < rows <= text.count("\n") + 1 and any(event.name in _BY_ROW_IN_R for event in taps)
    columns = [at for at, each in enumerate(vectors) if is_by_row and len(each) == rows]
    if len(columns) > 1:
        first, end = columns[0], columns[-1] + 1
        # A single value stands on every line.
        full = [each * rows if len(each) == 1 else each for each in vectors[first:end]]
        vectors[first:end] = [[each[row] for row in range(rows) for each in full if row < len(each)]]
    return [datum for each in vectors for datum in each]


def _data_of(items: Iterable[Item]) -> list[Datum]:
    values = [
        part
        for item in items
        for part in (item.value.items if isinstance(item.value, Record) else [item.value])
    ]
    return [datum for value in values if size_of(value) <= MOST_DATA for datum in _unlabelled(value)]


def _unlabelled(value: Value) -> Iterable[Datum]:
    """A number that was handed over gets its labels from the text."""
    if isinstance(value, Vector) and value.data.dtype.kind in "iuf":
        return map(Datum, cells_of(value))
    return take_apart(value)


def _numbers(data: Sequence[Datum]) -> list[float]:
    return [each.value for each in data if isinstance(each.value, float)]


def _is_single(value: Value) -> bool:
    return isinstance(value, Opaque) or (isinstance(value, Vector) and value.is_scalar)


def _showing_each(tokens: list[Token], numbers: list[float]) -> list[Token]:
    """The token that shows each number most closely."""
    chosen: list[Token] = []
    for number in numbers:
        showing = [token for token in tokens if token.shows(number) and token not in chosen]
        chosen += sorted(showing, key=lambda token: token.half)[:1]
    return sorted(chosen, key=lambda token: (token.line, token.start))
