"""What words mean in a library of tagged files, indexed for real."""

import os
import random
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from skipplay.config.settings import Settings
from skipplay.errors import SkipplayError
from skipplay.library.index import index_folder, reading
from skipplay.query import matching
from skipplay.stations.asking import Asking
from skipplay.stations.store import Store
from tests.conftest import new_home
from tests.signals import song

DAVIS = {"artist": "Miles Davis", "album": "Kind of Blue", "genre": "Cool Jazz", "date": "1959-08-17"}
MARLEY = {"artist": "Bob Marley", "album": "Exodus", "genre": "Roots Reggae", "date": "1977"}
LIBRARY = {
    "a/what": {**DAVIS, "title": "So What", "track": "2/5", "disc": "1"},
    "a/green": {**DAVIS, "title": "Blue in Green", "track": "10", "disc": "1"},
    "a/flamenco": {**DAVIS, "title": "Flamenco Sketches", "track": "1", "disc": "2", "mood": "Relaxed"},
    "b/jamming": {**MARLEY, "title": "Jamming"},
    "b/exodus": {**MARLEY, "title": "Exodus"},
    "c/dub": {"artist": "King Tubby", "title": "Café Dub", "album": "Greatest Hits", "genre": "Dub", "date": "1981"},
    "c/reggae": {"artist": "The Rappers", "title": "Reggae", "genre": "Hip Hop", "date": "1994", "bpm": "140"},
    "c/sunny": {
        "artist": "Bobby Hebb",
        "title": "Sunny",
        "album": "Greatest Hits",
        "album_artist": "Bobby Hebb",
        "genre": "Soul",
        "date": "1966",
        "bpm": "80",
    },
    "d/hells": {"artist": "AC/DC", "title": "Hell’s Bells", "genre": "Hard Rock", "album_artist": "Various"},  # noqa: RUF001
    "d/air": {"artist": "Some Players", "title": "Air (Live)", "genre": "Baroque", "composer": "J. S. Bach"},
}


@pytest.fixture(scope="module")
def indexed():
    made = new_home()
    for number, (name, tags) in enumerate(LIBRARY.items()):
        song(made.music / f"{name}.flac", number, **tags)
    os.utime(made.music / "c/dub.flac", (1e9, 1e9))
    made.index(made.music)
    yield made
    made.close()


@pytest.fixture
def asking(home, indexed):
    shutil.copytree(indexed.path / "cache", home.path / "cache")
    with reading(index_folder(Settings())) as index, Store() as store:
        yield Asking(index, store, Settings(), str(indexed.music))


def played(asking, query):
    return asking.to_play([query], now=True).tracks


def names(tracks):
    return " ".join(Path(track.place.path).stem for track in tracks)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("reggae", "dub exodus jamming"),
        ("REGGAE music", "dub exodus jamming"),
        ("rap", "reggae"),
        ("hip-hop", "reggae"),
        ("classical", "air"),
        ("jazz or soul", "flamenco green sunny what"),
        ("70s", "exodus jamming"),
        ("seventies reggae", "exodus jamming"),
        ("reggae not 70s", "dub"),
        ("miles davis", "flamenco green what"),
        ("davis", "flamenco green what"),
        ("rappers", "reggae"),
        ("sunny", "sunny"),
        ("so what by miles davis", "what"),
        ("so what by miles", "what"),
        ("some jazz please", "flamenco green what"),
        ("bob marley or king tubby", "dub exodus jamming"),
        ("artist:marley or artist:hebb", "exodus jamming sunny"),
        ("reggae but not tubby", "exodus jamming"),
        ("tubby hits", "dub"),
        ("bobby hebb greatest", "sunny"),
        ('"miles" -green', "flamenco what"),
        ("acdc", "hells"),
        ("ac dc", "hells"),
        ("hell's bells", "hells"),
        ("cafe dub", "dub"),
        ("artist:bob", "exodus jamming sunny"),
        ("artist:bob marley ^title:jam", "exodus"),
        ("album:blue track:2..10", "green what"),
        ("disc:2", "flamenco"),
        ("albumartist:various", "hells"),
        ("composer:bach", "air"),
        ("genre:rock", "hells"),
        ("year:1960..1979 -reggae", "sunny"),
        ("bpm:100..", "reggae"),
        ("path:./d -live", "hells"),
        ("path:b/jamming.flac", "jamming"),
        ("added:2001", "dub"),
        ("added:-1w reggae", "exodus jamming"),
        ("unplayed soul", "sunny"),
    ],
)
def test_which_tracks_a_query_means(asking, query, expected):
    reading, _ = asking.lookup.read(query)
    assert sorted(names(asking.lookup.best(reading.conditions, 50)).split()) == expected.split()


