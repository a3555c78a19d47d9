"""What a real sound server is given, from generated tones."""

import subprocess
from contextlib import closing

import mutagen.flac
import numpy as np
import pytest

from tests.conftest import needs
from tests.sound_server import RATE, SoundServer, breaks, levels_db, longest_run

# A busy machine can spoil a recording that is made in real time. A fault of the player spoils every one.
pytestmark = [needs("pulseaudio", "parec", "ffmpeg"), pytest.mark.flaky(reruns=2)]

LOW, HIGH = 700, 1000  # the meter weighs them nearly alike, and both fit a block of 50 ms
LEVELLED_DB = -21  # of a stereo tone at -18 LUFS
NO_CLICK = 0.003  # a cut in such a tone leaves 0.01 to 0.13


def tone(hz, seconds, db=-12):
    return 10 ** (db / 20) * np.sqrt(2) * np.sin(2 * np.pi * hz * np.arange(round(seconds * RATE)) / RATE)


def quiet(seconds):
    return np.zeros(round(seconds * RATE))


def write(path, *parts, **tags):
    path.parent.mkdir(parents=True, exist_ok=True)
    tagged = [word for name, value in tags.items() for word in ("-metadata", f"{name}={value}")]
    command = ["ffmpeg", "-v", "error", "-f", "s16le", "-ar", str(RATE), "-ac", "2", "-i", "-", *tagged, path]
    samples = np.round(32767 * np.concatenate(parts)).astype("<i2")
    subprocess.run(command, input=np.repeat(samples, 2).tobytes(), check=True)
    return path


