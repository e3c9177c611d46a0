"""Dates in ISO 8601, at the precision that the text gives."""

import re
from datetime import datetime

_YEAR = re.compile(r"(?<!\d)[1-9]\d{2,3}(?!\d)")
_FILLER = re.compile(
    r"^(?:(?:the|in|on|year|early|mid|late|spring|summer|autumn|fall|winter)\b[\s-]*)+(?:of\s)?"
    r"|\b(?:AD|CE)\b",
    re.IGNORECASE,
)
# dateutil would read 1990s as seconds, and 1921-23 as a day.
_PERIOD = re.compile(r"\d['’]?s\b|^\d{4}\s*[-–/]\s*(?!0\d|1[0-2])\d+$")
_NUMBERS_FIRST = re.compile(r"\d{1,2}\s*[-./]\s*\d{1,2}\s*[-./]")
_LONGEST = 60
# A part that the text lacks comes from the default, so it differs between these two.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 15)


def iso_date(text: str) -> str | None:
    """`1998`, `1998-03` or `1998-03-05`. None for a period, for no year, and for `01/02/2024`."""
    from dateutil.parser import parse

    text = _FILLER.sub("", text.strip()[: _LONGEST + 1]).strip(" ,.")
    years = _YEAR.findall(text)
    if len(years) != 1 or len(text) > _LONGEST or _PERIOD.search(text):
        return None
    if text == years[0]:
        return text.zfill(4)
    if re.search(r"\bB\.?C", text, re.IGNORECASE):
        return None
    is_open = bool(_NUMBERS_FIRST.match(text))
    try:
        first, second = (
            parse(text, default=default, dayfirst=is_open and day_first, ignoretz=True)
            for default, day_first in zip(_DEFAULTS, (False, True), strict=True)
        )
    except (ValueError, OverflowError):
        return None
    if not first.year == second.year == int(years[0]) or first.month != second.month:
        return None
    day = first.date().isoformat()
    return day if first.day == second.day else day[:7]
