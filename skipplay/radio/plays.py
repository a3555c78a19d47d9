"""A station's log: what was played, and what the listener made of it."""

from enum import StrEnum
from typing import NamedTuple, NewType

Slot = NewType("Slot", int)  # a track's row in the distances and the catalog
NO_SLOT = Slot(-1)  # it is not analysed yet
LONGEST_IDLE = 20  # endings in a row, after which nobody may be listening, and they say nothing of taste


class Verdict(StrEnum):
    ACCEPTED = "accepted"
    LOVED = "loved"
    SKIPPED = "skipped"

    @property
    def liked(self) -> bool:
        return self is not Verdict.SKIPPED


class Play(NamedTuple):
    track: Slot
    verdict: Verdict | None
    at: float = 0  # seconds, on any clock
    seed: bool = False
    played: bool = True  # a second seed is accepted without having been played
    idle: int = 0  # how many tracks have ended by themselves, with this one, since the listener's last command
    steers: bool = True  # one that the listener queued is heard, but teaches the station nothing


class Standing(NamedTuple):
    """A track's one verdict in a station: its latest."""

    verdict: Verdict | None = None
    seed: bool = False

    def verdict_for(self, intent: Verdict | None) -> Verdict | None:
        """Skipping a seed or a loved track only moves on, and hearing a loved track out does not demote it."""
        loved = self.verdict is Verdict.LOVED
        if intent is Verdict.SKIPPED and (self.seed or loved):
            return None
        return Verdict.LOVED if intent is Verdict.ACCEPTED and loved else intent
