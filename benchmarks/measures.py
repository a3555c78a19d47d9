"""python -m benchmarks.measures LABELS.tsv: each measure's CPU per track (after decoding) and per pair."""

import sys
import time

from skipplay import api
from skipplay.analysis.container import open_audio
from skipplay.analysis.decode import decode
from skipplay.evaluation import labels

sounds = []
for entry in labels.read(sys.argv[1])[:40]:
    with open_audio(entry.path) as container:
        sounds.append(decode(container, excerpts=5, excerpt_seconds=6)[0].samples)
print(f"{'measure':8} ms a track  µs a pair")
for name, measure in api.MEASURES.items():
    api.distances([api.features(sounds[0], name)] * 2, name)  # imports
    began = time.process_time()
    tracks = [api.features(samples, name) for samples in sounds]
    per_track = (time.process_time() - began) / len(sounds)
    tracks *= 3 if {"g30", "ls30"} & set(measure.weights) else 25
    began = time.process_time()
    api.distances(tracks, name)
    per_pair = (time.process_time() - began) / (len(tracks) * (len(tracks) - 1) / 2)
    print(f"{name:8} {1e3 * per_track:10.1f} {1e6 * per_pair:10.2f}", flush=True)
