"""The end of a report: versions, seeds, checksums and R's sessionInfo()."""

import hashlib
from collections.abc import Iterable, Sequence

import parity
from parity.results import Block, Code, Table, Text
from parity.results.document import Cell
from parity.running.environment import session_info
from parity.running.experiments import Settings
from parity.running.ledger import Ledger
from parity.running.tasks import Task

SESSION = "session"


def enter_session_info(ledger: Ledger, r_packages: Sequence[str]) -> None:
    installed = [name for name in r_packages if not ledger.environment.lack([name])]
    if installed:
        ledger.enter(SESSION, [Task("info", session_info, {"r_packages": installed}, "R", tuple(installed))])


def describe_provenance(ledger: Ledger, experiments: Sequence[str], settings: Settings) -> list[Block]:
    environment = ledger.environment
    versions = {
        "r-parity": f"{parity.__version__} (source {environment.source})",
        **environment.python,
        **environment.r,
    }
    checksums: list[list[Cell]] = []
    for name in experiments:
        done = [(entry.key, entry.finished.content) for entry in ledger.entries(name) if entry.finished]
        checksums.append(
            [name, len(done), _digest(key.encode() for key, _ in done), _digest(value for _, value in done)]
        )
    session = ledger.outcomes(SESSION).values.get("info")
    return [
        Text(
            f"The run's seed is {settings.seed}. Each task's seed is a hash of that and of the task's "
            "labels, so no result depends on the order of work or on the number of workers."
        ),
        Table(
            "versions",
            "Versions",
            ["component", "version"],
            [[name, version or "not installed"] for name, version in versions.items() if name != "base"],
            folded=True,
        ),
        Table(
            "checksums",
            "Checksums (the start of each SHA-256)",
            ["experiment", "tasks", "inputs, code and versions", "results"],
            checksums,
            folded=True,
        ),
        *([Code("R's sessionInfo()", session["text"])] if session else []),
    ]


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]
