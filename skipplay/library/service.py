"""The daemon's indexer process: one pickled Pass in, one JSON line out for each step of progress."""

import json
import os
import pickle
import signal
import sqlite3
import sys

from skipplay.errors import SkipplayError
from skipplay.processes import end_with, yield_to_others


def main() -> None:
    end_with(int(sys.argv[1]))
    yield_to_others()
    try:
        pickle.load(sys.stdin.buffer).run(lambda progress: print(json.dumps(progress), flush=True))
    except ChildProcessError:  # the daemon begins again after a kill, and a killed scan is no different
        os.kill(os.getpid(), signal.SIGKILL)
    except (SkipplayError, OSError, sqlite3.Error) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
