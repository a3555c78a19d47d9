import os
import random
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

import pytest

from skipplay.config import file
from skipplay.config.actions import ACTIONS
from skipplay.config.settings import KEYS, Settings
from skipplay.errors import SkipplayError
from skipplay.evaluation import labels
from skipplay.library import credits, cue, layouts, m3u, names, playlists
from skipplay.library.exclusions import Exclusions
from skipplay.library.track import Place, Tags, Track, id_from_text, id_text
from skipplay.protocol.commands import parse_line
from skipplay.text import folded, printable

EXAMPLE = Path(__file__).parent.parent / "config.example.toml"
SHEET = """REM GENRE Jazz
PERFORMER "The Band"
TITLE "Live"
FILE "live.wav" WAVE
  TRACK 01 AUDIO
    TITLE "One"
    INDEX 01 00:00:00
  TRACK 02 AUDIO
    TITLE "Two"
    PERFORMER "A Guest"
    INDEX 00 01:58:00
    INDEX 01 02:00:15
"""
SAVED_AS = {
    "plain": str,
    "CRLF and a BOM": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "empty rows": lambda text: "\n" + text.replace("\n", " \n\n"),
    "no last newline": str.rstrip,
}
saved_any_way = pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)


def written(path, text):
    path.write_bytes(text.encode(errors="surrogateescape"))
    return str(path)


def listed(playlist):
    return [entry.path for entry in playlists.read(playlist)[0]]


def mangled(text, chance):
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(chance.randint(1, 5)):
        junk = chance.choice(
            ["", '"', "\n", "\t", "[", "{", "99999999999", "-1", "é", "²", "\x1b", "\udcff", "=", ",", *pieces]
        )
        pieces[chance.randrange(len(pieces))] = junk
    return "".join(pieces)


def test_the_example_config_is_the_defaults_and_names_every_key():
    assert file.read(str(EXAMPLE)) == Settings()
    text = EXAMPLE.read_text()
    for key in (*KEYS, *ACTIONS):
        assert re.search(rf"^(# )?({key.split('.')[-1]} =|\[{key}\])", text, re.MULTILINE), key
    assert all(f'# {name} = "{action.key}"' in text for name, action in ACTIONS.items())


@saved_any_way
def test_a_config_as_people_write_it(tmp_path, save):
    text = 'Heuristic = "d"\nartist-gap = 2\nrepeat_after = "12 Hours"\n[Analysis]\nexcerpts = 1\n'
    settings = file.read(written(tmp_path / "c.toml", save(text)))
    assert (settings.heuristic, settings.rules.album_gap, settings.repeat_after, settings.excerpts) == (
        "D",
        2,
        43200,
        1,
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("heuristik = 'D'", "did you mean heuristic"),
        ("heuristic = 'E'", "heuristic must be one of adaptive, A, B, C, D"),
        ("artist_gap = 2.5", "artist_gap must be a whole number"),
        ("artist_gap = true", "artist_gap must be a whole number"),
        ("excerpts = 1", "did you mean analysis.excerpts"),
        ("repeat_after = 3", "with its unit"),
        ("library = ['Music']", "start with / or ~"),
        ("measure = 'custom'", r"needs a \[weights\]"),
        ("[weights]\ng2 = 1", "g1, fp"),
        ("measure = ", "not valid TOML"),
        pytest.param("a = " + "[" * 5000 + "]" * 5000, "nested too deeply", id="nested"),
        ("tag_encoding = 'russian'", "such as cp1251"),
    ],
)
def test_a_bad_config_names_the_file_the_key_and_the_choices(tmp_path, text, said):
    with pytest.raises(SkipplayError, match=rf"c\.toml.*{said}"):
        file.read(written(tmp_path / "c.toml", text))


@pytest.mark.parametrize(
    ("credit", "artists"),
    [
        ("X feat. Y", "X|Y"),
        ("X (Ft. Y)", "X|Y"),
        ("X; Y;x", "X|Y"),
        ("X / Y", "X|Y"),
        ("AC/DC", "AC/DC"),
        ("Simon & Garfunkel", "Simon & Garfunkel"),
        ("Earth, Wind & Fire", "Earth, Wind & Fire"),
        ("Little Feat", "Little Feat"),
        ("Sunn O)))", "Sunn O)))"),
        ("<Unknown>", ""),
        ("Unknown Artist", ""),
        ("various artists", ""),
        (" ", ""),
    ],
)
def test_artist_credits(credit, artists):
    assert "|".join(credits.split_artists([credit])) == artists


def test_spellings_of_a_name_share_a_key():
    spellings = ["The Björk", "BJÖRK", unicodedata.normalize("NFD", "Björk"), "bjork", "Björk, The"]
    assert len(set(map(names.key, spellings))) == 1
    assert names.key("Björk") != names.key("Bjorn")


