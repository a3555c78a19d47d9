"""The map as one self-contained web page."""

import base64
import json
from importlib import resources
from typing import Any

from numpy.typing import NDArray

from skipplay.atlas import charts
from skipplay.atlas.atlas import LAYER_NAMES, SEA_LEVEL, Atlas
from skipplay.library.index import reading
from skipplay.library.track import id_text
from skipplay.query.vocabulary import Word, word_for
from skipplay.text import printable

_SCRIPTS = ("library.js", "ground.js", "map.js", "gestures.js", "panel.js", "main.js")


def page(atlas: Atlas) -> bytes:
    files = resources.files("skipplay.atlas") / "page"
    template, style, *scripts = ((files / name).read_text("utf-8") for name in ("page.html", "page.css", *_SCRIPTS))
    before, after = template.replace("/*STYLE*/", style).replace("/*SCRIPT*/", "\n".join(scripts)).split("/*DATA*/")
    data = printable(json.dumps(_data(atlas), ensure_ascii=False, separators=(",", ":")))
    return (before + data.replace("<", "\\u003c") + after).encode()


def _data(atlas: Atlas) -> dict[str, Any]:
    layers, traits = len(LAYER_NAMES), atlas.library.traits
    with reading(atlas.snapshot.folder) as index:
        tracks = index.names_in(atlas.snapshot.files[atlas.slots].tolist())
    return {
        "shape": atlas.layout.grid_shape,
        "margin": charts.MARGIN,
        "seaLevel": SEA_LEVEL,
        "openSea": charts.OPEN_SEA,
        "terrain": charts.TERRAIN,
        "weather": charts.WEATHER,
        "heights": atlas.heights.reshape(layers, -1).round(3).tolist(),
        "charts": {name: atlas.chart(name).reshape(layers, -1).round(2).tolist() for name in atlas.weather},
        "surveys": [_survey(atlas, layer) for layer in range(layers)],
        "spots": [_packed((spots * 2**16).astype("<u2")) for spots in atlas.spots],
        "ids": _packed(atlas.library.ids.astype(">i8")),
        "tracks": tracks,
        "words": [
            {"word": word, "synonyms": (word_for(word) or Word()).synonyms, "isGenre": is_genre}
            for word, is_genre in zip(traits.words, traits.is_genre.tolist(), strict=True)
        ],
        "wordsOfTracks": _packed(atlas.library.described.indices.astype("<u2")),
        "firstWords": _packed(atlas.library.described.indptr.astype("<u4")),
    }


def _survey(atlas: Atlas, layer: int) -> dict[str, Any]:
    islands, island_of_cell = atlas.survey(layer)
    return {
        "arrangedBy": LAYER_NAMES[layer],
        "islandOfCell": island_of_cell.tolist(),
        "islands": [
            {
                "spot": island.spot,
                "name": island.label.name,
                "more": island.label.more,
                "size": len(island.tracks),
                "seeds": list(map(id_text, atlas.library.seeds(island.tracks, island.label.genres))),
            }
            for island in islands
        ],
    }


def _packed(values: NDArray[Any]) -> str:
    return base64.b64encode(values.tobytes()).decode()
