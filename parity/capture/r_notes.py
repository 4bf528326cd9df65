"""The log that r_scripts/trace/ writes, as the notes that the Python probes write."""

import io
import mmap
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from parity.errors import InputError
from parity.values.convert import as_value
from parity.values.model import Opaque, Value
from parity.values.r_files import RValue, unserialize
from parity.values.r_values import RObject, to_python
from parity.values.times import in_pandas_types

Note = dict[str, Any]


def read_r_notes(log: io.BufferedReader) -> Iterator[Note]:
    contents: dict[int, RValue] = {}
    for note in _unserialized(log):
        fields = dict(note.items())
        if _text(fields["kind"]) == "content":
            contents[_whole(fields["number"])] = fields["values"]
            continue
        read = {name: _read(name, field, contents) for name, field in fields.items() if field}
        if "single" in read:
            # The short form of the commonest item.
            read["items"] = [{"name": "", "value": read.pop("single")}]
        yield read


def _unserialized(log: io.BufferedReader) -> Iterator[RValue]:
    if not log.peek(1):
        return
    # It holds whole tables, which reading it would copy once more.
    data, offset = memoryview(mmap.mmap(log.fileno(), 0, access=mmap.ACCESS_READ)), 0
    while offset < len(data):
        try:
            notes, offset = unserialize(data, offset)
        except InputError:
            # R was stopped as it wrote.
            return
        yield from (note for _, note in notes.items())


def statement_of(facts: RObject) -> Note:
    """The fields of a `Statement`, from what r_scripts/facts.R gives."""
    fields = dict(facts.items())
    read: Note = {name: fields[name].texts() for name in ("reads", "assigns", "texts", "fields")}
    read |= {name: _whole(fields[name]) for name in ("line", "last_line")}
    read |= {name: _text(fields[name]) for name in ("file", "role") if name in fields}
    columns = fields["columns"].items() if "columns" in fields else ()
    return read | {
        "numbers": fields["numbers"].stored().tolist(),
        "calls": [_call(dict(call.items())) for _, call in fields["calls"].items()],
        "columns": {name: _whole(site) for name, site in columns},
    }


def _call(fields: dict[str, Any]) -> Note:
    arguments = [dict(each.items()) for _, each in fields["arguments"].items()]
    return {
        "name": _text(fields["name"]),
        "line": _whole(fields["line"]),
        "package": _text(fields["package"]),
        "arguments": [
            {name: _text(each[name]) for name in ("name", "code", "call")}
            | {"literal": _literal(each["literal"])}
            for each in arguments
        ],
    }


def _text(value: RObject) -> str:
    return "".join(filter(None, value.texts()))


def _whole(value: RObject) -> int:
    return int(value.stored()[0])


def _literal(value: RObject) -> Any:
    if not value or value.type == "STR":
        return _text(value) if value else None
    return bool(value.stored()[0]) if value.type == "LGL" else float(value.stored()[0])


def _read(name: str, field: RValue, contents: dict[int, RValue]) -> Any:
    match name:
        case "statements":
            return [statement_of(each) for _, each in field.items()]
        case "items":
            return [_item(dict(each.items()), contents) for _, each in field.items()]
        case "single":
            return _value(field, "")
        case "pieces":
            numbers = field.stored().astype(int).tolist()
            return list(zip(field.attribute("names").texts() or [""] * len(numbers), numbers, strict=True))
        case "values":
            values = in_pandas_types(to_python(field))
            return np.asarray(values) if isinstance(values, np.ndarray) else values
        case "at" | "span":
            return field.stored().astype(int).tolist()
        case "totals":
            return field.stored().tolist()
        case "homes" | "versions" | "secrets":
            return dict(zip(field.attribute("names").texts(), field.texts(), strict=True))
        case "labels" | "attached":
            return field.texts()
    return _text(field) if field.type == "STR" else _whole(field)


def _item(fields: dict[str, Any], contents: dict[int, RValue]) -> Note:
    item: Note = {name: _text(fields[name]) for name in ("name", "kind", "text") if fields.get(name)}
    item["is_model"] = bool(_whole(fields["is_model"]))
    item["value"] = _value(_WithContents(fields["value"], contents), item["kind"])
    if fields.get("times"):
        item["times"] = tuple(fields["times"].stored().tolist())
    if item["is_model"]:
        item["main"], item["any_sign"] = fields["main"].texts(), fields["any_sign"].texts()
        item["slack"] = {name: _by_rows(part) for name, part in fields["slack"].items()}
        item["relative_slack"] = fields["relative_slack"].number() if fields["relative_slack"] else 0.0
    return item


def _by_rows(part: RValue) -> list[float]:
    return np.nan_to_num(part.numbers()).ravel().tolist()


def _value(value: RObject, kind: str) -> Value:
    with suppress(InputError, ValueError):
        return as_value(to_python(value)) if value else Opaque(kind)
    return Opaque(kind or "value")


class _WithContents:
    """A table whose long columns stand earlier in the log."""

    def __init__(self, value: RValue, contents: dict[int, RValue]) -> None:
        self._value, self._contents, self.type = value, contents, value.type
        self.attribute, self.texts, self.stored = value.attribute, value.texts, value.stored

    def __bool__(self) -> bool:
        return bool(self._value)

    def items(self) -> list[tuple[str, Any]]:
        return [
            (name, self._contents[int(item.number())] if "parity_content" in item.classes else item)
            for name, item in self._value.items()
        ]
