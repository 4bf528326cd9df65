"""Lines of text that a script printed or wrote, as a block of data."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from parity.capture.facts import function_names
from parity.capture.recording import Item
from parity.porting.trace.data import MOST_DATA, Block, Datum, Label, cells_of
from parity.porting.trace.lineage import Lineage, Node, is_constant
from parity.porting.trace.moments import moments_in, respell
from parity.porting.trace.objects import Objects
from parity.porting.trace.printed import Pool, Token, labelled, tokens_in
from parity.porting.trace.vocabulary import Vocabulary
from parity.porting.trace.words import Words, key_of, keys_in, meaning, meanings
from parity.values.model import Vector

# A longer text is compared as one column of its numbers, to their printed digits.
_MOST_TOKENS = 20_000
_COUNTING = function_names(
    "table tapply sapply vapply lengths tabulate colSums rowSums sum size value_counts"
)
_LISTING = function_names("seq seq_len seq_along : names unique levels range enumerate items index")
EDITING_TEXT = function_names(
    "substr substring sub gsub strsplit regmatches str_sub str_extract str_replace str_remove abbreviate "
    "as.Date strftime months weekdays quarters"
)
CLOCKS = function_names("Sys.time Sys.Date Sys.getpid proc.time system.time tempfile tempdir getwd date")


class Lines:
    def __init__(self, lineage: Lineage, vocabulary: Vocabulary, objects: Objects) -> None:
        self._lineage, self._vocabulary, self._objects = lineage, vocabulary, objects
        texts = {text for statement in lineage.recording.statements for text in statement.texts}
        # An id in the data may be typed too.
        worded = (text for text in texts if key_of(text) not in vocabulary.axes)
        self._typed = {token.value for text in worded for token in tokens_in(text)}
        self._typed_words = set(map(key_of, texts))
        # From the last line that had no result: the keys in it, and the groups that it names.
        self.heading: Words = frozenset()
        self._groups: tuple[Label, ...] = ()

    def respelled(self, text: str) -> str:
        """With its dates and times in one spelling, unless R's data have them as words."""
        vocabulary = self._vocabulary
        return respell(text, vocabulary.is_day_first, lambda found: found in vocabulary.spellings)

    def written(self, text: str, pool: Pool, words: Iterable[Datum], at: int) -> Block:
        text = self.respelled(text)
        block = self._numbers(text, tokens_in(text), pool, frozenset(), is_remark=False)
        if block.data is None:
            return block
        values = self._values_among(words, text, at)
        self._label(block.data, values, text, frozenset())
        return Block(None, [*block.data, *values])

    def printed(
        self, text: str, tokens: list[Token], pool: Pool, words: Iterable[Datum], at: int, is_remark: bool
    ) -> Block:
        """`words` were handed to the statement. In a library's remark, a number that is no value is no
        result."""
        given, counters = self._given(at)
        block = self._numbers(text, tokens, pool, given, is_remark)
        if block.data is None:
            return block
        numbers = block.data
        self._objects.note_rounding([each for each in numbers if each.shown == each.value], at)
        if len(numbers) == 1 and not numbers[0].words:
            numbers[0].words = meanings(self._lineage.statement(Node(at)).reads)
        values = self._values_among(words, text, at, has_moments=not is_remark)
        for datum in numbers:
            datum.labels = self._groups
        self._label(numbers, values, text, counters)
        self._note_heading(text, numbers, counters)
        return Block(None, [*numbers, *values])

    def _numbers(
        self, text: str, tokens: list[Token], pool: Pool, given: frozenset[float | str], is_remark: bool
    ) -> Block:
        if len(tokens) > _MOST_TOKENS:
            return Block(Item("", Vector(np.array([token.value for token in tokens]))), None)
        # A number that is typed into the text, as in "95% interval", is a word of it.
        sources = {token: pool.source(token) for token in tokens}
        tokens = [token for token in tokens if sources[token] or token.value not in self._typed]
        data = []
        for token, datum in labelled(text, tokens, self.heading):
            if source := sources[token]:
                source.fill_in(token, datum)
            is_handed = bool(source and source.is_handed)
            datum.optional = (
                datum.value in given if is_handed else is_remark or (token.is_bound and not source)
            )
            data.append(datum)
        return Block(None, data)

    def _given(self, at: int) -> tuple[frozenset[float | str], frozenset[float | str]]:
        """The values that the statement only read: constants and loops' counters; and the counters alone."""
        given: set[float | str] = set()
        counters: set[float | str] = set()
        for source in self._lineage.sources(Node(at)):
            piece, statement = self._lineage.piece(source), self._lineage.statement(source)
            is_typed = is_constant(statement) or self._is_typed_argument(source)
            is_counter = statement.role == "counter" and not self._runs_over_counts(source)
            if piece and piece.length == 1 and (is_counter or is_typed):
                # A loop may also run over results, to print them.
                cells = [
                    each for each in cells_of(Vector(piece.values)) if is_typed or not Datum(each).is_rich
                ]
                (given if is_typed else counters).update(cells)
        return frozenset(given | counters), frozenset(counters)

    def _runs_over_counts(self, counter: Node) -> bool:
        called = self._lineage.statement(counter).called
        if not called:
            called = {name for each in self._lineage.making(counter) for name in each.called}
        return bool(called & _COUNTING) and not called & _LISTING

    def _is_typed_argument(self, node: Node) -> bool:
        """R's probes see only such arguments."""
        return self._lineage.events[node.event].kind == "argument" and self._lineage.recording.language == "R"

    def _values_among(
        self, words: Iterable[Datum], text: str, at: int, has_moments: bool = True
    ) -> list[Datum]:
        """The words in a text that are values, such as the name of the best group, and its dates and
        times."""
        handed = {str(each.value): each for each in words if not moments_in(self.respelled(each.text))}
        typed = set(map(key_of, self._lineage.statement(Node(at)).texts))
        # A number that was made into text is among the tokens.
        keys = handed.keys() - typed - {key_of(token.value) for token in tokens_in(text)}
        shown = frozenset().union(*map(keys_in, text.split("\n")[:MOST_DATA])) if keys else frozenset()
        if self._lineage.recording.language == "R":
            known = {key for key in keys if key in self._vocabulary or key in ("true", "false")}
            keys = known | self._computed(keys - known, known, at)
        else:
            # The port may have joined them before it handed them over.
            joined = {
                each for each in shown & self._vocabulary.groups.keys() if any(each in key for key in keys)
            }
            if len(joined) > 1:
                keys = joined | {key for key in keys if sum(each in key for each in joined) < 2}
                run = object()
                in_order = sorted(joined - handed.keys(), key=lambda key: _place_of(key, text)[0])
                handed |= {key: Datum(key, text=key, column=run) for key in in_order}
        found = [
            Datum(key, key, text=each.text, column=each.column)
            for key, each in handed.items()
            if key in keys & shown
        ]
        moments = self._moments(text, at) if has_moments else []
        return list({each.value: each for each in (*found, *moments)}.values())

    def _moments(self, text: str, at: int) -> list[Datum]:
        """Not those that are typed into the statement, or that tell when the script ran."""
        typed = " ".join(map(self.respelled, self._lineage.statement(Node(at)).texts))
        found = [each for each in moments_in(text)[:MOST_DATA] if each not in typed]
        behind = self._lineage.ancestors([Node(at)]) if found else ()
        if any(self._lineage.statement(node).called & CLOCKS for node in behind):
            return []
        run = object()
        return [Datum(key_of(each), each, text=each, column=run) for each in found]

    def _computed(self, keys: set[str], known: set[str], at: int) -> set[str]:
        """Text that was cut or formatted from data, and not put together from other words."""
        if not keys or not any(each.called & EDITING_TEXT for each in self._lineage.making(Node(at))):
            return set()
        parts = {each for each in self._typed_words | known if len(each) > 2}
        return {key for key in keys if key and not any(part in key for part in parts)}

    def _label(
        self, numbers: Sequence[Datum], values: Sequence[Datum], text: str, counters: frozenset[float | str]
    ) -> None:
        """A word labels the numbers that follow it on its line."""
        if not values:
            return
        line_with = {key: line for line in reversed(text.split("\n")) for key in keys_in(line)}
        numbers_with: dict[str, list[Datum]] = {}
        for datum in numbers:
            for key in datum.context | datum.near:
                numbers_with.setdefault(key, []).append(datum)
        lines: dict[str, list[Datum]] = {}
        for word in values:
            key = str(word.value)
            label = Label(key, self._vocabulary.axes.get(key, frozenset([key])))
            lines.setdefault(line_with.get(key, ""), []).append(word)
            word.optional = key in counters
            for datum in numbers_with.get(key, ()):
                if key in (datum.near if len(label.axis & datum.context) > 1 else datum.context):
                    word.row, datum.labels = datum.row, (*datum.labels, label)
        for line, own in lines.items():
            caption = meaning(line) - meanings(str(each.value) for each in own)
            for word in own:
                word.words = caption
            if len({each.column for each in own}) > 1:
                _give_own_words(own, line)

    def _note_heading(self, text: str, numbers: Sequence[Datum], counters: frozenset[float | str]) -> None:
        last = next((line for line in reversed(text.split("\n")) if meaning(line)), None)
        if last and all(datum.optional for datum in numbers):
            axes = self._vocabulary.axes
            self.heading = keys_in(last)
            self._groups = tuple(Label(key, axes[key]) for key in map(str, counters) if key in axes)
        elif not counters:
            self._groups = ()


def _give_own_words(values: list[Datum], line: str) -> None:
    """In a line such as "Lowest: tea, highest: pie", each value has only the words before it."""
    end = 0
    for value in sorted(values, key=lambda each: _place_of(each.text, line)):
        start, after = _place_of(value.text, line)
        if after > start:
            value.before, end = line[end:start], after
            value.words = meaning(value.before)


def _place_of(word: str, text: str) -> tuple[int, int]:
    found = re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE)
    return found.span() if found else (len(text), len(text))
