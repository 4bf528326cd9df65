"""The values of environment variables, taken out of what is stored and put back from the environment."""

import os
import re
from collections.abc import Callable, Mapping

# A shorter value, such as "1", would be found in any text. It is taken out only where it is the whole text.
SHORTEST_WITHIN = 4
# No text of R's holds a NUL.
_MARK = "\0${}\0"
_NUMBER = re.compile(r"[1-9][0-9]{3,14}")
_MARKED = re.compile(r"\x00\$([\w.]+)\x00")


def hidden(text: str, secrets: Mapping[str, str]) -> str:
    """For a message: with each value replaced by its variable's name."""
    return concealing(secrets, "<{}>")(text)


def concealing(secrets: Mapping[str, str], mark: str = _MARK) -> Callable[[str], str]:
    marks = {value: mark.format(name) for name, value in sorted(secrets.items()) if value}
    if not marks:
        return str
    longest_first = sorted(marks, key=len, reverse=True)
    pattern = re.compile(
        "|".join(
            re.escape(value) if len(value) >= SHORTEST_WITHIN else rf"\A{re.escape(value)}\Z"
            for value in longest_first
        )
    )
    return lambda text: pattern.sub(lambda found: marks[found[0]], text)


def numbers_among(secrets: Mapping[str, str]) -> dict[float, str]:
    """Those that a script may have read as a whole number, such as a PIN or an account's."""
    return {float(value): value for value in secrets.values() if _NUMBER.fullmatch(value)}


def revealing(names: list[str]) -> Callable[[str], str]:
    """Only for the variables that are named. One that is not set here becomes its name."""
    values = {name: os.environ.get(name, f"<{name}>") for name in names}
    if not values:
        return str
    return lambda text: _MARKED.sub(lambda found: values.get(found[1], found[0]), text)
