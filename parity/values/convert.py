"""Python's objects, and R's as `to_python` gives them, as the one tree of values."""

import dataclasses
from collections.abc import Callable, Iterable, KeysView, Mapping, ValuesView
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from parity.values import times
from parity.values.labels import label_text
from parity.values.model import Array, Flat, Opaque, Record, Table, Value, Vector
from parity.values.r_values import AXES, HAS_ROW_NUMBERS, row_numbers

_DEEPEST = 100
_PLAIN_TYPES: dict[type, Any] = {
    float: np.float64,
    bool: np.bool_,
    np.float64: np.float64,
    np.int64: np.int64,
}


def as_value(obj: Any) -> Value:
    """What has no values to compare becomes `Opaque`."""
    return _convert(obj, ())


def _convert(obj: Any, parents: tuple[int, ...]) -> Value:
    if isinstance(obj, Value):
        return obj
    if id(obj) in parents or len(parents) > _DEEPEST:
        return Opaque(f"{type(obj).__name__} that holds itself")
    parents = (*parents, id(obj))
    if isinstance(obj, times.RFields):
        return _convert(obj.times, parents)
    if isinstance(obj, complex | np.complexfloating):
        return Opaque("complex")
    if pd.api.types.is_scalar(obj):
        return _vector(_of_scalars([obj]), times.kind_of(obj), is_scalar=True)
    if isinstance(obj, pd.DataFrame):
        return as_table(obj)
    if isinstance(obj, pd.Series):
        return _series(obj, parents)
    if isinstance(obj, pd.Index | pd.api.extensions.ExtensionArray):
        return _series(pd.Series(obj, dtype=obj.dtype), parents, is_bare=True)
    if isinstance(obj, np.ndarray):
        return _array(obj, parents)
    if (fields := _fields(obj)) is not None:
        return _record(fields.values(), map(label_text, fields), parents)
    if isinstance(obj, list | tuple | range | KeysView | ValuesView):
        items = list(obj)
        if all(map(_is_plain, items)):
            return Vector(_of_scalars(items))
        return _record(items, None, parents)
    return _foreign(obj, parents)


def _fields(obj: Any) -> Mapping[Any, Any] | None:
    if isinstance(obj, Mapping):
        return obj
    if isinstance(obj, tuple) and hasattr(obj, "_asdict"):
        return obj._asdict()
    if dataclasses.is_dataclass(obj) and not isinstance(obj, type):
        return {each.name: getattr(obj, each.name, None) for each in dataclasses.fields(obj)}
    return None


def _foreign(obj: Any, parents: tuple[int, ...]) -> Value:
    """Tables of polars and Arrow, and anything that offers an array, without importing their libraries."""
    library = type(obj).__module__.partition(".")[0]
    if library == "polars" and hasattr(type(obj), "to_arrow"):
        arrow = obj.to_arrow()
        if hasattr(arrow, "columns"):
            return _convert(_from_arrow(arrow), parents)
        return _convert(_from_arrow(arrow).rename(obj.name or None), parents)
    if library == "pyarrow" and hasattr(type(obj), "to_pandas"):
        return _convert(_from_arrow(obj), parents)
    if hasattr(type(obj), "__array__"):
        try:
            array = np.asarray(obj)
        except (TypeError, ValueError, RuntimeError):
            return Opaque(type(obj).__name__)
        return _array(array, parents)
    return Opaque("function" if callable(obj) else type(obj).__name__)


def _from_arrow(arrow: Any) -> Any:
    """By default, one missing value would turn integers into doubles."""
    return arrow.to_pandas(integer_object_nulls=True)


def _record(items: Iterable[Any], names: Iterable[str] | None, parents: tuple[int, ...]) -> Record:
    return Record(tuple(_convert(item, parents) for item in items), None if names is None else tuple(names))


def _is_plain(item: Any) -> bool:
    return pd.api.types.is_scalar(item) and not isinstance(item, times.RNumber | complex | np.complexfloating)


def is_nested(data: Flat) -> bool:
    """Some of its cells hold more than one plain value, as in a list column."""
    if data.dtype.kind == "c":
        return True
    if data.dtype != object or not pd.api.types.infer_dtype(data).startswith(("mixed", "complex", "unknown")):
        return False
    return not all(map(_is_plain, data))


def _of_scalars(items: list[Any]) -> np.ndarray:
    """As objects wherever a common type could round an integer or turn a number into text."""
    types = set(map(type, items))
    if types == {int} and max(map(abs, items)) < 2**63:
        return np.array(items, np.int64)
    return np.array(items, _PLAIN_TYPES.get(types.pop(), object) if len(types) == 1 else object)


