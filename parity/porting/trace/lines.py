"""Lines of text that a script printed or wrote, as a block of data."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from parity.capture.facts import function_names
from parity.capture.recording import Item
from parity.porting.trace.data import Block, Datum, Label, cells_of
from parity.porting.trace.lineage import Lineage, Node, is_constant
from parity.porting.trace.objects import Objects
from parity.porting.trace.printed import Pool, Token, labelled, tokens_in
from parity.porting.trace.text_values import TextValues
from parity.porting.trace.vocabulary import Vocabulary
from parity.porting.trace.words import Words, key_of, keys_in, meaning, meanings
from parity.values.model import Vector

# A longer text is compared as one column of its numbers, to their printed digits.
_MOST_TOKENS = 20_000
_PRINTING = function_names("print pprint display write")
_COUNTING = function_names(
    "table tapply sapply vapply lengths tabulate colSums rowSums sum size value_counts"
)
_LISTING = function_names("seq seq_len seq_along : names unique levels range enumerate items index")


class Lines:
    def __init__(self, lineage: Lineage, vocabulary: Vocabulary, objects: Objects) -> None:
        self._lineage, self._vocabulary, self._objects = lineage, vocabulary, objects
        # The numbers in typed texts, each with the words around it. An id in the data may be typed too.
        self._typed: dict[float, list[Words]] = {}
        for text in (each for each in lineage.recording.texts if key_of(each) not in vocabulary.axes):
            for token in tokens_in(text):
                self._typed.setdefault(token.value, []).append(_letters_in(text))
        self._given = cache(self._given_by)
        self._values = TextValues(lineage, vocabulary)
        # From the last line that had no result: the keys in it, and the groups that it names.
        self.heading: Words = frozenset()
        self._groups: tuple[Label, ...] = ()

    def written(self, text: str, pool: Pool, words: Iterable[Datum], at: int) -> Block:
        text = self._vocabulary.respelled(text)
        block = self._numbers(text, tokens_in(text), pool, frozenset(), is_remark=False)
        if block.data is None:
            return block
        return Block(None, [*block.data, *self._values.find(text, block.data, words, at)])

    def printed(
        self, text: str, tokens: list[Token], pool: Pool, words: Iterable[Datum], at: int, has_object: bool
    ) -> Block:
        """`words` were handed to the statement. With `has_object`, the text also shows a table or a model."""
        statement = self._lineage.statement(Node(at))
        # In a library's remark, a number that is no value is no result.
        is_remark = self._lineage.recording.language != "R" and (
            has_object or not statement.called & _PRINTING
        )
        given, counters = self._given(self._lineage.sources(Node(at)))
        block = self._numbers(text, tokens, pool, given, is_remark)
        if block.data is None:
            return block
        numbers = block.data
        self._objects.note_rounding([each for each in numbers if each.shown == each.value], at)
        if len(numbers) == 1 and not numbers[0].words:
            numbers[0].words = meanings(statement.reads)
        for datum in numbers:
            datum.labels = self._groups
        values = self._values.find(text, numbers, words, at, has_object)
        for word in values:
            word.optional = word.value in counters
        self._note_heading(text, numbers, counters)
        return Block(None, [*numbers, *values])

    def _numbers(
        self, text: str, tokens: list[Token], pool: Pool, given: frozenset[float | str], is_remark: bool
    ) -> Block:
        if len(tokens) > _MOST_TOKENS:
            values, halves = np.array([(token.value, token.half) for token in tokens]).T
            return Block(Item("", Vector(values)), None, halves=halves)
        # A number that is typed into the text, as in "95% interval", is a word of it.
        sources = {token: pool.source(token) for token in tokens}
        lines = text.split("\n")
        tokens = [token for token in tokens if sources[token] or not self._is_typed(token, lines[token.line])]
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

    def _is_typed(self, token: Token, line: str) -> bool:
        return any(not words or words & _letters_in(line) for words in self._typed.get(token.value, ()))

    def _given_by(self, sources: tuple[Node, ...]) -> tuple[frozenset[float | str], frozenset[float | str]]:
        """The values that a statement only read: constants and loops' counters; and the counters alone."""
        given: set[float | str] = set()
        counters: set[float | str] = set()
        for source in sources:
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
            called = frozenset(name for each in self._lineage.making(counter) for name in each.called)
        return bool(called & _COUNTING) and not called & _LISTING

    def _is_typed_argument(self, node: Node) -> bool:
        """R's probes see only such arguments."""
        return self._lineage.events[node.event].kind == "argument" and self._lineage.recording.language == "R"

    def _note_heading(self, text: str, numbers: Sequence[Datum], counters: frozenset[float | str]) -> None:
        has_no_result = all(datum.optional for datum in numbers)
        if has_no_result and (last := next(filter(meaning, reversed(text.split("\n"))), None)):
            axes = self._vocabulary.axes
            self.heading = keys_in(last)
            self._groups = tuple(Label(key, axes[key]) for key in map(str, counters) if key in axes)
        elif not counters:
            self._groups = ()


def _letters_in(text: str) -> Words:
    return frozenset(filter(str.isalpha, meaning(text)))
