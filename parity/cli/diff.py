"""`parity diff`."""

from pathlib import Path
from typing import Annotated

import typer

from parity.cli.command import command_line
from parity.cli.options import AsJson, Atol, Key, ReportFolder, Rtol, UpTo, standards_of
from parity.cli.output import conclude


def diff(
    context: typer.Context,
    r_path: Annotated[Path, typer.Argument(metavar="R_PATH", help="A file or a folder that R wrote.")],
    python_path: Annotated[Path, typer.Argument(metavar="PYTHON_PATH", help="Python's counterpart.")],
    key: Key = None,
    atol: Atol = None,
    rtol: Rtol = None,
    up_to: UpTo = None,
    out: ReportFolder = None,
    as_json: AsJson = False,
    sheet: Annotated[str | None, typer.Option(help="Only this sheet of each workbook.")] = None,
    encoding: Annotated[str, typer.Option(help="Of text files, such as cp1252.")] = "utf-8-sig",
    decimal: Annotated[str | None, typer.Option(help="The decimal mark, where it is ambiguous.")] = None,
) -> None:
    """Compare the tables in two files or two folders: CSV, xlsx, JSON, RDS, RData or Parquet. Needs no R."""
    from parity.porting.diff.diff import SECTION, diff_paths
    from parity.porting.diff.entries import Reading
    from parity.report.folder import require_room
    from parity.verdicts.policy import IN_FILES, Policy

    policy = Policy(standards_of(atol, rtol, up_to), tuple(dict.fromkeys(key or ())), **IN_FILES)
    if out:
        require_room(out, [SECTION])
    found = diff_paths(r_path, python_path, policy, Reading(encoding, decimal, sheet), out)
    report = found.report(command_line(context)) if out else None
    conclude(found.verdict, found.to_json() if as_json else found.lines(), found.notices, report, out)
