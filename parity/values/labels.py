"""Labels and names, as R and Python spell the same one differently."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

_PANDAS_INTERVAL = re.compile(r"Interval\((.*?), closed='\w+'\)")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[\W_]+(?=\d)")
_PUNCTUATION = re.compile(r"[\W_]")
_SCIENTIFIC = re.compile(r"-?\d(\.\d+)?e[-+]\d{2,3}")
_SIGNS = re.compile(r"[-+*/^<>≤≥!%&|]")
_NUMBER = re.compile(r"-?[\d.]+")
_BOUND = r"([-+]?(?:\d+\.?\d*(?:e[-+]\d+)?|[iI]nf))"
_INTERVAL = re.compile(rf"([(\[]){_BOUND}, ?{_BOUND}([)\]])")
_Key = Callable[[Any], str]


def level_text(value: Any) -> str:
    """A class as R would spell it, so that 1, 1.0 and "1" are one level, as are True and "TRUE"."""
    if isinstance(value, pd.Interval) and isinstance(value.left, int | float | np.number):
        return f"{str(value)[0]}{value.left:.3g},{value.right:.3g}{str(value)[-1]}"
    if isinstance(value, bool | np.bool_) or value in ("True", "False"):
        return str(value).upper()
    text = str(value)
    if isinstance(value, float | np.floating) or _SCIENTIFIC.fullmatch(text):
        # R writes a level with 15 digits, and as 1e+05 where that is shorter.
        number = float(text)
        text = str(int(number)) if number.is_integer() else f"{number:.15g}"
    whole = text.removesuffix(".0")
    return whole if whole.lstrip("-").isdigit() else text


def label_text(label: Any) -> str:
    """The levels of a MultiIndex make one name, as they do in R."""
    return (
        "_".join(level_text(part) for part in label if part != "") if isinstance(label, tuple) else str(label)
    )


def whole_numbers(labels: pd.Index | None) -> np.ndarray | None:
    """Labels that may be the numbers of rows. Those of an index with a name are keys."""
    if labels is None or labels.names != [None] or not len(labels) or labels.hasnans:
        return None
    if labels.dtype.kind in "iu":
        return labels.to_numpy(np.int64)
    if labels.inferred_type != "string" or not labels[0].isdecimal():
        return None
    return labels.astype(np.int64).to_numpy() if labels.str.fullmatch(r"0|[1-9][0-9]{0,14}").all() else None


def term_text(name: Any) -> str:
    """The same for a model's term in R and in a Python formula, and otherwise as it stands."""
    text = str(name)
    if text in ("(Intercept)", "Intercept", "intercept", "const"):
        return "Intercept"
    if "(" not in text and "[" not in text:
        return text.replace(" ^", "^")
    text = re.sub(r"\[T\.(Interval\(.*?\)|.*?)\](?=:|$)", r"\1", text)
    text = re.sub(r"\b(?:C|(?:as\.)?factor)\(([\w.]+)(?:, Treatment\(.*?\))?\)|\bnp\.(?=\w+\()", r"\1", text)
    return re.sub(r"\bI\((\S+) ?(?:\*\*|\^) ?(\d)\)", r"I(\1^\2)", text).replace(" ^", "^")


def name_key(name: Any) -> str:
    """The same for p.value, p_value and pValue, and for a model's term in R and in a Python formula."""
    text = level_text(name)
    if _NUMBER.fullmatch(text):
        return text
    if _INTERVAL.fullmatch(text):
        return _interval(text)
    text = term_text(_PANDAS_INTERVAL.sub(r"\1", text))
    # read.csv puts an X before a leading digit. What parts two digits counts: dose1.5 is not dose15.
    words = _BETWEEN_DIGITS.split(text[1:] if text[:1] == "X" and text[1:2].isdecimal() else text)
    key = ".".join(_PUNCTUATION.sub("", word) for word in words).casefold()
    return key or text


def pair_names(r: Iterable[Any], python: Iterable[Any]) -> dict[Any, Any]:
    """Python's name for each of R's: the same one, or else the only one left that is spelled alike."""
    return _pair(r, python, (level_text, level_text), (name_key, name_key), (_share, level_text), _CUT)


def pair_cells(r: Iterable[Any], python: Iterable[Any], are_names: bool) -> dict[Any, Any]:
    """As `pair_names` for the distinct cells of two columns, in which case and punctuation are data."""
    r, python = list(r), list(python)
    are_names = are_names or any(term_text(cell) != cell for cell in (*r, *python))
    key = (lambda cell: term_text(cell).replace("_", ".")) if are_names else term_text
    return _pair(r, python, (key, key), (_interval, _interval), _CUT)


def _interval(name: Any, digits: int = 15) -> str:
    if not (found := _INTERVAL.fullmatch(str(name))):
        return str(name)
    return f"{found[1]}{float(found[2]):.{digits}g},{float(found[3]):.{digits}g}{found[4]}"


def _share(name: Any) -> str:
    """R names a quantile 25%, and pandas 0.25."""
    found = re.fullmatch(r"(\d+(\.\d+)?) ?%", str(name))
    return level_text(float(found[1]) / 100) if found else str(name)


# R's cut() labels an interval with three digits.
_CUT = _interval, partial(_interval, digits=3)


def _pair(r: Iterable[Any], python: Iterable[Any], *keys: tuple[_Key, _Key]) -> dict[Any, Any]:
    in_r, left = list(r), dict.fromkeys(python)
    found = {name: name for name in in_r if name in left}
    for name in found:
        del left[name]
    for r_key, python_key in keys:
        if not left or len(found) == len(in_r):
            break
        groups: dict[str, tuple[list[Any], list[Any]]] = {}
        for name in in_r:
            if name not in found:
                groups.setdefault(r_key(name), ([], []))[0].append(name)
        for name in left:
            groups.get(python_key(name), ([], []))[1].append(name)
        for ours, theirs in groups.values():
            if len(ours) == len(theirs) == 1 and (
                r_key is not name_key or _have_like_signs(str(ours[0]), str(theirs[0]))
            ):
                found[ours[0]] = theirs[0]
                del left[theirs[0]]
    return {name: found[name] for name in in_r if name in found}


def _have_like_signs(one: str, other: str) -> bool:
    """p<0.05 is not p>0.05, nor CD4+ CD4. But R turns a sign in a name into a dot, and others into a _."""
    signs = [_SIGNS.findall(name.replace("**", "^")) for name in (one, other)]
    was_cleaned = any(
        not own and re.search(r"[._ ]", name) for name, own in zip((one, other), signs, strict=True)
    )
    return signs[0] == signs[1] or was_cleaned
