"""python -m benchmarks.sound RUN MUSIC: what the radio sounds like, recorded from PulseAudio. Needs ffmpeg."""

import argparse
import random
import re
import shutil
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import mutagen
import numpy as np

from benchmarks.harness import Installed, report
from skipplay.library.scan import audio_files
from tests.sound_server import RATE, SoundServer, breaks, levels_db, longest_run

_TRACKS, _STATIONS, _CHANGES_EACH = 56, 14, 3
_NEAR_S = 8  # on either side of a change


def ffmpeg(*words, **options):
    command = ["ffmpeg", "-hide_banner", "-nostats", "-y", *map(str, words)]
    return subprocess.run(command, check=True, capture_output=True, **options).stderr.decode(errors="replace")


def measured(*source, **options):
    """LUFS, and the peak in dB."""
    summary = ffmpeg(*source, "-af", "ebur128=framelog=verbose:peak=sample", "-f", "null", "-", **options)
    return tuple(float(re.findall(rf"{name}: +(\S+)", summary)[-1]) for name in ("I", "Peak"))


def scattered(music, folder):
    """Whole tracks, from -14 to -29 LUFS as far as their peaks allow. Half have a gain tag, and none a peak tag."""
    lengths = {round(mutagen.File(path).info.length, 2): path for path in sorted(audio_files(str(music)))}
    sources = random.Random(0).sample([path for length, path in lengths.items() if 60 < length < 330], _TRACKS)

    def write(number):
        target = folder / f"{number}/track.flac"
        if not target.exists():
            target.parent.mkdir(parents=True)
            lufs, peak_db = measured("-i", sources[number], "-vn")
            gain_db = min(-14 - 15 * random.Random(number).random() - lufs, -peak_db)
            tags = [f"artist=Artist {number}", f"title=Track {number}"]
            tags += [f"REPLAYGAIN_TRACK_GAIN={-18 - lufs - gain_db:+.2f} dB"] * (number % 2)
            form = ["-vn", "-map_metadata", -1, "-ar", RATE, "-ac", 2, "-sample_fmt", "s16"]
            tagged = [word for tag in tags for word in ("-metadata", tag)]
            ffmpeg("-i", sources[number], *form, "-af", f"volume={gain_db}dB", *tagged, target)
        return target

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(write, range(_TRACKS)))


class Station:
    def __init__(self, path, recording, indexed=None, config=""):
        path.mkdir()
        for folder in ("cache", "state") if indexed else ():
            shutil.copytree(indexed.path / folder, path / folder)
        self.home, self.recording = Installed(path), recording
        self.home.env |= recording.env
        (path / "config.toml").write_text(f'audio_output = "pulse"\n{config}')

    def changes(self, seed, count, *, hurry):
        """When each track began. With `hurry`, only the last 25 s of each are played."""
        self.home.out("start", "--no-tui", "--seed", seed)
        times, play = [], None
        with closing(self.home), self.home.connect() as connection:
            status = connection.ask("subscribe")["status"]
            while len(times) <= count:
                if status["play"] != play:
                    play, has_jumped = status["play"], not hurry
                    times.append(self.recording.now_s)
                if not has_jumped and self.recording.now_s > times[-1] + _NEAR_S:
                    has_jumped = self.home.do("seek", f"{status['track']['duration_s'] - 25:.0f}")
                status = connection.read()["status"]
            self.recording.run_for(_NEAR_S)
        return times

    def near(self, time_s, block_s):
        return levels_db(self.recording.between(time_s - _NEAR_S, time_s + _NEAR_S), block_s)


def listen(work, tracks, count, *, hurry=False, config=""):
    """Yields several stations that have played side by side, each with its times."""
    (work / "indexed").mkdir(exist_ok=True)
    indexed = Installed(work / "indexed")
    indexed.index(tracks[0].parent.parent)
    with closing(SoundServer(_STATIONS)) as server, tempfile.TemporaryDirectory(prefix="sp") as homes:
        stations = [Station(Path(homes, str(n)), server.record(n), indexed, config) for n in range(_STATIONS)]

        def run(number):
            time.sleep(2 * number)
            return stations[number].changes(tracks[number], count, hurry=hurry)

        with ThreadPoolExecutor(_STATIONS) as pool:
            yield from zip(stations, list(pool.map(run, range(_STATIONS))), strict=True)


