"""The daemon's indexer process: one pickled Pass in, one JSON line out for each step of progress."""

import json
import pickle
import sqlite3
import sys

from skipplay.errors import SkipplayError
from skipplay.processes import run_in_background_of


def main() -> None:
    run_in_background_of(int(sys.argv[1]))
    try:
        pickle.load(sys.stdin.buffer).run(lambda progress: print(json.dumps(progress), flush=True))
    except (SkipplayError, OSError, sqlite3.Error) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
