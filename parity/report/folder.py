"""The files of a report."""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from parity.errors import InputError
from parity.files import explaining_write_errors, require_writable, write_atomically
from parity.report.page import render_html
from parity.report.tidy import csv_files
from parity.results import Results
from parity.results.files import decode_results, encode_results, load_results, save_results


def write_report(results: Results, folder: Path) -> Path:
    """Write results.json, index.html and tables/*.csv, and return the page's path."""
    # Drawn from what is stored, so that `parity report` draws the very same page.
    results = decode_results(encode_results(results))
    require_writable(folder)
    files = {"index.html": render_html(results), **csv_files(results)}
    # Two runs on one folder must not leave the page of one beside the tables of the other.
    with explaining_write_errors(folder), FileLock(folder / ".lock"):
        for name in _earlier_tables(folder) - files.keys():
            (folder / name).unlink(missing_ok=True)
        save_results(results, folder)
        for name, content in files.items():
            write_atomically(folder / name, content)
    return folder / "index.html"


def _earlier_tables(folder: Path) -> set[str]:
    with suppress(InputError):
        return set(csv_files(load_results(folder)))
    return set()
