"""Whether two equal numbers stand under the same labels. Labels are part of a value."""

from collections.abc import Iterator, Mapping
from itertools import pairwise, permutations

from parity.porting.trace.data import Datum, Label
from parity.porting.trace.vocabulary import Vocabulary
from parity.porting.trace.words import Words, abbreviates, key_of

MARGINS = {"all", "total", "sum"}
_NEIGHBOURS = 30
# Among more labels than this, one shortens another by chance.
_FEW_LABELS = 12
# R's labels for the ends of an interval, which their order tells apart as well.
_INTERVAL_ENDS = ({"2.5", "97.5"}, {"0.5", "99.5"}, {"5", "95"})
_USUAL_PARTS = ("estimate", "std.error", "statistic", "p.value")


def has_label(python: Datum, label: Label) -> bool:
    keys = _keys_for(python, label)
    if label.key in keys:
        return True
    if len(label.axis) > _FEW_LABELS or label.axis & keys:
        return False
    others = label.axis - {label.key}
    return any(
        abbreviates(label.key, key) and not any(abbreviates(other, key) for other in others) for key in keys
    )


def _keys_for(python: Datum, label: Label) -> Words:
    """Where the port would say which of these labels is the number's."""
    on_line = label.axis & python.context
    if python.block.item is None and len(on_line) > 1 and not label.key[:1].isdigit():
        # As in "east 3.1, west 4.2".
        return python.near or python.context
    return python.context if on_line else python.context | python.heading


class Labels:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    def is_data(self, label: Label) -> bool:
        """It names a group or an id, and is no title that an author may choose."""
        return label.key in self.vocabulary.axes or label.key.lstrip("-([")[:1].isdigit()

    def has_all(self, r: Datum, python: Datum) -> bool:
        """R's has labels from the data, and Python's has them all."""
        own = [label for label in r.labels if self._is_known(r, label)]
        return bool(own) and all(has_label(python, label) for label in own)

    def conflict(self, r: Datum, python: Datum) -> bool:
        if r.block.is_model and _is_titled_otherwise(r, python):
            return True
        unmet = [
            label
            for label in r.labels
            if not ((r.is_label and label.key == key_of(r.value)) or has_label(python, label))
        ]
        return any(self._contradicts(r, python, label) for label in unmet)

    def extras(self, column: list[Datum], matches: Mapping[Datum, Datum]) -> Iterator[Datum]:
        """What the port has besides, in a column that stands for this one of R's."""
        last_labels = {label for datum in column for label in datum.labels[-1:]}
        is_titled = len(last_labels) > 1 and not any(map(self.is_data, last_labels))
        found = [matches[datum] for datum in column if datum in matches]
        is_one_column = len(found) == len(column) > 1 and len({each.column for each in found}) == 1
        if is_one_column and not is_titled and found[0].block.value is not None:
            for datum in found[0].block.data or ():
                if datum.column is found[0].column and not datum.context & MARGINS:
                    yield datum

    def is_out_of_order(self, column: list[Datum], matches: Mapping[Datum, Datum], is_sorted: bool) -> bool:
        """R's script sorted them, or only their order says whose they are."""
        found = [
            (each, matches[each]) for each in column if each in matches and not isinstance(each.value, str)
        ]
        for (one, first), (other, second) in pairwise(found):
            if one.value == other.value or order_of(first) <= order_of(second):
                continue
            is_told_apart = (
                self.has_all(one, first) and one.keys != other.keys
            ) or first.words != second.words
            has_order = first.column is second.column or first.block.output.kind != "final"
            if is_sorted or (has_order and not is_told_apart):
                return True
        return False

    def _is_known(self, r: Datum, label: Label) -> bool:
        """It is a group, an id, a variable or a model's term, which both authors take from the data."""
        is_variable = label.key in self.vocabulary.columns or r.block.is_model
        return self.is_data(label) or (is_variable and not label.is_title)

    def _contradicts(self, r: Datum, python: Datum, label: Label) -> bool:
        others = label.axis - {label.key}
        is_table = python.block.item is not None
        if not self._is_known(r, label) or (is_table and not self.is_data(label)):
            return any(each.key in others for each in python.labels)
        keys = _keys_for(python, label)
        if others & keys or (
            len(others) < _FEW_LABELS and any(abbreviates(other, key) for other in others for key in keys)
        ):
            return True
        # A table that has labels or row numbers, and not this one, has lost it.
        is_labelled = bool(python.labels) or getattr(python.block.value, "labels", None) is not None
        is_labelled = is_labelled and label.axis not in _INTERVAL_ENDS
        return (
            is_table
            and is_labelled
            and not (r.block.is_model or python.block.is_model or _counts_rows(label, python))
        )


def _is_titled_otherwise(r: Datum, python: Datum) -> bool:
    """The port calls it by the name of another part, as when it prints t for the standard error."""
    if r.part not in _USUAL_PARTS or python.block.is_model:
        return False
    if python.title in ("", "estimate", "df") or python.title in r.part:
        return False
    others = [each for each in r.block.data or () if python.title in each.part]
    return bool(others) and all(each.value != r.value for each in others)


def _counts_rows(label: Label, python: Datum) -> bool:
    """R names fitted values by their rows, from 1."""
    return len(label.axis) > _FEW_LABELS and {"1", str(len(label.axis))} <= label.axis and not python.labels


def order_of(datum: Datum) -> tuple[int, int]:
    return datum.block.output.event, datum.position


def swapped(matches: Mapping[Datum, Datum]) -> Iterator[tuple[Datum, Datum]]:
    """Pairs of R's numbers, each of which the port gives in the place of the other."""
    # In "55 orders worth 900" and "900 from 55 orders", the word after a number is its label.
    reworded = [
        (r, python)
        for r, python in matches.items()
        if python.words and r.words != python.words and not (r.after and r.after == python.after == r.words)
    ]
    for at, (one, first) in enumerate(reworded):
        for other, second in reworded[at + 1 : at + _NEIGHBOURS]:
            if one.value != other.value and are_crossed(one.words, other.words, first.words, second.words):
                yield one, other
    yield from _swapped_between_tests(matches)


def are_crossed(one: Words, other: Words, first: Words, second: Words) -> bool:
    """The port's first label has the words that mark R's other one, and its second those of R's first."""
    own, theirs = one - other, other - one
    if own & first or theirs & second:
        return False
    if own and theirs:
        return bool(theirs & first and own & second)
    # One label holds the other, as "null deviance" does "deviance".
    return bool((theirs & first or own & second) and one & other & first & second)


def _swapped_between_tests(matches: Mapping[Datum, Datum]) -> Iterator[tuple[Datum, Datum]]:
    """Two lines have the same two parts, and each takes one from the one test and one from the other."""
    lines: dict[object, list[Datum]] = {}
    for r, python in matches.items():
        if r.block.is_model and r.is_rich and not r.labels and not python.block.is_model and python.row:
            lines.setdefault(python.row, []).append(r)
    mixed = {
        (one.block, one.part, other.block, other.part): (one, other)
        for line in lines.values()
        for one, other in permutations(line[:_NEIGHBOURS], 2)
        if one.block is not other.block and not any(_mends(each, one, other) for each in line)
    }
    for (first, part, second, other_part), (_, other) in mixed.items():
        if part < other_part and (crossed := mixed.get((second, part, first, other_part))):
            yield other, crossed[1]


def _mends(datum: Datum, one: Datum, other: Datum) -> bool:
    """It is the part of the first one's test that the other gives of another test."""
    return datum.block is one.block and datum.part == other.part
