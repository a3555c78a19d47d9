"""The map as one self-contained web page."""

import json
from importlib import resources

import numpy as np

from skipplay.atlas import charts
from skipplay.atlas.atlas import LAYER_NAMES, SEA_LEVEL, Atlas
from skipplay.library.track import id_text
from skipplay.text import printable


def page(atlas: Atlas) -> bytes:
    data = {
        "shape": atlas.layout.grid_shape,
        "margin": charts.MARGIN,
        "seaLevel": SEA_LEVEL,
        "terrain": charts.TERRAIN,
        "weather": charts.WEATHER,
        "heights": atlas.heights.reshape(len(LAYER_NAMES), -1).round(3).tolist(),
        "charts": [[name, atlas.chart(name).reshape(len(LAYER_NAMES), -1).round(2).tolist()] for name in atlas.weather],
        "islands": [
            [[*island.spot, island.words] for island in atlas.islands(layer)[:30]] for layer in range(len(LAYER_NAMES))
        ],
        "spots": np.round(1000 * atlas.spots).astype(int).reshape(len(LAYER_NAMES), -1).tolist(),
        "tracks": [
            [printable(tags.title), printable(", ".join(tags.artists)), id_text(track)]
            for tags, track in zip(atlas.words.tags, atlas.layout.ids.tolist(), strict=True)
        ],
    }
    # With no "<" in it, nothing in a tag can end the script element.
    embedded = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return resources.files(__package__).joinpath("page.html").read_text("utf-8").replace("MAP_DATA", embedded).encode()
