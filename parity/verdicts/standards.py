"""The tolerances that a user gives: for everything, or by column."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, Self

import msgspec

from parity.errors import InputError
from parity.results import Comparison
from parity.tables.names import listed
from parity.values.labels import pair_names
from parity.verdicts.checks import IDENTICAL, Tolerance

# The relative tolerance for the answers of a user's own functions.
DIGITS = 1e-6
SIX_DIGITS = Tolerance("six digits (see --tolerance)", relative=DIGITS)
DEFAULT = Tolerance("half the digits of a double, as in R's all.equal", relative=1.5e-8)
# What `up_to` may hold.
SIGN = "sign"
RELABELLING = "relabelling"
FREEDOMS = SIGN, RELABELLING


@dataclass(frozen=True)
class Standard:
    tolerance: Tolerance
    for_integers: Tolerance
    up_to: Collection[str] = ()
    is_default: bool = False


@dataclass(frozen=True)
class Standards:
    # By name, with "" for all the others.
    atol: Mapping[str, float] = field(default_factory=dict)
    rtol: Mapping[str, float] = field(default_factory=dict)
    up_to: tuple[str, ...] = ()
    # Names that a column has letter for letter, and that so reach no other spelling.
    taken: frozenset[str] = frozenset()
    # Where the user gives none.
    default: Standard = Standard(DEFAULT, IDENTICAL, is_default=True)

    @classmethod
    def given(cls, atol: Any, rtol: Any, up_to: str | Collection[str] = ()) -> Self:
        freedoms = [up_to] if isinstance(up_to, str) else list(up_to)
        # Both spellings of the second are in use.
        freedoms = [each.lower().replace("relabeling", "relabelling") for each in freedoms]
        if unknown := set(freedoms) - set(FREEDOMS):
            raise InputError(f"Results can be equal up to {' or '.join(FREEDOMS)}, not {unknown.pop()!r}.")
        standards = cls(_by_name(atol), _by_name(rtol), tuple(freedoms))
        for name in {"", *standards.names}:
            standards.of(name)
        return standards

    @property
    def names(self) -> frozenset[str]:
        return frozenset({*self.atol, *self.rtol} - {""})

    def of(self, *names: str) -> Standard:
        """By the first of `names` that has one. With no tolerance, integers must be identical; with one, the
        other is 0."""
        atol, rtol = (self._for_name(given, names) for given in (self.atol, self.rtol))
        if atol is None and rtol is None:
            return replace(self.default, up_to=self.up_to) if self.up_to else self.default
        tolerance = Tolerance("as given", atol or 0.0, rtol or 0.0, for_times=atol or 0.0)
        return Standard(tolerance, tolerance, self.up_to)

    def require_known(self, names: Iterable[str]) -> None:
        known = list(dict.fromkeys(names))
        if unknown := sorted(self.names - set(pair_names(self.names, known))):
            raise InputError(
                f"A tolerance is given for {unknown[0]!r}, but the columns are "
                f"{listed(known, 20) or 'unnamed'}."
            )

    def stated_in(self, comparison: Comparison) -> Comparison:
        own = [f"for {name}, {self.of(name).tolerance}" for name in sorted(self.names)]
        return msgspec.structs.replace(comparison, tolerance="; ".join([comparison.tolerance, *own]))

    def among(self, names: Iterable[str]) -> Self:
        return replace(self, taken=self.names & set(names))

    def _for_name(self, given: Mapping[str, float], names: Sequence[str]) -> float | None:
        if not given:
            return None
        open_names = [name for name in given if name in names or name not in self.taken]
        own = (found for name in names if name for found in pair_names([name], open_names).values())
        return given.get(next(own, ""))


def _by_name(given: Any) -> dict[str, float]:
    values = {} if given is None else dict(given.items()) if hasattr(given, "items") else {"": given}
    if not all(isinstance(value, Real) for value in values.values()):
        raise InputError(f"A tolerance must be a number, or a dict of numbers by column, not {given!r}.")
    return {str(name): float(value) for name, value in values.items()}
