"""The socket, from asyncio."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from skipplay import places
from skipplay.protocol import client

Json = dict[str, Any]
_LONGEST_LINE = 16 * 2**20


async def replies(*words: str, on: int | None = None) -> AsyncGenerator[Json, None]:
    """Ends with an error when the daemon refuses or goes away."""
    try:
        reader, writer = await asyncio.open_unix_connection(places.socket_file(), limit=_LONGEST_LINE)
        try:
            writer.write(client.encode(words, on))
            while True:
                yield client.decode(await reader.readline())
        finally:
            writer.close()
    except OSError:
        raise client.NotRunning from None


async def ask(*words: str, on: int | None = None) -> Json:
    async with aclosing(replies(*words, on=on)) as lines:
        return await anext(lines)
