"""Lines of text and rows of tables in one form: the words of R's data that each holds, and its wording."""

import re
from collections.abc import Container, Iterator
from itertools import accumulate
from typing import NamedTuple

from parity.porting.trace.data import Block, Datum, lines_of
from parity.porting.trace.words import LONGEST_LABEL

_PIECE = re.compile(r"[^\W_]+")
_WORD = re.compile(r"(?<![\w.])[^\W\d_]\w*")
_DIGITS = re.compile(r"\d+(\.\d+)?")
_NUMBER = "#"
_LABEL = "@"


class Row(NamedTuple):
    block: Block
    # The keys of the data's words, in order.
    keys: tuple[str, ...]
    # The rest, with a mark for each of those words and for each run of digits. Rows of one list share it.
    wording: tuple[str, ...] = ()
    text: str = ""
    # Unless there are too many to take apart.
    numbers: tuple[Datum, ...] = ()

    @property
    def has_numbers(self) -> bool:
        return _NUMBER in self.wording

    @property
    def other_words(self) -> set[str]:
        return set(self.wording) - {_NUMBER, _LABEL}


def is_text(block: Block) -> bool:
    return block.item is None or block.halves is not None


def words_in(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def rows_in(block: Block, known: Container[str]) -> list[Row]:
    """`known` are the keys of the data's words."""
    if is_text(block):
        has_object = not all(map(is_text, block.output.blocks))
        lines = () if has_object else block.output.text.split("\n")
        numbers = {each[0].line: tuple(each) for each in lines_of(block)}
        return [row_of(block, line, known, numbers.get(line, ())) for line in lines if line.strip()]
    cells: dict[object, list[Datum]] = {}
    for datum in () if block.is_model else block.data or ():
        cells.setdefault(datum.row, []).append(datum)
    return [
        Row(
            block,
            tuple(dict.fromkeys(_keys(each, known))),
            numbers=tuple(one for one in each if not one.text),
        )
        for each in cells.values()
    ]


def row_of(block: Block, line: str, known: Container[str], numbers: tuple[Datum, ...] = ()) -> Row:
    pieces = _PIECE.findall(line.casefold())
    keys: list[str] = []
    wording: list[str] = []
    at = 0
    while at < len(pieces):
        # The longest, as West Virginia is not Virginia.
        runs = reversed(list(enumerate(accumulate(pieces[at : at + LONGEST_LABEL], _joined), 1)))
        if found := next((run for run in runs if run[1] in known and not _DIGITS.fullmatch(run[1])), None):
            keys.append(found[1])
            wording.append(_LABEL)
            at += found[0]
            continue
        piece, at = _NUMBER if pieces[at][0].isdecimal() else pieces[at], at + 1
        if piece != _NUMBER or wording[-1:] != [_NUMBER]:
            wording.append(piece)
    return Row(block, tuple(keys), tuple(wording), line, numbers)


def _joined(key: str, piece: str) -> str:
    """As in `key_of`, what parts two digits counts."""
    return f"{key}.{piece}" if key[-1].isdecimal() and piece[0].isdecimal() else key + piece


def _keys(cells: list[Datum], known: Container[str]) -> Iterator[str]:
    for cell in cells:
        labels = (label.key for label in cell.labels if not label.is_title)
        yield from (key for key in (*labels, cell.value) if isinstance(key, str) and key in known)
