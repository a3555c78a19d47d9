"""Finding MPD and connecting to it, as its other clients do. No message holds the password."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import mpd

from skipplay.errors import SkipplayError

Client: TypeAlias = Any
Refused: type[Exception] = mpd.CommandError  # the connection is still good
BROKEN = (OSError, UnicodeError, mpd.MPDError, SkipplayError)

logging.getLogger("mpd").setLevel(logging.WARNING)  # it logs each try to connect

_PORT = 6600
_SYSTEM_SOCKET = "/run/mpd/socket"
_TIMEOUT_S = 3


@dataclass(frozen=True)
class Address:
    host: str  # a name, a socket's path, or @ and an abstract socket's name
    port: int | None = None
    password: str = field(default="", repr=False)

    def __str__(self) -> str:
        host = re.sub(".+@", "…@", self.host, flags=re.DOTALL)  # a password that begins with / passes for a path
        return host if self.port is None else f"{host}:{self.port}"


def addresses(configured: str | None) -> list[Address]:
    """In the order to try them."""
    given, port = configured or os.environ.get("MPD_HOST", ""), os.environ.get("MPD_PORT", "").strip()
    if port and not (port.isascii() and port.isdecimal() and int(port) < 2**16):
        raise SkipplayError("MPD_PORT must be a port number, such as 6600")
    found = re.fullmatch(r"(?:([^/@].*?)@)?(@[^@]*|[/~].*|[^@]*)", given.strip(), re.DOTALL)
    if found is None:
        raise SkipplayError("MPD's address must be a host or a socket, with password@ in front if it needs one")
    password, host = found[1] or "", os.path.expanduser(found[2])
    if host.startswith(("/", "@")):
        return [Address(host, None, password)]
    if with_port := re.fullmatch(r"([^:]+):([0-9]{1,5})", host):
        host, port = with_port.groups()
    sockets = [os.path.join(os.environ.get("XDG_RUNTIME_DIR", "/nowhere"), "mpd/socket"), _SYSTEM_SOCKET]
    usual = [Address(path, None, password) for path in sockets if not host and not port and os.path.exists(path)]
    return [*usual, Address(host or "localhost", int(port or _PORT), password)]


def connect(configured: str | None) -> tuple[Client, Address]:
    cause = ""
    for address in (tried := addresses(configured)):
        client = mpd.MPDClient()
        client.timeout = _TIMEOUT_S
        try:
            client.connect(address.host, address.port)
            _log_in(client, address)
        except (OSError, OverflowError, UnicodeError, mpd.ConnectionError, mpd.ProtocolError) as error:
            cause = getattr(error, "strerror", None) or "no answer from an MPD"
            hang_up(client)
        else:
            return client, address
    where = " or ".join(map(str, tried))
    raise SkipplayError(f"cannot reach MPD at {where} ({cause}); start it, or give its address in MPD_HOST")


@contextmanager
def connected(configured: str | None) -> Iterator[Client]:
    client, _ = connect(configured)
    try:
        yield client
    finally:
        hang_up(client)


def hang_up(client: Client) -> None:
    with suppress(*BROKEN):
        client.disconnect()


def _log_in(client: Client, address: Address) -> None:
    remedy = "put the right one in front of the address, as in MPD_HOST=password@host"
    try:
        if address.password:
            client.password(address.password)
    except Refused:
        hang_up(client)
        raise SkipplayError(f"MPD at {address} refuses that password; {remedy}") from None
    if not {"status", "addid", "playid", "deleteid"} <= set(client.commands()):
        hang_up(client)
        raise SkipplayError(f"MPD at {address} wants a password that may add tracks and play; {remedy}")
