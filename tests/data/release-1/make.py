"""How these files were made: run in a checkout of commit c8efe48, with the output folder as its argument.

The stores name the music as /music, so that folder must be free and writable.
"""

import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np

from skipplay.demo.library import write_audio
from skipplay.demo.styles import compose
from tests.home import Home

OUT, MUSIC, SECONDS = Path(sys.argv[1]), Path("/music"), 8
MP3 = {"codec": "libmp3lame", "bit_rate": 24000}
SHEET = 'PERFORMER "Stage Band"\nFILE "live.mp3" MP3\n' + "".join(
    f'TRACK {n + 1} AUDIO\nTITLE "Live {n + 1}"\nINDEX 01 0:{n * SECONDS}:0\n' for n in range(2)
)


def write(path, style, number, artist="", **encoding):
    tags = {"artist": artist, "title": path.stem.title()} if artist else {}
    write_audio(str(path), compose(style, number, number, SECONDS), tags, **encoding)


write(MUSIC / "seed.mp3", "piano", 1, "First", **MP3)
write(MUSIC / "loved.opus", "piano", 2, "Second", codec="libopus", rate=48000, bit_rate=16000)
write(MUSIC / "skipped.wav", "metal", 3, codec="pcm_u8", rate=8000)
write(MUSIC / "banned.flac", "ambient", 4, rate=8000)
write(MUSIC / "accepted.m4a", "club", 5, "Fifth", codec="aac", bit_rate=24000)
write(MUSIC / "unwelcome.mp3", "metal", 6, "Sixth", **MP3)
write(MUSIC / "unheard.mp3", "club", 7, "Seventh", **MP3)
parts = [compose(style, 8, 8, SECONDS) for style in ("club", "piano")]
write_audio(str(MUSIC / "live.mp3"), np.concatenate(parts), {}, **MP3)
(MUSIC / "live.cue").write_text(SHEET)

home = Home(Path(tempfile.mkdtemp(prefix="sp")))
home.index(MUSIC)
home.start("--seed", MUSIC / "seed.mp3", "--station", "evening")
for words, command in (("loved", "love"), ("skipped", "skip"), ("banned", "ban"), ("live 2", "accept")):
    home.do("play", words)
    home.do(command)
home.do("ban", "artist", "Sixth")
home.do("volume", 60)
home.start("--seed", "live 1")
home.do("play", "accepted")
home.do("accept")
home.do("pause")

# With its index locked, the indexer cannot analyse the newcomer before it is banned.
write(MUSIC / "unanalysed.mp3", "ambient", 9, **MP3)
with closing(sqlite3.connect(home.path / "cache/5x6/index.db")) as index:
    index.execute("BEGIN IMMEDIATE")
    assert home.do("play", MUSIC / "unanalysed.mp3")["track"]["id"] is None
    home.do("ban")
    home.do("quit")

shutil.copytree(MUSIC, OUT / "music")
shutil.rmtree(MUSIC)
(OUT / "history.json").write_text(json.dumps(home.json("history")["plays"], indent=1) + "\n")
for store in ("state/stations.db", "cache/5x6/index.db"):
    with closing(sqlite3.connect(home.path / store)) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
shutil.copy(home.path / "state/stations.db", OUT)
shutil.make_archive(str(OUT / "cache"), "zip", home.path / "cache")
