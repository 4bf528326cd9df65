"""A user's script with the files that it needs, by content, so that changed code never gets an old result."""

import ast
import hashlib
import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

from parity import r
from parity.errors import InputError

FUNCTION = "analyse"
MAX_BYTES = 50 * 10**6
_QUOTED = re.compile(r""""([^"\n]+)"|'([^'\n]+)'""")
_FILE_PATH_CALL = re.compile(r"""(?:file\.path|path\.join)\(((?:\s*["'][^"'\n]+["']\s*,?)+)\)""")
_R_PACKAGE = re.compile(r"""(?:library|require)\(\s*["']?([A-Za-z][\w.]*)|([A-Za-z][\w.]*)::""")


@dataclass(frozen=True)
class Script:
    # Paths are relative to the deepest folder that holds all the files.
    main: str
    files: dict[str, bytes]
    # A digest of what it uses that is not carried along: Python packages, and files at absolute paths.
    outside: str
    # The installed R packages that it names, on whose versions its results depend.
    packages: tuple[str, ...]


def collect_script(path: Path, suffix: str) -> Script:
    """The file, the modules beside it that it imports, and every file that it names in quotes; and so on."""
    if not path.is_file():
        raise InputError(f"There is no file {path}. Name a file that defines {FUNCTION}(train, test, seed).")
    if path.suffix.lower() != suffix.lower():
        raise InputError(
            f"{path} should end in {suffix}. --r takes the R file, and --python the Python file."
        )
    main = Path(os.path.abspath(path))
    files: dict[Path, bytes] = {}
    outside: set[str] = set()
    packages: set[str] = set()
    waiting = [main]
    while waiting:
        if (file := waiting.pop()) in files:
            continue
        if file.stat().st_size + sum(map(len, files.values())) > MAX_BYTES:
            raise InputError(
                f"{path} names {file}, which takes its files past {MAX_BYTES // 10**6} MB, the limit. "
                "Take the data from the arguments train and test."
            )
        try:
            files[file] = file.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {file}: {error.strerror}.") from error
        if file.suffix.lower() != suffix.lower():
            continue
        for name in _quoted_paths(_text(files[file])):
            named = [
                Path(os.path.abspath(folder / os.path.expanduser(name)))
                for folder in (main.parent, file.parent)
            ]
            for found in filter(os.path.isfile, named):
                if os.path.isabs(os.path.expanduser(name)):
                    outside.add(_stamp(found))
                else:
                    waiting.append(found)
        if suffix == ".R":
            packages.update(map("".join, _R_PACKAGE.findall(_text(files[file]))))
            continue
        for module in _imported(files[file]):
            if beside := PathFinder.find_spec(module, [str(main.parent)]):
                waiting += _sources(beside)
            elif module not in sys.stdlib_module_names and (installed := find_spec(module)):
                outside.update(_package_stamps(installed))
    root = Path(os.path.commonpath([file.parent for file in files]))
    return Script(
        main.relative_to(root).as_posix(),
        {file.relative_to(root).as_posix(): content for file, content in sorted(files.items())},
        hashlib.sha256("\n".join(sorted(outside)).encode()).hexdigest(),
        installed_r_packages(sorted(packages)),
    )


def installed_r_packages(names: Sequence[str]) -> tuple[str, ...]:
    versions = r.call("session.R", "describe_session", list(names))["packages"] if names else {}
    return tuple(name for name in names if versions[name][0])


def _text(content: bytes) -> str:
    return content.decode(errors="replace")


def _quoted_paths(code: str) -> Iterator[str]:
    yield from map("".join, _QUOTED.findall(code))
    for parts in _FILE_PATH_CALL.findall(code):
        yield "/".join(map("".join, _QUOTED.findall(parts)))


def _imported(code: bytes) -> Iterator[str]:
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError):
        # Running the file will say where.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def _sources(spec: ModuleSpec) -> list[Path]:
    if spec.submodule_search_locations is None:
        return [Path(spec.origin)] if spec.has_location and spec.origin else []
    return [file for folder in spec.submodule_search_locations for file in Path(folder).rglob("*.py")]


def _package_stamps(spec: ModuleSpec) -> list[str]:
    """An installed package changes as a whole; one that is being worked on, file by file."""
    if spec.origin and {"site-packages", "dist-packages"} & set(Path(spec.origin).parts):
        return [_stamp(Path(spec.origin))]
    return [*map(_stamp, _sources(spec))]


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{path} {status.st_size} {status.st_mtime_ns}"