def radio(work, tracks):
    steps, silences, faint, clipped, peak = [], [], [], 0, 0
    for station, times in listen(work, tracks, _CHANGES_EACH + 1):
        plays = [station.recording.between(*span) for span in pairwise(times)]
        raw = ("-f", "f32le", "-ar", RATE, "-ac", 2, "-i", "-")
        steps += np.abs(np.diff([measured(*raw, input=play.tobytes())[0] for play in plays])).tolist()
        clipped += sum(np.sum(np.abs(play) >= 32767 / 32768) for play in plays)
        peak = max(peak, *(np.abs(play).max() for play in plays))
        silences += [0.05 * longest_run(station.near(at, 0.05) < -60) for at in times[1:]]
        faint += [0.05 * longest_run(station.near(at, 0.05) < -50) for at in times[1:]]
    report(f"loudness step between neighbours, p95 of {len(steps)}", np.percentile(steps, 95), "LU")
    report("the largest", max(steps), "LU")
    report("clipped samples", clipped, "", f"the peak is {20 * np.log10(peak):.1f} dBFS")
    report(f"longest silence (-60 dBFS) in {len(silences)} changes", max(silences), "s")
    report("longest stretch under -50 dBFS", max(faint), "s", f"p95 {np.percentile(faint, 95):.2f} s")


def crossfades(work, tracks):
    """A dip is 20 dB below the usual level."""
    for seconds in (0, 1, 2, 3, 4, 6):
        heard = listen(work, tracks, _CHANGES_EACH, hurry=True, config=f"crossfade = {seconds}")
        dips = [0.2 * longest_run(station.near(at, 0.2) < -41) for station, times in heard for at in times[1:]]
        report(f"crossfade {seconds} s: mean dip", np.mean(dips), "s", f"p90 {np.percentile(dips, 90):.1f} s")


def _tones(folder, count, seconds):
    """700 and 1000 Hz in turn. Their levels differ, so that each is a track of its own."""
    paths = [folder / f"{number}/tone.mp3" for number in range(count)]
    for number, path in enumerate(paths):
        if not path.exists():
            path.parent.mkdir(parents=True)
            source = f"sine={(700, 1000)[number % 2]}:r={RATE}:d={seconds}"
            ffmpeg("-f", "lavfi", "-i", source, "-af", f"volume={1 + number / 20}", "-ac", 2, "-q:a", 0, path)
    return paths


def skips(work, _):
    """From sending `skip` until the next track is at a tenth of its strength."""
    tones = _tones(work / "tones", 42, 200)
    with closing(SoundServer()) as server, tempfile.TemporaryDirectory(prefix="sp") as homes:
        station, delays = Station(Path(homes, "0"), server.record()), {1.5: [], 0.25: []}
        with closing(station.home) as home:
            home.index(work / "tones")
            home.out("start", "--no-tui", "--seed", tones[0])
            for tone in tones[1:]:
                home.do("queue", tone)
            for number in range(1, 41):
                wait_s = 1.5 if number <= 20 else 0.25
                station.recording.run_for(wait_s)
                sent_s = station.recording.now_s
                home.do("skip")
                heard = station.recording.between(sent_s, sent_s + 0.35)[:, 0]
                turns = np.exp(2j * np.pi * (700, 1000)[number % 2] * np.arange(len(heard)) / RATE)
                strength = np.abs(np.convolve(heard * turns, np.hanning(441), "same"))
                delays[wait_s].append(1000 * np.argmax(strength[441:] > 0.1 * strength.max()) / RATE + 10)
    for wait_s, each in delays.items():
        report(f"skip to audible, {wait_s + 0.35} s apart: median", np.median(each), "ms", f"at most {max(each):.0f}")


def underruns(work, tracks):
    """Ten minutes of a tone, while two more indexers analyse music over and over."""
    tone, done = work / "long.flac", threading.Event()
    ffmpeg("-f", "lavfi", "-i", f"sine=700:r={RATE}:d=660", "-ac", 2, tone)
    with closing(SoundServer()) as server, tempfile.TemporaryDirectory(prefix="sp") as homes:
        station = Station(Path(homes, "0"), server.record())

        def index(number):
            (path := Path(homes, f"busy {number}")).mkdir()
            while not done.is_set():
                Installed(path).index(tracks[0].parent.parent)
                shutil.rmtree(path / "cache")

        with closing(station.home) as home, ThreadPoolExecutor(2) as pool:
            home.out("start", "--no-tui", "--seed", tone, "--library", tracks[0].parent.parent)
            busy, from_s = [pool.submit(index, number) for number in range(2)], station.recording.now_s + 1
            heard = station.recording.between(from_s, from_s + 600)[:, 0]
            done.set()
            for each in busy:
                each.result()
    broken = np.flatnonzero((breaks(heard, 700) > 0.003) | (levels_db(heard).min() < -40))
    report("underruns in ten minutes", len(np.unique(broken // RATE)))


RUNS = {run.__name__: run for run in (radio, crossfades, skips, underruns)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sound", description=__doc__)
    parser.add_argument("run", choices=RUNS)
    parser.add_argument("music", type=Path, help="a folder of full-length real music")
    parser.add_argument("--keep", type=Path, help="keep the prepared files here for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="sp") as scratch:
        kept = (arguments.keep or Path(scratch)).absolute()
        RUNS[arguments.run](kept, scattered(arguments.music, kept / "scattered"))
