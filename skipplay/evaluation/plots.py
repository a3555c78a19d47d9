"""Confusion matrices, and skips by playlist position."""

from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np
from matplotlib.figure import Figure

from skipplay.text import printable


def draw(results: Sequence[dict[str, Any]], out: BinaryIO) -> None:
    confusions = {result["measure"]: result["confusion"] for result in results}
    listeners = list(results[0]["skips"])
    figure = Figure((4.2 * max(len(confusions), len(listeners)), 8), layout="constrained")
    halves = figure.add_gridspec(2, 1)
    top, bottom = figure.add_subfigure(halves[0]), figure.add_subfigure(halves[1])
    for axes, (measure, confusion) in zip(
        top.subplots(1, len(confusions), squeeze=False)[0], confusions.items(), strict=True
    ):
        counts, genres = np.array(confusion["counts"]), [printable(genre)[:16] for genre in confusion["genres"]]
        shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for (row, column), share in np.ndenumerate(shares):
            if share >= 0.05 and len(genres) <= 16:
                axes.text(
                    column,
                    row,
                    f"{100 * share:.0f}",
                    ha="center",
                    va="center",
                    size=8,
                    color="white" if share > 0.5 else "black",
                )
        axes.set_xticks(range(len(genres)), genres, rotation=90, parse_math=False)
        axes.set_yticks(range(len(genres)), genres, parse_math=False)
        axes.set(title=f"{measure}: nearest neighbour's genre, %", ylabel="true genre")
    for axes, listener in zip(bottom.subplots(1, len(listeners), squeeze=False)[0], listeners, strict=True):
        for result in results:
            skips = result["skips"][listener]["by_position"]
            axes.plot(range(2, len(skips) + 2), skips, marker=".", label=f"{result['measure']} + {result['heuristic']}")
        axes.set(title=listener, xlabel="playlist position", ylabel="mean skips before it", ylim=(0, None))
        axes.locator_params("x", integer=True)
    axes.legend()
    figure.savefig(out, format="png", dpi=100)
