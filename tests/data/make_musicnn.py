"""Writes musicnn.json from the original, in a Python with musicnn 0.1.0, TensorFlow 2.15 and librosa 0.10.

Its arguments are a WAV file of `tests.signals.for_the_network()` and a NumPy file of `tests.signals.ridges()`.
"""

import json
import sys
from pathlib import Path

import numpy as np
from musicnn import extractor


def outputs():
    tags, _, features = extractor.extractor(sys.argv[1], "MSD_musicnn")
    return {
        "tags": tags[0].astype(float).round(6).tolist(),
        "hidden": features["penultimate"][0].astype(float).round(5).tolist(),
    }


frozen = {"sound": outputs()}
extractor.batch_data = lambda *_: (np.load(sys.argv[2])[None], None)
frozen["patch"] = outputs()
Path(__file__).with_name("musicnn.json").write_text(json.dumps(frozen) + "\n")
