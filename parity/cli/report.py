"""`parity report`."""

from parity.cli.options import RunFolder
from parity.cli.output import finish
from parity.results.files import load_results


def report(folder: RunFolder) -> None:
    """Draw a run's report again from its results.json, computing nothing."""
    finish(load_results(folder), folder)
