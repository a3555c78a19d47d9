"""skipplay map"""

import os
import warnings
from argparse import Namespace
from typing import TYPE_CHECKING

from skipplay.atlas.kept import kept
from skipplay.cli import attach
from skipplay.cli.common import open_library, replacing, settings_from
from skipplay.config.settings import AUTO
from skipplay.errors import SkipplayError
from skipplay.extras import require
from skipplay.library import shown
from skipplay.protocol import launch
from skipplay.text import printable

if TYPE_CHECKING:
    from skipplay.atlas.atlas import Atlas


def run(arguments: Namespace) -> None:
    suffix = arguments.output and os.path.splitext(arguments.output)[1].lower()
    if suffix not in (None, ".html", ".htm", ".png"):
        raise SkipplayError(f"a map is written as .html or .png, not {arguments.output}")
    if suffix is None and not attach.has_terminal():
        raise SkipplayError("the map screen needs a terminal; write a file with -o map.html or -o map.png")
    if suffix == ".png":
        require("plot", "a picture")
    settings, measure = settings_from(arguments), arguments.measure or AUTO
    if arguments.rebuild:
        shown.forget_outputs()

    def arranged() -> "Atlas":
        from skipplay.atlas.atlas import open_atlas

        open_library(settings)
        return open_atlas(settings, measure, afresh=arguments.rebuild)

    def page() -> bytes:
        from skipplay.atlas.page import page

        return page(arranged())

    if suffix is None:
        arranged()
        launch.ensure_daemon()
        app = attach.application(settings)
        app.opens_with, app.atlas_loader.measure = "map", measure
        attach.show(app)
        return
    with replacing(arguments.output) as out:
        if suffix == ".png":
            from skipplay.atlas.picture import draw

            with warnings.catch_warnings(action="ignore"):  # of letters that the font lacks
                draw(arranged(), arguments.layer, out)
        else:
            out.write(kept(f"page {measure}", settings, page))
    print(f"drew the map in {printable(arguments.output)}")
