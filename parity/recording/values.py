"""R's values as JSON and back, exactly. docs/testing.md describes the format."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from parity.errors import InputError

Node = dict[str, Any]

_TYPES = {"b": "logical", "i": "integer", "u": "integer", "f": "double"}
_INFERRED = {
    "boolean": "logical",
    "integer": "integer",
    "floating": "double",
    "mixed-integer-float": "double",
    "string": "character",
}


def encode(value: Any) -> Node:
    """Values that reach R alike are encoded alike, whichever version of pandas holds them."""
    if value is None:
        return {"type": "NULL"}
    if isinstance(value, pd.DataFrame):
        return {
            "type": "data.frame",
            "names": _texts(value.columns),
            "rows": len(value),
            **_labels("row_names", value.index),
            "values": [_encode_vector(column.array) for _, column in value.items()],
        }
    if isinstance(value, pd.Series):
        return _encode_vector(value.array) | _labels("names", value.index)
    if isinstance(value, Mapping):
        return {"type": "list", "names": _texts(value), "values": [encode(item) for item in value.values()]}
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return _encode_vector(pd.Series(value).array)
    if isinstance(value, np.ndarray):
        return _encode_vector(value.ravel(order="F")) | ({"dim": list(value.shape)} if value.ndim > 1 else {})
    if isinstance(value, list | tuple | range):
        if len(value) and all(map(pd.api.types.is_scalar, value)) and any(item is not None for item in value):
            return _encode_vector(np.array(value, dtype=object))
        return {"type": "list", "values": [encode(item) for item in value]}
    if isinstance(value, str | bool | int | float | np.bool_ | np.integer | np.floating) or value is pd.NA:
        return _encode_vector(np.array([value], dtype=object))
    raise InputError(f"A {type(value).__name__} cannot be passed to R. Pass numbers, text, arrays or tables.")


def _texts(labels: Any) -> list[str | None]:
    return [None if pd.isna(label) is True else str(label) for label in labels]


def _labels(field: str, index: pd.Index) -> Node:
    return {} if pd.api.types.is_integer_dtype(index) else {field: _texts(index)}


def _encode_vector(vector: Any) -> Node:
    if isinstance(vector, pd.Categorical):
        levels = _texts(vector.categories)
        values = [None if code < 0 else levels[code] for code in vector.codes]
        return {"type": "factor", "levels": levels, "ordered": bool(vector.ordered), "values": values}
    items = np.asarray(vector.astype(object))
    missing = pd.isna(items)
    kind = _TYPES.get(vector.dtype.kind) or _INFERRED.get(pd.api.types.infer_dtype(items[~missing]))
    if kind is None and missing.all():
        kind = "character"
    if kind is None:
        return {"type": "list", "values": [encode(item) for item in items]}
    plain: Any = {"logical": bool, "integer": int, "double": _double, "character": str}[kind]
    return {
        "type": kind,
        "values": [None if gone else plain(item) for item, gone in zip(items, missing, strict=True)],
    }


def _double(number: float) -> float | str:
    return float(number) if math.isfinite(number) else "Inf" if number > 0 else "-Inf"


def decode(node: Node) -> Any:
    """As users get it: a bare vector of one value is a scalar."""
    if node["type"] == "NULL":
        return None
    if node["type"] == "data.frame":
        frame = pd.DataFrame(dict(enumerate(map(_decode_vector, node["values"]))), index=range(node["rows"]))
        return frame.set_axis(node["names"], axis=1).set_axis(node.get("row_names", frame.index))
    vector, names = _decode_vector(node), node.get("names")
    if "dim" in node:
        return np.asarray(vector).reshape(node["dim"], order="F")
    if node["type"] == "list" and (names is None or len(set(names)) == len(names)):
        return list(vector) if names is None else dict(zip(names, vector, strict=True))
    if names is not None:
        return pd.Series(vector, index=names)
    if len(vector) != 1 or node["type"] == "factor":
        return vector
    return pd.NA if vector[0] is None else vector.tolist()[0]


def _decode_vector(node: Node) -> Any:
    values = node["values"]
    match node["type"]:
        case "factor":
            return pd.Categorical(values, node["levels"], node["ordered"])
        case "double":
            return np.array([math.nan if value is None else float(value) for value in values], dtype=float)
        case "integer":
            return pd.array(values, dtype="Int64") if None in values else np.array(values, dtype=np.int64)
        case "logical":
            return pd.array(values, dtype="boolean") if None in values else np.array(values, dtype=bool)
        case "character":
            return np.array(values, dtype=object)
        case "list":
            return np.fromiter(map(decode, values), dtype=object, count=len(values))
    raise ValueError(f"unknown type {node['type']!r}")