def strength(samples, hz):
    """Of one tone in each block, in dB."""
    blocks = samples[: len(samples) // 2205 * 2205].reshape(-1, 2205)
    return 20 * np.log10(np.sqrt(2) * np.abs(blocks @ np.exp(2j * np.pi * hz * np.arange(2205) / RATE)) / 2205 + 1e-9)


def sounding(samples):
    loud = np.flatnonzero(np.abs(samples) > 1e-3)
    return samples[loud[0] : loud[-1]]


class Listener:
    def __init__(self, home, recording):
        self.home, self.recording = home, recording
        home.env |= recording.env

    def play(self, *words, config="", output="pulse"):
        (self.home.path / "config.toml").write_text(f'audio_output = "{output}"\n{config}')
        self.began_s = self.recording.now_s
        self.home.out("play", *words)

    def until(self, title, position_s=1):
        return self.home.wait(
            lambda status: status["track"] and status["track"]["title"] == title and status["position_s"] >= position_s
        )

    def until_the_end_of(self, title):
        self.until(title, 0)
        self.home.do("stop-after", "on")
        self.home.wait(lambda status: not status["stop_after"])
        self.recording.run_for(0.7)

    def heard(self):
        return sounding(self.recording.between(self.began_s, self.recording.now_s)[:, 0])


@pytest.fixture
def listener(home):
    with closing(SoundServer()) as server:
        yield Listener(home, server.record())


def test_radio_tracks_are_level_overlap_evenly_and_shed_their_silence(home, listener):
    first = write(home.music / "a/one.flac", quiet(3), tone(LOW, 9, -8), quiet(9), title="one")
    write(home.music / "b/two.flac", quiet(4), tone(HIGH, 18, -29), title="two")
    home.index(home.music)
    listener.play(first, config="crossfade = 2")
    assert listener.until("one", 0.1)["position_s"] > 2.5
    listener.until("two", 8)
    heard = listener.heard()
    assert levels_db(heard)[2:-1] == pytest.approx(LEVELLED_DB, abs=1.2)
    low, high = strength(heard, LOW), strength(heard, HIGH)
    assert 1.2 < 0.05 * np.sum((low > -50) & (high > -50)) < 2.2
    old, _ = (play for play in home.ask("recent")["plays"] if play["played"])
    assert (old["verdict"], old["heard_s"]) == ("accepted", pytest.approx(8, abs=1))


@pytest.mark.parametrize("output", ["pulse", "alsa"])
def test_with_no_overlap_there_is_no_dead_air_either_nor_before_a_hidden_track(home, listener, output):
    (home.path / ".asoundrc").write_text("pcm.!default pulse\n")
    first = write(home.music / "a/one.flac", tone(LOW, 4), quiet(40), tone(LOW, 4), quiet(3), title="one")
    second = write(home.music / "b/two.flac", quiet(2), tone(HIGH, 21), title="two")
    listener.play(first, second, config="crossfade = 0" if output == "pulse" else "", output=output)
    listener.until("two", 4)
    heard = listener.heard()
    assert 0.05 * longest_run(levels_db(heard) < -60) <= 0.5
    low, high = strength(heard, LOW), strength(heard, HIGH)
    assert 0.05 * np.sum(low > -40) == pytest.approx(8, abs=0.4)
    assert not np.any((low > -50) & (high > -50))
    assert home.verdicts()[-2] == "accepted"


def test_a_gain_tag_needs_no_peak_tag_and_nothing_clips(home, listener):
    bursts = np.concatenate([tone(LOW, 0.5, -30), tone(LOW, 0.02, -4)])
    file = mutagen.flac.FLAC(write(home.music / "one.flac", *[bursts] * 12, title="one"))
    file["replaygain_track_gain"] = "+6.00 dB"
    file.save()
    listener.play(file.filename)
    listener.until("one", 3)
    assert np.median(levels_db(listener.heard())) == pytest.approx(-24, abs=0.2)
    assert 0.7 < np.abs(listener.heard()).max() < 0.9


def test_off_leaves_the_samples_untouched(home, listener):
    samples = np.random.default_rng(0).uniform(-1, 1, 5 * RATE)
    listener.play(write(home.music / "one.flac", samples, title="one"), config='replaygain = "off"')
    listener.until("one", 3)
    heard, written = (np.round(each).astype("<i2") for each in (32768 * listener.heard(), 32767 * samples))
    assert written[RATE : 2 * RATE].tobytes() in heard.tobytes()


@pytest.mark.parametrize("output", ["pulse", "alsa"])
def test_a_pause_a_skip_and_the_sleep_timer_do_not_click(home, listener, output):
    (home.path / ".asoundrc").write_text("pcm.!default pulse\n")
    first = write(home.music / "a/one.flac", tone(LOW, 30), title="one")
    listener.play(first, write(home.music / "b/two.flac", tone(HIGH, 30), title="two"), output=output)
    listener.until("one")
    paused_at_s = home.do("pause")["position_s"]
    listener.recording.run_for(1.2)
    assert home.do("play")["position_s"] == pytest.approx(paused_at_s, abs=0.15)
    listener.until("one", 2)
    home.do("skip")
    listener.until("two")
    home.do("sleep", "0.5s")
    home.wait(lambda status: status["state"] == "paused")
    listener.recording.run_for(1)
    heard = listener.heard()
    assert 0.05 * longest_run(levels_db(heard) < -60) > 0.5
    assert breaks(heard, LOW, HIGH)[RATE // 10 :].max() < NO_CLICK


def test_an_album_is_rejoined_and_keeps_one_gain(home, listener):
    swell = tone(LOW, 9) * np.geomspace(0.2, 1, 9 * RATE)
    for number, piece in enumerate(np.array_split(swell, [130001, 260003]), 1):
        write(home.music / f"{number:02}.flac", piece, title=f"part {number}")
    listener.play(home.music)
    listener.until_the_end_of("part 3")
    heard = listener.heard()
    assert breaks(heard, LOW)[RATE // 10 : -RATE // 10].max() < NO_CLICK
    assert len(heard) / RATE == pytest.approx(9, abs=0.1)
    assert np.ptp(levels_db(heard)[2:-2]) == pytest.approx(13.7, abs=0.4)


def with_sheet(image, *starts):
    tracks = [f'TRACK {n:02} AUDIO\nTITLE "part {n}"\nINDEX 01 {start}' for n, start in enumerate(starts, 1)]
    image.with_suffix(".cue").write_text("\n".join([f'FILE "{image.name}" WAVE', *tracks]))
    return image.with_suffix(".cue")


@pytest.mark.parametrize("suffix", ["flac", "mp3"])
def test_a_cue_image_is_played_through(home, listener, suffix):
    image = write(home.music / f"image.{suffix}", tone(LOW, 9))
    listener.play(with_sheet(image, "00:00:00", "00:03:11", "00:06:29"))
    assert listener.until("part 2")["position_s"] < 3
    listener.until_the_end_of("part 3")
    heard = listener.heard()
    assert breaks(heard, LOW)[RATE // 5 : -RATE // 5].max() < NO_CLICK
    assert len(heard) / RATE == pytest.approx(9, abs=0.15)


def test_a_queued_cue_track_cuts_nothing_off_the_track_before(home, listener):
    with_sheet(
        write(home.music / "b/image.flac", tone(HIGH, 44) * np.linspace(0.5, 1, 44 * RATE)), "00:00:00", "00:22:00"
    )
    home.index(home.music)
    listener.play(write(home.music / "a/one.flac", tone(LOW, 5), title="one"), config="crossfade = 0")
    home.do("queue", 'title:="part 2"')
    listener.until("part 2")
    assert 0.05 * np.sum(strength(listener.heard(), LOW) > -30) == pytest.approx(5, abs=0.11)


def test_a_key_in_an_overlap_is_about_the_louder_track_and_a_pause_silences_both(home, listener):
    first = write(home.music / "a/one.flac", tone(LOW, 24), title="one")
    listener.play(first, write(home.music / "b/two.flac", tone(HIGH, 24), title="two"), config="crossfade = 6")
    home.do("seek", "14")
    listener.until("one", 19)
    assert home.do("love")["track"]["title"] == "one"
    home.do("pause")
    paused_s = listener.recording.now_s
    assert strength(listener.heard(), HIGH)[-3] > -45
    assert not listener.recording.between(paused_s + 1, paused_s + 1.5).any()
    home.do("play")
    listener.until("two", 5)
    assert [play["verdict"] for play in home.ask("recent")["plays"] if play["played"]] == ["loved", None]
    assert strength(listener.heard(), LOW)[-3] < -60
