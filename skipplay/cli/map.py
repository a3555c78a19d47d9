"""skipplay map"""

import os
import warnings
from argparse import Namespace

from skipplay.atlas.atlas import open_atlas
from skipplay.cli import attach
from skipplay.cli.common import open_library, replacing, settings_from
from skipplay.config.settings import AUTO
from skipplay.errors import SkipplayError
from skipplay.extras import require
from skipplay.protocol import launch


def run(arguments: Namespace) -> None:
    suffix = arguments.output and os.path.splitext(arguments.output)[1].lower()
    if suffix not in (None, ".html", ".htm", ".png"):
        raise SkipplayError(f"a map is written as .html or .png, not {arguments.output}")
    if suffix is None and not attach.has_terminal():
        raise SkipplayError("the map screen needs a terminal; write a file with -o map.html or -o map.png")
    if suffix == ".png":
        require("plot", "a picture")
    settings = settings_from(arguments)
    measure = arguments.measure or AUTO
    open_library(settings)
    atlas = open_atlas(settings, measure, afresh=arguments.rebuild)
    if suffix is None:
        launch.ensure_daemon()
        app = attach.application(settings)
        app.opens_with, app.map_measure = "map", measure
        attach.show(app)
        return
    with replacing(arguments.output) as out:
        if suffix == ".png":
            from skipplay.atlas.picture import draw

            with warnings.catch_warnings(action="ignore"):  # of letters that the font lacks
                draw(atlas, arguments.layer, out)
        else:
            from skipplay.atlas.page import page

            out.write(page(atlas))
    print(f"drew {len(atlas.slots):,} tracks")
