"""Take the README's picture of the real TUI: contrib/run python contrib/screenshot.py [SEED LIBRARY]

With no arguments it plays the demo's generated music.
"""

import asyncio
import os
import re
import sys
import tempfile
from pathlib import Path

from skipplay.config.settings import Settings
from skipplay.demo.library import write_library
from skipplay.protocol import client, launch
from skipplay.tui.app import PlayerApp


def settle():
    next(
        event
        for event in client.replies(["subscribe"])
        if not event["status"]["indexing"]["active"] and len(event["status"]["upcoming"]) == 5
    )


async def photograph():
    app = PlayerApp(Settings())
    async with app.run_test(size=(100, 26)) as pilot:
        await pilot.pause(1)
        app.screen.banner(None)  # it only says that this run is silent
        await pilot.pause()
        return re.sub(r"@font-face \{.*?\}", "", app.export_screenshot(), flags=re.DOTALL)


with tempfile.TemporaryDirectory(prefix="sp") as home:
    os.environ["SKIPPLAY_HOME"] = home
    seed, library = sys.argv[1:] or (write_library(f"{home}/music")[10].path, f"{home}/music")
    launch.ensure_daemon()
    try:
        client.send(["start", "--seed", seed, "--library", library, "--audio-output", "null"])
        for command in ("accept", "skip", "accept", "love", "accept", "skip", "accept", "accept", "seek 40%"):
            settle()
            client.send(command.split())
        (Path(__file__).parent.parent / "docs/tui.svg").write_text(asyncio.run(photograph()))
    finally:
        client.send(["quit"])
