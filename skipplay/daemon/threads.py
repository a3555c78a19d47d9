"""Work that may hang, off the loop. Each job has a thread of its own, since stuck ones would use up a pool."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def in_thread(job: Callable[[], T]) -> asyncio.Future[T]:
    future: Future[T] = Future()
    threading.Thread(target=fulfil, args=[future, job], daemon=True).start()
    return asyncio.wrap_future(future)


def fulfil(future: Future[T], job: Callable[[], T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)
