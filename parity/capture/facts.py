"""What the two parsers say of a statement. r_scripts/facts.R and probe/facts.py fill these in."""

from functools import cached_property

from msgspec import Struct

Literal = bool | float | str | None


def function_names(text: str) -> frozenset[str]:
    """A set of functions' names, from the words of a text."""
    return frozenset(text.split())


class Argument(Struct, frozen=True, omit_defaults=True):
    # "" for one that is given by position.
    name: str
    # As the parser writes it back, for messages and for telling two arguments apart.
    code: str
    # Its value, if it is a constant.
    literal: Literal = None
    # The name of the function that gives it, if it is a call.
    call: str = ""


class Call(Struct, frozen=True, omit_defaults=True):
    """A call, an operator such as `-` or `~`, or a function that is passed by name, as to `sapply`."""

    # The last part of the name: `sd` for `stats::sd`, `std` for `np.std` and for `x.std()`.
    name: str
    line: int
    # R's package, once the code has run or where `::` names it. In Python, the module that the name was
    # imported from, such as `scipy.stats`; "" for a method, a built-in or the user's own function.
    package: str = ""
    arguments: tuple[Argument, ...] = ()
    # For a Python method: the code before its dot.
    receiver: str = ""


class Statement(Struct, frozen=True, omit_defaults=True, dict=True):
    """A simple statement, a stage of a pipe, or a loop or branch with all that it holds."""

    file: str
    line: int
    last_line: int
    reads: tuple[str, ...] = ()
    assigns: tuple[str, ...] = ()
    calls: tuple[Call, ...] = ()
    # The constants that are typed into it.
    texts: tuple[str, ...] = ()
    numbers: tuple[float, ...] = ()
    # The names after a `$` or a dot, which may be columns.
    fields: tuple[str, ...] = ()
    # In a trace, a loop is one statement as a "loop" and its header another, as its "counter". The header of
    # an `if` is a "branch", and what it chooses is "conditional". A pipe has a "stage" for each call.
    # In code that is only parsed, a named part of a list or dict is an "item".
    role: str = ""
    # For a stage that makes columns: the number of the statement that stands for each.
    columns: dict[str, int] = {}

    @cached_property
    def called(self) -> frozenset[str]:
        return frozenset(call.name for call in self.calls)
