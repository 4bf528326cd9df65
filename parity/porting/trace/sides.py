"""One script's side of a trace: all that it printed, wrote and ended with."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from parity.capture.facts import Statement
from parity.capture.recording import Item, Recording, Written
from parity.errors import InputError
from parity.porting.trace.data import Block, Output
from parity.porting.trace.lineage import Lineage, Node, is_constant, reads_file
from parity.porting.trace.outputs import Printing
from parity.porting.trace.picks import Picks
from parity.porting.trace.vocabulary import Vocabulary
from parity.values.convert import as_value
from parity.values.model import Opaque

PICTURES = {".png", ".jpg", ".jpeg", ".pdf", ".svg", ".eps", ".ps", ".tif", ".tiff", ".bmp", ".gif", ".webp"}
_SAVING = ("saveRDS", "dump", "to_pickle")
_SAVED = (".rds", ".pkl", ".pickle", ".joblib")


class Side:
    def __init__(self, recording: Recording, vocabulary: Vocabulary) -> None:
        self.recording, self.lineage = recording, Lineage(recording)
        self._printing = Printing(self.lineage, vocabulary)
        printed = list(self._printing.outputs())
        for counter in Picks(self.lineage, printed).find() if recording.language == "R" else ():
            counter.optional = False
        written = [self._written(each) for each in recording.written if not _is_picture(each.name)]
        self.reported = sorted([*printed, *written], key=lambda output: output.event)
        unfinished = self._unfinished() if recording.error else set()
        self.finals = {
            name: self._final(name, items)
            for name, items in recording.finals.items()
            if name not in unfinished
        }

    def _unfinished(self) -> set[str]:
        """The variables that a script would have changed again, if it had not failed."""
        events, statements = self.recording.events, self.recording.statements
        bound = {(event.statement, event.name) for event in events if event.kind == "bound"}
        reached = max((statements[event.statement].line for event in events if not event.calls), default=0)
        return {
            name
            for number, statement in enumerate(statements)
            if statement.file == self.recording.script and statement.line >= reached
            for name in statement.assigns
            if (number, name) not in bound
        }

    def statement(self, output: Output) -> Statement:
        if output.event < 0:
            return Statement(self.recording.script, 1, 1)
        return self.lineage.statement(Node(output.event))

    def nodes(self, output: Output, part: str = "") -> list[Node]:
        """Where the search for what an output was made from starts."""
        if output.event < 0:
            return []
        if output.kind != "final":
            return [Node(output.event, part)]
        nodes = self.lineage.nodes(output.event)
        return [each for each in nodes if each.piece == part] or nodes

    def is_fit(self, name: str) -> bool:
        """The variable ends as a model, and not as a test."""
        blocks = self.finals[name].blocks if name in self.finals else []
        return any(block.item and block.is_model and block.item.kind != "htest" for block in blocks)

    def is_variable(self, name: str) -> bool:
        """It is not just a loop's counter."""
        statement = self.statement(self.finals[name])
        counters = (each for each in self.recording.statements if each.role == "counter")
        if statement.role == "loop":
            return not any(
                name in each.assigns and statement.line <= each.line <= statement.last_line
                for each in counters
            )
        return statement.role != "counter"

    def results(self) -> list[Output]:
        """Of R's script: what it prints and writes, and each value that it ends with and never reads."""
        unread = [
            output
            for name, output in self.finals.items()
            if output.is_unread and self.is_variable(name) and not output.is_constant
        ]
        # The arguments of its `main` are given to the script.
        given = {event.name for event in self.recording.events if event.kind == "argument"}
        unread = [each for each in unread if each.name in self.lineage.last_bound or each.name not in given]
        # `(x <- ...)` is one result.
        printed = {each.statement: _cells(each) for each in self.reported if each.kind == "printed"}
        unread = [each for each in unread if not each.data or printed.get(each.statement) != _cells(each)]
        found = [each for each in (*self.reported, *unread) if any(map(_is_result, each.blocks))]
        return sorted(found, key=lambda output: output.event)

    def readers_of(self, written: list[Written]) -> dict[int, str]:
        """The statements that read one of these files before this script had written it, and the file."""
        names, own, found = {each.name for each in written}, set(), {}
        for opened in self.recording.opened:
            if opened.writes:
                own.add(opened.name)
            elif opened.name in names - own:
                found[opened.statement] = opened.name
        # Compiled code opens files unseen.
        rewritten = {each.name: each.statement or 0 for each in self.recording.written}
        for number in {event.statement for event in self.recording.events}:
            statement = self.recording.statements[number]
            # A function's or a loop's own statements say what it reads.
            if reads_file(statement) and statement.role not in ("definition", "loop"):
                for name in names & {str(PurePosixPath(text)) for text in statement.texts}:
                    if rewritten.get(name, number + 1) > number:
                        found[number] = name
        return found

    @cached_property
    def _last_read(self) -> dict[str, list[tuple[int, Statement]]]:
        """For each name, the last run of each statement that reads it as one of the script's own
        variables."""
        recording, found = self.recording, dict[str, list[tuple[int, Statement]]]()
        runs = {event.statement: at for at, event in enumerate(recording.events) if not event.frame}
        for number, at in runs.items():
            statement = recording.statements[number]
            names = list(statement.reads)
            for name in names:
                found.setdefault(name, []).append((at, statement))
                if name in self.lineage.last_bound and name not in recording.finals:
                    defining = self.lineage.statement(Node(self.lineage.last_bound[name]))
                    names += [
                        each for each in defining.reads if each not in names and _defines(defining, name)
                    ]
        return found

    def _is_read(self, name: str, bound: int) -> bool:
        binding = self.lineage.statement(Node(bound))
        for at, statement in self._last_read.get(name, ()):
            is_inside = binding.role == "loop" and binding.line <= statement.line <= binding.last_line
            # Defining a function reads nothing yet.
            is_defining = len(statement.assigns) == 1 and statement.assigns[0] not in self.recording.finals
            is_defining = is_defining and not self.recording.events[at].pieces
            uses_it = statement is not binding and name not in statement.assigns and not is_defining
            if uses_it and (at > bound or (is_inside and statement.role != "loop")):
                return True
        return False

    def _final(self, name: str, items: tuple[Item, ...]) -> Output:
        bound = self.lineage.last_bound.get(name, len(self.recording.events) - 1)
        blocks = [block for item in items for block in self._printing.objects.held(item, bound)]
        output = Output(
            "final", name, bound, self.recording.events[bound].statement if bound >= 0 else -1, blocks
        )
        statement = self.statement(output)
        output.is_unread = bound < 0 or not self._is_read(name, bound)
        output.is_input = reads_file(statement)
        output.is_constant = name in statement.assigns and is_constant(statement)
        return output

    def _written(self, file: Written) -> Output:
        events = self.recording.events
        runs = [
            at for at, event in enumerate(events) if event.statement == file.statement and event.kind == "ran"
        ]
        at = runs[-1] if runs else len(events) - 1
        items = list(_items_in(file))
        # A pickle is never loaded, and a saved model is no table. The value that was saved stands for them.
        saved = [each for each in events[:at] if each.statement == file.statement and each.name in _SAVING]
        if (
            saved
            and file.name.lower().endswith(_SAVED)
            and all(isinstance(each.value, Opaque) for each in items)
        ):
            items = list(saved[-1].items)
        blocks = [block for item in items for block in self._printing.objects.held(item, at)]
        text = ""
        if not blocks:
            try:
                text = file.content.decode("utf-8-sig")
                blocks = [self._printing.written(text, at)]
            except UnicodeError:
                blocks = [Block(Item("", Opaque(f"{PurePosixPath(file.name).suffix} file")), None)]
        return Output("written", file.name, at, file.statement or 0, blocks, text)


