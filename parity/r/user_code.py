"""Calling a user's own R code, with errors that name its file and line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from parity.r.conversion import to_r
from parity.r.session import call, start


@dataclass(frozen=True)
class Answer:
    value: Any
    # R's error, if it stopped.
    error: str | None
    # What the code read, the script included, if that was asked for.
    files: list[Path]
    # R's version, and that of each package which the code attached or named.
    versions: dict[str, str]
    drew_random_numbers: bool


def call_user_function(
    folder: Path,
    script: str | None,
    name: str,
    args: Sequence[Any],
    kwargs: Mapping[str, Any],
    seed: int,
    watch_files: bool = False,
) -> Answer:
    """In `folder` and an empty workspace: source `script`, `set.seed(seed)`, and call the function."""
    rinterface = start()
    arguments = rinterface.ListSexpVector([to_r(value) for value in (*args, *kwargs.values())])
    if kwargs:
        arguments.names = rinterface.StrSexpVector([""] * len(args) + list(kwargs))
    answer = call(
        "user_code.R", "call_user_function", script, str(folder), name, arguments, seed, watch_files
    )
    error, files = answer["error"], answer["files"]
    return Answer(
        answer["value"],
        None if error is None else error[0],
        [] if files is None else [*map(Path, files)],
        {package: version[0] for package, version in answer["versions"].items()},
        bool(answer["drew"][0]),
    )


def read_rds(path: Path) -> Any:
    return call("user_code.R", "read_table_rds", str(path))
