"""skipplay, with no command"""

import gc
import sys
from argparse import Namespace
from contextlib import suppress
from typing import TYPE_CHECKING

from skipplay.errors import SkipplayError
from skipplay.protocol import client

if TYPE_CHECKING:
    from skipplay.config.settings import Settings
    from skipplay.tui.app import PlayerApp


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def application(settings: "Settings | None" = None) -> "PlayerApp":
    if not has_terminal():
        raise SkipplayError("the TUI needs a terminal; try skipplay status, or skipplay --help")
    # Start-up is nearly all imports. They make no garbage worth collecting, and textual-image would load
    # NumPy only to encode sixels a little faster. Together the two would add a third to the wait.
    gc.disable()
    numpy_loaded = sys.modules.setdefault("numpy", None)  # type: ignore[arg-type]
    from skipplay.config import file
    from skipplay.tui.app import PlayerApp

    if not numpy_loaded:
        del sys.modules["numpy"]
    gc.freeze()
    gc.enable()
    return PlayerApp(settings or file.load())


def show(app: "PlayerApp") -> None:
    app.run()
    with suppress(SkipplayError):
        if client.send(["status"])["status"]["state"] == "playing":
            print("The music plays on. skipplay brings the TUI back, and skipplay quit stops it.")


def run(_: Namespace) -> None:
    if client.is_running() or not has_terminal():
        show(application())
    else:
        from skipplay.cli.start import with_tui

        with_tui(["start"])
