"""A model's arguments, typed on the command line as they would be in R."""

import math
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from parity.errors import InputError
from parity.learners.svm import KERNELS

_LARGEST_INTEGER = 2**31 - 1


def _numbers(text: str) -> list[float]:
    inside = re.fullmatch(r"c\((.*)\)|\[(.*)\]|(.*)", text, re.DOTALL)
    try:
        numbers = (
            [float(part.strip().removesuffix("L")) for part in "".join(inside.groups("")).split(",")]
            if inside
            else []
        )
    except ValueError:
        return []
    return numbers if all(map(math.isfinite, numbers)) else []


def _whole(text: str, least: int = 1, several: bool = False) -> Any:
    numbers = _numbers(text)
    if (
        not numbers
        or len(numbers) > 1 > several
        or any(n % 1 or not least <= n <= _LARGEST_INTEGER for n in numbers)
    ):
        raise ValueError(f"a whole number of at least {least}" + ", or several such as c(10,5)" * several)
    return int(numbers[0]) if len(numbers) == 1 else [*map(int, numbers)]


def _real(text: str, positive: bool = True) -> float:
    numbers = _numbers(text)
    if len(numbers) != 1 or (positive and numbers[0] <= 0):
        raise ValueError("a number" + " above zero" * positive)
    return numbers[0]


def _weights(text: str) -> list[float]:
    if not (numbers := _numbers(text)) or min(numbers) <= 0:
        raise ValueError("a number above zero for each class, such as c(1,3)")
    return numbers


def _rate(text: str) -> float:
    return _real(re.sub(r",\s*0(\.0*)?\s*(?=\)?$)", "", text))


def _flag(text: str) -> bool:
    if text.upper() not in ("TRUE", "T", "FALSE", "F"):
        raise ValueError("TRUE or FALSE")
    return text.upper().startswith("T")


def _kernel(text: str) -> str:
    if (name := text.strip("'\"").lower()) not in KERNELS:
        raise ValueError(f"one of {', '.join(KERNELS)}")
    return name


_READERS: dict[str, dict[str, Callable[[str], Any]]] = {
    "forest": {
        "ntree": _whole,
        "mtry": _whole,
        "nodesize": _whole,
        "maxnodes": partial(_whole, least=2),
        "replace": _flag,
        "sampsize": partial(_whole, least=2),
        "classwt": _weights,
        "importance": _flag,
    },
    "mlp": {
        "size": partial(_whole, several=True),
        "maxit": _whole,
        "learnFuncParams": _rate,
        "linOut": _flag,
        "shufflePatterns": _flag,
    },
    "svm": {
        "kernel": _kernel,
        "cost": _real,
        "gamma": _real,
        "degree": _whole,
        "coef0": partial(_real, positive=False),
        "scale": _flag,
        "tolerance": _real,
    },
}
# Where the engines and the estimators spell a name otherwise than R.
PYTHON_NAMES = {"learnFuncParams": "learn_rate", "linOut": "lin_out", "shufflePatterns": "shuffle"}


def read_arguments(model: str, given: Sequence[str]) -> dict[str, Any]:
    """From "NAME=VALUE" to the engines' arguments."""
    readers = _READERS[model]
    spellings = {each.lower(): name for name in readers for each in (name, PYTHON_NAMES.get(name, name))}
    arguments = {}
    for item in given:
        typed, equals, text = (part.strip() for part in item.partition("="))
        if not equals or typed.lower() not in spellings:
            raise InputError(f"--arg {item}: write NAME=VALUE, where the {model} takes {', '.join(readers)}.")
        name = spellings[typed.lower()]
        if (key := PYTHON_NAMES.get(name, name)) in arguments:
            raise InputError(f"--arg gives {name} twice. Give it once.")
        try:
            arguments[key] = readers[name](text)
        except ValueError as error:
            raise InputError(f"--arg {item}: {name} must be {error}.") from None
    return dict(sorted(arguments.items()))


def as_r_code(arguments: dict[str, Any]) -> list[str]:
    names = {python: r for r, python in PYTHON_NAMES.items()}

    def literal(value: Any) -> str:
        if isinstance(value, list):
            return f"c({', '.join(map(literal, value))})"
        return f'"{value}"' if isinstance(value, str) else str(value).upper().removesuffix(".0")

    return [f"{names.get(name, name)} = {literal(value)}" for name, value in arguments.items()]
