"""The socket: one request a line, one JSON line in reply."""

import asyncio
import json
import logging
import os
import select
from collections.abc import Mapping
from contextlib import suppress

from skipplay import places
from skipplay.daemon.commands import Commands, refusal
from skipplay.daemon.runtime import Runtime
from skipplay.daemon.status import status
from skipplay.daemon.threads import in_thread
from skipplay.errors import SkipplayError
from skipplay.player import moves
from skipplay.protocol.commands import parse_line

LONGEST_REQUEST = 64 * 1024
MOST_CLIENTS = 128
LONGEST_BACKLOG = 1024 * 1024  # of events that a subscriber has not read
_CHECK_S = 1
_HOLD_S = 0.2  # how long subscribers are spared a change that is half done


class Server:
    def __init__(self, runtime: Runtime, commands: Commands) -> None:
        self._runtime, self._commands = runtime, commands
        self._path = places.socket_file()
        self._clients = 0
        self._subscribers: set[asyncio.StreamWriter] = set()
        self._due: asyncio.Handle | None = None
        self._sent = b""
        runtime.listeners.append(self._on_change)

    async def open(self) -> None:
        """The caller holds the daemon's lock, so a file already at the path is stale."""
        self._unlink()
        await self._listen()
        self._keeper = asyncio.create_task(self._keep_listening())

    def close(self) -> None:
        """The clients that are there stay."""
        self._keeper.cancel()
        self._unlink()
        self._server.close()

    def hang_up(self) -> None:
        """A process with a thread that is stuck on a drive keeps its sockets open, even once it has ended."""
        for writer in self._subscribers:
            writer.close()

    async def _listen(self) -> None:
        try:
            self._server = await asyncio.start_unix_server(
                self._serve, self._path, limit=LONGEST_REQUEST, backlog=MOST_CLIENTS
            )
        except OSError as error:
            raise SkipplayError(
                f"cannot listen at {self._path} ({error}); set SKIPPLAY_HOME to a short, writable path"
            ) from None
        os.chmod(self._path, 0o600)

    async def _keep_listening(self) -> None:
        """A logout deletes the socket, and the folder too, so that clients look elsewhere."""
        while True:
            await asyncio.sleep(_CHECK_S)
            if (path := await in_thread(_missing_socket)) is not None:
                self._server.close()
                self._unlink()
                self._path = path
                with suppress(SkipplayError, OSError):
                    await self._listen()
                    logging.info("listening again at %s", path)

    def _unlink(self) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self._path)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._clients += 1
        try:
            if self._clients > MOST_CLIENTS:
                await self._refuse(reader, writer, f"there are already {MOST_CLIENTS} clients; close some")
            else:
                await self._converse(reader, writer)
        except (ConnectionError, asyncio.CancelledError):
            pass
        except Exception as error:  # per connection: a bug costs one client its request
            logging.exception("a request failed")
            writer.write(_line(refusal(SkipplayError(f"internal error: {error!r}; see the daemon's log"))))
        finally:
            self._clients -= 1
            self._subscribers.discard(writer)
            writer.close()

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while True:
            try:
                line = await reader.readline()
            except ValueError:
                await self._refuse(reader, writer, f"a request is at most {LONGEST_REQUEST} bytes; send a shorter one")
                return
            if not line:
                if writer in self._subscribers and not _hung_up(writer):  # `echo subscribe | socat` still reads
                    await writer.wait_closed()
                return
            if not line.strip():
                continue
            try:
                request = parse_line(os.fsdecode(line))
            except SkipplayError as error:
                writer.write(_line(refusal(error)))
            else:
                writer.write(_line(await self._commands.run(request)))
                if request.name == "subscribe":
                    self._subscribers.add(writer)
                    self._sent = b""
            await writer.drain()
            await asyncio.sleep(0)  # a client with many lines waiting must not keep the loop

    async def _refuse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, why: str) -> None:
        writer.write(_line(refusal(SkipplayError(why))))
        with suppress(TimeoutError):  # closing with input unread would reset the connection and lose the reason
            async with asyncio.timeout(1):
                while await reader.read(LONGEST_REQUEST):
                    pass

    def _on_change(self) -> None:
        if not self._subscribers:
            return
        state, loop = self._runtime.state, asyncio.get_running_loop()
        if state.steady and (state.station is None or moves.valid_plan(state)):
            if self._due:
                self._due.cancel()
            self._due = loop.call_soon(self._broadcast)
        elif not self._due:
            self._due = loop.call_later(_HOLD_S, self._broadcast)

    def _broadcast(self) -> None:
        self._due = None
        line = _line({"event": "status", "status": status(self._runtime)})
        if line == self._sent:
            return
        self._sent = line
        for writer in self._subscribers:
            if writer.transport.get_write_buffer_size() > LONGEST_BACKLOG:
                writer.transport.abort()
            elif not writer.is_closing():
                writer.write(line)


def _missing_socket() -> str | None:
    path = places.socket_file()
    if os.path.exists(path):
        return None
    if os.path.dirname(path) == places.state_folder():
        with suppress(OSError):
            places.private(places.state_folder())
    return path


def _hung_up(writer: asyncio.StreamWriter) -> bool:
    poll = select.poll()
    poll.register(writer.get_extra_info("socket"), select.POLLHUP)
    return bool(poll.poll(0))


def _line(message: Mapping[str, object]) -> bytes:
    return json.dumps(message).encode() + b"\n"
