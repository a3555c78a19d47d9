"""The peers, each in a process of its own: python -m benchmarks.peers NAME FILE... prints CPU ms a file."""

import json
import os
import subprocess
import sys
from importlib.metadata import version

import numpy as np

PACKAGES = {"bliss": "bliss-audio", "musly": "pymusly", "musicnn": "musicnn"}
# It needs TensorFlow and an old NumPy, so it has an environment of its own.
MUSICNN_PYTHON = os.environ.get("MUSICNN_PYTHON", sys.executable)


def bliss(paths):
    import bliss_audio

    return [bliss_audio.Song(path).analysis for path in paths]


def musly(paths):
    import pymusly

    jukebox = pymusly.MuslyJukebox()
    return jukebox, [jukebox.track_from_audiofile(path, 30, -48) for path in paths]  # as Musly's own command does


def musicnn(paths):
    """The network's own extractor, on whole tracks."""
    from musicnn.extractor import extractor

    return [extractor(path, "MSD_musicnn")[2]["penultimate"].mean(axis=0) for path in paths]


def bliss_distances(paths):
    points = np.array(bliss(paths), np.float32)
    return np.linalg.norm(points[:, None] - points, axis=2)


def musly_rows(jukebox, tracks):
    jukebox.set_style(tracks[:1000])
    numbered = list(zip(jukebox.add_tracks(tracks), tracks, strict=True))
    return lambda at: jukebox.compute_similarity(numbered[at], numbered)


def musly_distances(paths):
    """From the central 30 s, decoded here: as shipped, pymusly starts three processes for each file."""
    import pymusly

    from skipplay.analysis.container import open_audio
    from skipplay.analysis.decode import decode

    jukebox, tracks = pymusly.MuslyJukebox(), []
    for path in paths:
        with open_audio(path) as container:
            tracks.append(
                jukebox.track_from_audiodata(decode(container, excerpts=1, excerpt_seconds=30)[0].samples.tolist())
            )
    row = musly_rows(jukebox, tracks)
    return np.nan_to_num(np.array([row(at) for at in range(len(paths))], np.float32), nan=1)


def cpu_ms(name, paths):
    """0 if the peer cannot run here. Its start-up is not counted, where ours is."""
    python, paths = (MUSICNN_PYTHON, paths[:2]) if name == "musicnn" else (sys.executable, paths)
    done = subprocess.run([python, "-m", "benchmarks.peers", name, *map(str, paths)], capture_output=True)
    if done.returncode:
        print(f"  {PACKAGES[name]} does not run here (exit status {done.returncode})")
        return 0
    return json.loads(done.stdout.splitlines()[-1])


def label(name):
    return "musicnn 0.1.0" if name == "musicnn" else f"{PACKAGES[name]} {version(PACKAGES[name])}"


if __name__ == "__main__":
    analyse = {"bliss": bliss, "musly": musly, "musicnn": musicnn}[sys.argv[1]]
    analyse(sys.argv[2:3])
    before = sum(os.times()[:4])
    analyse(sys.argv[2:])
    print(1000 * (sum(os.times()[:4]) - before) / len(sys.argv[2:]))
