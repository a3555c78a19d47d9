"""Numbers, decades and dates in a query, each as the least and the most that it allows."""

import math
import re
from collections.abc import Callable
from datetime import datetime, timedelta

from skipplay.errors import SkipplayError
from skipplay.query.syntax import Condition
from skipplay.text import bare

Range = tuple[float, float]

_DECADES = "twenties thirties forties fifties sixties seventies eighties nineties noughties".split()
_UNIT_S = {"h": 3600, "d": 86400, "w": 7 * 86400, "m": 30 * 86400, "y": 365 * 86400}
_DAYS_BACK = {"today": 0, "yesterday": 1}


def decade(word: str) -> int | None:
    """Its first year, for "70s", "1970's" or "seventies"."""
    word = bare(word)
    if word in _DECADES:
        return 1920 + 10 * _DECADES.index(word)
    if not re.fullmatch("(1[0-9]|20)?[0-9]0s", word):
        return None
    year = int(word[:-1])
    return year if year > 100 else year + (2000 if year < 30 else 1900)


def numbers(condition: Condition) -> Range:
    def one(text: str) -> Range:
        if condition.field == "year" and (first := decade(text)):
            return first, first + 9
        return int(text), int(text)

    value = re.sub(r"(?<=\d)[-\u2013](?=\d)", "..", condition.value)
    examples = "1975, 1970..1979 or ..1979" if condition.field == "year" else "a number, or a range such as 1..12"
    return _range(condition._replace(value=value), one, examples)


def dates(condition: Condition, now: float) -> Range:
    """In seconds. An age alone, such as -2w, runs from then to now."""

    def one(text: str) -> Range:
        text = text.lower()
        if age := re.fullmatch("-?([0-9]{1,4})([hdwmy])", text):
            then = now - int(age[1]) * _UNIT_S[age[2]]
            return then, then if ".." in condition.value else math.inf
        if text in _DAYS_BACK:
            text = f"{datetime.fromtimestamp(now) - timedelta(_DAYS_BACK[text]):%Y-%m-%d}"
        parts = [int(part) for part in re.split("[-/]", text, maxsplit=2)]
        year, month, day = [*parts, 1, 1][:3]
        if year < 1900:
            raise ValueError
        first = datetime(year, month, day)
        ends = datetime(year + 1, 1, 1), datetime(year + month // 12, month % 12 + 1, 1), first + timedelta(1)
        return first.timestamp(), ends[len(parts) - 1].timestamp() - 0.001

    return _range(condition, one, "2024, 2024-03-15, today, an age such as -2w, or a range such as ..-6m")


def _range(condition: Condition, one: Callable[[str], Range], examples: str) -> Range:
    first, dots, last = condition.value.partition("..")
    try:
        ends = [one(text) if text else (-math.inf, math.inf) for text in (first, last if dots else first)]
        if ends[0][0] > ends[1][1]:
            ends.reverse()
        return float(ends[0][0]), float(ends[1][1])
    except (ValueError, OverflowError):
        raise SkipplayError(f"{condition.field}: takes {examples}, not {condition.value}") from None
