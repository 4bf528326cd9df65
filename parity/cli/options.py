"""Options that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parity.errors import InputError

if TYPE_CHECKING:
    from parity.verdicts.standards import Standards

RunFolder = Annotated[Path, typer.Argument(metavar="DIR", help="The folder that a run wrote.")]
DataFolder = Annotated[
    str | None,
    typer.Option(
        metavar="DIR", help="A local copy of the benchmark's files. Default: PARITY_DATA, or the downloads."
    ),
]
OutFolder = Annotated[Path, typer.Option(metavar="DIR", help="For the report and the store.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Worker processes. Default: one per core.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]
ReportFolder = Annotated[Path | None, typer.Option(metavar="DIR", help="Write a report there.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Key = Annotated[
    list[str] | None,
    typer.Option(
        metavar="COLUMN", help="Match rows by this column, in tables that have it. May be repeated."
    ),
]
Rscript = Annotated[str | None, typer.Option(metavar="EXE", help="The Rscript of R's environment.")]
Replay = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Judge the port against what --record stored. Needs no R.")
]
_BY_NAME = "With NAME, for that column or variable alone; may be repeated."
Atol = Annotated[list[str] | None, typer.Option(metavar="[NAME=]X", help=f"Allow gaps up to X. {_BY_NAME}")]
Rtol = Annotated[
    list[str] | None, typer.Option(metavar="[NAME=]X", help=f"Allow gaps up to X times R's value. {_BY_NAME}")
]
UpTo = Annotated[
    list[str] | None,
    typer.Option(
        metavar="sign|relabelling",
        help="Accept a column with the other sign, or the same groups under other labels.",
    ),
]


def standards_of(atol: list[str] | None, rtol: list[str] | None, up_to: list[str] | None) -> "Standards":
    from parity.verdicts.standards import Standards

    return Standards.given(numbers_by_name("--atol", atol), numbers_by_name("--rtol", rtol), up_to or ())


def numbers_by_name(option: str, given: list[str] | None) -> dict[str, float]:
    """From each "NAME=X". A bare "X" has the name ""."""
    numbers = {}
    for item in given or ():
        name, _, text = (part.strip() for part in item.rpartition("="))
        try:
            numbers[name] = float(text)
        except ValueError:
            raise InputError(f"{option} {item}: write a number, or NAME=NUMBER.") from None
    return numbers


def pairs_of(given: list[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for item in given:
        in_r, _, in_python = (part.strip() for part in item.partition("="))
        if not (in_r and in_python) or in_r in pairs:
            raise InputError(f"--pair {item}: write R_NAME=PYTHON_NAME, once for each of R's names.")
        pairs[in_r] = in_python
    return pairs
