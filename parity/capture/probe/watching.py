"""What the probes do: they append events to a log. parity/capture/recording.py says what each kind means."""

import functools
import inspect
import operator
import os
import pickle
import sys
import threading
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any

from .facts import Facts
from .limits import LONGEST_WHOLE, PRINTING_ROUNDS, ROUNDS
from .noting import Noter, is_data, size_of
from .packing import is_a, is_flat, is_scalar, is_table
from .rewriting import PRINTING

_TAPS = ("shown", "passed", "returned")
# Gives its argument back as the default, with no frame of Python's, and unpickles anywhere.
_UNWATCHED = functools.partial({}.get, None)
# They change nothing that they are given.
_LOOKING = {*PRINTING, "len", "round", "format", "str", "float", "int"}
_READING_LOCALS = frozenset(("locals", "vars", "exec", "eval"))


class Probe(functools.partial[Any]):
    """What a slot holds while it is watched, and then `unwatched`."""

    unwatched: Any

    def __reduce__(self) -> Any:
        """A function that is sent to another process takes its globals along, and is not watched there."""
        return operator.getitem, ([self.unwatched], 0)


class Watcher:
    def __init__(self, notes: str, adapt: Callable[[Any], Any]) -> None:
        # A plain list, which Python indexes several times as fast as one of a subclass.
        self.slots: list[Any] = []
        self._log = open(f"{notes}/log", "ab")  # noqa: SIM115
        self._announcing = open(f"{notes}/running", "ab", buffering=0)  # noqa: SIM115
        self._noter = Noter(self.write, adapt)
        self._sites: list[Facts] = []
        self._sites_written = self._printed = self._frames = self._cut_short = 0
        self._visits: Counter[int] = Counter()
        self._owner = os.getpid(), threading.get_ident()
        self._is_busy = False
        # The innermost statement on each line of each file.
        self._site_at: dict[tuple[str, int], int] = {}
        self._frame_numbers: dict[int, int] = {}
        self._main: FrameType | None = None
        self._cut_short_before: dict[int, int] = {}
        self._last_pieces: dict[tuple[int, str], list[tuple[str, int]]] = {}
        self._generators: dict[int, str] = {}

    def add_site(self, facts: Facts) -> int:
        self._sites.append(facts)
        site = len(self._sites)
        if facts["role"] not in ("stage", "column", "loop", "definition"):
            lines = range(facts["line"], facts["last_line"] + 1)
            self._site_at.update({(facts["file"], line): site for line in lines})
        return site

    def add_slot(self, probe: str, site: int, *more: Any) -> int:
        number, note = len(self.slots), getattr(self, f"_{probe}")
        unwatched = _UNWATCHED if probe in _TAPS else None
        prints = any(call["name"] in PRINTING for call in self._sites[site - 1]["calls"])
        left = PRINTING_ROUNDS if prints and probe in ("shown", "ended") else ROUNDS

        def run(*value: Any) -> Any:
            nonlocal left
            if not self._is_busy and (os.getpid(), threading.get_ident()) == self._owner:
                left -= 1
                if left >= 0:
                    with self._unnoticed():
                        note(sys._getframe(1), site, *more, *value)
                        _release_locals(sys._getframe(1))
                else:
                    self.slots[number] = unwatched
                    self._cut_short += 1
            return value[0] if value else None

        self.slots.append(Probe(run))
        self.slots[number].unwatched = unwatched
        return number

    def write(self, note: dict[str, Any]) -> None:
        if self._sites_written < len(self._sites):
            pickle.dump(
                {"kind": "statements", "statements": self._sites[self._sites_written :]}, self._log, 5
            )
            self._sites_written = len(self._sites)
        pickle.dump(note, self._log, 5)
        self._log.flush()

    def site_of(self, frame: FrameType | None) -> int | None:
        """The user's statement that is running in this frame, or nearest above it."""
        return next(self._running(frame), None)

    @property
    def is_noting(self) -> bool:
        return self._is_busy or os.getpid() != self._owner[0]

    def finish(self, variables: dict[str, Any]) -> None:
        for name, value in [*variables.items(), *(self._main.f_locals.items() if self._main else ())]:
            with self._unnoticed():
                if not name.startswith("_") and (items := self._noter.items(value)):
                    self.write({"kind": "final", "name": name, "items": items})
        self._main = None

    @contextmanager
    def _unnoticed(self) -> Iterator[None]:
        """Any object of any library may turn up, and none may stop the script or set off a probe."""
        self._is_busy = True
        filters, warnings.filters = warnings.filters, [("ignore", None, Warning, None, 0)]
        try:
            with suppress(Exception):
                yield
        finally:
            warnings.filters = filters
            self._is_busy = False

    def _running(self, frame: FrameType | None) -> Iterator[int]:
        while frame:
            if site := self._site_at.get((frame.f_code.co_filename, frame.f_lineno)):
                yield site
            frame = frame.f_back

    def _event(self, kind: str, frame: FrameType, site: int, name: str = "", **fields: Any) -> None:
        calls = list(dict.fromkeys(self._running(frame if kind == "passed" else frame.f_back)))[::-1]
        calls = [each for each in calls if each != site]
        scope: FrameType | None = frame
        while scope and scope.f_back and scope.f_code.co_name in ("<listcomp>", "<genexpr>", "<dictcomp>"):
            scope = scope.f_back
        at = [site, self._frame_numbers.get(id(scope), 0), self._visits[site], *calls]
        self.write({"kind": kind, "at": at, "name": name, **fields})

    def _note_printed(self, frame: FrameType, site: int) -> None:
        with suppress(AttributeError, ValueError):
            sys.__stdout__.flush()  # type: ignore[union-attr]
        size = os.fstat(1).st_size
        if size > self._printed:
            self._event("printed", frame, site, span=(self._printed, size))
            self._printed = size

    def _began(self, frame: FrameType, site: int) -> None:
        self._announcing.write(os.fsencode("{line} {file}\n".format(**self._sites[site - 1])))

    def _entered(self, frame: FrameType, site: int, is_entry: bool) -> None:
        self._frames += 1
        self._frame_numbers[id(frame)] = self._frames
        if is_entry and self._main is None:
            self._main, self._frame_numbers[id(frame)] = frame, 0
        code, caller = frame.f_code, self.site_of(frame.f_back) or site
        for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]:
            if pieces := self._noter.pieces(frame.f_locals[name]):
                self._event("argument", frame, caller, name, pieces=pieces)

    def _loop_began(self, frame: FrameType, site: int) -> None:
        self._cut_short_before[site] = self._cut_short

    def _loop_ended(self, frame: FrameType, site: int) -> None:
        """A loop's own statements say what it did, unless some of its rounds were not watched."""
        self._note_printed(frame, site)
        if self._cut_short > self._cut_short_before.get(site, 0):
            self._ended(frame, site)

    def _ended(self, frame: FrameType, site: int, parts: set[str] | None = None) -> None:
        self._visits[site] += 1
        self._note_printed(frame, site)
        if self._visits[site] > ROUNDS:
            self._cut_short += 1
            return
        facts, own = self._sites[site - 1], frame.f_locals
        read = {name: own.get(name, frame.f_globals.get(name)) for name in facts["reads"]}
        assigned = {name: own.get(name, frame.f_globals.get(name)) for name in facts["assigns"]}
        self._event("ran", frame, site, generator=self._moved_generator(read, assigned))
        changed = _changed_in_place(facts, read) | assigned
        # Other names for what was changed, such as a table that a loop reached through a list.
        edited = [read[name] for name in changed if name in read and not is_scalar(read[name])]
        for name, value in list(own.items()) if edited else ():
            if name not in changed and _overlaps(value, edited):
                changed[name] = value
        named = {*facts["texts"], *facts["fields"]} if parts is None else parts
        for name, value in changed.items():
            pieces = self._noter.pieces(value, named)
            key = self._frame_numbers.get(id(frame), 0), name
            if name not in assigned and pieces and pieces == self._last_pieces.get(key):
                continue
            self._last_pieces[key] = pieces
            models = [] if is_data(value) else self._noter.models(value)
            self._event("bound", frame, site, name, pieces=pieces, items=models, outer=name not in own)

    def _moved_generator(self, read: dict[str, Any], assigned: dict[str, Any]) -> str | None:
        """Where an `RRandom` stood before the statement drew from it, as r_scripts/trace/events.R writes
        it."""
        moved = None
        for value in (*read.values(), *assigned.values()):
            if type(value).__name__ == "RRandom":
                before, now = (
                    self._generators.get(id(value)),
                    str(value.random_seed[1:].astype("int64").sum()),
                )
                self._generators[id(value)] = now
                moved = before if before != now else moved
        return moved

    def _shown(self, frame: FrameType, site: int, via: str, value: Any) -> None:
        if (
            via in ("print", "to_string", "to_markdown", "head", "tail", "dump", "to_pickle")
            or size_of(value) <= LONGEST_WHOLE
        ):
            self._event("shown", frame, site, via, items=self._noter.items(value))

    def _passed(self, frame: FrameType, site: int, value: Any) -> Any:
        self._visits[site] += 1
        is_kept = is_table(value) or is_flat(value) or is_scalar(value)
        self._event("passed", frame, site, pieces=self._noter.pieces(value) if is_kept else [])

    def _returned(self, frame: FrameType, site: int, value: Any) -> None:
        self._visits[site] += 1
        self._note_printed(frame, site)
        self._event("returned", frame, site, pieces=self._noter.pieces(value))