@pytest.mark.parametrize(
    ("path", "artists", "title"),
    [
        ("Xi - Song.mp3", ("Xi",), "Song"),
        ("03 - Xi - Song.mp3", ("Xi",), "Song"),
        ("Xi/Album/01 - Song.mp3", ("Xi",), "Song"),
        ("Xi/Album/CD1/01. Song.mp3", ("Xi",), "Song"),
        ("Various Artists/Hits/Song.mp3", (), "Song"),
        ("misc/1979.mp3", (), "1979"),
        ("50 Cent - Song.mp3", ("50 Cent",), "Song"),
        ("Xi/Album/01 Song.mp3", ("Xi",), "Song"),
        ("Downloads/Album/Song.mp3", (), "Song"),
        ("My Music/New folder (2)/Song.mp3", (), "Song"),
        ("Rock/Misc/Song.mp3", (), "Song"),
        ("2019/March/Song.mp3", (), "Song"),
        ("Downloads/Zed - Album (1999) [FLAC]/03. Song.mp3", ("Zed",), "Song"),
        ("Zed/1999 - Album/Disc 2 - Extras/2-03 Song.mp3", ("Zed",), "Song"),
        ("Jazz/Zed/Albums/Blue/Track 03 - Song.mp3", ("Zed",), "Song"),
        ("Zed/Singles/Song.mp3", ("Zed",), "Song"),
        ("Zed/Album/A1 - Song.mp3", ("Zed",), "Song"),
        ("Vinyl/Album/B2. Song.mp3", (), "Song"),
        ("Zed/Album/04 - Song - Live.mp3", ("Zed",), "Song - Live"),
        ("Zed - Album - 04 - Song.mp3", ("Zed",), "Song"),
        ("Zed_Two_-_A_Song.mp3", ("Zed Two",), "A Song"),
        ("2019-05-01 - Song.mp3", (), "2019-05-01 - Song"),
        ("Zed/Album/01 - Song - Part 1.mp3", ("Zed",), "Song - Part 1"),
        ("Zed Discography/Album/FLAC/Side A/01 Song.mp3", ("Zed",), "Song"),
        ("Classic Rock/Zed/Song.mp3", (), "Song"),
        ("Kid Rock/Album/Song.mp3", ("Kid Rock",), "Song"),
        ("Vinyl/Side One - Song.mp3", (), "Song"),
        ("U2 - Song.mp3", ("U2",), "Song"),
        ("D12 - Song.mp3", ("D12",), "Song"),
        (os.fsdecode(b"Zo\xeb - Song.mp3"), ("Zoë",), "Song"),
    ],
)
def test_what_a_path_suggests(path, artists, title):
    assert layouts.from_path(path)[:2] == (title, artists)


def test_releases_of_a_song_share_a_key():
    def keys(title):
        return names.packed_keys(Tags(title, ("X",)), "a.mp3")

    assert keys("Song") == keys("song (2011 Remaster)") == keys("Song - Remastered 2009") == keys("Song [feat. Y]")
    assert keys("Song") != keys("Song (Live)")
    assert keys("Prelude No. 1") != keys("Prelude No. 2")


@pytest.mark.parametrize(
    ("pattern", "excluded"),
    [
        ("podcasts", True),
        ("Pod*/", True),
        ("*.MP3", True),
        ("**/Podcasts/**", True),
        ("/m/Podcasts", True),
        ("[Live]", True),
        ("cast", False),
        ("m", False),
        ("/Podcasts", False),
    ],
)
def test_path_patterns(pattern, excluded):
    assert Exclusions([pattern]).match("/m/Podcasts/[Live]/a.mp3", "Podcasts/[Live]/a.mp3", Tags()) is excluded


@saved_any_way
@pytest.mark.parametrize(
    "case", [str, lambda text: re.sub(r"^\s*\w+", lambda word: word[0].lower(), text, flags=re.MULTILINE)]
)
def test_a_cue_sheet(tmp_path, save, case):
    written(tmp_path / "x.cue", save(case(SHEET)))
    parts, broken = cue.read_sheets(str(tmp_path), ["x.cue", "Live.FLAC", "other.mp3"])
    assert not broken
    assert parts == {
        "Live.FLAC": [
            cue.Part(0, 120.2, Tags("One", ("The Band",), "Live", "The Band", ("Jazz",), number=1)),
            cue.Part(120.2, None, Tags("Two", ("A Guest",), "Live", "The Band", ("Jazz",), number=2)),
        ]
    }


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [("02:00:15", "2.00", "line 12"), ("02:00:15", "00:00:00", "later than"), ("live.wav", "gone.wav", "gone.wav")],
)
def test_a_bad_cue_sheet_says_why(old, new, said):
    with pytest.raises(SkipplayError, match=said):
        cue.parse(SHEET.replace(old, new), "x.cue", ["live.wav", "other.wav"])


