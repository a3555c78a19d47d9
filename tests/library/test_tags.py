"""Tags, covers and credits as other programs write them."""

import io
import json
import os
import sqlite3
import struct
import tracemalloc
from contextlib import closing

import mutagen
import pytest
from mutagen import apev2, asf, id3

from skipplay.config.settings import Settings
from skipplay.library import credits, tag_text
from skipplay.library.covers import read_cover
from skipplay.library.exclusions import Exclusions
from skipplay.library.index import index_file, index_folder, reading
from skipplay.library.tags import read_tags
from skipplay.library.track import Tags
from tests.library.test_index import index, stored
from tests.signals import song

WESTERN = ["Sigur Rós", "Beyoncé", "Þú ert þýð", "Hääyöaie", "Öö", "São João", "¡¡¡Olé!!!", "«Été»", "Ænima", "µ-Ziq"]


def with_id3(path, *frames):
    tags = id3.ID3()
    for frame in frames:
        tags.add(frame)
    tags.save(path)
    return str(path)


def misread(text, encoding):
    return text.encode(encoding).decode("latin-1")


def indexed_artists():
    with reading(index_folder(Settings())) as library:
        return {track.title: track.artists for track in library.all_tracks()}


@pytest.mark.parametrize("setting", [None, "cp1251", "gbk"])
def test_western_names_never_change_and_what_is_certain_is_mended(setting):
    for name in WESTERN:
        assert tag_text.mended([name], setting) == ({}, False)
    for text, encoding in (("Beyoncé", "utf-8"), ("Река", "utf-8"), ("Don\u2019t", "cp1252"), ("Šárka", "cp1252")):
        assert tag_text.mended([misread(text, encoding)], setting) == ({misread(text, encoding): text}, False)


def test_a_foreign_code_page_is_guessed_and_a_setting_overrules_the_guess(home):
    for number, (artist, encoding) in enumerate([("Аквариум", "cp1251"), ("周杰伦", "gbk"), ("Ελπίδα", "cp1253")]):
        file = song(home.music / f"{number}.mp3", number, form="mp3")
        with_id3(file, id3.TPE1(encoding=0, text=misread(artist, encoding)))
    home.index(home.music)
    assert (indexed_artists()["0"], indexed_artists()["1"]) == (("Аквариум",), ("周杰伦",))
    assert "3 with tags that claim Latin-1" in home.run("doctor").stdout
    index(home, tag_encoding="cp1253")
    assert indexed_artists()["2"] == ("Ελπίδα",)


def test_riff_text_in_a_code_page(home):
    file = song(home.music / "a.wav", form="wav", artist="12345678")
    file.write_bytes(file.read_bytes().replace(b"12345678", "Аквариум".encode("cp1251"), 1))
    index(home)
    assert indexed_artists() == {"a": ("Аквариум",)}


def test_tags_of_another_format_count(tmp_path):
    ape = apev2.APEv2()
    ape.update({"Title": "One", "Artist": "Ape", "Genre": "Folk, World, & Country;R&B/Soul;Singer/Songwriter"})
    ape.save(mp3 := song(tmp_path / "a.mp3", form="mp3"))
    tags = read_tags(str(mp3))
    assert (*tags[:2], tags.genres) == (
        "One",
        ("Ape",),
        ("Folk", "World", "Country", "R&B", "Soul", "Singer/Songwriter"),
    )
    assert Exclusions(genres=["r&b/soul"]).match("/a.mp3", "a.mp3", tags)
    flac = with_id3(song(tmp_path / "b.flac"), id3.TIT2(text="Two"), id3.TPE1(text="Id"))
    assert read_tags(flac)[:2] == ("Two", ("Id",))


def test_the_front_cover_of_any_format(tmp_path):
    back, front = (id3.APIC(type=kind, desc=name, data=name.encode()) for kind, name in ((4, "back"), (3, "front")))
    mp3 = with_id3(song(tmp_path / "a.mp3", form="mp3"), back, front)
    wavpack = mutagen.File(song(tmp_path / "b.wv", form="wavpack", title="b"))
    for side in ("Back", "Front"):
        wavpack[f"Cover Art ({side})"] = apev2.APEValue(b"x.jpg\0" + side.lower().encode(), apev2.BINARY)
    wma = mutagen.File(song(tmp_path / "c.wma", form="wma"))
    described = struct.pack("<BI", 3, 5) + "image/png\0\0".encode("utf-16-le")
    wma["WM/Picture"] = [asf.ASFByteArrayAttribute(described + b"front")]
    for file in (wavpack, wma):
        file.save()
    assert [read_cover(path) for path in (mp3, wavpack.filename, wma.filename)] == [b"front"] * 3


