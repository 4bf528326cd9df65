"""`parity bundle`."""

from pathlib import Path
from typing import Annotated

import typer

from parity.cli.options import RunFolder


def bundle(
    folder: RunFolder,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: bundle.zip in DIR.")] = None,
) -> None:
    """Pack a run for a reviewer: report, figures, raw results, seeds, environment and checksums."""
    from parity.report.bundle import write_bundle

    path = out or folder / "bundle.zip"
    write_bundle(folder, path)
    print(f"Bundle: {path.resolve()}")
