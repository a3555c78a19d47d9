"""Starting the daemon in the background."""

import subprocess
import sys

from skipplay import places
from skipplay.errors import SkipplayError
from skipplay.protocol.client import is_running, send

READY, TAKEN = "ready", "taken"


def ensure_daemon(player: str | None = None) -> bool:
    """Returns once one is listening, and whether this call started it. One with another `player` is replaced."""
    if is_running():
        if player is None or player.lower() == send(["status"])["status"].get("player"):
            return False
        send(["quit"])
    daemon = subprocess.Popen(
        [sys.executable, "-P", "-m", "skipplay", "daemon", "--detached", *([f"--player={player}"] if player else [])],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    assert daemon.stdout is not None
    last = ""
    with daemon.stdout:
        for line in daemon.stdout:
            last = line.decode(errors="replace").strip()
            if last in (READY, TAKEN):
                daemon.returncode = 0  # it outlives this process, on purpose
                return last == READY
    daemon.wait()
    raise SkipplayError(last.removeprefix("skipplay: ") or f"the daemon ended at once; see {places.log_file()}")
