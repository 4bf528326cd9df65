"""The values that show a difference, in a form that the judge takes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from parity.capture.recording import Piece
from parity.porting.trace.data import Datum, size_of, take_apart
from parity.tables.names import listed
from parity.values.labels import level_text
from parity.values.model import Record, Table, Value, Vector


def first_unequal(
    r: Value, python: Value, r_part: str, python_part: str
) -> tuple[Datum | None, Datum | None]:
    """On each side, a value of the part that the other side lacks."""
    if size_of(r) + size_of(python) > 4000:
        return None, None
    own, theirs = (
        [each for each in take_apart(value) if part in ("", each.part)]
        for value, part in ((r, r_part), (python, python_part))
    )
    return _first_lacking(own, theirs), _first_lacking(theirs, own)


def _first_lacking(data: list[Datum], others: list[Datum]) -> Datum | None:
    seen = set(map(_to_eight_digits, others))
    return next((each for each in data if _to_eight_digits(each) not in seen), None)


def _to_eight_digits(datum: Datum) -> str:
    return f"{datum.value:.8g}" if isinstance(datum.value, float) else datum.value


def as_values(pairs: Sequence[tuple[Datum, Datum]]) -> tuple[Value, Value]:
    names = [r.name or str(at) for at, (r, _) in enumerate(pairs, 1)]
    labels = pd.Index(
        [f"{name} ({at + 1})" if name in names[:at] else name for at, name in enumerate(names)], name=""
    )
    is_bare = len(pairs) == 1 and not pairs[0][0].name
    is_text = any(isinstance(each.value, str) for pair in pairs for each in pair)
    r, python = (
        Vector(
            np.array([pair[side].value for pair in pairs], object if is_text else float),
            None if is_bare else labels,
            is_scalar=is_bare,
        )
        for side in (0, 1)
    )
    return r, python


def as_table(pieces: Sequence[tuple[str, Piece]]) -> Value:
    first = pieces[0][1]
    labels = (
        None
        if first.labels is None or len(set(first.labels)) != len(first.values)
        else pd.Index(first.labels)
    )
    if len(pieces) == 1:
        return Vector(first.values, labels, is_scalar=first.length == 1 and labels is None)
    columns, names = tuple(Vector(piece.values) for _, piece in pieces), [name for name, _ in pieces]
    if len({piece.length for _, piece in pieces}) > 1 or first.length == 1:
        return Record(columns, tuple(names))
    return Table(columns, pd.Index(names), labels)


def one_sided(r: Value, python: Value) -> str:
    """For two bare vectors of which one has some of the other's values."""
    if (
        not (isinstance(r, Vector) and isinstance(python, Vector))
        or size_of(r) == size_of(python)
        or size_of(r) > 200
    ):
        return ""
    spelled = [[level_text(each) for each in side.data] for side in (r, python)]
    only = [[each for each in own if each not in other] for own, other in (spelled, spelled[::-1])]
    sentences = [
        f"Only {side} has {listed(own, 5)}." for side, own in zip(("R", "Python"), only, strict=True) if own
    ]
    return " ".join(sentences) if len(only[0]) < size_of(r) and size_of(python) <= 200 else ""