@saved_any_way
def test_an_m3u(tmp_path, save):
    (tmp_path / "sub").mkdir()
    paths = [written(tmp_path / name, "") for name in ("a.mp3", "sub/b.mp3", "é #1.mp3", "d.mp3")]
    text = f"#EXTM3U\n#EXTINF:1,A\na.mp3\nsub\\b.mp3\n{Path(paths[2]).as_uri()}\n{paths[3]}\n"
    assert listed(written(tmp_path / "l.m3u", save(text))) == paths
    assert listed(written(tmp_path / "l.m3u", unicodedata.normalize("NFD", "é #1.mp3"))) == paths[2:3]


def test_any_name_survives_a_playlist(tmp_path):
    chance = random.Random(0)
    paths = {
        written(tmp_path / ("".join(chance.choices('a #%\n\r\\-"é\udcff?😀', k=4)) + chance.choice([".mp3", " "])), "")
        for _ in range(200)
    }
    playlist = m3u.write(Track(Place(path), title="x\n/etc/passwd") for path in paths)
    assert listed(written(tmp_path / "l.m3u8", playlist.decode())) == list(paths)


@saved_any_way
@pytest.mark.parametrize("separator", "\t,;")
def test_a_labels_file(tmp_path, save, separator):
    paths = [written(tmp_path / name, "") for name in ("a.mp3", "b.mp3")]
    text = 'My labels\nArtist|PATH|Genre\n"X, Y"|a.mp3|Rock\n|b.mp3|jazz\n'.replace("|", separator)
    assert labels.read(written(tmp_path / "l.tsv", save(text))) == [(paths[0], "rock", "X, Y"), (paths[1], "jazz", "")]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("path\tartist\n", "column genre"),
        ("path\tgenre\tartist\nb.mp3\tx\ty", r"line 2.*b\.mp3"),
        ("path,genre,artist\na.mp3,x,y\na.mp3,z,y", "twice"),
    ],
)
def test_a_bad_labels_file_says_why(tmp_path, text, said):
    written(tmp_path / "a.mp3", "")
    with pytest.raises(SkipplayError, match=said):
        labels.read(written(tmp_path / "l.tsv", text))


def test_requests_as_words_and_as_json_are_the_same():
    words = parse_line("start --seed 'a b' --seed=-c --station x\r\n")
    assert words == parse_line('{"command": "start", "args": ["--seed", "a b", "--seed=-c", "--station", "x"]}')
    assert words.options == {"seed": ["a b", "-c"], "station": ["x"]}
    assert parse_line("Station Save my jazz")[:2] == ("station save", ["my", "jazz"])


def test_mangled_input_is_read_or_refused_but_never_crashes(tmp_path):
    written(tmp_path / "a.mp3", "")
    example = re.sub(r"#.*\n", "", EXAMPLE.read_text())
    readers = [
        (example, lambda text: file.read(written(tmp_path / "f", text))),
        ("#EXTM3U\na.mp3\nfile:///a.mp3\n", lambda text: listed(written(tmp_path / "f", text))),
        ("path\tgenre\tartist\na.mp3\trock\tX\n", lambda text: labels.read(written(tmp_path / "f", text))),
        ('{"command": "seek", "args": ["+10"], "on": 3}', parse_line),
        ("start --seed 'a b' --station x", parse_line),
        (
            "X feat. Y/Album (2001)/01 - X - Song (Remaster).mp3",
            lambda text: names.packed_keys(layouts.from_path(text), text),
        ),
    ]
    chance, read = random.Random(0), 0
    for _ in range(300):
        for sample, reader in readers:
            with suppress(SkipplayError):
                reader(mangled(sample, chance))
                read += 1
        with suppress(SkipplayError):
            for parts in cue.parse(mangled(SHEET, chance), "live.cue", ["live.wav"]).values():
                assert all(part.end_s is None or part.start_s < part.end_s for part in parts)
    assert 300 < read < 1500


def test_text_is_safe_to_show_and_ids_round_trip():
    chance = random.Random(0)
    for _ in range(300):
        text = os.fsdecode(chance.randbytes(12)) + chance.choice(["\x1b[2J", "\u202e", "\n", "\x9b"])
        for shown in (printable(text), folded(text)):
            assert shown.encode() and not re.search("[\x00-\x1f\x7f-\x9f\u202e]", shown)
        number = chance.randrange(-(2**63), 2**63)
        assert id_from_text(id_text(number)) == number
