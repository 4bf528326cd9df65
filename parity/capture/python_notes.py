"""The log that the Python probes write, with its values unpacked."""

import io
import pickle
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from parity.capture.r_notes import Note
from parity.errors import InputError
from parity.values.convert import as_value
from parity.values.model import Opaque, Value


def read_python_notes(log: io.BufferedReader) -> Iterator[Note]:
    unpacker = _Unpacker()
    while True:
        try:
            # Written by our own probes, a moment ago.
            note = pickle.load(log)
        except (EOFError, pickle.UnpicklingError):
            return
        if note["kind"] == "content":
            unpacker.contents[note["number"]] = unpacker.unpack(note["values"])
            continue
        if note["kind"] == "piece":
            note["values"] = unpacker.unpack(note["values"])
            note["labels"] = note["labels"] and [*map(str, unpacker.unpack(note["labels"]))]
        for item in note.get("items", ()):
            item["value"] = unpacker.value(item["value"])
        yield note


class _Unpacker:
    def __init__(self) -> None:
        self.contents: dict[int, Any] = {}

    def value(self, packed: Any) -> Value:
        with suppress(InputError, ValueError, TypeError):
            return as_value(self.unpack(packed))
        return Opaque("value")

    def unpack(self, packed: Any) -> Any:
        if not isinstance(packed, tuple):
            return packed
        return getattr(self, f"_{packed[0]}")(*packed[1:])

    def _content(self, number: int) -> Any:
        return self.contents[number]

    def _array(self, dtype: str, shape: tuple[int, ...], content: bytes) -> np.ndarray:
        array = np.frombuffer(content, dtype).reshape(shape)
        return array.astype(float) if array.dtype.kind == "f" and array.dtype != float else array

    def _objects(self, items: list[Any]) -> Any:
        types = set(map(type, items))
        if types == {float}:
            return np.array(items)
        if tuple in types:
            items = [*map(self.unpack, items)]
        values = np.fromiter(items, object, len(items))
        kind = pd.api.types.infer_dtype(values)
        if kind in ("floating", "mixed-integer-float"):
            return pd.array(values, "Float64").to_numpy(float, na_value=np.nan)
        with suppress(OverflowError, TypeError):
            if kind in ("integer", "boolean"):
                typed = pd.array(values, "Int64" if kind == "integer" else "boolean")
                return typed if typed.isna().any() else typed.to_numpy(typed.dtype.numpy_dtype)
        return values

    def _shaped(self, items: list[Any], shape: tuple[int, ...]) -> np.ndarray:
        return np.asarray(self._objects(items)).reshape(shape)

    def _factor(self, codes: Any, levels: Any, ordered: bool) -> pd.Categorical:
        return pd.Categorical.from_codes(self.unpack(codes), pd.Index(self.unpack(levels)), ordered)

    def _zoned(self, moments: Any, zone: str) -> Any:
        in_utc = pd.array(self.unpack(moments)).tz_localize("UTC")
        with suppress(KeyError, ValueError):
            return in_utc.tz_convert(zone)
        return in_utc

    def _interval(self, left: Any, right: Any, closed: Any) -> Any:
        left, right = (
            each if isinstance(each, int | float) else pd.Timestamp(each) for each in (left, right)
        )
        return pd.Interval(left, right, closed)

    def _period(self, text: str, frequency: str) -> Any:
        with suppress(ValueError):
            return pd.Period(text, frequency)
        return text

    def _range(self, start: int, stop: int, step: int) -> pd.Index:
        return pd.RangeIndex(start, stop, step)

    def _index(self, levels: list[Any], names: list[Any]) -> pd.Index:
        arrays = [*map(self.unpack, levels)]
        return (
            pd.MultiIndex.from_arrays(arrays, names=names)
            if len(arrays) > 1
            else pd.Index(arrays[0], name=names[0])
        )

    def _series(self, values: Any, index: Any, name: Any) -> pd.Series:
        return pd.Series(self.unpack(values), self.unpack(index), name=self.unpack(name), copy=False)

    def _frame(self, columns: list[Any], names: Any, index: Any) -> pd.DataFrame:
        frame = pd.DataFrame(dict(enumerate(map(self.unpack, columns))), copy=False)
        frame.columns = self.unpack(names)
        if index is not None and columns:
            frame.index = self.unpack(index)
        return frame

    def _dict(self, keys: list[Any], items: list[Any]) -> dict[Any, Any]:
        return dict(zip(map(self.unpack, keys), map(self.unpack, items), strict=True))

    def _list(self, items: list[Any]) -> list[Any]:
        return [*map(self.unpack, items)]

    def _tuple(self, items: list[Any]) -> tuple[Any, ...]:
        return tuple(map(self.unpack, items))

    def _opaque(self, kind: str) -> Opaque:
        return Opaque(kind)
