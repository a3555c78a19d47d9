"""A station that was asked for in words stays with them, until skips say otherwise."""

from collections.abc import Iterable
from typing import NamedTuple

from skipplay.arrays import Floats, Mask
from skipplay.radio.plays import NO_SLOT, Play, Verdict

LETS_GO_AT = 5  # skips in a row; an accepted track makes up for two
PULL = 0.5  # in units of liking: what the track that fits best has over the one that only just does


class Theme(NamedTuple):
    fit: Floats  # 0 for a track outside the words, and up to 1
    fitted: Mask  # inside them, or it was until it played: the words may be `unplayed`
    since: float = 0  # when they were last asked for. What was heard or skipped before then has another turn

    def without(self, faded: Mask) -> "Theme":
        """Unless those are just what was asked for."""
        return self._replace(fit=self.fit * ~faded) if self.fit[~faded].any() else self

    def holds_after(self, plays: Iterable[Play]) -> bool:
        doubt = 0
        for play in plays:
            if play.verdict and play.track != NO_SLOT and play.steers and play.at >= self.since:
                if self.fitted[play.track]:
                    doubt += 1 if play.verdict is Verdict.SKIPPED else -2
                elif doubt >= LETS_GO_AT and play.verdict.liked:
                    doubt += 1
                doubt = min(2 * LETS_GO_AT, max(0, doubt))
        return doubt < LETS_GO_AT
