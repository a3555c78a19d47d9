"""skipplay demo"""

import os
import signal
import sys
import tempfile
from argparse import Namespace
from contextlib import suppress

from skipplay.cli import attach, replies, start
from skipplay.cli.common import run_pass, tell
from skipplay.config.settings import Settings
from skipplay.demo.library import write_library
from skipplay.errors import SkipplayError
from skipplay.library.index import index_folder
from skipplay.library.indexer import Pass
from skipplay.protocol import client
from skipplay.similarity.measures import G1C_PLUS


def run(arguments: Namespace) -> None:
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda *_: sys.exit(0))
    with tempfile.TemporaryDirectory(prefix="skipplay-demo-") as home:
        os.environ["SKIPPLAY_HOME"] = home
        music = os.path.join(home, "music")
        tell("composing a small library in four styles")
        seed = write_library(music)[0].path
        run_pass(Pass(index_folder(Settings()), Settings(), [music]))
        try:
            output = f"--audio-output={arguments.audio_output or 'auto'}"
            reply = start.begin(["start", f"--seed={seed}", f"--library={music}", output])
            if reply["status"]["state"] == "paused":  # there is no sound device
                client.send(["set", "audio_output", "null"])
            if arguments.no_tui or not attach.has_terminal():
                _narrate(home)
            else:
                app = attach.application(Settings().changed({"measure": G1C_PLUS.name}))
                app.notes = ["Press s until a style pleases you, and a to accept it. Watch what comes next."]
                app.run()
        finally:
            with suppress(SkipplayError):
                client.send(["quit"])


def _narrate(home: str) -> None:
    tell(f"steer it with SKIPPLAY_HOME={home} skipplay skip; Ctrl-C ends the demo")
    playing = None
    for event in client.replies(["subscribe"]):
        if event["status"]["play"] != playing:
            playing = event["status"]["play"]
            print(*replies.lines("demo", event), sep=os.linesep, flush=True)
