"""The genres, moods and sounds that a listener may ask for: what else each is called, and how it is heard."""

from collections.abc import Mapping
from typing import NamedTuple

from skipplay.text import bare


class Word(NamedTuple):
    """`heard` weighs the network's logits and the measured qualities. A track fits if the sum is over `least`.

    With no `least`, the word is a matter of degree, and fits the tracks at hand that have most of it.
    """

    synonyms: str = ""  # with commas between; a tag that holds one counts too
    heard: Mapping[str, float] = {}
    least: float | None = None
    kinds: str = ""  # narrower tags that count
    bpm: tuple[int, int] | None = None  # where a track has that tag, it decides

    @property
    def tags(self) -> list[str]:
        return _listed(f"{self.synonyms}, {self.kinds}")


GENRES = {
    "rock": Word("rock and roll, rock n roll", {"rock": 1, "metal": -0.3}, 0.3, "grunge, britpop, rockabilly"),
    "pop": Word("", {"pop": 1}, -1.3, "synthpop, electropop, europop"),
    "jazz": Word("jazzy", {"jazz": 1, "instrumental": -0.3, "ambient": -0.2}, 1.5, "bebop, bop, swing, big band"),
    "blues": Word("bluesy", {"blues": 1}, -1.7),
    "metal": Word("heavy metal", {"metal": 0.5, "heavy metal": 0.5}, -3, "thrash, metalcore, doom, grindcore"),
    "country": Word("country and western", {"country": 1}, -2.3, "bluegrass, americana, honky tonk"),
    "hip-hop": Word("hip hop, rap", {"hip-hop": 1}, -1.5, "trap, gangsta, grime"),
    # The network has no tag for these three.
    "classical": Word(
        "klassik, classique, clasica",
        {"instrumental": 1, "beautiful": 0.5, "electronic": -0.3, "chillout": -0.3, "jazz": -0.2, "guitar": -0.3}
        | {"00s": -0.5, "bass": -0.4},
        2.5,
        "baroque, opera, symphony, chamber music, concerto, sonata, renaissance",
    ),
    "disco": Word("", {"dance": 0.4, "funk": 0.3, "70s": 0.3, "80s": 0.2, "hip-hop": -0.2}, -2.2),
    "reggae": Word(
        "",
        {"soul": 0.3, "funk": 0.4, "chill": 0.4, "hip-hop": -0.1, "bass": 0.5, "loudness": -0.3},
        -2.2,
        "dub, rocksteady, dancehall",
    ),
    "electronic": Word(
        "electronica, electro, edm",
        {"electronic": 1},
        -1.2,
        "techno, house, trance, idm, dubstep, drum and bass, downtempo, trip hop, synthwave, breakbeat",
    ),
    "dance": Word("", {"dance": 1}, -1.7, "house, techno, trance, eurodance, edm"),
    "house": Word("", {"house": 1}, -2.3),
    "ambient": Word("", {"ambient": 1}, -1.7),
    "soul": Word("", {"soul": 1}, -1.5, "motown"),
    "funk": Word("funky", {"funk": 1}, -2),
    "r&b": Word("rnb, r and b, rhythm and blues", {"rnb": 1}, -1.8),
    "folk": Word("folky", {"folk": 1}, -1.8),
    "punk": Word("punk rock", {"punk": 1}, -1.7),
    "indie": Word("", {"indie": 1}, -1.7),
    "indie rock": Word("", {"indie rock": 1}, -2.8),
    "indie pop": Word("", {"indie pop": 1}, -3.2),
    "alternative": Word("alt", {"alternative": 1}, -2.1),
    "alternative rock": Word("alt rock", {"alternative rock": 1}, -2.8),
    "classic rock": Word("", {"classic rock": 1}, -2),
    "hard rock": Word("", {"hard rock": 1}, -2.3),
    "progressive rock": Word("prog, prog rock", {"progressive rock": 1}, -2.3),
    "experimental": Word("avant garde", {"experimental": 1}, -2.2),
    "oldies": Word("", {"oldies": 1}, -2),
    "easy listening": Word("lounge", {"easy listening": 1}, -3.2),
    "soundtrack": Word("soundtracks, ost, film score"),
}

