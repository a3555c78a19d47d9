"""Text from tags that claim to be Latin-1, which old taggers filled with whatever the computer used."""

import re
from collections.abc import Sequence
from contextlib import suppress

from skipplay.text import decoded

# No Western name has a long run of accented letters, or only such letters, or the bytes that begin Japanese kana.
_NOT_WESTERN = re.compile(
    rb"(?<![A-Za-z\x80-\xff])[\x80-\xff]{4}|[\x80-\xff]{5}"
    rb"|^[^A-Za-z]*[\x80-\xff]{3}[^A-Za-z]*$|[\x81-\x83\x8d\x8f\x90\x9d]"
)
# A sign inside a word is a letter of another code page, but too little to guess which.
_DOUBTFUL = re.compile(rb"[A-Za-z\xc0-\xff][\xa1-\xa8\xac\xaf\xb1-\xb3\xb6\xb8\xb9\xbc-\xbf][A-Za-z\xc0-\xff]")
_PUNCTUATION = re.compile(rb"[\x85\x91-\x97\xa0\xa1\xab\xb7\xbb\xbf\xd7]{2,}")


def mended(texts: Sequence[str], encoding: str | None) -> tuple[dict[str, str], bool]:
    """Those of one file's texts that should read otherwise; and whether they were in a foreign code page."""
    changes, left = {}, {}
    for text, data in _as_bytes(texts).items():
        try:
            changes[text] = data.decode()  # true Latin-1 is as good as never valid UTF-8
        except UnicodeDecodeError:
            left[text] = data
    is_plainly_foreign = any(_NOT_WESTERN.search(_PUNCTUATION.sub(b" ", data)) for data in left.values())
    is_foreign = is_plainly_foreign or any(map(_DOUBTFUL.search, left.values()))
    if is_plainly_foreign and not encoding:
        changes |= zip(left, decoded(b"\n".join(left.values())).split("\n"), strict=False)
    else:
        code_page = encoding if encoding and is_foreign else "cp1252"
        changes |= {text: data.decode(code_page, "surrogateescape") for text, data in left.items()}
    return {text: storable(better) for text, better in changes.items() if better != text}, is_foreign


def _as_bytes(texts: Sequence[str]) -> dict[str, bytes]:
    """Of those that may have been read a byte to a letter. FFmpeg and file names leave such bytes undecoded."""
    found = {}
    for text in texts:
        if not text.isascii():
            is_undecoded = re.search("[\udc80-\udcff]", text)
            with suppress(UnicodeEncodeError):
                found[text] = text.replace("\n", " ").encode("utf-8" if is_undecoded else "latin-1", "surrogateescape")
    return found


def storable(text: str) -> str:
    """A byte that fits no encoding becomes its Latin-1 letter, so that two names never become one."""
    return re.sub("[\udc80-\udcff]", lambda byte: chr(ord(byte[0]) - 0xDC00), text)
