"""Audio in containers and shapes that mislead, and what is left out."""

import subprocess

import numpy as np
import pytest
from mutagen import id3

from skipplay.analysis.container import open_audio
from skipplay.analysis.decode import decode
from skipplay.analysis.sound import RATE
from skipplay.config.settings import Settings
from skipplay.demo.library import write_audio
from skipplay.library.index import index_folder, reading
from tests.conftest import needs
from tests.signals import song, tone

pytestmark = needs("ffmpeg", "mpcenc")

# Its pitch tells the time. The noise makes a variable bitrate vary.
SWEEP = "aevalsrc='0.3*sin(2*PI*(200*t+10*t*t))+0.2*random(0)*gt(t,8)':d=80:s=44100"


def ffmpeg(*words):
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", *map(str, words)], check=True)
    return words[-1]


def sweep(path, *options):
    return ffmpeg("-f", "lavfi", "-i", SWEEP, "-ac", 2, *options, path)


def chained(path):
    links = sweep(path.with_stem("a"), "-t", 30), sweep(path.with_stem("b"), "-ss", 30, "-q:a", 7)
    path.write_bytes(b"".join(link.read_bytes() for link in links))


def musepack_behind_id3(path):
    subprocess.run(["mpcenc", "--silent", sweep(path.with_suffix(".wav")), path], check=True)
    tags = id3.ID3()
    tags.add(id3.APIC(data=bytes(2_000_000)))
    tags.save(path)


def excerpts(path):
    with open_audio(str(path)) as container:
        sound, seconds = decode(container, excerpts=5, excerpt_seconds=6)
    return sound.by_excerpt(sound.samples.reshape(-1, 512)), seconds


def pitch(samples):
    return np.abs(np.fft.rfft(samples.ravel()[:RATE]))[100:].argmax() + 100


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("late.ogg", lambda path: sweep(path, "-output_ts_offset", 3000)),
        ("late.mka", lambda path: sweep(path, "-output_ts_offset", 300, "-c:a", "flac")),
        ("chained.ogg", chained),
        ("headless.mp3", lambda path: sweep(path, "-q:a", 3, "-write_xing", 0)),
        ("tagged.mpc", musepack_behind_id3),
    ],
)
def test_the_true_length_and_excerpts_from_all_over_it(tmp_path, name, write):
    write(tmp_path / name)
    pieces, seconds = excerpts(tmp_path / name)
    assert seconds == pytest.approx(80, abs=0.3)
    assert [(pitch(piece) - 200) / 20 for piece in pieces] == pytest.approx([6, 22, 38, 54, 70], abs=7)


def test_a_hidden_track_is_analysed_from_its_sound(tmp_path):
    write_audio(str(tmp_path / "a.flac"), np.concatenate([tone(300, 20), np.zeros(300 * RATE), tone(900, 20)]), {})
    pieces, _ = excerpts(tmp_path / "a.flac")
    assert [pitch(piece) for piece in pieces] == [300, 300, 900, 900, 900]
    assert all(np.abs(piece[-2]).max() > 0.1 for piece in pieces)


def test_all_music_is_indexed_and_the_rest_is_counted(home):
    first = song(home.music / "...And So On/a.flac")
    song(home.music / ".38 Special/b.flac", 1)
    for name in ("c.webm", "d.mp4", "e.tta"):
        ffmpeg("-i", first, home.music / name)
    ffmpeg("-i", first, "-f", "lavfi", "-i", "color=s=16x16:d=2", "-c:v", "mpeg4", home.music / "film.mp4")
    for name in (".hack/f.flac", "ringtones/g.flac", "jingle.flac"):
        song(home.music / name, 2, seconds=5)
    for name in ("ringtones/.nomedia", "tune.mid", "._a.flac", "notes.txt"):
        (home.music / name).touch()
    write_audio(str(home.music / "click.wav"), tone(440, 0.1), {}, codec="pcm_s16le")
    write_audio(str(home.music / "gap.flac"), np.zeros(30 * RATE), {})
    counts = home.index(home.music)
    assert (counts["analysed"], counts["failed"]) == (6, 3)
    reasons = ["hidden", "a folder with .nomedia", "a format that skipplay does not read (.mid)", "it is a video"]
    reasons += ["only silence", "less than 0.5 s of sound", "under 20 s, which the radio avoids"]
    assert counts["left_out"] == dict.fromkeys(reasons, 1)
    assert all(
        f"1 left out: {reason}" in said for said in (home.out("index"), home.out("doctor")) for reason in reasons
    )
    with reading(index_folder(Settings())) as index:
        assert index.no_music() == 3
