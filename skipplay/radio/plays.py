"""A station's log: what was played, and what the listener made of it."""

from enum import StrEnum
from typing import NamedTuple

UNPLACED = -1


class Verdict(StrEnum):
    ACCEPTED = "accepted"
    LOVED = "loved"
    SKIPPED = "skipped"

    @property
    def liked(self) -> bool:
        return self is not Verdict.SKIPPED


class Play(NamedTuple):
    track: int  # a row of the distances, or UNPLACED while it is not analysed
    verdict: Verdict | None
    at: float = 0  # seconds, on any clock
    seed: bool = False
    played: bool = True  # a second seed is accepted without having been played
    attended: bool = True


class Standing(NamedTuple):
    """A track's one verdict in a station: its latest."""

    verdict: Verdict | None = None
    seed: bool = False

    def verdict_for(self, intent: Verdict | None) -> Verdict | None:
        """Skipping a seed only moves on, and hearing a loved track out does not demote it."""
        if intent is Verdict.SKIPPED and self.seed:
            return None
        return self.verdict if intent is Verdict.ACCEPTED and self.verdict is Verdict.LOVED else intent
