"""Asking where the music is."""

import asyncio
import os
from contextlib import suppress

from textual.app import App
from textual.suggester import Suggester

from skipplay.errors import SkipplayError
from skipplay.tui.dialogs import Question
from skipplay.tui.link import ask


class Folders(Suggester):
    def __init__(self) -> None:
        super().__init__(case_sensitive=True, use_cache=False)

    async def get_suggestion(self, value: str) -> str | None:
        return await asyncio.to_thread(_completed, value)


async def ask_for_the_library(app: App[None]) -> bool:
    problem, typed = "", ""
    while True:
        asking = f"{problem}Which folder holds your music? Such as Music or /mnt/music; Tab completes."
        answer = await app.push_screen_wait(Question("Welcome to skipplay", asking, typed, Folders()))
        if answer is None:
            return False
        typed = answer
        try:
            await ask("start", "--library", await asyncio.to_thread(_folder_meant, typed))
            return True
        except SkipplayError as error:
            problem = f"{str(error).partition(';')[0]}. "


def _folder_meant(typed: str) -> str:
    """The last name may be in any letter case."""
    whole = _completed(typed) or ""
    return _absolute(whole if whole.lower() == f"{typed}/".lower() else typed)


def _absolute(typed: str) -> str:
    """From the home folder, unless it is only found from the current one."""
    at_home, here = (os.path.join(start, os.path.expanduser(typed)) for start in (os.path.expanduser("~"), "."))
    return (
        os.path.abspath(here)
        if typed.startswith(".") or (os.path.isdir(here) and not os.path.isdir(at_home))
        else at_home
    )


def _completed(typed: str) -> str | None:
    parent, begun = typed[: typed.rfind("/") + 1], typed.rpartition("/")[2]
    with suppress(OSError, ValueError), os.scandir(_absolute(parent)) as entries:
        names = [each.name for each in entries if each.name.lower().startswith(begun.lower()) and each.is_dir()]
        names = [name for name in names if name.isprintable() and (begun or not name.startswith("."))]
        if names:
            return f"{parent}{min(names, key=lambda name: (not name.startswith(begun), name.lower()))}/"
    return None
