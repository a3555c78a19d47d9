"""Playlists and CUE sheets as other programs write them."""

import os
from urllib.parse import quote

import mutagen
import pytest
from mutagen import flac

from skipplay.config.settings import Settings
from skipplay.errors import SkipplayError
from skipplay.library import cue, embedded, playlists, tag_text
from skipplay.library.playlists import Entry
from skipplay.text import read_text
from tests.library.test_index import index, stored
from tests.signals import RATE, song

NAMES = ("Ode/Été/01 Café & bleu.mp3", "Ode/Plain/02 100% two.mp3")
SAID_IN = {
    "cp1252": ("Zoë Müller", "Été"),
    "cp1251": ("Река", "Вечер"),
    "shift_jis": ("川の音", "夕暮れ"),
    "gbk": ("周杰伦", "七里香"),
    "cp949": ("김광석", "서른 즈음에"),
    "utf-8": ("王菲", "十年"),
    "utf-16": ("Zoë", "Вечер"),
}


def sheet(file, performer="Marlow", title="First", starts=(0, 22, 44)):
    lines = [f'PERFORMER "{performer}"', 'TITLE "Harbour"', f'FILE "{file}" WAVE']
    for number, start_s in enumerate(starts, 1):
        lines += [f"TRACK {number:02} AUDIO", f'TITLE "{title} {number}"', f"INDEX 01 00:{start_s:02}:00"]
    return "\r\n".join(lines)


@pytest.fixture
def music(tmp_path):
    for name in (*NAMES, "04 Gone.mp3"):
        (tmp_path / "Music" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "Music" / name).touch()
    return tmp_path / "Music"


def read(music, text, encoding="utf-8"):
    (music.parent / "list").write_bytes(text.encode(encoding))
    return playlists.read(str(music.parent / "list"), [str(music)])


@pytest.mark.parametrize(
    "spelled",
    [
        lambda name: name,
        lambda name: quote(f"Music/{name}"),
        lambda name: name.upper(),
        lambda name: "D:\\My Songs\\" + name.replace("/", "\\"),
        lambda name: "file:///C:/Users/me/Music/" + quote(name),
        lambda name: f"/Volumes/old drive/{name}",
        lambda name: "local:track:" + quote(name),
        lambda name: f"smb://nas/Music/{name}",
        lambda name: "file://D:\\M\\" + name.replace("/", "\\"),
        lambda name: f"../../elsewhere/{name}",
    ],
)
@pytest.mark.parametrize(
    "form",
    [
        "#EXTM3U\n{}\n{}",
        "[playlist]\nFile2={1}\nTitle2=x\nfile1 = {0}\nNumberOfEntries=2",
        '<?xml version="1.0"?><playlist><location>me</location><trackList><track><location>{}</location></track>'
        "<track><location>\n{}\n</location></track></trackList></playlist>",
        '<?wpl version="1.0"?><smil><media src="{}"/><media src="{}"/></smil>',
    ],
    ids=["m3u", "pls", "xspf", "wpl"],
)
def test_every_format_finds_a_file_however_it_is_spelled(music, form, spelled):
    entries = [spelled(name).replace("&", "&amp;" if form[0] == "<" else "&") for name in NAMES]
    assert read(music, form.format(*entries)) == ([Entry(str(music / name)) for name in NAMES], None)


def test_what_is_not_there_is_counted_and_no_namesake_stands_in(music):
    dead = f"{music}/Ode/Plain/04 Gone.mp3\nOde/04 Gone.mp3\nD:/a/b/04 Gone.mp3\nhttp://example.org/{NAMES[0]}"
    found, note = read(music, f"{dead}\n{NAMES[1]}")
    assert (found, note[:16]) == ([Entry(str(music / NAMES[1]))], "left out 4 of 5 ")
    with pytest.raises(SkipplayError, match="none of the 4 entries"):
        read(music, dead)


