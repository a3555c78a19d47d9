"""What the listener changed while playing: the volume, the repeat mode and the live settings."""

import json
from contextlib import suppress
from typing import Any

from skipplay.config.settings import LIVE, Settings
from skipplay.errors import SkipplayError
from skipplay.stations.store import Store


def get(store: Store, key: str) -> Any:
    row = store.db.execute("SELECT value FROM preferences WHERE key = ?", [key]).fetchone()
    return row[0] if row else None


def put(store: Store, key: str, value: float | str) -> None:
    store.db.execute("INSERT OR REPLACE INTO preferences VALUES (?, ?)", [key, value])


def overruling(configured: Settings, key: str, typed: str) -> str:
    """A setting's value to store, with the config's that it overrules."""
    return json.dumps([typed, getattr(configured, key)])


def over(store: Store, configured: Settings) -> Settings:
    """A setting that has been changed in the config since is the config's again."""
    settings = configured
    for key in LIVE:
        typed, overruled = json.loads(get(store, key) or "[null, null]")
        if typed is not None and overruled == getattr(configured, key):
            with suppress(SkipplayError):  # such as the measure custom, with its weights gone
                settings = settings.changed({key: typed})
    return settings
