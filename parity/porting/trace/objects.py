"""A table, a model or another object that a script printed or ended with, as blocks of data."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from parity.capture.facts import function_names
from parity.capture.recording import Event, Item
from parity.porting.trace.data import MOST_DATA, Block, Datum, first_rows, size_of, take_apart
from parity.porting.trace.lineage import Lineage, Node
from parity.porting.trace.printed import Pool, Token, labelled, shown_by, tokens_in
from parity.porting.trace.words import meanings
from parity.values.convert import as_value
from parity.values.model import Opaque, Record, Table, Value, Vector

ROUNDING = function_names("round signif around")
# R names what these give by the numbers of the rows.
_BY_ROW = function_names(
    "predict fitted resid residuals rstandard rstudent hatvalues cooks.distance model.matrix"
)
_GROUPING = function_names("table tapply by aggregate xtabs split ave rowsum")
# The lines of R's own that explain, and report nothing.
_LEGENDS = ("Signif. codes", "Call:", "data:", "# ", "Formula:")
# A part of a model was printed if this share of its numbers is in the text.
_SHOWN_SHARE = 0.75
# As many as head() shows.
_FIRST_ROWS = 6


class Objects:
    def __init__(self, lineage: Lineage) -> None:
        self._lineage, self._is_r = lineage, lineage.recording.language == "R"

    def held(self, item: Item, at: int) -> list[Block]:
        """`at` is the event that made it."""
        if item.is_model:
            return list(self.model(item, None))
        if item.kind and self._is_r:
            return [unknown_object(item, item.text)]
        item = replace(item, value=self._with_row_numbers(item.value, at))
        is_small = size_of(item.value) <= MOST_DATA and not (self._is_r and isinstance(item.value, Opaque))
        return [Block(item, take_apart(item.value, item.name.lstrip("$")) if is_small else None)]

    def printed_table(self, item: Item, via: str, taps: Sequence[Event], at: int) -> Block:
        statement = self._lineage.statement(Node(at))
        unrounded = [each.value for event in taps if event.name in ROUNDING for each in event.items]
        value = next((each for each in reversed(unrounded) if _rounds_to(each, item.value)), item.value)
        is_structure = via in ("str", "glimpse")
        plain, formats = _with_numbers(first_rows(value, _FIRST_ROWS) if is_structure else value)
        [block] = self.held(replace(item, value=plain), at)
        # A number of rows that R's script asks for is part of the result.
        cuts = [call for call in statement.calls if call.name in ("head", "tail")]
        if is_structure or (cuts and not (self._is_r and len(cuts[0].arguments) > 1)):
            block.excerpt = "head" if is_structure else cuts[0].name
            wholes = (each.value for event in taps if event.name == block.excerpt for each in event.items)
            block.whole = next(wholes, None)
        if value is item.value:
            self.note_rounding(block.data or [], at)
        else:
            for datum, shown in zip(block.data or (), take_apart(item.value), strict=False):
                datum.shown = shown.number
        for datum in block.data or ():
            if token := formats.get(datum.number):
                datum.half, datum.is_percent = token.half, token.is_percent
        if block.data and block.size == 1 and not block.data[0].words:
            block.data[0].words = meanings(statement.reads)
        return block

    def printed_json(self, text: str, at: int) -> Block | None:
        """Text that is one JSON document, in which a number's labels may stand many lines above it."""
        if not text.lstrip("[ \n").startswith("{"):
            return None
        try:
            [block] = self.held(Item("", as_value(json.loads(text))), at)
        except (ValueError, RecursionError):
            return None
        halves = {token.value: token.half for token in tokens_in(text.replace(",", ", "))}
        for datum in block.data or ():
            datum.half = halves.get(datum.number, 0.0)
        return block

    def model(self, item: Item, tokens: list[Token] | None) -> Iterator[Block]:
        """With the `tokens` that were printed, of R's parts only those that they show."""
        assert isinstance(item.value, Record)
        data: list[Datum] = []
        for name, part in zip(item.value.names or (), item.value.items, strict=False):
            if size_of(part) > MOST_DATA:
                if tokens is None and (name in item.main or not self._is_r):
                    yield Block(replace(item, name=f"{item.name}${name}", value=part), None)
                continue
            own = _part_data(item, name, part)
            is_shown = tokens is not None and len(shown_by(tokens, own)) >= _SHOWN_SHARE * len(own)
            for datum in own:
                datum.is_shown = is_shown
            if name != "iterations" and (is_shown or tokens is None or not self._is_r):
                data += own
        # Where R prints no main part, the others are all that there is.
        for datum in (
            data if self._is_r and all(each.optional for each in data) and tokens is not None else ()
        ):
            datum.optional = False
        yield Block(item, data)

    def note_rounding(self, data: Sequence[Datum], at: int) -> None:
        """For values that the script rounded before it showed them."""
        columns: dict[object, list[Datum]] = {}
        for datum in data:
            columns.setdefault(datum.column, []).append(datum)
        for column in columns.values():
            numbers = [each.number for each in column if math.isfinite(each.number)]
            decimals = next((each for each in range(9) if _are_rounded(numbers, each)), 0)
            if decimals and any(
                each.called & ROUNDING for each in self._lineage.making(Node(at, column[0].part))
            ):
                for datum in column:
                    datum.rounded = 0.5 * 10.0**-decimals

    def _with_row_numbers(self, value: Value, at: int) -> Value:
        if (
            not (self._is_r and isinstance(value, Vector | Table) and at >= 0)
            or value.labels is None
            or value.numbered
        ):
            return value
        if not all(isinstance(label, str) and label.isdecimal() for label in value.labels[:100]):
            return value
        behind = self._lineage.ancestors(self._lineage.nodes(at))
        called = {name for node in behind for name in self._lineage.statement(node).called}
        return replace(value, labels=None) if called & _BY_ROW and not called & _GROUPING else value


