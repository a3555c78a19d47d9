"""skipplay compare"""

import asyncio
import itertools
import time
from argparse import Namespace
from contextlib import ExitStack, closing

import numpy as np

from skipplay.cli import attach
from skipplay.cli.common import open_library, settings_from
from skipplay.config.settings import Settings
from skipplay.drives import Drives
from skipplay.errors import SkipplayError
from skipplay.evaluation.trials import Trial, draw_trials
from skipplay.library.track import Track
from skipplay.playback.backend import Cue, Ended, Report, Started, Ticket
from skipplay.playback.mpv_backend import MpvBackend, check_device
from skipplay.player import storing
from skipplay.protocol import client
from skipplay.stations.outlook import outlook_for
from skipplay.stations.store import Store
from skipplay.tui.listening_test import ListeningTest


def run(arguments: Namespace) -> None:
    settings = settings_from(arguments)
    both = [settings.changed({"measure": name}) for name in arguments.measures]
    if not attach.has_terminal():
        raise SkipplayError("the listening test needs a terminal")
    check_device(settings.audio_output)
    first, second = (open_library(each)[0] for each in both)
    with Store() as store:
        allowed = outlook_for(first, settings, store, [], time.time()).allowed[: len(second)]
    trials = draw_trials(first, second, allowed, arguments.n, np.random.default_rng())
    if not trials:
        raise SkipplayError("these measures choose the same neighbours in this library; compare two others")
    with ExitStack() as afterwards:
        if client.is_running() and client.send(["status"])["status"]["state"] == "playing":
            client.send(["pause"])
            afterwards.callback(client.send, ["play"])
        print(
            asyncio.run(_listen(settings, [first.measure.name, second.measure.name], trials))
            or "The test was left unfinished."
        )


async def _listen(settings: Settings, names: list[str], trials: list[Trial]) -> str | None:
    """With its own sound, since the daemon would show the tracks' names and log them."""
    reports, tickets = asyncio.Queue[Report](), map(Ticket, itertools.count())
    loop = asyncio.get_running_loop()

    def report(outcome: Report) -> None:
        loop.call_soon_threadsafe(reports.put_nowait, outcome)

    backend = MpvBackend(report, Drives(), output=settings.audio_output, replaygain=settings.replaygain)
    with Store() as store:
        backend.set_volume(storing.kept(store).volume)

    async def play(track: Track) -> str | None:
        cue = Cue(next(tickets), track.place, max(0, (track.duration_s or 0) / 2 - 15), paused=False)
        backend.load(cue)
        while True:
            outcome = await reports.get()
            if isinstance(outcome, Started | Ended) and outcome.ticket == cue.ticket:
                return outcome.how.value if isinstance(outcome, Ended) else None

    with closing(backend):
        return await ListeningTest(names, trials, play).run_async()
