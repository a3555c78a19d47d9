"""skipplay index"""

import json
import os
from argparse import Namespace
from contextlib import suppress

from skipplay.cli.common import reach_from_afar, run_pass, settings_from, tell
from skipplay.drives import Reach, not_answering, not_there
from skipplay.errors import SkipplayError
from skipplay.library import left_out
from skipplay.library.index import index_folder, reading
from skipplay.library.indexer import Pass
from skipplay.protocol import client
from skipplay.stations import roots
from skipplay.stations.store import Store
from skipplay.text import printable


def run(arguments: Namespace) -> None:
    settings = settings_from(arguments).changed({"analysis.jobs": arguments.jobs} if arguments.jobs else {})
    folder = index_folder(settings)
    with Store() as store:
        roots.remember(store, roots.checked(arguments.folders, os.getcwd()))
        library = roots.library(settings, store)
    if arguments.folders or not arguments.failed:
        if not library.folders:
            raise SkipplayError("there is no library yet; name your music folder: skipplay index DIR")
        for note in filter(None, [library.note, settings.model_notice]):
            tell(note)
        for root, reach in reach_from_afar(library.folders).items():
            if reach is not Reach.THERE:
                tell((not_there if reach is Reach.GONE else not_answering)([root]))
        run_pass(Pass(folder, settings, library.folders, quick=arguments.quick))
        tell_the_daemon()
    with reading(folder) as index:
        counts, failures = index.counts(), index.failures() if arguments.failed else []
        if arguments.json:
            summary = [json.dumps({**counts._asdict(), "left_out": left_out.counted(index, settings)})]
        else:
            hint = "; skipplay index --failed says why" if counts.failed else ""
            summary = [] if arguments.failed else [f"{counts}{hint}", *left_out.notes(index, settings)]
    for path, reason in failures:
        print(json.dumps({"path": path, "reason": reason}) if arguments.json else printable(f"{path}: {reason}"))
    for line in summary:
        print(line)


def tell_the_daemon() -> None:
    with suppress(SkipplayError):
        client.send(["rescan"])
