"""skipplay backup"""

import os
from argparse import Namespace

from skipplay import places
from skipplay.stations import backups
from skipplay.text import printable


def run(arguments: Namespace) -> None:
    path = places.typed(arguments.file, os.getcwd())
    backups.back_up(path)
    print(printable(f"wrote {path}; skipplay restore goes back to it"))