def test_a_huge_cover_is_passed_over(home):
    picture = id3.APIC(type=3, data=bytes(40 * 2**20))
    path = with_id3(song(home.music / "a.mp3", form="mp3"), id3.TIT2(text="Big"), picture)
    with io.FileIO(home.music / "cover.jpg", "w") as cover:
        cover.truncate(200 * 2**20)
    tracemalloc.start()
    assert (read_cover(path), read_tags(path).title) == (None, "Big")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * 2**20
    assert index(home).analysed == 1


@pytest.mark.parametrize(
    ("tags", "listed", "artists"),
    [
        (Tags("", ("Nora & Ivo",)), ["Nora", "Ivo"], "Nora|Ivo"),
        (Tags("", ("Nora with Ivo & Sons",)), ["Nora", "Ivo & Sons"], "Nora|Ivo & Sons"),
        (Tags("", ("Nora, Ivo",), album_artist="Nora"), [], "Nora|Ivo"),
        (Tags("", ("Ivo x Nora",), album_artist="Nora"), [], "Ivo|Nora"),
        (Tags("", ("Nora/Ivo",), album_artist="Nora"), [], "Nora|Ivo"),
        (Tags("", ("U2/Ivo",), album_artist="U2"), [], "U2|Ivo"),
        (Tags("", ("王菲&陈奕迅",), album_artist="王菲"), [], "王菲|陈奕迅"),
        (Tags("", ("Nora (with Ivo)",), album_artist="Nora"), [], "Nora|Ivo"),
        (Tags("", ("Nora, The Tides",), album_artist="Nora"), [], "Nora|The Tides"),
        (Tags("", ("Nora (with Ivo)",)), [], "Nora (with Ivo)"),
        (Tags("", ("Nora、Ivo",)), [], "Nora|Ivo"),
        (Tags("", ("Nora",)), ["Somebody Else"], "Nora"),
        (Tags("", ("AC/DC",), album_artist="AC"), [], "AC/DC"),
        (Tags("Six Ft. Deep", ("Nora",)), [], "Nora"),
        (Tags("Tide (Ft. Ivo)", ("Nora",)), [], "Nora|Ivo"),
    ],
)
def test_credits_by_a_files_own_tags(tags, listed, artists):
    assert "|".join(credits.tidied(tags, listed).artists) == artists


def test_credits_by_the_librarys_other_artists_and_a_ban_on_either_name(home):
    names = ["Nora Vale & Ivo", "Earth, Wind & Fire", "Simon & Garfunkel", "Simon", "Earth", "Ivo x Zed", "Ivo"]
    for number, name in enumerate(names):
        song(home.music / f"{number}.flac", number, artist=name)
    home.index(home.music)
    assert [indexed_artists()[str(number)] for number in (0, 1, 2, 5)] == [
        ("Nora Vale", "Ivo"),
        ("Earth, Wind & Fire",),
        ("Simon & Garfunkel",),
        ("Ivo", "Zed"),
    ]
    home.out("play", home.music / "3.flac")
    for name, left in (("Nora Vale & Ivo", "123456"), ("Ivo", "1234"), ("Earth", "123")):
        home.do("ban", "artist", name)
        offered = home.out("playlist", "--seed", home.music / "3.flac").splitlines()
        assert "".join(sorted(os.path.basename(line)[0] for line in offered if line[0] != "#")) == left


def test_new_rules_reach_an_old_index_with_no_analysis_and_its_bans_hold(home):
    for number, name in enumerate(["Seed", "Река", "Other"]):
        song(home.music / f"{number}.flac", number, artist=name)
    home.index(home.music)
    with closing(sqlite3.connect(index_file(index_folder(Settings())))) as db, db:
        db.execute("UPDATE files SET tags = ? WHERE name = ?", [json.dumps(["1", ["\ufffd" * 4]]), b"1.flac"])
        db.executescript("DROP TABLE passed_over; DROP TABLE embedded; PRAGMA user_version = 3")
    with closing(sqlite3.connect(home.path / "state/stations.db")) as db, db:
        db.execute("INSERT INTO bans (artist, lifted) VALUES (?, 0)", ["\ufffd" * 4])
    features = stored("SELECT rowid, kind, track FROM features")
    home.index(home.music)
    assert (indexed_artists()["1"], stored("SELECT rowid, kind, track FROM features")) == (("Река",), features)
    offered = home.out("playlist", "--seed", home.music / "0.flac")
    assert ("1.flac" in offered, "2.flac" in offered) == (False, True)
    assert "banned" in home.error("play", home.music / "1.flac", home.music / "1.flac")
