"""The words in lines of text that are values, such as the name of the best group, and the dates and times."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from parity.capture.facts import function_names
from parity.porting.trace.data import MOST_DATA, Datum, Label
from parity.porting.trace.lineage import Lineage, Node
from parity.porting.trace.moments import moments_in
from parity.porting.trace.printed import tokens_in
from parity.porting.trace.vocabulary import Vocabulary
from parity.porting.trace.words import key_of, keys_in, meaning, meanings

EDITING_TEXT = function_names(
    "substr substring sub gsub strsplit regmatches str_sub str_extract str_replace str_remove abbreviate "
    "as.Date strftime months weekdays quarters"
)
CLOCKS = function_names("Sys.time Sys.Date Sys.getpid proc.time system.time tempfile tempdir getwd date")
_BETWEEN_ITEMS = re.compile(r"""( \([\d.%]+\))?[\s,;'"|]*(and|or|&)?[\s'"]*""")


class TextValues:
    def __init__(self, lineage: Lineage, vocabulary: Vocabulary) -> None:
        self._lineage, self._vocabulary = lineage, vocabulary
        self._is_r = lineage.recording.language == "R"
        # The port may take more lines to say the same.
        self._most_lines = MOST_DATA if self._is_r else 3 * MOST_DATA
        texts = lineage.recording.texts
        self._typed = set(map(key_of, texts))
        self._sentences = [text for text in texts if " " in text.strip() and key_of(text) not in vocabulary]

    def find(
        self, text: str, numbers: Sequence[Datum], handed: Iterable[Datum], at: int, has_object: bool = False
    ) -> list[Datum]:
        """In the order of the text. Each becomes a label of the `numbers` on its line.

        Where the text also shows an object, only the words that were `handed` over beside it count.
        """
        words = self._handed(handed, text, at) | ({} if has_object else self._moments(text, at))
        if not has_object:
            words = self._unseen(text, at) | words
        if not words:
            return []
        numbers_with: dict[str, list[Datum]] = {}
        for datum in numbers:
            for key in datum.context | datum.near:
                numbers_with.setdefault(key, []).append(datum)
        found, labels, heading = [], set(), frozenset[str]()
        for line in text.split("\n")[: self._most_lines]:
            own = [replace(words[key]) for key in keys_in(line) if key in words]
            has_numbers = bool(tokens_in(line))
            heading = heading if own or has_numbers else meaning(line) or heading
            for word in _in_line(own, line):
                if has_numbers and word.value not in labels:
                    labels.add(word.value)
                    self._label(word, numbers_with.get(str(word.value), ()))
                elif has_numbers and self._is_r:
                    # The port need not repeat a label as often.
                    continue
                else:
                    word.is_label = has_numbers
                word.words = word.words or (heading if not has_numbers else frozenset())
                found.append(word)
        if self._is_r:
            self._vocabulary.add_reported({str(word.value): word.text for word in found})
        return found

    def _unseen(self, text: str, at: int) -> dict[str, Datum]:
        """Words that came into the text in a way that no probe sees, as by `print(*names)`."""
        vocabulary = self._vocabulary
        wanted = vocabulary.axes if self._is_r else vocabulary.reported
        lines = text.split("\n")[: self._most_lines] if wanted else ()
        keys = {key for line in lines for key in keys_in(line) if key in wanted}
        if self._is_r:
            # Text such as "67%" is among the numbers.
            keys = {key for key in keys if any(map(str.isalpha, key))}
        if not keys:
            return {}
        # A sentence that is typed may hold such a word too.
        own = self._lineage.statement(Node(at)).texts
        typed = [each for each in own if "%" in each or "{" in each or each.strip() in text]
        typed += [each for each in self._sentences if each.strip() in text]
        keys = keys.difference(*map(keys_in, typed))
        return {key: Datum(key, key, text=vocabulary.reported.get(key, key)) for key in keys}

    def _handed(self, given: Iterable[Datum], text: str, at: int) -> dict[str, Datum]:
        handed = {
            str(each.value): each for each in given if not moments_in(self._vocabulary.respelled(each.text))
        }
        if not handed:
            return {}
        # A number that was made into text is among the tokens.
        keys = handed.keys() - {key_of(token.value) for token in tokens_in(text)}
        keys -= set(map(key_of, self._lineage.statement(Node(at)).texts))
        if self._is_r:
            known = {key for key in keys if key in self._vocabulary or key in ("true", "false")}
            keys = known | self._computed([handed[key] for key in keys - known], known, at)
        else:
            # A text that the port has put together from R's words is no word itself.
            reported = self._vocabulary.reported.keys()
            keys = {key for key in keys if key in reported or reported.isdisjoint(keys_in(handed[key].text))}
        return {key: Datum(key, key, text=handed[key].text or key, column=handed[key].column) for key in keys}

    def _computed(self, words: list[Datum], known: set[str], at: int) -> set[str]:
        """Text that was cut or formatted from data, and not put together from other words and numbers."""
        making = self._lineage.making(Node(at)) if words else []
        if not any(each.called & EDITING_TEXT for each in making):
            return set()
        parts = {each for each in self._typed | known if len(each) > 2}
        templates = meanings(text for each in making for text in each.texts if "%" in text and " " in text)
        whole = (each for each in words if not (tokens_in(each.text) or meaning(each.text) & templates))
        return {key for each in whole if (key := str(each.value)) and not any(part in key for part in parts)}

    def _moments(self, text: str, at: int) -> dict[str, Datum]:
        """Not those that are typed into the statement, or that may tell when the script ran."""
        if not (found := moments_in(text)[: self._most_lines]):
            return {}
        typed = " ".join(map(self._vocabulary.respelled, self._lineage.statement(Node(at)).texts))
        found = [each for each in found if each not in typed]
        behind = self._lineage.ancestors([Node(at)]) if found else ()
        if any(self._lineage.statement(node).called & CLOCKS for node in behind):
            found = [each for each in found if key_of(each) in self._vocabulary]
        run = object()
        return {key_of(each): Datum(key_of(each), each, text=each, column=run) for each in found}

    def _label(self, word: Datum, numbers: Iterable[Datum]) -> None:
        key = str(word.value)
        label = Label(key, self._vocabulary.axes.get(key, frozenset([key])))
        for datum in numbers:
            if key in (datum.near if len(label.axis & datum.context) > 1 else datum.context):
                word.row, datum.labels = datum.row, (*datum.labels, label)


