"""CUE sheets: the tracks inside one audio file."""

import os
import re
from collections.abc import Callable, Collection
from functools import partial
from itertools import count
from typing import NamedTuple
from unicodedata import normalize

from skipplay.errors import SkipplayError
from skipplay.library.names import count_in, year_in
from skipplay.library.scan import is_audio
from skipplay.library.tag_text import storable
from skipplay.library.track import Tags
from skipplay.text import folded, printable, read_text

_TIME = re.compile(r"(\d{1,4}):([0-5]?\d):([0-6]?\d|7[0-4])", re.ASCII)
_REMARKS = ("GENRE", "DATE", "DISCNUMBER", "COMPOSER")
_FRAMES_A_SECOND = 75
LARGEST_SHEET = 2**20


class Part(NamedTuple):
    start_s: float = 0
    end_s: float | None = None
    tags: Tags = Tags()

    @property
    def is_cut(self) -> bool:
        return bool(self.start_s or self.end_s)


def read_sheets(
    folder: str, names: Collection[str], code_page: str | None = None
) -> tuple[dict[str, list[Part]], dict[str, str]]:
    """The parts of each audio file that has a sheet, and what is wrong with each sheet that cannot be used."""
    parts, broken = dict[str, list[Part]](), dict[str, str]()
    for name in names:
        if name.lower().endswith(".cue"):
            path = os.path.join(folder, name)
            try:
                if not os.path.isfile(path):
                    raise SkipplayError("it is not a file")
                audio_names = list(filter(is_audio, names))
                found = parse(
                    read_text(path, LARGEST_SHEET, code_page), name, audio_names, partial(_lasts_beyond, folder)
                )
                parts |= {file: own for file, own in found.items() if len(own) >= len(parts.get(file, ()))}
            except (SkipplayError, OSError) as error:
                broken[name] = printable(f"CUE sheet not used: {error}")
    return parts, broken


def parse(
    sheet: str, name: str, audio_names: Collection[str], lasts_beyond: Callable[[str, float], bool] = lambda *_: True
) -> dict[str, list[Part]]:
    """The parts of each file beside the sheet called `name`. A file that holds one track is one part."""
    album: dict[str, str] = {}
    fields, file, audio = album, "", True
    starts: dict[str, list[tuple[float, dict[str, str]]]] = {}
    unplaced = 0
    for number, line in enumerate(sheet.split("\n"), 1):
        word, rest = _first_word(line)
        if word == "REM":
            word, rest = _first_word(rest)
            word = word if word in _REMARKS else ""
        if word == "FILE":
            file = _unquoted(re.sub(r"\s+(WAVE|MP3|AIFF|FLAC|BINARY|MOTOROLA)$", "", rest, flags=re.IGNORECASE))
        elif word == "TRACK":
            _check_placed(unplaced)
            fields, audio = {}, not re.search("MODE|CDI|CDG", rest, re.IGNORECASE)
            unplaced = number if audio else 0
        elif word in ("TITLE", "PERFORMER", "SONGWRITER", *_REMARKS):
            fields[word] = normalize("NFC", storable(_unquoted(rest)))
        elif word == "INDEX" and audio and _first_word(rest)[0].lstrip("0") == "1":
            earlier = starts.setdefault(file, [])
            start_s = _seconds(_first_word(rest)[1], number)
            if not unplaced or (earlier and start_s <= earlier[-1][0]):
                raise SkipplayError(f"line {number}: INDEX 01 must follow a TRACK and be later than the one before")
            earlier.append((start_s, fields))
            unplaced = 0
    _check_placed(unplaced)
    if not starts:
        raise SkipplayError("it has no TRACK with an INDEX 01")
    parts, numbers = dict[str, list[Part]](), count(1)
    for file, tracks in starts.items():
        ends = [*(start_s for start_s, _ in tracks[1:]), None]
        cut = [
            Part(start_s, end_s, _tags(own, album, next(numbers)))
            for (start_s, own), end_s in zip(tracks, ends, strict=True)
        ]
        whole = Part(tags=cut[0].tags._replace(title=tracks[0][1].get("TITLE", "")))
        found = _audio_files(file, name, audio_names, only=len(starts) == 1)
        if not found and len(starts) == len(audio_names) == 1:
            found = [only for only in audio_names if lasts_beyond(only, cut[-1].start_s)]
        parts |= dict.fromkeys(found, cut if len(cut) > 1 else [whole])
    if not parts:
        raise SkipplayError(f"it names {next(iter(starts))}, which is not in its folder")
    return parts


def _check_placed(track_line: int) -> None:
    if track_line:
        raise SkipplayError(f"line {track_line}: this TRACK has no INDEX 01")


def _first_word(line: str) -> tuple[str, str]:
    word, rest, *_ = *line.strip().split(None, 1), "", ""
    return word.upper(), rest


def _unquoted(text: str) -> str:
    return text[1:-1].strip() if len(text) > 1 and text[0] in '"“' and text[-1] in '"”' else text


def _seconds(text: str, line: int) -> float:
    if not (found := _TIME.fullmatch(text)):
        raise SkipplayError(f"line {line}: {text!r} is not minutes:seconds:frames")
    return int(found[1]) * 60 + int(found[2]) + int(found[3]) / _FRAMES_A_SECOND


def _tags(own: dict[str, str], album: dict[str, str], position: int) -> Tags:
    def given(*fields: str) -> tuple[str, ...]:
        return tuple(filter(None, (each.get(field) for each in (own, album) for field in fields)))[:1]

    return Tags(
        title=own.get("TITLE") or f"Track {position}",
        artists=given("PERFORMER"),
        album=album.get("TITLE", ""),
        album_artist=album.get("PERFORMER", ""),
        genres=given("GENRE"),
        composers=given("COMPOSER", "SONGWRITER"),
        year=year_in(given("DATE")),
        number=position,
        disc=count_in(given("DISCNUMBER")),
    )


def _audio_files(named: str, sheet_name: str, audio_names: Collection[str], *, only: bool) -> list[str]:
    """Sheets outlive a change of format or of letter case, and a rename together with their file."""

    def stem(name: str) -> str:
        return folded(os.path.splitext(name)[0])

    named = re.split(r"[\\/]", named)[-1]
    same_stem = [name for name in audio_names if stem(name) == stem(named)]
    return same_stem or [name for name in audio_names if only and stem(sheet_name) in (stem(name), folded(name))]


def _lasts_beyond(folder: str, name: str, time_s: float) -> bool:
    from skipplay.library.tags import read_length  # few scans need mutagen

    return not 0 < read_length(os.path.join(folder, name)) <= time_s
