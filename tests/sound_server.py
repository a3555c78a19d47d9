"""A real PulseAudio with null sinks, and recordings of what they play."""

import shutil
import subprocess
import tempfile
import threading
from pathlib import Path

import numpy as np

from tests.home import TIMEOUT_S

RATE = 44100
_FRAME_BYTES = 4


class SoundServer:
    def __init__(self, sinks=1):
        self.folder = Path(tempfile.mkdtemp(prefix="pa"))
        self.env = {"PULSE_SERVER": f"unix:{self.folder}/socket", "PULSE_RUNTIME_PATH": str(self.folder)}
        # A sink that rewinds plays samples that its monitor never gets.
        modules = [f"module-null-sink sink_name=s{n} rate={RATE} format=s16le norewinds=1" for n in range(sinks)]
        modules.append(f"module-native-protocol-unix auth-anonymous=1 socket={self.folder}/socket")
        self._process = subprocess.Popen(
            ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--log-level=info", "--log-target=stderr"]
            + [f"--load={module}" for module in modules],
            env={**self.env, "HOME": str(self.folder), "LC_ALL": "C", "PATH": "/usr/bin:/bin"},
            stderr=subprocess.PIPE,
            text=True,
        )
        assert any("startup complete" in line for line in self._process.stderr)
        threading.Thread(target=self._process.stderr.read, daemon=True).start()
        self._recordings = []

    def record(self, sink=0):
        self._recordings.append(Recording(self, sink))
        return self._recordings[-1]

    def close(self):
        for process in (*(recording.process for recording in self._recordings), self._process):
            process.kill()
            process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)


class Recording:
    """Its times are seconds of the sink's own clock. `env` makes a program play into it."""

    def __init__(self, server, sink):
        self.env = {**server.env, "PULSE_SINK": f"s{sink}"}
        self._path, self._frames, self._grown = server.folder / f"{sink}.raw", 0, threading.Condition()
        options = f"-d s{sink}.monitor --latency-msec=20 --format=s16le --channels=2 --rate={RATE}"
        self.process = subprocess.Popen([shutil.which("parec"), *options.split()], env=server.env, stdout=-1)
        threading.Thread(target=self._copy, daemon=True).start()
        self.wait_until(0.1)

    @property
    def now_s(self):
        return self._frames / RATE

    def wait_until(self, time_s):
        with self._grown:
            assert self._grown.wait_for(lambda: self.now_s >= time_s, time_s - self.now_s + TIMEOUT_S)

    def run_for(self, seconds):
        self.wait_until(self.now_s + seconds)

    def between(self, start_s, end_s):
        """Shape (frames, 2), from -1 to 1."""
        self.wait_until(end_s)
        first, last = round(start_s * RATE), round(end_s * RATE)
        samples = np.fromfile(self._path, "<i2", 2 * (last - first), offset=_FRAME_BYTES * first)
        return samples.reshape(-1, 2) / np.float32(32768)

    def _copy(self):
        with open(self._path, "wb", buffering=0) as file, self.process.stdout:
            while data := self.process.stdout.read1(1 << 16):
                file.write(data)
                with self._grown:
                    self._frames = file.tell() // _FRAME_BYTES
                    self._grown.notify_all()


def levels_db(samples, block_s=0.05):
    """Of each block, against a full-scale square wave."""
    size = round(block_s * RATE)
    blocks = samples[: len(samples) // size * size].reshape(-1, size * samples[0].size)
    return 10 * np.log10(np.mean(blocks**2, axis=1) + 1e-12)


def longest_run(mask):
    edges = np.flatnonzero(np.diff(np.concatenate([[0], mask, [0]])))
    return int(np.diff(edges)[::2].max(initial=0))


def breaks(samples, *tones_hz):
    """What is left once these steady tones are cancelled. A click or a gap stands out, and a smooth fade does not."""
    for hz in tones_hz:
        samples = np.convolve(samples, [1, -2 * np.cos(2 * np.pi * hz / RATE), 1], "valid")
    return np.abs(samples)
