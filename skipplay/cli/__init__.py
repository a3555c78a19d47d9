"""The command line. Player commands go straight to the socket; the others are in `parser`."""

import io
import os
import sys

from skipplay.errors import SkipplayError

# Naming them here spares a hotkey the import of argparse. A test keeps this equal to the parser's commands.
IN_PROCESS = (
    *("start", "status", "daemon", "demo", "index", "library", "matrix", "similar", "playlist", "history"),
    *("eval", "tune", "compare", "inspect", "map", "browse", "artists", "model", "backup", "doctor"),
    *("completions", "help"),
)


def main() -> None:
    """The one place where an error becomes a message and an exit status."""
    # Work is spread over processes, so threads inside BLAS would only compete with them.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[variable] = "1"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a tag may hold what the locale cannot write
    try:
        _run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os._exit(141)
    except Exception as error:
        import sqlite3

        from skipplay.database import explained
        from skipplay.text import printable

        if isinstance(error, OSError):
            message = (
                f"{error.filename}: {error.strerror}; check the path and its permissions"
                if error.filename
                else str(error)
            )
        elif isinstance(error, sqlite3.Error):
            message = f"cannot use a store: {explained(error)}"
        elif isinstance(error, SkipplayError):
            message = str(error)
        else:
            raise
        sys.exit(f"skipplay: {printable(message)}")


def _run(words: list[str]) -> None:
    if words in (["status"], ["status", "--json"]) or (words and words[0] not in IN_PROCESS and words[0][:1] != "-"):
        from skipplay.cli import remote

        remote.run(words)
    else:
        from skipplay.cli import parser

        parser.run(words)
