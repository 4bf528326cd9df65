"""What a script puts out, taken apart into single numbers and words, each with the labels that it stands
under."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from parity.capture.recording import Item
from parity.porting.trace.words import Words, key_of, keys_in, meanings, part_called
from parity.values.labels import label_text
from parity.values.model import Array, Record, Table, Value, Vector
from parity.values.times import SECONDS
from parity.verdicts.cells import doubles

# A larger value is only ever compared as a whole.
MOST_DATA = 2000


class Label(NamedTuple):
    key: str
    # The keys of all the labels on its axis.
    axis: Words
    # It names a column or an item, and no row.
    is_title: bool = False


@dataclass(eq=False)
class Datum:
    # NaN if it is missing, and the key of a word.
    value: float | str
    # For messages, as in "sd[east]".
    name: str = ""
    # The column, item or model's part that it belongs to.
    part: str = ""
    # If only the printed digits are known: half a unit of the last.
    half: float = 0.0
    # The number as it was printed, if that is known and is not `value`.
    shown: float | None = None
    # The script rounded it to this half unit before showing it.
    rounded: float = 0.0
    # What its column or the words before it say; and, outside text, the keys of all labels in its row.
    words: Words = frozenset()
    row_keys: Words = frozenset()
    labels: tuple[Label, ...] = ()
    # In text: its line, the keys in the words before it, the word after it, and its unit.
    line: str = ""
    near: Words = frozenset()
    after: Words = frozenset()
    unit: str = ""
    # It is one of its own labels, as a group's name in a table is, or in text an earlier line's label.
    is_label: bool = False
    # The part of a model that those words name, if they do.
    title: str = ""
    # The keys in the last line above it that had no number.
    heading: Words = frozenset()
    is_percent: bool = False
    # It shares these with the others of its row or line, and of its column or run of numbers.
    row: Hashable = None
    column: Hashable = None
    # It need not have a counterpart: a loop's counter, a constant, a model's lesser part or a library's
    # remark.
    optional: bool = False
    # False for a part of a model that printing the model does not show.
    is_shown: bool = True
    slack: float = 0.0
    # A word as it is spelled, and in a line of text all that stands between it and the word before.
    text: str = ""
    before: str = ""
    # Its row in a vector or a table.
    at: int = 0
    block: "Block" = field(init=False, repr=False)
    position: int = 0

    @property
    def number(self) -> float:
        return math.nan if isinstance(self.value, str) else self.value

    @property
    def context(self) -> Words:
        """The keys of all labels in its row or line."""
        return keys_in(self.line) if self.line else self.row_keys

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(label.key for label in self.labels)

    @property
    def is_missing(self) -> bool:
        return self.value != self.value

    @property
    def is_rich(self) -> bool:
        """It has too many digits to equal another by chance."""
        return _is_rich(self.value, self.half)


@lru_cache(100_000)
def _is_rich(value: float | str, half: float) -> bool:
    if isinstance(value, str) or not math.isfinite(value) or not value:
        return False
    if half:
        return abs(value) > 2e4 * half
    return abs(float(f"{value:.5g}") - value) > 1e-11 * abs(value)


@dataclass(eq=False)
class Block:
    """One value of an output, or its text."""

    item: Item | None
    # None if there are too many.
    data: list[Datum] | None
    # For the first or last rows of a table: "head" or "tail", and the table, if it is known.
    excerpt: str = ""
    whole: Value | None = None
    # For a text that is too long to take apart: half a unit of each number's last digit.
    halves: np.ndarray | None = None
    output: "Output" = field(init=False, repr=False)

    def __post_init__(self) -> None:
        for position, datum in enumerate(self.data or ()):
            datum.block, datum.position = self, position

    @property
    def size(self) -> int:
        return size_of(self.item.value) if self.data is None and self.item else len(self.data or ())

    @property
    def is_empty(self) -> bool:
        """A table with no rows, or a vector with no values."""
        return self.data == [] and rows_of(self.value) == 0

    @property
    def is_printed_empty(self) -> bool:
        return self.output.kind == "printed" and self.is_empty

    @cached_property
    def words_by_row(self) -> dict[tuple[float | str, Hashable], Datum]:
        return {(each.value, each.row): each for each in self.data or () if isinstance(each.value, str)}

    @cached_property
    def texts(self) -> set[str]:
        """Its words and the labels of its rows and columns, as they are spelled."""
        axes = (getattr(self.value, name, None) for name in ("labels", "names"))
        labels = [label for axis in axes if axis is not None for label in axis]
        parts = (part for label in labels for part in (label if isinstance(label, tuple) else [label]))
        return {*map(str, parts), *(datum.text for datum in self.data or ())}

    @property
    def is_model(self) -> bool:
        return bool(self.item and self.item.is_model)

    @property
    def value(self) -> Value | None:
        """If it is plain data."""
        return self.item.value if self.item and (not self.item.kind or self.data is None) else None


@dataclass(eq=False)
class Output:
    kind: Literal["printed", "written", "final"]
    # The variable or the file. For something printed, the variable if it shows just one.
    name: str
    # The event that made it.
    event: int
    statement: int
    blocks: list[Block]
    text: str = ""
    # The text that its statement printed before a table or a model.
    caption: str = ""
    # For a final value: no later statement reads it; it was read from a file; it was typed into the script.
    is_unread: bool = False
    is_input: bool = False
    is_constant: bool = False

    def __post_init__(self) -> None:
        for block in self.blocks:
            block.output = self

    @cached_property
    def data(self) -> list[Datum]:
        return [datum for block in self.blocks for datum in block.data or ()]


def lines_of(block: Block) -> list[list[Datum]]:
    """The numbers in each of its rows or lines."""
    lines: dict[Hashable, list[Datum]] = {}
    for datum in block.data or ():
        if not isinstance(datum.value, str):
            lines.setdefault(datum.row, []).append(datum)
    return list(lines.values())


def size_of(value: Value) -> int:
    match value:
        case Vector():
            return len(value.data)
        case Table():
            return sum(map(size_of, value.columns))
        case Array():
            return int(value.data.size)
        case Record():
            return sum(map(size_of, value.items))
    return 0


def rows_of(value: Value | None) -> int:
    """-1 for what has no rows."""
    if isinstance(value, Table):
        return rows_of(value.columns[0]) if value.columns else 0
    return len(value.data) if isinstance(value, Vector) else -1


def is_duration(value: Value | None) -> bool:
    return isinstance(value, Vector) and pd.api.types.infer_dtype(value.data).startswith("timedelta")


def first_rows(value: Value, count: int) -> Value:
    """With a negative count, the last."""
    rows = slice(count) if count >= 0 else slice(count, None)
    if not isinstance(value, Vector | Table):
        return value
    labels = None if value.labels is None else value.labels[rows]
    if isinstance(value, Vector):
        return replace(value, data=value.data[rows], labels=labels, stored=None)
    columns = tuple(replace(each, data=each.data[rows], stored=None) for each in value.columns)
    return replace(value, columns=columns, labels=labels, matrix=None)


def cells_of(vector: Vector) -> list[float | str]:
    data = vector.data
    if data.dtype.kind in "iuf":
        return list(doubles(data).tolist())
    if data.dtype.kind == "m":
        return list((pd.Series(data).dt.total_seconds() / SECONDS[vector.unit or "days"]).tolist())
    return [_cell(each) for each in pd.Series(data, copy=False).astype(object)]


def _cell(value: Any) -> float | str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return math.nan
    is_number = isinstance(value, int | float | np.number) and not isinstance(value, bool)
    return float(value) if is_number else key_of(value if isinstance(value, Hashable) else str(value))


class _Place(NamedTuple):
    """Where in a value the taking apart has come to."""

    part: str = ""
    texts: tuple[str, ...] = ()
    labels: tuple[Label, ...] = ()

    def under(self, name: str, axis: Words) -> "_Place":
        return _Place(
            self.part or name, (*self.texts, name), (*self.labels, Label(key_of(name), axis, is_title=True))
        )


def take_apart(value: Value, name: str = "") -> list[Datum]:
    return list(_data(value, _Place(texts=(name,) if name else ())))


def _data(value: Value, place: _Place) -> Iterator[Datum]:
    if isinstance(value, Record):
        axis = frozenset(map(key_of, value.names or ()))
        run = object()
        for at, item in enumerate(value.items):
            for datum in _data(item, place.under(value.names[at], axis) if value.names else place):
                datum.column = run if size_of(item) == 1 and not value.names else datum.column
                yield datum
    elif isinstance(value, Array):
        levels = [
            range(size) if each is None else each
            for each, size in zip(value.labels, value.data.shape, strict=True)
        ]
        has_labels = all(each is not None for each in value.labels)
        yield from _data(
            Vector(value.data.ravel(), pd.MultiIndex.from_product(levels) if has_labels else None), place
        )
    elif isinstance(value, Vector):
        named = place._replace(texts=(*place.texts, value.name)) if value.name else place
        yield from _column(value, named, _rows(value, len(value.data), []), object())
    elif isinstance(value, Table) and value.columns:
        names = None if value.names is None else [*map(label_text, value.names)]
        keys = _key_columns(value)
        rows, table = _rows(value, len(value.columns[0].data), keys), object()
        axis = frozenset(map(key_of, names or ()))
        for at, column in enumerate(value.columns):
            for datum in _column(column, place.under(names[at], axis) if names else place, rows, table):
                datum.is_label = column in keys
                yield datum


def _key_columns(table: Table) -> list[Vector]:
    """Those that say whose a row is: all words, and whole numbers in the first columns."""
    keys = [column for column in table.columns if column.data.dtype.kind not in "iufm"]
    first = table.columns[0]
    if table.names is not None and len(table.columns) > 1 and first.data.dtype.kind in "iuf":
        cells = cells_of(first)
        is_key = len(set(cells)) == len(cells) > 1 and all(
            isinstance(each, float) and each % 1 == 0 for each in cells
        )
        keys += [first] if is_key and (table.labels is None or table.numbered) else []
    return keys


def _rows(
    value: Vector | Table, count: int, keys: list[Vector]
) -> list[tuple[tuple[str, ...], tuple[Label, ...]]]:
    """Each row's labels, as text and as keys."""
    levels = [pd.Series(column.data).astype(object) for column in keys]
    if value.labels is not None and not value.numbered:
        levels = [value.labels.get_level_values(at) for at in range(value.labels.nlevels)] + levels
    texts = [[str(each).removesuffix(" 00:00:00") for each in level] for level in levels]
    spelled = [[key_of(each) for each in level] for level in texts]
    axes = [frozenset(level) for level in spelled]
    return [
        (
            tuple(level[at] for level in texts),
            tuple(Label(level[at], axis) for level, axis in zip(spelled, axes, strict=True)),
        )
        for at in range(count)
    ]


def _column(
    vector: Vector, place: _Place, rows: list[tuple[tuple[str, ...], tuple[Label, ...]]], table: object
) -> Iterator[Datum]:
    run, title = object(), "$".join(place.texts)
    own = frozenset().union(*map(keys_in, place.texts))
    spelled = list(vector.data) if vector.data.dtype.kind in "OU" else []
    for at, (cell, (texts, labels)) in enumerate(zip(cells_of(vector), rows, strict=True)):
        where = ", ".join(texts) or (str(at + 1) if len(rows) > 1 else "")
        yield Datum(
            cell,
            f"{title}[{where}]" if title and where else title or where,
            place.part,
            words=meanings((*place.texts, *texts)),
            row_keys=own.union(*map(keys_in, texts), (label.key for label in labels)),
            labels=(*place.labels, *labels),
            title=part_called(place.texts[-1]) if place.texts else "",
            row=(table, at),
            text=str(spelled[at]) if spelled and isinstance(spelled[at], str) else "",
            at=at,
            column=run,
        )
