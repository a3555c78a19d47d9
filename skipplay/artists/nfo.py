"""Kodi's artist.nfo. Many are not well-formed XML, and some are plain text, so no XML parser reads them."""

import html
import os
import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from skipplay.artists import terms
from skipplay.errors import SkipplayError
from skipplay.library import names
from skipplay.text import printable, read_text

_LARGEST = 2**20
_MARKUP = re.compile(
    r"<!\[CDATA\[|\]\]>|<[^<>]*>|\[/?(?:cr|b|i|color)\b[^\[\]]*\]|https?://\S+"
    r"|read more on last\.fm|user-contributed text is available[^.]*",  # as scrapers leave them
    re.IGNORECASE,
)


class Nfo(NamedTuple):
    name: str  # empty if it does not say
    terms: Counter[str]


def read(path: bytes) -> Nfo:
    try:
        text = read_text(os.fsdecode(path), _LARGEST) if os.path.isfile(path) else ""
    except (OSError, SkipplayError):
        text = ""

    text = unicodedata.normalize("NFC", text)

    def inside(elements: str) -> list[str]:
        pattern = rf"<(?:{elements})(?: [^<>]*)?(?<!/)>(.*?)(?:</(?:{elements}|artist)>|\Z)"
        values = re.findall(pattern, text, re.IGNORECASE | re.DOTALL)
        return [printable(_MARKUP.sub(" ", html.unescape(value))).strip() for value in values]

    counts = terms.counted(" ".join(inside("biography")) if "<artist" in text.lower() else _MARKUP.sub(" ", text))
    counts.update(dict.fromkeys(map(terms.of_tag, names.genres_in(inside("genre|style|mood"))), terms.MENTIONS))
    return Nfo("".join(inside("name")[:1]), counts)
