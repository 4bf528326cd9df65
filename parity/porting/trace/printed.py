"""The numbers in printed text, each taken back to the value that it shows."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from parity.porting.trace.data import Datum
from parity.porting.trace.units import unit_beside
from parity.porting.trace.words import Words, keys_in, meaning, part_called

_TOKEN = re.compile(
    r"""
    # These hold digits, and are no numbers: R's count of the values before, a date, a time and an interval.
    ^\ *\[\d+,?\] | \[,\d+\] | \[\[\d+\]\] | \d{4}-\d\d(?:-\d\d)?(?!\.?\d) | \d\d?:\d\d:\d\d\S*
    | \(-?[\w.+]+,\ ?-?[\w.+]+\] | \[-?[\w.+]+,\ ?-?[\w.+]+\)
    | (?<![\w.])(?P<missing>NA|NaN|nan|None|null)(?!\w|'s)
    | (?P<bound><\ ?)?
      (?P<number>(?:(?<![\w.)])[-−])?(?<![\w.])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d)|[iI]nf\b)(?:\.\d+)?(?:[eE][-+]?\d+)?)
      (?![\d_]|\.\d)(?P<percent>\ ?%)?
    """,
    re.VERBOSE,
)
_COUNT_BEFORE = re.compile(r'^ *\[\d+\] *"?')
_SEPARATOR = re.compile(r"[,;|]| {2,}|\t")
# A value is taken for the one that was printed only if few others lie this many units around it.
_NEIGHBOURHOOD = 20
_MOST_SEARCHED = 500
# Among so many, one that seems to be shown again is another's like, from a round that was not watched.
_MANY = 100


class Token(NamedTuple):
    value: float
    half: float
    line: int
    start: int
    end: int
    is_percent: bool = False
    # Written as in "< 2e-16".
    is_bound: bool = False

    def shows(self, number: float) -> bool:
        if self.value != self.value or number != number:
            return self.value != self.value and number != number
        is_near = abs(number - self.value) <= self.half * (1 + 1e-9) or number == self.value
        return is_near or (self.is_bound and 0 <= number < self.value + self.half)


def tokens_in(text: str) -> list[Token]:
    found = []
    for number, line in enumerate(text.split("\n")):
        for match in _TOKEN.finditer(line) if line else ():
            if match["missing"]:
                found.append(Token(math.nan, 0.0, number, *match.span()))
            elif digits := (match["number"] or "").replace(",", "").replace("−", "-").lower():
                mantissa, _, exponent = digits.partition("e")
                decimals = len(mantissa.partition(".")[2]) - int(exponent or 0)
                half = 0.5 * 10.0 ** -max(min(decimals, 320), -300)
                flags = bool(match["percent"]), bool(match["bound"])
                found.append(Token(float(digits), half, number, match.start("number"), match.end(), *flags))
    return found


def shown_by(tokens: Sequence[Token], data: Sequence[Datum]) -> dict[Datum, Token]:
    """For each of a model's numbers, a token that may show it."""
    by_half: dict[float, list[Token]] = {}
    for token in sorted((each for each in tokens if math.isfinite(each.value)), key=lambda each: each.value):
        by_half.setdefault(token.half, []).append(token)
    others = [token for token in tokens if token.is_bound or not math.isfinite(token.value)]
    found = {}
    for datum in data:
        near = [*others]
        for half in sorted(by_half) if math.isfinite(datum.number) else ():
            at = bisect_left(by_half[half], datum.number, key=lambda each: each.value)
            near += by_half[half][max(at - 1, 0) : at + 1]
        # A bare 0 or 1 in the text would otherwise show every small number.
        showing = [each for each in near if each.shows(datum.number)]
        if showing := [
            each for each in showing if each.half < 0.5 or each.value == datum.number or abs(each.value) > 9
        ]:
            found[datum] = min(showing, key=lambda each: each.half)
    return found


class Source(NamedTuple):
    """The value that a token shows."""

    value: float
    # It was handed to a function that formats, and not just found in an object.
    is_handed: bool

    def fill_in(self, token: Token, datum: Datum) -> None:
        datum.value, datum.half, datum.shown, datum.is_percent = (
            self.value,
            0.0,
            token.value,
            token.is_percent,
        )


