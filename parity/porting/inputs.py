"""All that a comparison was given. A copy in the run's folder lets any of its tasks be recomputed."""

import math
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd

from parity.errors import InputError
from parity.files import write_atomically
from parity.porting.scripts import Script

FORMAT = 1
FOLDER = "inputs"
TABLE = "table.csv"
OPTIONS = "options.json"


class Options(msgspec.Struct, frozen=True, kw_only=True):
    # The name of the user's file.
    source: str
    target: str
    # None for users' own code.
    model: str | None = None
    arguments: dict[str, Any] = {}
    replicates: int
    seed: int = 0
    margin: float | None = None
    tolerance: float | None = None
    # What was left out or assumed in reading the table.
    notices: list[str] = []
    # The run's folder, as the user named it.
    out: str = ""
    # Users' code can depend on what no key covers, so its results are reused only under the same token.
    token: str = ""

    def __post_init__(self) -> None:
        if self.margin is not None and not 0 < self.margin < math.inf:
            raise InputError(f"--margin must be a number above zero, not {self.margin}.")
        if self.tolerance is not None and not 0 <= self.tolerance < math.inf:
            raise InputError(f"--tolerance must be a number, zero or more, not {self.tolerance}.")


@dataclass(frozen=True, eq=False)
class Inputs:
    table: pd.DataFrame
    options: Options
    # Under "r" and "python".
    scripts: dict[str, Script] = field(default_factory=dict)


class _Factor(msgspec.Struct):
    levels: list[str]
    ordered: bool


class _Files(msgspec.Struct):
    main: str
    files: list[str]
    outside: str
    packages: tuple[str, ...]


class _Versioned(msgspec.Struct):
    format: int


class _Saved(_Versioned):
    options: Options
    columns: dict[str, str | _Factor]
    scripts: dict[str, _Files]


def save_inputs(inputs: Inputs, out: Path) -> dict[str, str]:
    """Returns the SHA-256 of each file written, by its path in `out`."""
    folder = out / FOLDER
    if folder.is_dir() and not (folder / OPTIONS).is_file() and any(folder.iterdir()):
        raise InputError(f"{folder} holds files that are not from a comparison. Choose another --out.")
    columns: dict[str, str | _Factor] = {
        name: _Factor(list(dtype.categories), bool(dtype.ordered))
        if isinstance(dtype, pd.CategoricalDtype)
        else str(dtype)
        for name, dtype in inputs.table.dtypes.items()
    }
    scripts = {
        key: _Files(each.main, list(each.files), each.outside, each.packages)
        for key, each in inputs.scripts.items()
    }
    content = msgspec.json.encode(_Saved(FORMAT, inputs.options, columns, scripts))
    wanted = {
        folder / OPTIONS: msgspec.json.format(content),
        folder / TABLE: inputs.table.to_csv(index=False, lineterminator="\n").encode(),
    } | {
        folder / language / name: content
        for language, script in inputs.scripts.items()
        for name, content in script.files.items()
    }
    for path, content in wanted.items():
        write_atomically(path, content)
    # What is left of an earlier comparison's code.
    for path in (*folder.glob("r/**/*"), *folder.glob("python/**/*")):
        if path.is_file() and path not in wanted:
            path.unlink()
    return {path.relative_to(out).as_posix(): sha256(content).hexdigest() for path, content in wanted.items()}


def load_inputs(out: Path) -> Inputs:
    folder = out / FOLDER
    try:
        content = (folder / OPTIONS).read_bytes()
        if (version := msgspec.json.decode(content, type=_Versioned).format) != FORMAT:
            raise InputError(
                f"{folder} has format {version}, and this release reads {FORMAT}. Upgrade r-parity."
            )
        saved = msgspec.json.decode(content, type=_Saved)
        scripts = {
            language: Script(
                each.main,
                {name: _read_inside(folder / language, name) for name in each.files},
                each.outside,
                each.packages,
            )
            for language, each in saved.scripts.items()
        }
        return Inputs(_read_table(folder / TABLE, saved.columns), saved.options, scripts)
    except InputError:
        raise
    except (OSError, ValueError, TypeError, msgspec.DecodeError) as error:
        raise InputError(
            f"Cannot read {folder} ({error}). Repeat `parity compare` to write it again."
        ) from error


def _read_inside(folder: Path, name: str) -> bytes:
    if Path(name).is_absolute() or ".." in Path(name).parts:
        raise ValueError(f"{name} lies outside it")
    return (folder / name).read_bytes()


def _read_table(path: Path, columns: dict[str, str | _Factor]) -> pd.DataFrame:
    types = {
        name: pd.CategoricalDtype(kind.levels, kind.ordered) if isinstance(kind, _Factor) else kind
        for name, kind in columns.items()
    }
    missing = {name: [] if "" in getattr(kind, "levels", ()) else [""] for name, kind in columns.items()}
    return pd.read_csv(
        path, dtype=types, keep_default_na=False, na_values=missing, float_precision="round_trip"
    )
