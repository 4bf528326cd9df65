"""`parity trace`."""

import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from parity.cli.command import command_line
from parity.cli.options import (
    AsJson,
    Atol,
    Key,
    Replay,
    ReportFolder,
    Rscript,
    Rtol,
    UpTo,
    numbers_by_name,
    pairs_of,
)
from parity.cli.output import conclude
from parity.errors import InputError
from parity.garbage import kept_for_good

# A shorter run needs no word of how far it is.
_QUIET_SECONDS = 3


def trace(
    context: typer.Context,
    r_script: Annotated[Path, typer.Argument(metavar="R_FILE", help="The R script or notebook, as it is.")],
    python_script: Annotated[Path, typer.Argument(metavar="PYTHON_FILE", help="Its port, as it is.")],
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[-- ARGUMENT...]", help="Given to both scripts.")
    ] = None,
    partial: Annotated[
        bool, typer.Option("--partial", help="Accept results of R's that have no counterpart.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail if anything of R's is not compared in full, nor ignored.")
    ] = False,
    pair: Annotated[
        list[str] | None,
        typer.Option(
            metavar="R_NAME=PYTHON_NAME",
            help="Two variables, parts, files or lines that are the same thing. May be repeated.",
        ),
    ] = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Leave out this variable, part, file or line. May be repeated."),
    ] = None,
    key: Key = None,
    atol: Atol = None,
    rtol: Rtol = None,
    up_to: UpTo = None,
    cwd: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Run both scripts there. Default: each one's folder.")
    ] = None,
    python: Annotated[
        str | None, typer.Option(metavar="EXE", help="The python of the port's environment.")
    ] = None,
    rscript: Rscript = None,
    r_profile: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", exists=True, dir_okay=False, help="Source this .Rprofile first, as renv needs."
        ),
    ] = None,
    time_limit: Annotated[float, typer.Option(min=0.001, metavar="SECONDS", help="For each script.")] = 600,
    record: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also store R's side there, with its data.")
    ] = None,
    replay: Replay = None,
    mend: Annotated[
        bool,
        typer.Option(
            "--mend", help="Try the hints on a copy of the port, and print a patch of those that work."
        ),
    ] = False,
    no_values: Annotated[
        bool, typer.Option("--no-values", help="Show no cell of the data and no source text.")
    ] = False,
    out: ReportFolder = None,
    as_json: AsJson = False,
) -> None:
    """Run an R script and its port, and say whether the port gives all of R's results and, if not, why."""
    with kept_for_good():
        from parity.porting.trace import api, page
        from parity.porting.trace.comparing import SECTION

    if arguments and "--" not in shlex.split(command_line(context)):
        raise InputError(
            f"{arguments[0]} is one file too many. Arguments for the scripts come last, after --."
        )
    if out:
        from parity.report.folder import require_room

        require_room(out, [SECTION])
    found = api.trace(
        r_script,
        python_script,
        partial=partial,
        strict=strict,
        pair=pairs_of(pair or []),
        ignore=ignore or (),
        key=list(dict.fromkeys(key or ())),
        rtol=numbers_by_name("--rtol", rtol),
        atol=numbers_by_name("--atol", atol),
        up_to=up_to or (),
        arguments=arguments or (),
        cwd=cwd,
        python=python,
        rscript=rscript,
        r_profile=r_profile,
        time_limit=time_limit,
        record=record,
        replay=replay,
        mend=mend,
        values=not no_values,
        progress=_progress(),
    )
    report = page.report(found.account, command_line(context)) if out else None
    conclude(found.verdict, found.to_json() if as_json else found.lines(), [], report, out)


def _progress() -> Callable[[str, float], None]:
    last = ""

    def show(place: str, seconds: float) -> None:
        nonlocal last
        if seconds >= _QUIET_SECONDS and place != last:
            print(f"Running {place} ({seconds:.0f} s)", file=sys.stderr)
            last = place

    return show
