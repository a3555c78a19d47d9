"""skipplay inspect"""

import os
import warnings
from argparse import Namespace

from skipplay.analysis.container import open_audio
from skipplay.analysis.decode import decode
from skipplay.analysis.formats import Unusable
from skipplay.cli.common import replacing, settings_from
from skipplay.errors import SkipplayError
from skipplay.extras import require
from skipplay.text import printable


def run(arguments: Namespace) -> None:
    require("plot", "inspect")
    if not os.path.isfile(arguments.file):
        raise SkipplayError(f"there is no file {arguments.file}; check its name")
    from skipplay.analysis.picture import draw

    settings = settings_from(arguments)
    try:
        with open_audio(arguments.file) as container:
            sound, _ = decode(container, excerpts=settings.excerpts, excerpt_seconds=settings.excerpt_seconds)
    except Unusable as error:
        raise SkipplayError(f"cannot analyse {arguments.file}: {error}; choose another file") from None
    with replacing(arguments.output) as out, warnings.catch_warnings(action="ignore"):  # of letters that the font lacks
        draw(sound, printable(os.path.basename(arguments.file)), out)
