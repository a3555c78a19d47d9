"""The socket: one request a line, one JSON line in reply."""

import asyncio
import json
import logging
import os
import select
from contextlib import suppress
from typing import Any

from skipplay.daemon.commands import Commands
from skipplay.daemon.player import Player
from skipplay.daemon.status import status
from skipplay.errors import SkipplayError
from skipplay.protocol.commands import parse_line
from skipplay.text import printable

LONGEST_REQUEST = 64 * 1024
MOST_CLIENTS = 128
LONGEST_BACKLOG = 1024 * 1024  # of events that a subscriber has not read


class Server:
    def __init__(self, player: Player, commands: Commands, path: str) -> None:
        self._player, self._commands, self._path = player, commands, path
        self._clients = 0
        self._subscribers: set[asyncio.StreamWriter] = set()
        self._due, self._sent = False, b""
        player.listeners.append(self._on_change)

    async def listen(self) -> None:
        """The caller holds the daemon's lock, so a file already at the path is stale."""
        self.unlink()
        try:
            self._server = await asyncio.start_unix_server(
                self._serve, self._path, limit=LONGEST_REQUEST, backlog=MOST_CLIENTS
            )
        except OSError as error:
            raise SkipplayError(
                f"cannot listen at {self._path} ({error}); set SKIPPLAY_HOME to a short, writable path"
            ) from None
        os.chmod(self._path, 0o600)

    def unlink(self) -> None:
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
            writer.write(_line({"ok": False, "error": printable(f"internal error: {error!r}; see the daemon's log")}))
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
                writer.write(_line({"ok": False, "error": printable(str(error))}))
            else:
                writer.write(_line(await self._commands.run(request)))
                if request.name == "subscribe":
                    self._subscribers.add(writer)
                    self._sent = b""
            await writer.drain()
            await asyncio.sleep(0)  # a client with many lines waiting must not keep the loop

    async def _refuse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, why: str) -> None:
        writer.write(_line({"ok": False, "error": why}))
        with suppress(TimeoutError):  # closing with input unread would reset the connection and lose the reason
            async with asyncio.timeout(1):
                while await reader.read(LONGEST_REQUEST):
                    pass

    def _on_change(self) -> None:
        if self._subscribers and not self._due:
            self._due = True
            asyncio.get_running_loop().call_soon(self._broadcast)

    def _broadcast(self) -> None:
        self._due = False
        line = _line({"event": "status", "status": status(self._player)})
        if line == self._sent:
            return
        self._sent = line
        for writer in self._subscribers:
            if writer.transport.get_write_buffer_size() > LONGEST_BACKLOG:
                writer.transport.abort()
            elif not writer.is_closing():
                writer.write(line)


def _hung_up(writer: asyncio.StreamWriter) -> bool:
    poll = select.poll()
    poll.register(writer.get_extra_info("socket"), select.POLLHUP)
    return bool(poll.poll(0))


def _line(message: dict[str, Any]) -> bytes:
    return json.dumps(message).encode() + b"\n"
