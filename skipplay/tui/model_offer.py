"""Offering the neural model, once, and getting it on a key."""

import asyncio
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE, STDOUT
from contextlib import suppress

from textual.app import App

from skipplay import places
from skipplay.analysis.model import NOT_INSTALLED
from skipplay.config.settings import Settings
from skipplay.text import printable


def offer_once(app: App[None], settings: Settings, key: str) -> None:
    """It takes no key away from the music, as a dialog would."""
    mark = os.path.join(places.state_folder(), "model-offered")
    if settings.without_model and settings.model_trouble == NOT_INSTALLED and not os.path.exists(mark):
        how = f"Press {key} to download it" if key else "skipplay model install downloads it"
        app.notify(f"A neural model chooses with fewer skips. {how} (29 MB).", markup=False, timeout=15)
        with suppress(OSError):
            places.private_file(mark)


async def install(app: App[None]) -> None:
    app.notify("Getting the neural model", markup=False)
    command = [sys.executable, "-P", "-m", "skipplay", "model", "install"]
    process = await asyncio.create_subprocess_exec(*command, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT)
    said = (await process.communicate())[0].decode(errors="replace").strip().rpartition("\n")[2]
    app.notify(printable(said), severity="error" if process.returncode else "information", markup=False, timeout=8)
