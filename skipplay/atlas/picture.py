"""The map as a PNG."""

from typing import BinaryIO

import numpy as np
from matplotlib import patheffects
from matplotlib.colors import LightSource
from matplotlib.figure import Figure

from skipplay.atlas import charts
from skipplay.atlas.atlas import MIDDLE, SEA_LEVEL, Atlas

_WIDTH, _HEIGHT, _DPI = 1440, 900, 120
_MOST_DOTS = 4000


def draw(atlas: Atlas, chart: str, out: BinaryIO) -> None:
    margin = charts.MARGIN
    heights = charts.field(atlas, charts.ISLANDS, MIDDLE, _HEIGHT, _WIDTH, margin)
    colours = charts.picture(atlas, chart, MIDDLE, _HEIGHT, _WIDTH, margin) / 255
    relief = LightSource(315, 50).hillshade(np.maximum(heights, SEA_LEVEL), vert_exag=110)
    colours = (colours * (0.62 + 0.38 * relief / np.median(relief))[..., None]).clip(0, 1)

    figure = Figure((_WIDTH / _DPI, _HEIGHT / _DPI), _DPI)
    axes = figure.add_axes((0, 0, 1, 1))
    extent = (-margin, 1 + margin, 1 + margin, -margin)
    axes.imshow(colours, extent=extent, aspect="auto")
    for levels, colour, alpha in (
        (np.linspace(0.16, 0.34, 3), "white", 0.12),
        (np.linspace(SEA_LEVEL, 0.95, 7), "black", 0.16),
    ):
        axes.contour(
            heights[::4, ::4],
            levels,
            colors=colour,
            alpha=alpha,
            linewidths=0.6,
            extent=(*extent[:2], -margin, 1 + margin),
        )
    dots = atlas.spots[MIDDLE, :: len(atlas.slots) // _MOST_DOTS + 1]
    axes.scatter(dots[:, 0], dots[:, 1], s=4, c="white", alpha=0.55, linewidths=0)
    outline = [patheffects.withStroke(linewidth=3, foreground="#10243f", alpha=0.8)]
    for island in atlas.survey(MIDDLE).islands[:30]:
        for text, size, weight, rise in (([island.label.name], 15, "bold", 7), (island.label.more, 10, "normal", -9)):
            axes.annotate(
                ", ".join(word[:24] for word in text),
                island.spot,
                (0, rise),
                textcoords="offset points",
                ha="center",
                va="center",
                color="white",
                size=size,
                weight=weight,
                path_effects=outline,
                parse_math=False,
            )
    caption = f"{len(atlas.slots):,} tracks" + (
        "" if chart == charts.ISLANDS else f" · {chart}: blue is little, red is much"
    )
    figure.text(0.012, 0.018, caption, color="white", size=10, parse_math=False)
    axes.set(xlim=extent[:2], ylim=extent[2:])
    axes.set_axis_off()
    figure.savefig(out, format="png")
