"""The map as pixels, for the TUI and for pictures. The page gets the same colours and does its own scaling."""

import numpy as np
from scipy import ndimage

from skipplay.arrays import Floats, Ints
from skipplay.atlas.atlas import SEA_LEVEL, Atlas, blended

ISLANDS = "islands"
MARGIN = 0.07  # of open sea around the map, as a share of each side
OPEN_SEA = 0.05  # its height
# (level, red, green, blue)
TERRAIN = (
    (0, 14, 38, 84),
    (0.22, 24, 74, 138),
    (SEA_LEVEL - 0.06, 52, 136, 192),
    (SEA_LEVEL - 0.001, 134, 206, 222),
    (SEA_LEVEL, 238, 224, 170),
    (SEA_LEVEL + 0.05, 176, 200, 118),
    (0.58, 84, 150, 82),
    (0.72, 48, 108, 66),
    (0.84, 138, 118, 92),
    (0.94, 196, 188, 180),
    (1, 252, 252, 252),
)
WEATHER = ((0, 44, 70, 156), (0.3, 120, 176, 214), (0.5, 244, 240, 208), (0.7, 246, 166, 92), (1, 186, 34, 46))


def enlarged(grid: Floats, height: int, width: int, margin: float = 0, outside: float | None = None) -> Floats:
    """By cubic splines. `outside` is the level beyond the edge; by default the edge carries on."""
    padded = np.pad(grid, 3, "edge") if outside is None else np.pad(grid, 3, constant_values=outside)
    axes = [
        ((np.arange(pixels) + 0.5) / pixels * (1 + 2 * margin) - margin) * cells + 2.5
        for pixels, cells in zip((height, width), grid.shape, strict=True)
    ]
    levels: Floats = ndimage.map_coordinates(padded, np.meshgrid(*axes, indexing="ij"), mode="nearest")
    return levels.clip(0, 1)


def field(atlas: Atlas, chart: str, blend: float, height: int, width: int, margin: float = 0) -> Floats:
    if chart == ISLANDS:
        return enlarged(blended(atlas.heights, blend), height, width, margin, outside=OPEN_SEA)
    return enlarged(blended(atlas.chart(chart), blend), height, width, margin)


def picture(atlas: Atlas, chart: str, blend: float, height: int, width: int, margin: float = 0) -> Ints:
    """Height x width x RGB. A weather chart keeps the sea darker, so that the islands can still be found."""
    levels = field(atlas, chart, blend, height, width, margin)
    stops = np.array(TERRAIN if chart == ISLANDS else WEATHER)
    colours = np.stack([np.interp(levels, stops[:, 0], channel) for channel in stops.T[1:]], axis=2)
    if chart != ISLANDS:
        colours[field(atlas, ISLANDS, blend, height, width, margin) < SEA_LEVEL] *= 0.6
    return colours.astype(np.uint8)
