"""A digest of the code that a function can reach, so that changed code never gets an old result."""

import ast
import hashlib
import os
import re
import sys
from functools import cache
from pathlib import Path

import parity
from parity.errors import ParityError
from parity.imports import imported_names
from parity.r.session import SCRIPTS

PACKAGE = Path(parity.__file__).parent
R_FILE_NAME = re.compile(r"[\w.-]+\.R\b")


# When each file that has gone into a key was last modified.
_MODIFIED: dict[str, int | None] = {}


def require_unchanged_sources() -> None:
    """Workers load code later than keys are made, so after an edit a result could go under the wrong key."""
    for path, modified in _MODIFIED.items():
        if _modified(path) != modified:
            raise ParityError(f"{path} changed during the run. Repeat the command to go on.")


def _modified(path: str) -> int | None:
    """Without pathlib, as a worker waits while this is asked of every file after each task."""
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return None


@cache
def module_digest(name: str) -> str:
    """Covers the module, all that it imports from parity at any depth, and the R scripts that these name."""
    file = getattr(sys.modules[name], "__file__", None)
    if file is None or not file.endswith(".py"):
        return name
    return _reachable_digest(Path(file))


@cache
def script_digest(name: str) -> str:
    """Of the file in r_scripts/ with this name; empty if there is none."""
    is_script = R_FILE_NAME.fullmatch(name) and (SCRIPTS / name).is_file()
    return _reachable_digest(SCRIPTS / name) if is_script else ""


def _reachable_digest(start: Path) -> str:
    digests: dict[Path, str] = {}
    waiting = [start]
    while waiting:
        path = waiting.pop()
        if path not in digests:
            digests[path], reached = _read(path)
            waiting.extend(reached)
    return hashlib.sha256("".join(sorted(digests.values())).encode()).hexdigest()


def package_digest() -> str:
    """Covers every source file, to tell whether two machines run the same code."""
    files = sorted(PACKAGE.rglob("*.py")) + sorted(SCRIPTS.rglob("*.R"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16]


@cache
def _read(path: Path) -> tuple[str, list[Path]]:
    _MODIFIED[str(path)] = _modified(str(path))
    text = path.read_text(encoding="utf-8")
    imported: list[Path] = []
    if path.suffix == ".py":
        tree = ast.parse(text)
        # The syntax tree has no comments or layout, which cannot change a result.
        text = ast.dump(tree)
        imported = [file for name in imported_names(ast.walk(tree)) if (file := _source_of(name))]
    scripts = [SCRIPTS / name for name in R_FILE_NAME.findall(text) if (SCRIPTS / name).is_file()]
    return hashlib.sha256(f"{path.name}\0{text}".encode()).hexdigest(), imported + scripts


def _source_of(name: str) -> Path | None:
    top, *parts = name.split(".")
    # What only shows results cannot change one.
    if top != "parity" or parts[:1] in (["results"], ["report"]):
        return None
    if len(parts) == 1 and parts[0] in parity._HOMES:
        parts = parity._HOMES[parts[0]].split(".")[1:]
    base = PACKAGE.joinpath(*parts)
    return next((path for path in (base / "__init__.py", base.with_suffix(".py")) if path.is_file()), None)