def _in_line(words: list[Datum], line: str) -> Iterator[Datum]:
    """In their order, each with its caption. Those that stand in a list share a column."""
    placed = sorted(_placed(words, line), key=lambda each: each[0])
    end, last = 0, None
    for (start, after), word in placed:
        word.words = meaning(line[end:start])
        word.before, end = line[end:start] if last else "", max(end, after)
        if last and _BETWEEN_ITEMS.fullmatch(word.before):
            word.column = last.column
        word.column = word.column or object()
        last = word
    caption = meaning(line) - meanings(line[start:after] for (start, after), _ in placed)
    # As in "Lowest: tea, highest: pie".
    has_several = len({each.column for _, each in placed}) > 1
    for _, word in placed:
        word.words = word.words if has_several else caption
        yield word


def _placed(words: list[Datum], line: str) -> Iterator[tuple[tuple[int, int], Datum]]:
    """Each with its span. One that is only part of a longer one, as in West Virginia, is left out."""
    free = line
    for word in sorted(words, key=lambda each: (-len(str(each.value)), each.name)):
        letters = r"[\W_]*".join(re.escape(each) for each in str(word.value) if each.isalnum())
        pattern = re.compile(
            rf"(?<![^\W_])(?:{re.escape(word.text)}|{letters or '(?!)'})(?![^\W_])", re.IGNORECASE
        )
        if found := pattern.search(free):
            free = free[: found.start()] + "#" * len(found[0]) + free[found.end() :]
            yield found.span(), word
        elif not pattern.search(line):
            yield (len(line), len(line)), word
