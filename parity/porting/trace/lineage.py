"""What each value was made from, by the names that the statements read and the calls that ran."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import cache, cached_property
from typing import NamedTuple

from parity.capture.facts import Statement, function_names
from parity.capture.recording import Event, Piece, Recording
from parity.values.model import Record, Vector

# With these, a statement uses columns that it does not name.
_ALL_COLUMNS = {".", "drop", "setdiff", "across", "everything", "dropna", "na.omit", "complete.cases"}
_GROUPING = {"group_by", "groupby"}
_ASKING_THE_ENVIRONMENT = {"Sys.getenv", "getenv", "environ"}
_READING = ("read", "scan", "load", "fread", "genfromtxt")
_GIVING = ("passed", "returned")
# Enough of a model to tell it from another.
_TELLING_PARTS = ("estimate", "std.error", "statistic", "p.value", "nodes per tree", "split point")


class Node(NamedTuple):
    """One piece of the value at an event. A value that has no pieces, or only one, is ""."""

    event: int
    piece: str = ""


class Lineage:
    def __init__(self, recording: Recording) -> None:
        self.recording, self.events = recording, recording.events
        # The event that last bound each of the script's own variables.
        self.last_bound: dict[str, int] = {}
        self._inputs: list[tuple[int, ...]] = []
        self._first_with: dict[int, Node] = {}
        # The event that last bound each name: in each frame, and at each depth of calls.
        self._bindings: dict[tuple[int, str], int] = {}
        self._by_depth: dict[str, dict[int, int]] = {}
        self.sources = cache(self._sources)
        self.pieces = cache(self._pieces)
        self.words = cache(self._words)
        self.statement = cache(self._statement)
        self._origins = cache(self._first_nodes)
        self._link()

    @cached_property
    def called(self) -> set[str]:
        """By any statement."""
        return {name for statement in self.recording.statements for name in statement.called}

    @cached_property
    def has_slack(self) -> bool:
        """Some model was fitted by iteration."""
        return any(item.slack or item.relative_slack for event in self.events for item in event.items)

    def piece(self, node: Node) -> Piece | None:
        return self.pieces(node.event).get(node.piece)

    def revise(self, node: Node, piece: Piece) -> None:
        """The recording stays as it is."""
        self.pieces(node.event)[node.piece] = piece

    def nodes(self, event: int) -> list[Node]:
        origins = self._origins(event)
        return [origins.get(name) or Node(event, name) for name in self.pieces(event)] or [Node(event)]

    @cached_property
    def distinct_nodes(self) -> list[Node]:
        """All that have a piece, in order. A column that is carried along counts once."""
        noted = (at for at, event in enumerate(self.events) if event.pieces or event.kind == "bound")
        return list(filter(self.piece, dict.fromkeys(node for at in noted for node in self.nodes(at))))

    def earlier_rounds(self, node: Node) -> list[Node]:
        """The same value each time that its statement ran before, in order. Some may lack the piece."""
        rounds = self._rounds[_source_of(self.events[node.event])]
        return [Node(at, node.piece) for at in rounds if at < node.event]

    def is_given(self, node: Node) -> bool:
        """A stage or a function gave it to the statement that it ran in."""
        return self.events[node.event].kind in _GIVING

    def origin(self, node: Node) -> Node:
        """Where a column that was only carried along got its values."""
        return self._origins(node.event).get(node.piece, node)

    def ancestors(self, starts: Iterable[Node], stops: Callable[[Node], bool] | None = None) -> list[Node]:
        """The starts and all that they were made from. What `stops` the search is left out."""
        found = dict.fromkeys(starts)
        waiting = list(found)
        while waiting:
            for source in self.sources(waiting.pop()):
                if source not in found and not (stops and stops(source)):
                    found[source] = None
                    waiting.append(source)
        return list(found)

    def carriers(self, nodes: Set[Node]) -> set[int]:
        """The events that passed one of these on to another unchanged, as a sort that moves no row does."""
        waiting = [(node.event, source) for node in nodes for source in self.sources(node) if source in nodes]
        found: set[tuple[int, Node]] = set()
        while waiting:
            event, source = waiting.pop()
            for at in self._inputs[event]:
                if at > source.event and (at, source) not in found and source in self._origins(at).values():
                    found.add((at, source))
                    waiting.append((at, source))
        return {at for at, _ in found}

    def is_from_environment(self, nodes: Iterable[Node]) -> bool:
        """It comes from an environment variable. What a file holds does not, though the file's name may."""
        if not self.recording.variables:
            return False
        behind = map(self.statement, self.ancestors(nodes, lambda node: reads_file(self.statement(node))))
        used = ({*each.called, *each.fields, *each.reads} for each in behind if not reads_file(each))
        return any(names & _ASKING_THE_ENVIRONMENT for names in used)

    def making(self, node: Node) -> list[Statement]:
        """The statements that computed a value, past those that only pass it on or show it."""
        statements = [self.statement(node)]
        for source in self.sources(node):
            is_inside = self.events[source.event].kind in _GIVING
            if is_inside or not computes(statements[0]):
                statements += self.making(source) if is_inside else self._made_by(source)
        return statements

    def _made_by(self, node: Node) -> list[Statement]:
        inner = [each for each in self.sources(node) if self.events[each.event].kind in _GIVING]
        return [self.statement(node), *(each for source in inner for each in self.making(source))]

    @cached_property
    def _rounds(self) -> dict[tuple[str, int, str], list[int]]:
        found: dict[tuple[str, int, str], list[int]] = {}
        for at, event in enumerate(self.events):
            found.setdefault(_source_of(event), []).append(at)
        return found

    def _link(self) -> None:
        # What ran inside each statement and gave it a value, and the statements that have ended since.
        inside: dict[int, list[int]] = {}
        ended: set[int] = set()
        for at, event in enumerate(self.events):
            owner = event.calls[-1] if event.calls else -1
            if event.kind in (*_GIVING, "argument") and owner in ended:
                ended.discard(owner)
                inside[owner] = []
            given = inside.setdefault(owner, [])
            stages = [each for each in given if self.events[each].kind == "passed"]
            inputs = self._read(event)
            if event.kind == "passed":
                # The stage before it, and what the functions that it called gave back.
                taken = [each for each in given if each not in stages[:-1]]
                inputs, given[:] = inputs + taken, stages[:-1]
            elif event.kind != "argument":
                inputs += inside.get(event.statement, ())
            self._inputs.append(tuple(dict.fromkeys(inputs + (stages if event.frame else []))))
            if event.kind in _GIVING:
                given.append(at)
            if event.kind in ("ran", "returned"):
                ended.add(event.statement)
            if event.kind in ("bound", "argument"):
                self._bindings[event.frame, event.name] = at
                self._by_depth.setdefault(event.name, {})[len(event.calls)] = at
            if event.kind == "bound" and not event.frame:
                self.last_bound[event.name] = at
            for name, number in event.pieces:
                if number not in self._first_with:
                    self._first_with[number] = Node(at, name)

    def _statement(self, node: Node) -> Statement:
        """The innermost: for a column that a stage makes, the code of that column."""
        statement = self.recording.statements[self.events[node.event].statement]
        own = statement.columns.get(node.piece)
        return statement if own is None else self.recording.statements[own]

    def _first_nodes(self, at: int) -> dict[str, Node]:
        return {name: self._first_with[number] for name, number in self.events[at].pieces}

    def _read(self, event: Event) -> list[int]:
        statements = self.recording.statements
        statement = statements[event.statement]
        if event.kind == "argument":
            return self._given([*event.calls, event.statement]) if self.recording.language == "Python" else []
        names, found = list(statement.reads), []
        for name in names:
            at = self._bindings.get((event.frame, name), self._bindings.get((0, name)))
            if at is not None:
                found.append(at)
                # A function reads the script's variables when it is called.
                if name in statement.called and not self.events[at].pieces:
                    names += [
                        each for each in statements[self.events[at].statement].reads if each not in names
                    ]
        if event.frame and not all((event.frame, name) in self._bindings for name in statement.reads):
            found += self._given(event.calls)
        return found

    def _given(self, calls: Sequence[int]) -> list[int]:
        """The values that the calling statements read, any of which an argument may be."""
        found = []
        for depth, caller in enumerate(calls):
            for name in self.recording.statements[caller].reads:
                outer = [at for own, at in self._by_depth.get(name, {}).items() if own <= depth]
                found += [at for at in sorted(outer)[-1:] if self.events[at].pieces or self.events[at].items]
        return found

    def _pieces(self, at: int) -> dict[str, Piece]:
        event = self.events[at]
        models = [item.value for item in event.items if item.is_model and event.kind == "bound"]
        if not models:
            return {name: self.recording.pieces[number] for name, number in event.pieces}
        return {name: Piece(part.data, len(part.data), _labels(part)) for name, part in _telling(models[0])}

    def _words(self, number: int) -> frozenset[str]:
        """All that may be the name of a column, also inside a formula or a query."""
        statement = self.recording.statements[number]
        spaced = (
            "".join(sign if sign.isalnum() or sign in "_." else " " for sign in text)
            for text in statement.texts
        )
        inside = (word for text in spaced for word in text.split())
        return frozenset([*statement.reads, *statement.fields, *statement.texts, *inside, *statement.called])

    def _sources(self, node: Node) -> tuple[Node, ...]:
        event = self.events[node.event]
        column = self.recording.statements[event.statement].columns.get(node.piece)
        words = self.words(event.statement if column is None else column)
        found = list(self._used(node.event, words, node.piece))
        if column is not None:
            # A column may be made from one that the same stage has just made, and depends on the groups.
            found += [Node(node.event, name) for name in self.pieces(node.event) if name in words]
            for at in self._inputs[node.event]:
                if self.statement(Node(at)).called & _GROUPING:
                    found += self._used(node.event, self.words(self.events[at].statement), "")
        return tuple(each for each in dict.fromkeys(map(self.origin, found)) if each != node)

    def _used(self, event: int, words: frozenset[str], made: str) -> Iterator[Node]:
        """The pieces of an event's inputs that its statement names; of an input that it uses whole, all."""
        inputs = self._inputs[event]
        # A table that is only handed to a pipe or a function is used as far as those use it.
        is_handed_on = self.events[event].kind != "passed" and any(
            self.events[at].kind in _GIVING for at in inputs
        )
        for at in inputs:
            names, given = list(self.pieces(at)), self.events[at]
            if not names:
                yield Node(at)
                if given.kind == "passed":
                    yield from self._used(at, words | self.words(given.statement), made)
                continue
            named = [name for name in names if name in words or name == made or not name]
            uses_all = not named or (bool(words & _ALL_COLUMNS) and made not in names)
            if given.items or (uses_all and (given.kind in _GIVING or not is_handed_on)):
                named = names
            yield from (Node(at, name) for name in named)


SHOWING = function_names(
    "print show cat writeLines sprintf paste paste0 format formatC noquote kable display pprint str repr "
    "to_string to_markdown to_dict tolist to_list float as.data.frame unname invisible return %% "
    "reset_index item summary print_summary round signif head tail coef summary2"
)


def computes(statement: Statement) -> bool:
    """It does more than name a value or show it."""
    return bool(statement.called - SHOWING)


def reads_file(statement: Statement) -> bool:
    return any(name.startswith(_READING) for name in statement.called)


def is_constant(statement: Statement) -> bool:
    """It gives a variable one number or text that is typed into it."""
    return (
        not statement.reads
        and statement.called <= {"-"}
        and len(statement.texts) + len(statement.numbers) <= 1
    )


def _source_of(event: Event) -> tuple[str, int, str]:
    return event.kind, event.statement, event.name


def _telling(model: object) -> list[tuple[str, Vector]]:
    parts = zip(model.names or (), model.items, strict=False) if isinstance(model, Record) else ()
    return [(name, part) for name, part in parts if name in _TELLING_PARTS and isinstance(part, Vector)]


def _labels(part: Vector) -> list[str] | None:
    return None if part.labels is None else [*map(str, part.labels)]
