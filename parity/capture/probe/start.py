"""Runs a script as `python SCRIPT` would, with probes in it and in the user's own modules.

Usage: python start.py NOTES CODE SCRIPT [ARGUMENT...], where the file CODE holds the script's code.
"""

import ast
import builtins
import gc
import importlib.machinery
import importlib.util
import os
import site
import sys
import sysconfig
import traceback
import types
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_HERE = os.path.dirname(os.path.abspath(__file__))


def _load(name: str, folder: str) -> Any:
    """A package of r-parity's, without the rest of it."""
    spec: Any = importlib.util.spec_from_file_location(name, os.path.join(folder, "__init__.py"))
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _installed_folders() -> tuple[str, ...]:
    paths = sysconfig.get_paths()
    folders = [paths["stdlib"], paths["purelib"], paths["platlib"], site.getusersitepackages()]
    folders += [*site.getsitepackages(), os.path.dirname(os.path.dirname(_HERE))]
    return tuple(os.path.join(spell(each), "") for each in folders for spell in (str, os.path.realpath))


@contextmanager
def _collection_paused() -> Iterator[None]:
    """A syntax tree has very many objects, and none of them is garbage yet."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Run:
    def __init__(self, notes: str) -> None:
        _load("_parity_probe", _HERE)
        adapters = _load("_parity_adapters", os.path.join(_HERE, "..", "..", "values", "adapters"))
        self._rewriting = importlib.import_module("_parity_probe.rewriting")
        self._notebook = importlib.import_module("_parity_probe.notebook")
        self.watcher = importlib.import_module("_parity_probe.watching").Watcher(notes, adapters.adapt)
        self._installed = _installed_folders()
        self._opened: set[tuple[str, bool, int]] = set()
        self._imported: set[str] = set()
        self._variables: set[str] = set()
        self._secrets: dict[str, str] = {}

    def is_own(self, path: str) -> bool:
        return os.path.isabs(path) and not path.startswith(self._installed) and "site-packages" not in path

    @_collection_paused()
    def compile(self, source: bytes, file: str, is_main: bool = False) -> types.CodeType:
        rewriter = self._rewriting.Rewriter(file, self.watcher.add_site, self.watcher.add_slot)
        module = rewriter.rewrite(ast.parse(source, file), is_main)
        self._imported |= set(rewriter.imports.values())
        if file.lower().endswith(self._notebook.SUFFIXES):
            self._notebook.install(self._imported)
        return compile(module, file, "exec", dont_inherit=True)

    def execute(self, code: types.CodeType, module: types.ModuleType) -> None:
        vars(module)[self._rewriting.SLOTS] = self.watcher.slots
        exec(code, vars(module))

    def follow_imports(self) -> None:
        plain: Any = importlib.machinery.SourceFileLoader.exec_module

        def exec_module(loader: Any, module: types.ModuleType) -> None:
            if self.is_own(loader.path):
                self.execute(self.compile(loader.get_data(loader.path), loader.path), module)
            else:
                plain(loader, module)

        importlib.machinery.SourceFileLoader.exec_module = exec_module  # type: ignore[method-assign,assignment]

    def follow_lookups(self) -> None:
        sys.addaudithook(self._audit)
        read_variable = type(os.environ).__getitem__

        def noting_variable(environment: Any, name: str) -> str:
            frame: Any = sys._getframe(1)
            while frame.f_back and frame.f_globals.get("__name__") in ("os", "collections.abc"):
                frame = frame.f_back
            if self.is_own(frame.f_code.co_filename):
                self._variables.add(str(name))
                self._secrets[os.fsdecode(name)] = os.fsdecode(read_variable(environment, name))
            return read_variable(environment, name)

        type(os.environ).__getitem__ = noting_variable  # type: ignore[method-assign]

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or self.watcher.is_noting or not isinstance(arguments[0], str | os.PathLike):
            return
        path, writes = os.path.abspath(arguments[0]), bool(arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if self.is_own(path) and (site := self.watcher.site_of(sys._getframe(1))):
            if (path, writes, site) not in self._opened:
                self.watcher.write({"kind": "opened", "path": path, "writes": writes, "site": site})
            self._opened.add((path, writes, site))

    def finish(self, module: types.ModuleType, error: BaseException | None) -> None:
        if self.watcher.is_noting:
            return
        self.watcher.finish(vars(module))
        end: dict[str, Any] = {
            "kind": "end",
            "versions": self._versions(),
            "variables": sorted(self._variables),
            "secrets": self._secrets,
        }
        if error:
            places = [(each.filename, each.lineno) for each in traceback.extract_tb(error.__traceback__)]
            if isinstance(error, SyntaxError):
                places.append((error.filename or "", error.lineno))
            own = [place for place in places if self.is_own(place[0])]
            text = error.msg if isinstance(error, SyntaxError) else error
            end |= {"error": f"{type(error).__name__}: {text}", "place": own[-1] if own else None}
        self.watcher.write(end)

    def _versions(self) -> dict[str, str]:
        modules = {name.partition(".")[0] for name in self._imported} - sys.stdlib_module_names
        found = {name: getattr(sys.modules.get(name), "__version__", None) for name in sorted(modules)}
        own = {name: version for name, version in found.items() if isinstance(version, str)}
        return {"Python": sys.version.split()[0], **own}


def main() -> None:
    notes, code, script = sys.argv[1:4]
    run, file = Run(notes), os.path.abspath(script)
    module = types.ModuleType("__main__")
    vars(module).update(__file__=file, __builtins__=builtins, __cached__=None)
    # This module must outlive its place in sys.modules.
    sys.modules["_parity_start"], sys.modules["__main__"] = sys.modules["__main__"], module
    sys.argv, sys.path[0] = sys.argv[3:], os.path.dirname(os.path.realpath(file))
    with open(code, "rb") as source:
        text = source.read()
    run.follow_imports()
    run.follow_lookups()
    try:
        run.execute(run.compile(text, file, is_main=True), module)
    except BaseException as error:
        run.finish(module, None if isinstance(error, SystemExit) and error.code in (None, 0) else error)
        raise
    run.finish(module, None)


if __name__ == "__main__":
    main()
