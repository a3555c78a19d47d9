"""Checks for one setting's value. Each takes what TOML gives or what was typed after `set`."""

import codecs
import math
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress

from skipplay.similarity.measures import COMPONENTS

_UNIT_S = {"s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60, "h": 3600, "hour": 3600}
_UNIT_S |= {"d": 86400, "day": 86400, "w": 604800, "week": 604800}
# Each as the code page that holds all of it.
_EAST_ASIAN = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "big5": "big5hkscs"}
_EAST_ASIAN |= {whole: whole for whole in _EAST_ASIAN.values()} | {"cp950": "big5hkscs"}


class Expected(ValueError):
    """The message completes "... must be"."""


def one_of(choices: Iterable[str]) -> Callable[[object], str]:
    by_key = {choice.lower(): choice for choice in choices}

    def check(value: object) -> str:
        if not isinstance(value, str) or value.strip().lower() not in by_key:
            raise Expected("one of " + ", ".join(by_key.values()))
        return by_key[value.strip().lower()]

    return check


def number(low: float, high: float) -> Callable[[object], float]:
    def check(value: object) -> float:
        if isinstance(value, int | float | str) and not isinstance(value, bool):
            with suppress(ValueError, OverflowError):
                if low <= float(value) <= high:
                    return float(value)
        raise Expected(f"a number from {low} to {high}")

    return check


def whole(low: int, high: int, *, word: str = "") -> Callable[[object], int | None]:
    """`word`, if given, stands for "not set"."""

    def check(value: object) -> int | None:
        if word and str(value).lower() == word:
            return None
        with suppress(Expected):
            if (checked := number(low, high)(value)).is_integer():
                return int(checked)
        raise Expected(f"a whole number from {low} to {high}" + (f', or "{word}"' if word else ""))

    return check


def seconds(most: float) -> Callable[[object], float]:
    """With or without its unit, or "off"."""

    def check(value: object) -> float:
        with suppress(Expected):
            return 0 if str(value).lower() in ("off", "false") else number(0, most)(value)
        with suppress(Expected):
            return number(0, most)(duration(value))
        raise Expected(f"from 0 to {most} seconds")

    return check


def unless_auto(check: Callable[[object], str]) -> Callable[[object], str | None]:
    return lambda value: None if str(value).lower() == "auto" else check(value)


def encoding(value: object) -> str:
    with suppress(LookupError, ValueError):
        name = codecs.lookup(str(value)).name
        if re.fullmatch("cp(125[0-8]|866|874)|koi8-[ru]|iso8859-[2579]", name) or name in _EAST_ASIAN:
            return _EAST_ASIAN.get(name, name)
    raise Expected('"auto" or a code page, such as cp1251, gbk, shift_jis, big5 or euc-kr')


def duration(value: object) -> float:
    """In seconds. A bare number could mean any unit, so only 0 may go without one."""
    found = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*([a-z]*)\s*", str(value).lower())
    if found and not float(found[1]):
        return 0
    if found and (
        unit_s := _UNIT_S.get(found[2]) or _UNIT_S.get(found[2].removesuffix("s") if found[2] != "ms" else "")
    ):
        return float(found[1]) * unit_s
    raise Expected('a time with its unit, such as "20 s", "20 min", "12 h" or "3 days"')


def text(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or not value.isprintable():
        raise Expected("a name in quotes")
    return value.strip()


def texts(value: object) -> tuple[str, ...]:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) and item and "\0" not in item for item in items):
        raise Expected('a list of texts, such as ["a", "b"]')
    return tuple(items)


def folders(value: object) -> tuple[str, ...]:
    paths = [os.path.expanduser(os.path.expandvars(path)) for path in texts(value)]
    if not all(map(os.path.isabs, paths)):
        raise Expected('a list of folders that start with / or ~, such as ["~/Music"]')
    return tuple(map(os.path.normpath, paths))


def weights(value: object) -> dict[str, float]:
    if isinstance(value, dict):
        with suppress(Expected):
            named = {one_of(COMPONENTS)(name): number(0, 1e6)(weight) for name, weight in value.items()}
            total = math.fsum(named.values())
            if total or not named:
                return {name: weight / total for name, weight in named.items() if weight}
    raise Expected("numbers of 0 or more, not all 0, for any of " + ", ".join(COMPONENTS))


def keys(actions: Iterable[str]) -> Callable[[object], dict[str, str]]:
    names = list(actions)

    def check(value: object) -> dict[str, str]:
        if isinstance(value, dict):
            with suppress(Expected):
                return {one_of(names)(action): ",".join(texts(key or [])) for action, key in value.items()}
        raise Expected('a key in quotes, such as "x" or "ctrl+x", for any of ' + ", ".join(names))

    return check
