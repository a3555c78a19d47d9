"""The daemon's life: one of it at a time, from its lock to its last reply."""

import asyncio
import importlib
import logging
import logging.handlers
import os
import secrets
import signal
import sys
import time
from collections.abc import Mapping
from contextlib import closing
from functools import partial

from skipplay import extras, places
from skipplay.config.settings import MPD, Settings
from skipplay.daemon.commands import Commands
from skipplay.daemon.runtime import NewBackend, Runtime
from skipplay.daemon.server import Server
from skipplay.errors import SkipplayError
from skipplay.playback.mpv_backend import MpvBackend
from skipplay.player import events
from skipplay.processes import Lock, share_one_heap
from skipplay.protocol import client, launch
from skipplay.protocol.commands import Request
from skipplay.stations import directory, preferences
from skipplay.stations.store import Store

_LOG_BYTES = 512 * 1024
_HANDOVER_S = 20


def run(configured: Settings, options: Mapping[str, object], *, detached: bool) -> None:
    """`detached`: say on stdout when ready, and leave the first move to the `start` that is waiting."""
    os.umask(0o077)
    with Store() as store:  # any migration comes before the lock, which it asks about
        settings = preferences.over(store, configured).changed(options)
        if settings.player == MPD:
            extras.require("mpd", "playing through MPD")
            from skipplay.daemon import mpd_guest

            settings = mpd_guest.with_music_folder(settings, store)
    with closing(Lock(places.lock_file())) as lock:
        deadline = time.monotonic() + _HANDOVER_S
        while not lock.acquire():  # its holder is about to listen, or about to end
            if client.is_running() and detached:
                print(launch.TAKEN)
                return
            if client.is_running() or time.monotonic() > deadline:
                raise SkipplayError("a daemon is already running; skipplay quit stops it")
            time.sleep(0.02)
        log = logging.handlers.RotatingFileHandler(
            places.log_file(), "a", _LOG_BYTES, 1, "utf-8", errors="backslashreplace"
        )
        handlers: list[logging.Handler] = [log] if detached else [log, logging.StreamHandler()]
        logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s", handlers=handlers)
        logging.captureWarnings(True)
        share_one_heap()
        os.chdir("/")  # never keep a drive from being unmounted
        sys.setswitchinterval(0.0005)  # the loop must not queue long behind a thread that is choosing
        asyncio.run(_serve(configured, settings, lock, detached))


async def _serve(configured: Settings, settings: Settings, lock: Lock, detached: bool) -> None:
    loop, stopped = asyncio.get_running_loop(), asyncio.Event()
    new_backend: NewBackend = partial(MpvBackend, output=settings.audio_output, replaygain=settings.replaygain)
    if settings.player == MPD:
        from skipplay.daemon import mpd_guest

        new_backend = mpd_guest.new_backend(settings)
    runtime = Runtime(configured, settings, new_backend, secrets.randbits(32))

    async def stop() -> None:
        server.close()
        await runtime.close()
        lock.release()
        loop.call_later(0.01, stopped.set)  # after the reply to `quit`

    commands = Commands(runtime, stop)
    server = Server(runtime, commands)
    await server.open()
    tasks: set[asyncio.Task[object]] = set()
    for ending in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        loop.add_signal_handler(ending, lambda: tasks.add(loop.create_task(commands.run(Request("quit", [], {})))))
    logging.info("listening at %s", places.socket_file())
    if detached:
        print(launch.READY, flush=True)
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, 1)
        os.dup2(nowhere, 2)
    else:
        await commands.finder.follow_library()
    if settings.player == MPD:  # which has media keys and scrobblers of its own
        mpd_guest.Remote(runtime, commands)
        if not detached:
            await runtime.submit(events.Attend(await commands.finder.from_store(directory.to_resume)))
    else:
        tasks.add(loop.create_task(_serve_desktop(runtime, commands)))
    await stopped.wait()
    server.hang_up()
    await asyncio.sleep(0)
    logging.shutdown()
    os._exit(0)  # a thread may be stuck on a drive that is gone


async def _serve_desktop(runtime: Runtime, commands: Commands) -> None:
    if sys.platform == "linux" and os.environ.get("DBUS_SESSION_BUS_ADDRESS"):
        await runtime.until(lambda state: state.pressable, 0.5)  # the first sound comes first
        mpris = await asyncio.to_thread(importlib.import_module, "skipplay.daemon.mpris")
        await mpris.serve(runtime, commands)
