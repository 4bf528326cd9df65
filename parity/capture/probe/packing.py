"""A value in built-in types, which any version of Python reads. parity/capture/python_notes.py unpacks it.

A packed value is a scalar, or a tuple of a tag and its content. NumPy, pandas and polars are used only if the
script has imported them.
"""

import dataclasses
import datetime
import decimal
import pickle
import sys
import zlib
from collections.abc import Callable, Mapping
from typing import Any

from .limits import DEEPEST, LONGEST_WHOLE, MOST_PARTS, SAMPLE

_SCALARS = (type(None), bool, int, float, str, datetime.date, datetime.datetime, datetime.timedelta)


def is_a(value: Any, module: str, *classes: str) -> bool:
    library = sys.modules.get(module)
    # A probe asks this some thirty times, and a generator would double the cost.
    for name in classes if library else ():  # noqa: SIM110
        if isinstance(value, getattr(library, name, ())):
            return True
    return False


def is_table(value: Any) -> bool:
    return is_a(value, "pandas", "DataFrame") or is_a(value, "polars", "DataFrame")


def is_flat(value: Any) -> bool:
    return (
        is_a(value, "numpy", "ndarray")
        or is_a(value, "pandas", "Series", "Index")
        or is_a(value, "pandas.api.extensions", "ExtensionArray")
        or is_a(value, "polars", "Series")
    )


def is_scalar(value: Any) -> bool:
    return (
        isinstance(value, (*_SCALARS, decimal.Decimal))
        or is_a(value, "numpy", "generic")
        or (is_a(value, "pandas", "Interval", "Period") or type(value).__name__ in ("NAType", "NaTType"))
    )


def scalar(value: Any) -> Any:
    if type(value) in _SCALARS:
        return value
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if is_a(value, "pandas", "Interval"):
        return "interval", scalar(value.left), scalar(value.right), value.closed
    if is_a(value, "pandas", "Period"):
        return "period", str(value), value.freqstr
    if is_a(value, "pandas", "Timestamp"):
        return value.to_pydatetime(warn=False)
    if is_a(value, "pandas", "Timedelta"):
        return value.to_pytimedelta()
    if is_a(value, "numpy", "datetime64", "timedelta64"):
        return value.astype(f"{value.dtype.kind}8[us]").item()
    if is_a(value, "numpy", "generic"):
        return value.item()
    return float(value) if isinstance(value, float | decimal.Decimal) else str(value)


def items_by_name(value: Any) -> Mapping[Any, Any] | None:
    """The named items of a dict, a named tuple or a dataclass."""
    if isinstance(value, Mapping):
        return value
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=False))
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name, None) for field in dataclasses.fields(value)}
    return None


def columns_of(table: Any) -> list[tuple[Any, Any]]:
    return (
        list(table.items())
        if hasattr(table, "items")
        else [(each.name, each) for each in table.get_columns()]
    )


def flat(values: Any) -> Any:
    """An array, a column or an index, without its labels."""
    if is_a(values, "polars", "Series"):
        is_plain = values.dtype.is_numeric() and not values.null_count() and "numpy" in sys.modules
        return flat(values.to_numpy()) if is_plain else ("objects", [*map(scalar, values.to_list())])
    dtype = values.dtype
    if dtype.name == "category":
        factor = getattr(values, "array", values)
        return "factor", flat(factor.codes), flat(factor.categories), bool(factor.ordered)
    if getattr(dtype, "tz", None) is not None:
        return "zoned", flat(values.to_numpy("M8[us]")), str(dtype.tz)
    numpy = sys.modules["numpy"]
    if is_a(values, "numpy.ma", "MaskedArray"):
        values = values.astype(float).filled(numpy.nan)
    if isinstance(values.dtype, numpy.dtype) and values.dtype.kind in "biufmM":
        array = numpy.ascontiguousarray(values).reshape(numpy.shape(values))
        return "array", array.dtype.str, array.shape, pickle.PickleBuffer(array.reshape(-1).view("u1"))
    items = numpy.asarray(values.astype(object)).ravel().tolist()
    packed = items if set(map(type, items)) <= set(_SCALARS) else [*map(scalar, items)]
    return ("objects", packed) if numpy.ndim(values) < 2 else ("shaped", packed, values.shape)


