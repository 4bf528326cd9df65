"""What one script did, in the same form for both languages. Judging needs nothing else."""

from dataclasses import dataclass, field
from typing import Literal

from parity.capture.facts import Statement
from parity.running.lookups import Lookup
from parity.values.model import Flat, Value

# ran       a statement ended
# bound     it gave a variable a value, or changed it; `name` is the variable's
# argument  it called a function of the user's with a constant; `name` is the argument's
# passed    a stage of a pipe gave its value on
# returned  a function gave its value back
# shown     a value was handed to a function that prints or formats; `name` is that function's
# printed   text appeared on standard output
Kind = Literal["ran", "bound", "argument", "passed", "returned", "shown", "printed"]


@dataclass(frozen=True, eq=False)
class Piece:
    """A vector or a column on the way to a result. Of a long one, `values` are a sample of the rows."""

    values: Flat
    length: int
    labels: list[str] | None = None
    # For a long column of numbers: its sum, and how many are missing.
    totals: tuple[float, float] | None = None

    @property
    def is_whole(self) -> bool:
        return len(self.values) == self.length


@dataclass(frozen=True, eq=False)
class Item:
    """A whole value, or one of several that a list holds."""

    # Its path in that list, such as "$fit".
    name: str
    # Data as it is; a model's parts; or the numbers in an object that no adapter knows.
    value: Value
    # The class of a model or another object, and "" for data.
    kind: str = ""
    is_model: bool = False
    # These are as an adapter gives them: see docs/adapters.md.
    main: tuple[str, ...] = ()
    on_request: tuple[str, ...] = ()
    any_sign: tuple[str, ...] = ()
    slack: dict[str, list[float]] = field(default_factory=dict)
    relative_slack: float = 0.0
    # What printing it would show.
    text: str = ""
    # For a time series of R's: when it starts, and its periods in a year.
    times: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False)
class Event:
    kind: Kind
    # By its place in `Recording.statements`, as are the `calls` that led there, outermost first.
    statement: int
    calls: tuple[int, ...] = ()
    # Tells one call's variables from another's. It is 0 for the script's own, and for those of its `main`.
    frame: int = 0
    # How often the statement had run, this time included.
    round: int = 1
    name: str = ""
    # By their names and their numbers in `Recording.pieces`. A column that did not change keeps its number.
    pieces: tuple[tuple[str, int], ...] = ()
    items: tuple[Item, ...] = ()
    text: str = ""
    # If it drew from R's generator, or from an `RRandom`: where that stood before.
    generator: str = ""


@dataclass(frozen=True)
class Written:
    name: str
    content: bytes
    statement: int | None


@dataclass(frozen=True)
class Opened:
    name: str
    writes: bool
    statement: int


@dataclass(eq=False)
class Recording:
    language: Literal["R", "Python"]
    # Like every file's name here, from the folder that the script ran in.
    script: str
    # The text of each file of code that ran.
    sources: dict[str, str] = field(default_factory=dict)
    # For a notebook: the first line of each chunk or cell in its source, and what to call it.
    cells: list[tuple[int, str]] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    pieces: dict[int, Piece] = field(default_factory=dict)
    # What each variable held at the end.
    finals: dict[str, tuple[Item, ...]] = field(default_factory=dict)
    written: list[Written] = field(default_factory=list)
    # The files that Python opened, in order, and all that R looked up.
    opened: list[Opened] = field(default_factory=list)
    lookups: list[Lookup] = field(default_factory=list)
    # The environment variables that the user's code asked for.
    variables: list[str] = field(default_factory=list)
    # The values that it found in them. They are never shown or stored.
    secrets: dict[str, str] = field(default_factory=dict, repr=False)
    packages: dict[str, str] = field(default_factory=dict)
    error: str | None = None
    # That error is R's for a package that is not installed.
    lacks_package: bool = False

    @property
    def output(self) -> str:
        return "".join(event.text for event in self.events)

    @property
    def texts(self) -> set[str]:
        """All that are typed into its code."""
        return {text for statement in self.statements for text in statement.texts}

    def place(self, statement: Statement) -> str:
        return self.place_at(statement.file, statement.line)

    def place_at(self, file: str, line: int) -> str:
        cells = [each for each in self.cells if file == self.script and each[0] <= line]
        if not cells:
            return f"{file}, line {line}"
        first, title = cells[-1]
        is_json = file.lower().endswith(".ipynb")
        return f"{file}, {title}, line {line - first + 1 if is_json else line}"

    def source(self, statement: Statement) -> list[str]:
        return self.sources.get(statement.file, "").split("\n")[statement.line - 1 : statement.last_line]
