"""What a file's path says of it, for a file with no tags. A wrong artist is worse than none."""

import os
import re

from skipplay.library import credits, tag_text
from skipplay.library.names import DISC
from skipplay.library.track import Tags
from skipplay.text import folded

_PLACE = r"(?:(?:track|titel|piste|pista|no\.?) ?)?(?:\d{1,2}[-.])?\d{1,3}|[a-h]\d{1,2}|aa|side (?:[a-h1-8]|one|two)"
_LEADING_PLACE = re.compile(
    rf"^(?:\d-\d\d |[(\[](?:{_PLACE})[)\]] ?|(?:{_PLACE}) ?[-.)_]+ ?|[a-d] - "
    r"|0\d |(?:\d\d|[a-d]\d) (?!.* - ))(?=.*\w)",
    re.IGNORECASE,
)
_LOOKS_LIKE_A_PLACE = re.compile(r"[bdeh]\d\d|u2|a-ha", re.IGNORECASE)  # artists, all the same
_DATE = re.compile(r"[(\[]?(?:19|20)\d\d(?:[-._]\d\d){0,2}[)\]]?")
# What follows a dash inside a title.
_VERSION = re.compile(
    r"(.* )?(live|remaster\w*|edit|mix|remix|version|demo|acoustic|instrumental|mono|reprise)( \d+)?"
    r"|(part|pt\.?|mvt\.?|movement) ?(\d+|[ivx]+|one|two|three)\b.*|[ivx]+\. .*"
    r"|(allegro|allegretto|adagio|andante|largo|presto)\b.*"
)
_PART_OF_AN_ALBUM = re.compile(r"side ?[a-h1-8]|flac|mp3|wav|aac|ogg|alac|v0|\d{3} ?k(bps)?|320", re.IGNORECASE)
_SHELVES = re.compile(
    r"(?:(?:my|new|old|all|more|other|itunes|amazon|google play|telegram|whatsapp"
    r"|classic|hard|heavy|soft|prog\w*|punk|indie|alternative|deep|smooth|acid|death|black|folk) )*"
    r"(?:downloads?|music|musik|musique|musica|media|audio|songs?|tracks?|mp3s?|flacs?|lossless|lossy|files|library"
    r"|albums|singles|eps|live|bootlegs?|rips?|vinyl|cds?|tapes?|soundtracks?|osts?|mix(?:es|tapes)?|playlists?"
    r"|collections?|discography|artists|genres|favou?rites|misc\w*|stuff|unsorted|sorted|incoming|inbox|te?mp"
    r"|imports?|backups?|archive|torrents?|complete|soulseek|bandcamp|youtube|spotify|itunes|desktop|documents|shared?"
    r"|public|podcasts?|audiobooks?|recordings|new|old|other|folder|usb|ipod|phone|car"
    r"|rock|pop|jazz|blues|classical|metal|folk|country|electronic|dance|hip.?hop|rap|reggae|soul|funk|punk|indie"
    r"|alternative|ambient|techno|house|world|latin|r&b|oldies|trance|dubstep|edm|electronica|disco|gospel|opera|ska"
    r"|christmas)"
    r"(?: (?:music|media|library|folder|files|downloads|\(\d+\)))*|\w|0-9|\w ?- ?\w|(?:19|20)?\d0'?s|\W*"
)


def filled(tags: Tags, relative: str) -> Tags:
    if tags.title and tags.artists and tags.album:
        return tags
    guessed = from_path(relative)
    return tags.over(guessed._replace(credited=(), also=()) if tags.artists else guessed)


def from_path(relative: str) -> Tags:
    """The path is the part below the library's folder."""
    better, _ = tag_text.mended([part for part in relative.split("/") if not part.isprintable()], None)
    *folders, name = (better.get(part, part) for part in relative.split("/"))
    owner, album = _from_folders([folder for folder in folders if not _is_part_of_an_album(folder)])
    artist, title = _from_name(os.path.splitext(name)[0])
    return credits.tidied(Tags(title, credits.split_artists([artist]) or credits.split_artists([owner]), album))


def _from_name(stem: str) -> tuple[str, str]:
    """Of `Artist - Title`, with a place before either, and perhaps an album before that."""
    stem = stem.replace("_", " ") if "_-_" in stem else stem
    parts = re.split(" [-\u2013\u2014] ", stem)
    if not _LOOKS_LIKE_A_PLACE.fullmatch(parts[0]):
        parts = re.split(" [-\u2013\u2014] ", _LEADING_PLACE.sub("", stem))
    if len(parts) < 2 or _DATE.fullmatch(parts[0]) or (len(parts) == 2 and _VERSION.fullmatch(folded(parts[1]))):
        return "", " - ".join(parts)
    places = [at for at, part in enumerate(parts[1:-1], 1) if re.fullmatch(_PLACE, part, re.IGNORECASE)]
    return parts[0], " - ".join(parts[places[0] + 1 if places else 1 :])


def _from_folders(folders: list[str]) -> tuple[str, str]:
    """Of `Artist/Album`, `Artist/Albums/Album` or `Artist - Album`."""
    if not folders or _SHELVES.fullmatch(folded(folders[-1])):
        return ("", "") if len(folders) < 2 or _is_shelf(folders[-2]) else (folders[-2], "")
    artist, dash, album = folders[-1].partition(" - ")
    above = folders[-2] if len(folders) > 1 else ""
    if len(folders) > 2 and re.fullmatch("(studio )?albums|singles|eps|live", folded(above)):
        above = folders[-3]
    if dash and not _is_shelf(artist) and (_is_shelf(above) or folded(artist) == folded(above)):
        return artist, album
    if _is_shelf(above):
        return "", ""
    return re.split(r"(?i) - | [(\[]?discography", above)[0], folders[-1]


def _is_part_of_an_album(folder: str) -> bool:
    return bool(DISC.fullmatch(folder) or _PART_OF_AN_ALBUM.fullmatch(folder))


def _is_shelf(folder: str) -> bool:
    return bool(_SHELVES.fullmatch(folded(folder)) or _DATE.fullmatch(folder) or re.fullmatch(r"\d{1,2}", folder))
