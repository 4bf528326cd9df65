"""Running a user's `analyse` on one split, in a worker."""

import importlib
import runpy
import sys
import tempfile
import traceback
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from parity.errors import InputError
from parity.porting.scripts import FUNCTION, Script
from parity.porting.splits import split_rows
from parity.running.tasks import Value
from parity.verdicts.pairing import is_number, level_text


def run_r(script: Script, seed: int, **split: Any) -> Value:
    from parity.r.user_code import call_user_function

    train, test = _split(**split)
    with _unpacked(script) as main:
        answer = call_user_function(main.parent, main.name, FUNCTION, [train, test, seed], {}, seed)
    if answer.error is not None:
        raise InputError(answer.error)
    return _read_answer(answer.value, len(test), main.name) | {"drew": answer.drew_random_numbers}


def run_python(script: Script, seed: int, **split: Any) -> Value:
    import random

    train, test = _split(**split)
    rows = len(test)
    with _unpacked(script) as main, _importing_from(main.parent):
        try:
            function = runpy.run_path(str(main), run_name=main.stem).get(FUNCTION)
            # As R's is, for code that draws from the global generators.
            random.seed(seed)
            np.random.seed(seed)  # noqa: NPY002
            answer = function(train, test, seed) if callable(function) else None
        except (Exception, SystemExit) as error:
            raise InputError(_locate(error, main)) from error
    if not callable(function):
        raise InputError(f"{main.name} defines no function named {FUNCTION}(train, test, seed).")
    return _read_answer(answer, rows, main.name)


def _split(table: pd.DataFrame, target: str, size: int, run_seed: int, replicate: int) -> list[pd.DataFrame]:
    parts = split_rows(table[target], size, run_seed, replicate)
    return [table.iloc[rows].reset_index(drop=True) for rows in parts]


@contextmanager
def _unpacked(script: Script) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for name, content in script.files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
        with chdir((root / script.main).parent):
            yield root / script.main


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    search_path, loaded = list(sys.path), set(sys.modules)
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        own = [
            name
            for name in set(sys.modules) - loaded
            if (folder / name.partition(".")[0]).is_dir() or (folder / f"{name}.py").is_file()
        ]
        for name in own:
            del sys.modules[name]
        sys.path[:] = search_path


def _locate(error: BaseException, main: Path) -> str:
    """The last line of the user's own that the error passed through."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    message = str(error)
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
        message = error.msg
    own = [(Path(file), line) for file, line in places if Path(file).is_relative_to(main.parent)]
    where = f"{own[-1][0].relative_to(main.parent)}, line {own[-1][1]}" if own else main.name
    if isinstance(error, ModuleNotFoundError | FileNotFoundError):
        message += (
            ". It ran in a temporary copy that holds the modules beside it and the files that it names in "
            "quotes; give an absolute path for anything else."
        )
    return f"{where}: {type(error).__name__}: {message}"


def _read_answer(answer: Any, rows: int, file: str) -> Value:
    """Named numbers as "names" and "numbers"; predictions as "numbers" or as "labels"."""

    def refuse(what: str) -> InputError:
        return InputError(
            f"{FUNCTION}() in {file} returned {what}. Return a prediction for each of the {rows} test rows, "
            "or named numbers."
        )

    if answer is None:
        raise refuse("nothing")
    if isinstance(answer, pd.DataFrame) and len(answer) == 1:
        answer = answer.iloc[0]
    # R's predict() names its values after the rows.
    if isinstance(answer, pd.Series) and not (
        len(answer) == rows and all(str(name).isdigit() for name in answer.index)
    ):
        if answer.index.has_duplicates:
            raise refuse("numbers with a blank or repeated name")
        answer = dict(answer.items())
    if not isinstance(answer, Mapping):
        values = _objects(answer)
        if values.size != 1:
            if values.shape not in ((rows,), (rows, 1)):
                raise refuse(f"values of shape {values.shape}")
            return _read_predictions(values.ravel(), refuse)
        answer = {"value": answer}
    numbers = {str(name): _objects(item).ravel() for name, item in answer.items()}
    for name, item in numbers.items():
        if len(item) != 1 or not (is_number(item[0]) or pd.isna(item[0]) is True):
            raise refuse(f"something other than one number as {name!r}")
    if not numbers:
        raise refuse("nothing")
    return {"names": list(numbers), "numbers": _doubles(np.concatenate(list(numbers.values())))}


def _objects(values: Any) -> np.ndarray:
    return np.asarray(values if hasattr(values, "__array__") else np.array(values, dtype=object)).astype(
        object
    )


def _read_predictions(values: np.ndarray, refuse: Any) -> Value:
    if not all(map(pd.api.types.is_scalar, values)):
        raise refuse("a list of lists")
    if any(isinstance(value, str | bool | np.bool_) for value in values):
        return {"labels": [None if pd.isna(value) else level_text(value) for value in values]}
    return {"numbers": _doubles(values)}


def _doubles(values: np.ndarray) -> np.ndarray:
    return np.array([np.nan if pd.isna(value) else float(value) for value in values])
