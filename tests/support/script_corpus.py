"""The scripts and projects of tests/corpus, each with a right port and the edits that make it wrong."""

import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path

from parity.capture.running import Setting, record
from parity.porting.trace.account import judge
from parity.porting.trace.options import Options

CORPUS = Path(__file__).parents[1] / "corpus"


@dataclass(frozen=True)
class Case:
    files: dict
    r_main: str
    python_main: str
    # Each has `right` and `wrong` text, and a `file` unless it is the port's main one.
    mistakes: list
    # A known difference explains the mistake.
    is_known: bool
    # For a project: the mistake's "file:line" in R and in Python, and its round if it is in a loop.
    place: tuple | None
    # Further right ports, which lay their output out in other ways.
    others: tuple = ()

    def write(self, folder, mistake=None):
        files = dict(self.files)
        if mistake:
            name = mistake.get("file", self.python_main)
            assert mistake["right"] in files[name]
            files[name] = files[name].replace(mistake["right"], mistake["wrong"])
        shutil.copytree(CORPUS / "data", folder)
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        return folder

    def record_r(self, folder):
        return record("R", self.write(folder) / self.r_main, Setting())

    def judge(self, r, folder, mistake=None):
        return judge(
            r, record("Python", self.write(folder, mistake) / self.python_main, Setting()), Options()
        )


def _case(given):
    place = given.get("named") or [given.get("r_place"), given.get("python_place")]
    return Case(
        given.get("files") or {"analysis.R": given["r"], "port.py": given["python"]},
        given.get("r_main", "analysis.R"),
        given.get("python_main", "port.py"),
        given.get("mistakes") or [given["mistake"]],
        given.get("known", False),
        (*place, given.get("round")) if "r_place" in given else None,
        tuple(given.get("others", ())),
    )


def cases(*folders):
    return {
        f"{folder}/{name}": _case(given)
        for folder in folders
        for path in sorted((CORPUS / folder).glob("*.toml"))
        for name, given in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }
