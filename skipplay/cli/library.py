"""skipplay library"""

import os
from argparse import Namespace

from skipplay import places
from skipplay.cli.common import reach_from_afar, run_pass, settings_from, tell
from skipplay.cli.index import tell_the_daemon
from skipplay.drives import Reach
from skipplay.errors import SkipplayError
from skipplay.library.index import index_folder, reading
from skipplay.library.indexer import Pass
from skipplay.stations import roots
from skipplay.stations.store import Store
from skipplay.text import printable

_MARKS = {Reach.THERE: "", Reach.GONE: "  (away)", Reach.HANGING: "  (does not answer)"}


def run(arguments: Namespace) -> None:
    settings, action = settings_from(arguments), arguments.action
    if (action in ("add", "remove")) != (arguments.folder is not None):
        raise SkipplayError("usage: library list | add DIR | remove DIR | forget-missing")
    with Store() as store:
        if action == "add":
            roots.remember(store, roots.checked([arguments.folder], os.getcwd()))
        elif action == "remove":
            path = os.path.abspath(os.path.expanduser(arguments.folder))
            if path in settings.library:
                raise SkipplayError(f"{path} is named in {places.config_file()}; remove it there")
            if not roots.forget(store, path):
                raise SkipplayError(f"{path} is not one of the library's folders; skipplay library list shows them")
        library = roots.library(settings, store)
    folder = index_folder(settings)
    if action == "forget-missing":
        with reading(folder) as index:
            before = index.size()
        run_pass(Pass(folder, settings, library.folders, forget_missing=True, seeds_only=True, quick=True))
        with reading(folder) as index:
            print(f"forgot {max(0, before - index.size())} missing tracks; their verdicts and bans stay")
    else:
        if action == "remove":
            run_pass(Pass(folder, settings, library.folders, only=[path], seeds_only=True, quick=True))
        for root, reach in reach_from_afar(library.folders).items():
            print(printable(root) + _MARKS[reach])
        if library.note or not library.folders:
            tell(library.note or "there is no library yet; run skipplay index DIR")
    if action != "list":
        tell_the_daemon()