def _release_locals(frame: FrameType) -> None:
    """Until Python 3.13 a function's `f_locals` is a copy, which would keep its values alive."""
    code = frame.f_code
    is_copy = sys.version_info < (3, 13) and code.co_flags & inspect.CO_OPTIMIZED
    if is_copy and _READING_LOCALS.isdisjoint(code.co_names):
        frame.f_locals.clear()


def _changed_in_place(facts: Facts, read: dict[str, Any]) -> dict[str, Any]:
    """Those that a statement which keeps no value may have changed, as `rows.append(row)` does."""
    calls = facts["calls"]
    if facts["role"] in ("branch", "counter", "definition") or not calls or calls[0]["name"] in _LOOKING:
        return {}
    if calls[0]["name"].startswith(("to_", "write_", "plot", "print_", "summary")):
        return {}
    if facts["assigns"] and facts["role"] != "loop":
        return {}
    receivers = {call.get("receiver", "").partition(".")[0].partition("[")[0] for call in calls}
    return {name: value for name, value in read.items() if name in receivers and not is_scalar(value)}


def _overlaps(value: Any, others: list[Any]) -> bool:
    if is_a(value, "numpy", "ndarray"):
        arrays = (each for each in others if is_a(each, "numpy", "ndarray"))
        return any(sys.modules["numpy"].may_share_memory(value, each) for each in arrays)
    return any(value is each for each in others)
