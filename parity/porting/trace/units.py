"""The units that stand beside numbers in text."""

import re

# Each line measures one thing. A slash joins the spellings of one unit.
_UNITS = """
bytes kb/kib mb/mib gb/gib tb/tib
ms/milliseconds s/sec/secs/second/seconds min/mins/minute/minutes h/hr/hrs/hour/hours day/days \
    week/weeks month/months year/years/yr/yrs
mg g/gram/grams kg/kilograms lb/lbs oz tonnes
mm cm metres/meters km mi/miles ft/feet inches
ml litres/liters
°c °f
$/usd/dollars €/eur/euros £/gbp ¥/jpy
"""
# For each spelling: what it measures, and which unit of that it is.
_UNIT_OF = {
    spelling: (kind, unit)
    for kind, line in enumerate(_UNITS.split("\n"))
    for unit in line.split()
    for spelling in unit.split("/")
}
# A word that has a value of its own after it is that value's caption.
_AFTER = re.compile(r" ?(°?[A-Za-z]+|[$€£¥])(?![\w-]| *[:=]| *[-+]?\d)")


def unit_beside(line: str, start: int, end: int) -> str:
    """As it is spelled, for the number in this span; or ""."""
    sign = line[start - 1 : start]
    if sign in _UNIT_OF and not sign.isalpha():
        return sign
    after = _AFTER.match(line, end)
    return after[1] if after and after[1].lower() in _UNIT_OF else ""


def are_other_units(one: str, other: str) -> bool:
    """Both measure the same thing."""
    first, second = (_UNIT_OF.get(each.lower()) for each in (one, other))
    return bool(first and second and first[0] == second[0] and first != second)