@pytest.mark.parametrize("query", ["title:e", "artist:i year:1950..", "path:a -so", "^album:blue ^any:dub"])
def test_the_first_few_matches_are_those_that_the_whole_list_begins_with(asking, monkeypatch, query):
    monkeypatch.setattr(matching, "_A_FEW", 2)
    monkeypatch.setattr(matching, "_BATCH", 4)
    matcher, conditions = asking.lookup.matcher, asking.lookup.read(query)[0].conditions
    assert matcher.best(conditions, 2) == matcher.index.playable(matcher.fit(conditions).nonzero()[0].tolist())[:2]


def test_a_tag_speaks_for_a_mood_and_a_tempo(asking):
    assert names(played(asking, "calm jazz")).split().count("flamenco") == 1
    assert "reggae" in names(played(asking, "fast"))
    assert "sunny" not in names(played(asking, "fast"))


@pytest.mark.parametrize(
    ("query", "other"), [("reggae", "reggae"), ("exodus", "exodus jamming"), ("greatest hits", "dub|sunny")]
)
def test_the_reply_says_how_to_get_the_other_reading(asking, query, other):
    instead = asking.to_play([query], now=True).reading.partition(", say ")[2]
    assert " ".join(sorted(names(played(asking, instead)).split())) in other.split("|")
    assert played(asking, instead) != played(asking, query)


def test_an_album_is_in_disc_and_track_order(asking):
    found = asking.to_play(["kind of blue"], now=True)
    assert (names(found.tracks), found.reading) == ("what green flamenco", "read as the album Kind of Blue")


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("regae", "did you mean reggae?"),
        ("miles davsi", "did you mean miles davis?"),
        ("artsit:marley", "did you mean artist:"),
        ("mood:hapy", "did you mean happy?"),
        ("qwzx", "try fewer words"),
        ("year:soon", "year: takes 1975"),
        ("loved", "no track is loved"),
        ("female vocals", "run skipplay model install"),
    ],
)
def test_words_that_mean_nothing_say_why(asking, query, said):
    with pytest.raises(SkipplayError, match=said):
        asking.to_play([query], now=True)


def test_separate_words_are_one_query_unless_they_are_files_or_only_make_sense_apart(asking):
    def seeded(*words):
        return asking.to_seed((), words, None, None)

    assert seeded("70s", "reggae").wish.words == ("decade:1970s genre:reggae",)
    assert names(seeded("a/what.flac", "b/jamming.flac").tracks) == "what jamming"
    assert names(seeded("so what", "jamming").tracks) == "what jamming"
    with pytest.raises(SkipplayError, match="nothing in the library matches 60s reggae"):
        seeded("60s", "reggae")
    with pytest.raises(SkipplayError, match="nothing in the library matches"):
        seeded("tubby", "jamming")


def test_while_the_library_is_being_read_no_song_stands_in_for_a_genre(asking):
    with asking.lookup.matcher.index.db as db:
        db.execute("UPDATE files SET state = 0 WHERE id IN (SELECT file FROM terms WHERE value = 'dub')")
        db.execute("DELETE FROM terms WHERE field = 'genre' AND value IN ('dub', 'roots reggae')")
    with pytest.raises(SkipplayError, match="still being analysed"):
        played(asking, "reggae")


def test_no_query_fails_but_with_a_message(asking):
    pieces = [
        *"\"'^-:=.,/%_*()\\\0\udcff ",
        "..",
        "é",
        "jazz",
        "70s",
        "no",
        "artist:",
        "path:",
        "is:",
        "year:",
        "NEAR",
        "1",
    ]
    chance, answered = random.Random(2), 0
    for _ in range(1500):
        with suppress(SkipplayError):
            answered += "tracks" in asking.lookup.search("".join(chance.choices(pieces, k=chance.randint(1, 6))))
    assert answered > 500