_VOICE = {"female vocalists": 0.3, "male vocalists": 0.3, "instrumental": -1}
MOODS = {
    "calm": Word(
        "relaxing, relaxed, relax, peaceful, mellow, gentle, soothing, soft, sleep, sleepy, tranquil, serene",
        {"mellow": 0.5, "beautiful": 0.3, "chill": 0.2, "party": -0.5}
        | {"loudness": -0.5, "pace": -0.3, "brightness": -0.2, "bass": -0.2},
    ),
    "chill": Word(
        "chillout, chill out, chilled, laid back", {"chill": 0.5, "chillout": 0.4, "mellow": 0.3, "loudness": -0.2}
    ),
    "sad": Word(
        "melancholy, melancholic, sorrowful, mournful, depressing, gloomy",
        {"sad": 1, "happy": -0.3, "party": -0.3, "pace": -0.1, "bass": -0.1, "loudness": -0.1},
    ),
    "happy": Word(
        "cheerful, joyful, joy, upbeat, uplifting, feel good, fun, sunny",
        {"happy": 1, "catchy": 0.3, "sad": -0.5, "bass": 0.1, "brightness": 0.1, "loudness": 0.1},
    ),
    "party": Word("danceable, dancing, club", {"party": 1, "dance": 0.3, "bass": 0.3, "loudness": 0.1}),
    "energetic": Word(
        "energy, lively, powerful, intense, workout, gym, running",
        {"party": 0.4, "mellow": -0.6, "beautiful": -0.3, "loudness": 0.5, "pace": 0.3},
    ),
    "aggressive": Word(
        "angry, heavy, fierce", {"metal": 0.4, "punk": 0.3, "mellow": -0.5, "loudness": 0.4, "brightness": 0.3}
    ),
    "dark": Word(
        "brooding, ominous, solemn, moody", {"experimental": 0.4, "ambient": 0.3, "happy": -0.8, "brightness": -0.4}
    ),
    "beautiful": Word("pretty, lovely, dreamy", {"beautiful": 1}),
    "romantic": Word("sexy, sensual", {"sexy": 0.6, "beautiful": 0.4, "mellow": 0.3, "party": -0.3}),
    "catchy": Word("", {"catchy": 1}),
    "fast": Word("quick, uptempo", {"pace": 1, "punk": 0.2, "dance": 0.2, "mellow": -0.5}, bpm=(125, 999)),
    "slow": Word("ballad, ballads", {"pace": -1, "punk": -0.2, "dance": -0.2, "mellow": 0.5}, bpm=(1, 90)),
    "loud": Word("noisy", {"loudness": 1}),
    "quiet": Word("", {"loudness": -1}),
    "bright": Word("", {"brightness": 1}),
    "bassy": Word("bass heavy, pounding", {"bass": 1}),
    "instrumental": Word("instrumentals, no vocals, no lyrics, no singing, focus, study", {"instrumental": 1}, -2.8),
    "vocals": Word("vocal, singing, lyrics", _VOICE, 1.2),
    "female vocals": Word(
        "female, female vocal, female vocalist, female vocalists, female singer, female singers, female voice, women",
        {"female vocalists": 1},
        -2,
    ),
    "male vocals": Word(
        "male, male vocal, male vocalist, male vocalists, male singer, male singers, male voice",
        {"male vocalists": 1, "female vocalists": -0.7, "instrumental": -0.4},
        -0.3,
    ),
    "acoustic": Word("unplugged", {"acoustic": 1}, -3),
    "guitar": Word("guitars", {"guitar": 1}, -3.4),
}

# For a track with no year. The network knows no other decades.
DECADES = {
    1960: Word("", {"60s": 1}, -2.6),
    1970: Word("", {"70s": 1}, -2.6),
    1980: Word("", {"80s": 1}, -2.1),
    1990: Word("", {"90s": 1}, -3),
    2000: Word("", {"00s": 1}, -3.7),
}

# What `is:` takes.
STATES = {
    "loved": Word("loves, favourites, favorites, favourite, favorite"),
    "liked": Word(),
    "unplayed": Word("unheard, never played, never heard"),
    "forgotten": Word("neglected"),
    "christmas": Word("xmas"),
}

_TABLES = {"genre": GENRES, "mood": MOODS, "is": STATES}


def squeezed(phrase: str) -> str:
    return bare(phrase).replace(" ", "")


def _listed(phrases: str) -> list[str]:
    return [phrase.strip() for phrase in phrases.split(",") if phrase.strip()]


# Each way to say a word, with its field and its name.
PHRASES = {
    phrase: (field, name)
    for field, table in _TABLES.items()
    for name, word in table.items()
    for phrase in (name, *_listed(word.synonyms))
}
_BY_LETTERS = {squeezed(phrase): meaning for phrase, meaning in PHRASES.items()}


def meaning_of(phrase: str) -> tuple[str, str] | None:
    """Its field and its name, however it is spaced or hyphenated."""
    return _BY_LETTERS.get(squeezed(phrase))


def word_for(phrase: str) -> Word | None:
    meaning = meaning_of(phrase)
    return _TABLES[meaning[0]][meaning[1]] if meaning else None
