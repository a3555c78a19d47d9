"""Writing generated music to tagged files."""

import os
from collections.abc import Mapping
from typing import NamedTuple

import av
import numpy as np

from skipplay.arrays import Floats
from skipplay.demo.styles import RATE, STYLES, compose

_WORDS = (
    "Amber Hollow Neon Paper Silver Distant Velvet Northern Quiet Broken Golden".split(),
    "Harbour Signal Garden Engine Morning Orbit River Lantern Window Meadow Circuit Winter Stairs".split(),
)


class Written(NamedTuple):
    path: str
    style: str
    artist: str


def write_audio(
    path: str,
    samples: Floats,
    tags: Mapping[str, str],
    *,
    codec: str = "flac",
    rate: int = RATE,
    layout: str = "mono",
    bit_rate: int = 0,
) -> None:
    """`samples` are mono at RATE. The container follows the path's suffix."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with av.open(path, "w") as container:
        container.metadata.update(tags)
        stream = container.add_stream(codec, rate, layout=layout, options={"strict": "experimental"})
        assert isinstance(stream, av.AudioStream)
        if bit_rate:
            stream.codec_context.bit_rate = bit_rate
        frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], "flt", "mono")
        frame.sample_rate, frame.pts = RATE, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])


def write_library(folder: str, *, artists: int = 5, tracks: int = 2, seconds: float = 30) -> list[Written]:
    """`artists` in each style, with `tracks` each."""
    written: list[Written] = []
    for style in STYLES:
        for artist in range(artists):
            name = f"{style.title()} Machine {artist + 1}"
            for track in range(tracks):
                title = " ".join(words[len(written) % len(words)] for words in _WORDS)
                path = os.path.join(folder, name, f"{track + 1:02} {title}.flac")
                tags = {"artist": name, "title": title, "album": f"{style.title()} Works {artist + 1}", "genre": style}
                write_audio(path, compose(style, artist, track, seconds), tags)
                written.append(Written(path, style, name))
    return written