@pytest.mark.parametrize("encoding", SAID_IN)
def test_a_list_in_a_code_page(music, encoding):
    artist, title = SAID_IN[encoding]
    file = music / f"{artist} - {title}.mp3"
    file.touch()
    assert read(music, "#EXTINF:1,Some plain words\n" * 500 + file.name, encoding)[0] == [Entry(str(file))]
    (music / "x.cue").write_bytes(sheet("CDImage.wav", artist, title).encode(encoding))
    (parts,) = cue.read_sheets(str(music), ["x.cue", file.name])[0].values()
    assert (parts[0].tags.artists, parts[0].tags.title) == ((artist,), f"{title} 1")


@pytest.mark.parametrize(("encoding", "artist"), [("cp1250", "Czesław Wiśniewski"), ("big5", "張學友")])
def test_the_setting_names_another_code_page(tmp_path, encoding, artist):
    code_page = Settings().changed({"tag_encoding": encoding}).tag_encoding
    (tmp_path / "x.cue").write_bytes(sheet("a.wav", artist).encode(encoding))
    assert cue.read_sheets(str(tmp_path), ["x.cue", "a.flac"], code_page)[0]["a.flac"][0].tags.artists == (artist,)
    misread = artist.encode(encoding).decode("latin-1")
    assert tag_text.mended([misread], code_page) == ({misread: artist}, True)


def test_a_stale_sheet_leaves_a_short_song_alone(tmp_path):
    song(tmp_path / "kept.flac")
    (tmp_path / "x.cue").write_text(sheet("Whole Album.wav"))
    parts, broken = cue.read_sheets(str(tmp_path), ["x.cue", "kept.flac"])
    assert (parts, "Whole Album.wav" in broken["x.cue"]) == ({}, True)


def test_what_is_no_text_is_refused(tmp_path):
    (tmp_path / "a").write_bytes(bytes(range(256)))
    with pytest.raises(SkipplayError, match="is not text"):
        read_text(str(tmp_path / "a"))
    os.mkfifo(tmp_path / "x.cue")
    assert "not a file" in cue.read_sheets(str(tmp_path), ["x.cue"])[1]["x.cue"]


def test_a_sheet_with_a_file_for_each_track_lends_its_tags(home):
    song(home.music / "Track1.flac", 1)
    song(home.music / "Track2.flac", 2, title="Its own")
    files = [f'FILE "Track{n}.wav" WAVE\nTRACK 0{n} AUDIO\nTITLE "Part {n}"\nINDEX 01 00:00:00' for n in (1, 2, 3)]
    (home.music / "x.cue").write_text("\n".join(['PERFORMER "Marlow"', *files]))
    assert home.index(home.music)["found"] == 2
    lines = home.out("playlist", "--seed", home.music / "x.cue").splitlines()
    assert {line for line in lines if "EXTINF" in line} == {"#EXTINF:21,Marlow - Part 1", "#EXTINF:21,Marlow - Its own"}


def test_a_sheet_inside_a_file_splits_it_through_rescans_and_playlists(home):
    file = mutagen.File(song(home.music / "a.wv", 1, seconds=66, form="wavpack", title="Image"))
    file["Cuesheet"] = sheet("CDImage.wav")
    file.save()
    file = flac.FLAC(song(home.music / "b.flac", 2, seconds=44))
    block = flac.CueSheet(bytes(396))
    for number, start_s in ((1, 0), (2, 22), (170, 44)):
        block.tracks.append(track := flac.CueSheetTrack(number, start_s * RATE, b""))
        track.indexes = [flac.CueSheetTrackIndex(1, 0)] if number < 100 else []
    file.metadata_blocks.append(block)
    file.save()
    assert index(home)[:3] == (5, 5, 0)
    song(home.music / "c.flac", 3, cuesheet=sheet("CDImage.wav"))
    assert embedded.parts(str(home.music / "c.flac")) == []
    assert index(home)[:3] == (6, 6, 0)
    os.utime(home.music / "a.wv", (1, 1))
    assert (index(home)[:3], stored("SELECT count(*) FROM tracks")) == ((6, 6, 0), [(6,)])
    home.out("library", "add", home.music)
    home.out("playlist", "--seed", home.music / "a.wv", "-o", home.path / "all.m3u")
    home.out("play", home.path / "all.m3u")
    assert home.do("status")["queued"] == 5