class Packer:
    """`store` writes a long column to the log, and numbers it. Each is written once."""

    def __init__(self, store: Callable[[Any], int]) -> None:
        self._store = store
        self._stored: dict[Any, int] = {}

    def pack(self, value: Any, depth: int = 0) -> Any:
        if is_scalar(value):
            return scalar(value)
        if is_table(value):
            columns = [self._column(column) for _, column in columns_of(value)]
            if is_a(value, "polars", "DataFrame"):
                return "frame", columns, ("index", [("objects", value.columns)], [None]), None
            return "frame", columns, self._index(value.columns), self._index(value.index)
        if is_a(value, "pandas", "Series"):
            return "series", self._column(value), self._index(value.index), scalar(value.name)
        if is_flat(value):
            return self._column(value)
        if depth >= DEEPEST:
            return "opaque", type(value).__name__
        if (named := items_by_name(value)) is not None:
            keys = [("tuple", [*map(scalar, key)]) if type(key) is tuple else scalar(key) for key in named]
            return "dict", keys, [self.pack(item, depth + 1) for item in named.values()]
        if isinstance(value, list | tuple | range):
            return "list", [self.pack(item, depth + 1) for item in value]
        return "opaque", type(value).__name__

    def _index(self, index: Any) -> Any:
        if is_a(index, "pandas", "RangeIndex") and index.name is None:
            return "range", index.start, index.stop, index.step
        levels = [self._column(index.get_level_values(at)) for at in range(index.nlevels)]
        return "index", levels, [*map(scalar, index.names)]

    def _column(self, values: Any) -> Any:
        packed = flat(values)
        if getattr(values, "ndim", 1) == 0 or len(values) <= LONGEST_WHOLE:
            return packed
        content = packed[3] if packed[0] == "array" else pickle.dumps(packed, 5)
        key = packed[1:3] if packed[0] == "array" else len(values), zlib.crc32(content), zlib.adler32(content)
        if key not in self._stored:
            self._stored[key] = self._store(packed)
        return "content", self._stored[key]


def flat_pieces(value: Any, name: str = "", depth: int = 0) -> list[tuple[str, Any]]:
    """The vectors and columns of a value, by their names."""
    if is_table(value):
        return [(str(label), column) for label, column in columns_of(value)[:MOST_PARTS]]
    if is_flat(value) and getattr(value, "ndim", 1) != 1:
        return [(name, value.ravel())]
    if is_flat(value) or is_scalar(value):
        return [] if value is None else [(name, value)]
    named = items_by_name(value)
    if named is None and isinstance(value, list | tuple | range):
        if all(map(is_scalar, value[:MOST_PARTS])):
            return [(name, value)]
        named = {str(at): item for at, item in enumerate(value[:MOST_PARTS], 1)}
    if (
        named is None
        and not depth
        and "__parity__" in getattr(sys.modules.get(type(value).__module__), "__dict__", ())
    ):
        # An object of a class of the user's own.
        named = getattr(value, "__dict__", None)
    if named is None or depth >= 2 or len(named) > MOST_PARTS:
        return []
    return [each for key, item in named.items() for each in flat_pieces(item, str(key), depth + 1)]


def sample_of(values: Any) -> tuple[Any, int]:
    """Packed, and the length of the whole."""
    if is_scalar(values):
        return ("objects", [scalar(values)]), 1
    count = len(values)
    if count > LONGEST_WHOLE:
        values = getattr(values, "array", values)[: count // SAMPLE * SAMPLE : count // SAMPLE]
        values = values.to_numpy() if type(values).__name__ == "NumpyExtensionArray" else values
    return flat(values) if is_flat(values) else ("objects", [*map(scalar, values)]), count


def totals_of(values: Any) -> tuple[float, float] | None:
    """The sum of a long column of numbers, and how many of them are missing."""
    if is_a(values, "polars", "Series"):
        return (float(values.sum()), values.null_count()) if values.dtype.is_numeric() else None
    if not is_flat(values) or values.dtype.kind not in "biuf":
        return None
    numpy = sys.modules["numpy"]
    is_plain = isinstance(values.dtype, numpy.dtype)
    numbers = numpy.asarray(values) if is_plain else values.to_numpy(float, na_value=numpy.nan)
    # Twice as fast as sum().
    total = float(numpy.einsum("i->", numbers, dtype=float, casting="unsafe"))
    return (total, 0) if total == total else (float(numpy.nansum(numbers)), int(numpy.isnan(numbers).sum()))
