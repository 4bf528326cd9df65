"""An object of R's, as it was serialized."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import chain, repeat
from types import MappingProxyType
from typing import Any

import numpy as np

from parity.values.r_values import NA_INTEGER

_NO_ATTRIBUTES: Mapping[str, "RValue"] = MappingProxyType({})
_ARRAYS = ("LGL", "INT", "REAL", "CPLX", "RAW")
_WITH_NAMED_PARTS = ("LIST", "LANG", "DOT", "ENV", "CLO", "PROM")


@dataclass(frozen=True)
class Unexpanded:
    """A vector that R stored as a rule, such as 1:1e9. It takes memory only when it is asked for."""

    length: int
    expand: Callable[[], Any]

    def __len__(self) -> int:
        return self.length


class RValue:
    """One of R's objects. A part that it lacks is NULL, which is false.

    `type` is as R's C code names it, without SXP. `content` is an array, a list of strings or of values, a
    list of named parts, or the name of a symbol or a builtin. The slots of an S4 object are its `attributes`.
    """

    __slots__ = ("attributes", "content", "type")

    def __init__(
        self, type: str, content: Any = (), attributes: Mapping[str, "RValue"] = _NO_ATTRIBUTES
    ) -> None:
        self.type, self.content, self.attributes = type, content, attributes

    def __repr__(self) -> str:
        return f"<R {self.type} of length {len(self)}>"

    def __bool__(self) -> bool:
        return self.type != "NIL"

    def __len__(self) -> int:
        """Of a vector."""
        return len(self.content)

    def __getitem__(self, name: str) -> "RValue":
        return next((value for key, value in self.items() if key == name), NULL)

    def attribute(self, name: str) -> "RValue":
        return self.attributes.get(name, NULL)

    @property
    def classes(self) -> list[str]:
        return self.attribute("class").texts()

    @property
    def name(self) -> str:
        """Of a symbol or a builtin function. Any other object has ""."""
        return self.content if isinstance(self.content, str) else ""

    def items(self) -> list[tuple[str, "RValue"]]:
        """The parts of a list, a call or an environment, with their names or "".

        Those of a function are its `formals`, `body` and `environment`. An environment may hold itself.
        """
        if self.type in ("VEC", "EXPR"):
            names = self.attribute("names").texts()
            return list(zip(chain(names, repeat("")), self.content, strict=False))
        return list(self.content) if self.type in _WITH_NAMED_PARTS else []

    def texts(self) -> list[Any]:
        """The strings of a character vector, with None for NA. Any other object has none."""
        return self._expanded() if self.type == "STR" else []

    def stored(self) -> np.ndarray:
        """A flat copy of its doubles, complex numbers or bytes, or of its integers with `NA_INTEGER`."""
        if self.type not in _ARRAYS:
            raise ValueError(f"numbers were expected, not an object of type {self.type}")
        values = self._expanded()
        return values.copy() if values.dtype.isnative else values.astype(values.dtype.newbyteorder("="))

    def numbers(self) -> np.ndarray:
        """As floats, in R's shape, with NaN for NA."""
        if self.type not in ("LGL", "INT", "REAL"):
            raise ValueError(f"numbers were expected, not an object of type {self.type}")
        stored, shape = self.stored(), self.attribute("dim")
        values = np.where(np.isnan(stored) if self.type == "REAL" else stored == NA_INTEGER, np.nan, stored)
        return values.reshape(shape.stored().astype(int), order="F") if shape else values

    def number(self) -> float:
        return float(self.numbers().item())

    def dimension_names(self, axis: int) -> list[str]:
        names = self.attribute("dimnames").items()
        return names[axis][1].texts() if names else []

    def _expanded(self) -> Any:
        if isinstance(self.content, Unexpanded):
            self.content = self.content.expand()
        return self.content


NULL = RValue("NIL")
