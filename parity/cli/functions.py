"""`parity functions`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from parity.cli.command import command_line
from parity.cli.options import AsJson, Replay, ReportFolder, Rscript, pairs_of
from parity.cli.output import conclude


def functions(
    context: typer.Context,
    r_code: Annotated[
        str,
        typer.Argument(
            metavar="R_CODE",
            help="An installed package, a package's source, a folder of R files or one file.",
        ),
    ],
    python_code: Annotated[str, typer.Argument(metavar="PYTHON_CODE", help="A module, a file or a folder.")],
    calls: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE.R", help="Also take the calls that this script makes. May be repeated."),
    ] = None,
    pair: Annotated[
        list[str] | None,
        typer.Option(
            metavar="R_NAME=PYTHON_NAME",
            help="Two functions that are the same or, with FUNCTION:R_NAME, two arguments. May be repeated.",
        ),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Check just this function. May be repeated.")
    ] = None,
    budget: Annotated[
        int, typer.Option(min=0, metavar="CALLS", help="Varied calls for each function.")
    ] = 300,
    seed: Annotated[int, typer.Option(help="Another seed gives other variations.")] = 0,
    time_limit: Annotated[
        float,
        typer.Option(
            metavar="SECONDS", help="Processor time for a call in R. The port has three times that."
        ),
    ] = 2,
    memory_limit: Annotated[int, typer.Option(metavar="MB", help="For each side.")] = 2000,
    rscript: Rscript = None,
    record: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also store the calls and R's answers there.")
    ] = None,
    replay: Replay = None,
    out: ReportFolder = None,
    as_json: AsJson = False,
) -> None:
    """Check each function of a ported library against R's, on R's own examples and variations of them."""
    from parity.porting.functions import api, page
    from parity.report.folder import require_room
    from parity.tables.names import printable

    if out:
        require_room(out, [page.SECTION])
    found = api.check_functions(
        r_code,
        python_code,
        calls=calls or (),
        pair=pairs_of(pair or []),
        only=only or (),
        budget=budget,
        seed=seed,
        time_limit=time_limit,
        memory_limit=memory_limit,
        rscript=rscript,
        record=record,
        replay=replay,
        progress=lambda name, number, count: print(f"[{number}/{count}] {printable(name)}", file=sys.stderr),
    )
    report = page.report(found.account, command_line(context)) if out else None
    conclude(found.verdict, found.to_json() if as_json else found.lines(), [], report, out)