def unknown_object(item: Item, text: str) -> Block:
    """One of R's that no adapter knows: all the numbers that it prints are its result."""
    lines, is_call = [], False
    for line in text.split("\n"):
        is_call = line.strip() == "Call:" or (is_call and bool(line.strip()) and not line.endswith(":"))
        lines.append("" if is_call or line.lstrip().startswith(_LEGENDS) else line)
    text = "\n".join(lines).replace(" percent", "%")
    # A whole percentage is the level of an interval.
    tokens = [token for token in tokens_in(text) if not (token.is_percent and token.half == 0.5)]
    pool = Pool([], item.value.data.tolist() if isinstance(item.value, Vector) else [])
    data = []
    for token, datum in labelled(text, tokens, frozenset()):
        if source := pool.source(token):
            source.fill_in(token, datum)
        datum.optional = token.is_bound and not source
        data.append(datum)
    return Block(item, data) if data else Block(replace(item, value=Opaque(item.kind)), None)


def _with_numbers(value: Value) -> tuple[Value, dict[float, Token]]:
    """Columns of numbers that were formatted, as "33.3%" or "1,200.50", as numbers; and each one's token."""
    if isinstance(value, Table) and size_of(value) <= MOST_DATA:
        columns = [*map(_with_numbers, value.columns)]
        formats = {number: token for _, own in columns for number, token in own.items()}
        plain = tuple(column for column, _ in columns if isinstance(column, Vector))
        return (replace(value, columns=plain, matrix=None) if formats else value), formats
    if not isinstance(value, Vector) or value.data.dtype.kind not in "OU" or len(value.data) > MOST_DATA:
        return value, {}
    tokens = [] if isinstance(value.data, pd.Categorical) else [*map(_formatted_number, value.data)]
    numbers = [each for each in tokens if each]
    # Bare whole numbers may be ids.
    if len(numbers) < len(tokens) or not any(each.half < 0.5 or each.is_percent for each in numbers):
        return value, {}
    formats = {each.value: each for each in numbers}
    return replace(value, data=np.array([each.value for each in numbers])), formats


def _formatted_number(cell: object) -> Token | None:
    text = cell.strip().lstrip("$£€+") if isinstance(cell, str) else ""
    return next((each for each in tokens_in(text) if (each.start, each.end) == (0, len(text))), None)


def _part_data(item: Item, name: str, part: Value) -> list[Datum]:
    data, slack = take_apart(Record((part,), (name,))), item.slack.get(name)
    width = len(part.columns) if isinstance(part, Table) else 1
    by_columns = np.reshape(slack, (-1, width)).ravel("F").tolist() if slack else [0.0] * len(data)
    for datum, own in zip(data, by_columns, strict=False):
        datum.labels, datum.optional, datum.slack = datum.labels[1:], name not in item.main, own
    return data


def _are_rounded(numbers: list[float], decimals: int) -> bool:
    return all(abs(round(each, decimals) - each) <= 1e-13 * abs(each) for each in numbers)


def _rounds_to(value: Value, rounded: Value) -> bool:
    if type(value) is not type(rounded) or not 0 < size_of(value) == size_of(rounded) <= MOST_DATA:
        return False
    one, other = ([datum.number for datum in take_apart(each)] for each in (value, rounded))
    return bool(np.allclose(one, other, rtol=0.5, atol=0.5, equal_nan=True))