class Pool:
    """The numbers that a statement handed to functions that format, in order, and those in an object of
    its."""

    def __init__(self, handed: list[float], inside: list[float]) -> None:
        self._handed, self._next = handed, 0
        self._used: set[int] = set()
        self._inside = sorted({each for each in inside if math.isfinite(each)})

    def source(self, token: Token) -> Source | None:
        """Tokens are asked for in the order of the text."""
        count = len(self._handed)
        # A value that was rounded on its way stands before what it was rounded to.
        for at in (each % count for each in range(self._next, self._next + min(count, _MOST_SEARCHED))):
            for scale in (1, 100) if token.is_percent else (1,):
                if at not in self._used and token.shows(self._handed[at] * scale):
                    self._next = at + 1
                    self._used.update([at] if count >= _MANY else [])
                    return Source(self._handed[at] * scale, is_handed=True)
        showing, around = (
            self._within(token.value, token.half * units) for units in (1 + 1e-9, _NEIGHBOURHOOD)
        )
        is_clear = showing and len(around) <= len(showing) + 1 and math.isclose(showing[0], showing[-1])
        return (
            Source(showing[0], False)
            if is_clear and (token.half < 0.5 or showing[0] == token.value)
            else None
        )

    def _within(self, centre: float, reach: float) -> list[float]:
        return self._inside[
            bisect_left(self._inside, centre - reach) : bisect_left(self._inside, centre + reach)
        ]


def labelled(text: str, tokens: Sequence[Token], heading: Words) -> Iterator[tuple[Token, Datum]]:
    """Each token as a datum, with its words. `heading` has the keys of the last line that had no number."""
    lines, by_line = text.split("\n"), dict[int, list[Token]]()
    for token in tokens:
        by_line.setdefault(token.line, []).append(token)
    title = above = ""
    for number, line in enumerate(lines):
        own = by_line.get(number, [])
        if not own:
            if meaning(line):
                above, title, heading = title, line, keys_in(line)
            continue
        row, column, before = object(), None, ""
        beside = _words_of(line, own)
        # A named vector is printed with each name above its number.
        is_under_names = lines[number - 1] is title and len(title.split()) == len(own) > 1
        if is_under_names and not any(map(meaning, beside)):
            beside = title.split()
        elif line.count("|") == title.count("|") > 1:
            # A table in Markdown.
            beside = [title.split("|")[line.count("|", 0, token.start)] for token in own]
        elif not any(map(meaning, beside[1:])) and (
            names := _names_over(own, title) or _names_over(own, above)
        ):
            # pandas prints the name of the index between the names of the columns and the rows.
            beside = [f"{beside[0]} {name}" for name in names]
        for token, words in zip(own, beside, strict=True):
            if meaning(words) or column is None:
                column, before = object(), words if meaning(words) else title
            name = " ".join(before.strip(" :=,;()[]\"'").split())[-60:]
            yield (
                token,
                Datum(
                    token.value,
                    name,
                    half=token.half,
                    words=meaning(before),
                    title=part_called(words),
                    line=line,
                    after=meaning("".join(line[token.end :].split(" ", 2)[1:2])),
                    unit=unit_beside(line, token.start, token.end),
                    near=keys_in(before) if before is not title else frozenset(),
                    heading=heading,
                    row=row,
                    column=column,
                ),
            )


def _names_over(tokens: Sequence[Token], header: str) -> list[str]:
    """The names of a table's columns, which R and pandas print flush right over their numbers."""
    names = {word.end(): word[0] for word in re.finditer(r"\S+", header)}
    found = [names[each.end] for each in tokens if each.end in names]
    return found if len(found) == len(tokens) > 1 else []


def _words_of(line: str, tokens: Sequence[Token]) -> list[str]:
    """Words stand before their number, but after it in a line such as "200 rows, 5 columns"."""
    edges = [0, *(edge for token in tokens for edge in (token.start, token.end)), len(line)]
    between = [
        _COUNT_BEFORE.sub("", line[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)
    ]
    follows = meaning(between[-1]) and not any(text.rstrip().endswith((":", "=")) for text in between)
    if not follows:
        return between[:-1]
    return [
        f"{between[0] if not at else ''} {_SEPARATOR.split(text)[0]}" for at, text in enumerate(between[1:])
    ]