def _cells(output: Output) -> list[str]:
    return [str(datum.value) for datum in output.data]


def _defines(statement: Statement, name: str) -> bool:
    return statement.assigns == (name,)


def _is_picture(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in PICTURES


def _is_result(block: Block) -> bool:
    if block.output.kind == "written" or block.data is None or block.is_printed_empty:
        return True
    return any(not datum.optional for datum in block.data)


def _items_in(file: Written) -> Iterator[Item]:
    """The tables in a file, read as `parity diff` reads them."""
    # Many scripts write no file, and the readers are slow to import.
    from parity.porting.diff.entries import Reading, list_tables
    from parity.tables.folders import TABLES

    suffix = PurePosixPath(file.name).suffix.lower()
    if suffix == ".json":
        with suppress(ValueError, RecursionError):
            yield Item("", as_value(json.loads(file.content)))
    elif suffix in TABLES:
        with tempfile.TemporaryDirectory(prefix="parity-notes-") as folder, suppress(InputError):
            path = Path(folder, f"file{suffix}")
            path.write_bytes(file.content)
            listing = list_tables(path, Reading(), None)
            yield from [Item(entry.part, as_value(entry.read(Reading())[0])) for entry in listing.entries]
            yield from (Item(other, Opaque("stored object")) for other in listing.others)
