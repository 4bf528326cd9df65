"""Dates and times of day in text, each put into one spelling so that two authors' formats compare."""

import re
from collections.abc import Callable
from functools import lru_cache

from parity.porting.trace.words import key_of

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
CALENDAR = _MONTHS, _DAYS
_IN_FULL = {name[:3]: name for names in CALENDAR for name in names}
_MONTH = "(?P<month>{})".format("|".join(each.title() for name in _MONTHS for each in (name, name[:3])))
_YEAR = r"(?P<year>[12]\d{3})\b(?![.,]\d)"
_NAMED = (
    re.compile(rf"\b{_MONTH} +(?P<day>\d\d?), {_YEAR}"),
    re.compile(rf"(?<![\w.])(?P<day>[012]?\d|3[01])[ -]{_MONTH}[ -]{_YEAR}"),
    re.compile(rf"\b{_MONTH}[ -]{_YEAR}"),
)
_NUMBERED = re.compile(rf"(?<![\w./])(?P<first>\d\d?)(?P<mark>[/.-])(?P<second>\d\d?)(?P=mark){_YEAR}")
# Without seconds the hour needs both its digits, as 1:10 may be a ratio. The offset of a zone is left out.
_CLOCK = re.compile(
    r"""
    (?:(?<=\d\d-\d\d)(?P<parting>T) | (?<![\w:.]))
    (?P<hour>\d\d | \d(?=:\d\d(?::|\ ?[APap][Mm]\b))) (?P<minute>:\d\d) (?P<second>:\d\d(?:\.\d+)?)?
    (?:Z | (?<=:\d\d:\d\d)[-+]\d\d:?\d\d(?!:) | \+\d\d:?\d\d)? (?![\d:]|\.\d)
    (?:\ ?(?P<half>[AP]M|[ap]m)\b)?
    """,
    re.VERBOSE,
)
_SPAN = re.compile(
    r"(?<![\w.])(?P<hour>\d\d?) ?h,? (?P<minute>\d\d?) ?m(?:in)?,? (?P<second>\d\d?) ?s(?:ec)?\b"
)
# A year, a clock or hours, of which each pattern above needs one.
_MAY_HAVE_ONE = re.compile(r"[ ./-][12]\d{3}\b|\d:\d\d|\d ?h")
_RESPELLED = re.compile(
    r"(?<![\d-])[12]\d{3}-(?:\d\d-\d\d(?: \d\d:\d\d:\d\d)?|0\d|1[012])(?![\d-])|\d\d:\d\d:\d\d"
)


def respell(text: str, is_day_first: bool, is_label: Callable[[str], bool]) -> str:
    """As in 2023-04-02 18:30:00, or 2023-04 for a month. What `is_label` of the data stays as it is."""
    if not _MAY_HAVE_ONE.search(text):
        return text

    def named(found: re.Match[str]) -> str:
        day = found.groupdict().get("day")
        month = f"{found['year']}-{_MONTHS.index(_IN_FULL[found['month'][:3].lower()]) + 1:02}"
        return f"{month}-{int(day):02}" if day else month

    def numbered(found: re.Match[str]) -> str:
        first, second = int(found["first"]), int(found["second"])
        day, month = (first, second) if first > 12 or (is_day_first and second <= 12) else (second, first)
        return f"{found['year']}-{month:02}-{day:02}"

    def clock(found: re.Match[str]) -> str:
        parting = " " if found["parting"] else ""
        hour = int(found["hour"])
        if found["half"]:
            hour = hour % 12 + 12 * (found["half"].upper() == "PM")
        return f"{parting}{hour:02}{found['minute']}{found['second'] or ':00'}"

    def span(found: re.Match[str]) -> str:
        return ":".join(f"{int(part):02}" for part in found.groups())

    def unless_label(spell: Callable[[re.Match[str]], str]) -> Callable[[re.Match[str]], str]:
        return lambda found: found[0] if is_label(found[0]) else spell(found)

    spellings = [*((each, named) for each in _NAMED), (_NUMBERED, numbered), (_SPAN, span), (_CLOCK, clock)]
    for pattern, spell in spellings:
        text = pattern.sub(unless_label(spell), text)
    return re.sub(r"(?<=-\d\d) 00:00:00(?!\.)", "", text)


@lru_cache(100_000)
def usual_key(key: str, text: str) -> str:
    """The same for Mar and March, and for 09:50 and 09:50:00."""
    respelled = respell(text, False, lambda _: False)
    return key_of(respelled) if respelled != text else _IN_FULL.get(key, key)


def moments_in(text: str) -> list[str]:
    """Those in a text that has been respelled."""
    return _RESPELLED.findall(text)
