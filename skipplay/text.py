"""Tags and file names as text: safe to show, and easy to match."""

from __future__ import annotations

import re
import unicodedata

from skipplay.errors import SkipplayError

TYPE_CHECKING = False  # every hotkey imports this module, and `typing` takes 5 ms
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from typing import Any

MARKS = {"accepted": "+", "loved": "♥", "skipped": "-", None: "·"}
LARGEST_TEXT = 64 * 2**20
# With more to choose from, short texts are misread.
_USUAL = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
_CODE_PAGES = ("cp1251", "cp932", "gb18030", "cp949")

# Control characters, line separators, direction overrides, and the stand-ins for undecodable bytes.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\u0131": "i", "\u2019": "'"})
_APOSTROPHES = re.compile("['`\u00b4\u02bc\u2018\u2019]")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~\u00a1\u00ab\u00b7\u00bb\u00bf\u2010-\u205e\u3001-\u3003\u3008-\u3011\u30fb]")


def printable(text: str) -> str:
    """One line that cannot steer a terminal."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def folded(text: str) -> str:
    """Without case, accents or repeated spaces."""
    if text.isascii() and text.isprintable():
        return " ".join(text.lower().split())
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", printable(text)).casefold())
    return " ".join(plain.translate(_PLAIN_LETTERS).split())


def bare(text: str, gap: str = "") -> str:
    """Folded, with `gap` for each punctuation mark but an apostrophe. A name such as "!!!" stays as it is."""
    plain = folded(_APOSTROPHES.sub("", text)).replace(" & ", " and ").replace("_", " ")
    return " ".join(_PUNCTUATION.sub(gap, plain).split()) or folded(text)


def nearest(word: str, choices: Iterable[str], count: int = 3, cutoff: float = 0.4) -> list[str]:
    import difflib

    by_key = {folded(choice): choice for choice in choices}
    return [by_key[key] for key in difflib.get_close_matches(folded(word), by_key, count, cutoff)]


def clock(seconds: float) -> str:
    minutes, rest = divmod(int(max(0, seconds)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


def roughly(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{round(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def credit(artists: Iterable[str], title: str) -> str:
    names = ", ".join(artists)
    return printable(f"{names} - {title}" if names else title)


def modes(status: Mapping[str, Any]) -> Iterator[str]:
    """What a status says will happen besides the radio."""
    if status.get("queued"):
        yield f"{status['queued']:,} queued"
    if status.get("repeat", "off") != "off":
        yield f"repeat {status['repeat']}"
    if status.get("stop_after"):
        yield "stops after this"
    if status.get("sleep_s"):
        yield f"sleep in {roughly(status['sleep_s'])}"


def decoded(data: bytes, code_page: str | None = None) -> str:
    """The one place where a person's bytes become text. Those that fit no encoding stay as they do in file names."""
    encoding: str | None = "ascii"
    if telling := b"\n".join(line for line in data.splitlines() if not line.isascii()):  # the others drown these
        import chardet

        candidates = (*_USUAL, *([code_page] if code_page else _CODE_PAGES))
        encoding = chardet.detect(telling, include_encodings=candidates)["encoding"]
    return data.decode(encoding or "utf-8", "surrogateescape")


def read_text(path: str, largest: int = LARGEST_TEXT, code_page: str | None = None) -> str:
    """A file that a person wrote, with a newline for any kind of line end."""
    with open(path, "rb") as file:
        data = file.read(largest + 1)
    if len(data) > largest:
        raise SkipplayError(f"{path} is over {largest // 2**20} MiB, too large for its kind of file")
    try:
        text = decoded(data, code_page)
    except UnicodeDecodeError:
        raise SkipplayError(f"{path} breaks off in the middle of a character; get a whole copy") from None
    if "\0" in text:
        raise SkipplayError(f"{path} is not text, or is UTF-16 with no byte order mark; save it again as text")
    return re.sub("\r\n?", "\n", text)