def flat(values: Any) -> Flat:
    """The values of a Series or an Index."""
    if isinstance(values.dtype, pd.ArrowDtype) and values.dtype.kind not in "biufU":
        return flat(_from_arrow(values.array.__arrow_array__()))
    if isinstance(values.dtype, np.dtype | pd.SparseDtype):
        return values.to_numpy()
    return values.array


def inferred_type(data: Flat) -> str:
    """As pandas names it. For a factor, that of its levels."""
    return pd.api.types.infer_dtype(data.categories if isinstance(data, pd.Categorical) else data)


def are_spans(data: Flat) -> bool:
    """Intervals and periods, which R holds as text."""
    return inferred_type(data) in ("interval", "period")


def spans_as_text(data: Flat) -> Flat:
    return as_text(data) if are_spans(data) else data


def as_text(data: Flat, spell: Callable[[Any], str] = str) -> Flat:
    codes, levels = pd.factorize(data)
    return np.array([*map(spell, levels), None], object)[codes]


def _vector(data: Flat, kind: str | None = None, is_scalar: bool = False) -> Vector:
    if kind is None:
        return Vector(data, is_scalar=is_scalar)
    name, _, detail = kind.partition(":")
    unit = detail if name == "difftime" else None
    if data.dtype.kind in "mM":
        return Vector(data, unit=unit, is_scalar=is_scalar)
    stored = pd.Series(data).to_numpy(float, na_value=np.nan)
    return Vector(times.to_pandas(stored, kind), unit=unit, stored=stored, is_scalar=is_scalar)


def _rows(obj: pd.Series | pd.DataFrame) -> tuple[pd.Index, bool]:
    """The labels, and whether they are known only to number the rows."""
    index = obj.index
    if (axes := obj.attrs.get(AXES)) and index.nlevels == 1 and index.dtype.kind == "O":
        return index.rename(axes[0]), False
    if index.name is None and index.dtype.kind in "iu" and index.equals(pd.RangeIndex(len(index))):
        return index, True
    is_empty = not len(index) and index.names == [None]
    return index, is_empty or (isinstance(obj, pd.DataFrame) and row_numbers(obj) is not None)


def _series(series: pd.Series, parents: tuple[int, ...], is_bare: bool = False) -> Value:
    data, (labels, numbered) = flat(series), _rows(series)
    if data.dtype.kind == "c":
        return Opaque("complex")
    if is_nested(data):
        return _record(data, None if numbered else map(label_text, labels), parents)
    vector = _vector(data, times.kind_of(series))
    name = None if series.name is None else label_text(series.name)
    return vector if is_bare else replace(vector, labels=labels, numbered=numbered, name=name)


def as_table(frame: pd.DataFrame) -> Table:
    kinds = frame.attrs.get(times.KINDS, {})
    # pandas would copy the attributes for every column.
    bare = pd.DataFrame(frame, copy=False)
    columns = tuple(
        _vector(flat(column), kinds.get(name) if column.dtype.kind in "ifm" else None)
        for name, column in bare.items()
    )
    names = frame.columns
    if names.name is None and names.equals(pd.RangeIndex(len(names))):
        return Table(columns, None, *_rows(frame))
    axis = frame.attrs[AXES][-1] if len(frame.attrs.get(AXES, ())) == 2 else names.name
    names = pd.Index([*map(label_text, names)], object, name=axis)
    return Table(columns, names, *_rows(frame), is_from_r=HAS_ROW_NUMBERS in frame.attrs)


def _array(array: np.ndarray, parents: tuple[int, ...]) -> Value:
    if array.dtype.names:
        return as_table(pd.DataFrame(array.ravel()))
    if array.dtype.kind in "cV":
        return Opaque("complex" if array.dtype.kind == "c" else "bytes")
    kind, labels = times.kind_of(array), getattr(array, "dimnames", None)
    if np.ma.is_masked(array):
        array = np.where(np.ma.getmaskarray(array), np.array(None), np.ma.getdata(array).astype(object))
    array = np.asarray(array, None if array.dtype.kind in "biufmM" else object)
    if is_nested(array.ravel()):
        if array.ndim == 0:
            is_itself = id(array.item()) in parents
            return Opaque(type(array.item()).__name__) if is_itself else _convert(array.item(), parents)
        return _record(array, None, parents)
    if array.ndim < 2:
        return _vector(array.ravel(), kind, is_scalar=array.ndim == 0)
    if array.ndim == 2:
        return Table(tuple(_vector(column, kind) for column in array.T), matrix=None if kind else array)
    if kind:
        array = np.asarray(times.to_pandas(array, kind)).reshape(array.shape)
    return Array(
        array, tuple(None if each is None else pd.Index(each) for each in labels or [None] * array.ndim)
    )
