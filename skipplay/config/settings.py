"""Every setting, with its default and its check. config.example.toml explains them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from skipplay.analysis.model import NOT_INSTALLED
from skipplay.config import values
from skipplay.config.actions import ACTIONS
from skipplay.errors import SkipplayError
from skipplay.radio.choosers import CHOOSERS, LONGEST_GAP, Rules
from skipplay.similarity.measures import G1C_PLUS, MEASURES, NEURAL, Measure
from skipplay.text import nearest

AUTO, CUSTOM = "auto", "custom"
MPV, MPD = "mpv", "mpd"
MEASURE_NAMES = (AUTO, *MEASURES, CUSTOM)
# What `set` and `start` can change while the music plays.
LIVE = ("measure", "heuristic", "artist_gap", "album_gap", "variety", "repeat_after", "crossfade", "audio_output")
# What holds for as long as a daemon runs.
FIXED = ("player", "host", "music_folder")
LONGEST_CROSSFADE_S = 12


def _setting(default: object, check: Callable[[object], object], section: str = "") -> Any:
    return field(default_factory=lambda: check(default), metadata={"check": check, "section": section})


@dataclass(frozen=True)
class Settings:
    library: tuple[str, ...] = _setting([], values.folders)
    measure: str = _setting(AUTO, values.one_of(MEASURE_NAMES))
    heuristic: str = _setting("adaptive", values.one_of(CHOOSERS))
    variety: float = _setting(0.5, values.number(0, 1))
    artist_gap: int = _setting(3, values.whole(0, LONGEST_GAP))
    album_gap: int | None = _setting("artist", values.whole(0, LONGEST_GAP, word="artist"))
    repeat_after: float = _setting("3 days", values.duration)
    player: str = _setting(MPV, values.one_of([MPV, MPD]))
    audio_output: str = _setting("auto", values.text)
    replaygain: str = _setting("track", values.one_of(["track", "album", "off"]))
    crossfade: float = _setting(3, values.seconds(LONGEST_CROSSFADE_S))
    tag_encoding: str | None = _setting("auto", values.unless_auto(values.encoding))
    theme: str = _setting("textual-dark", values.text)
    excerpts: int = _setting(5, values.whole(1, 20), "analysis")
    excerpt_seconds: float = _setting(6, values.number(3, 240), "analysis")
    jobs: int | None = _setting("auto", values.whole(1, 256, word="auto"), "analysis")
    matrix_budget_mib: float = _setting(512, values.number(0, 1_000_000), "analysis")
    paths: tuple[str, ...] = _setting([], values.texts, "exclude")
    genres: tuple[str, ...] = _setting([], values.texts, "exclude")
    shorter_than: float = _setting("20 s", values.duration, "exclude")
    longer_than: float = _setting("20 min", values.duration, "exclude")
    christmas: str = _setting("december", values.one_of(["december", "always", "never"]), "exclude")
    host: str | None = _setting("auto", values.unless_auto(values.text), "mpd")
    music_folder: str | None = _setting("auto", values.unless_auto(lambda value: values.folders([value])[0]), "mpd")
    weights: Mapping[str, float] = _setting({}, values.weights)
    keys: Mapping[str, str] = _setting({}, values.keys(ACTIONS))
    model_trouble: str | None = NOT_INSTALLED  # no setting, but found out as they are read

    def changed(self, changes: Mapping[str, object]) -> Self:
        """Keys are written as in the file: `artist_gap`, `analysis.excerpts`."""
        checked: dict[str, Any] = {}
        for key, value in changes.items():
            setting = KEYS.get(plain_key(key))
            if setting is None:
                misplaced = [known for known in KEYS if known.split(".")[-1] == plain_key(key).split(".")[-1]]
                close = misplaced or nearest(key, KEYS, 1)
                hint = f"did you mean {close[0]}? " if close else ""
                raise SkipplayError(f"unknown setting {key}; {hint}The settings are {', '.join(KEYS)}")
            try:
                checked[setting.name] = setting.metadata["check"](value)
            except values.Expected as expected:
                shown = "" if setting.name == "host" else f", not {value!r}"  # it may hold a password
                raise SkipplayError(f"{key} must be {expected}{shown}") from None
        settings = replace(self, **checked)
        if settings.measure == CUSTOM and not settings.weights:
            raise SkipplayError("the measure custom needs a [weights] table in the config, such as g1 = 0.7, fp = 0.3")
        if settings.excerpts * settings.excerpt_seconds > 240:
            raise SkipplayError("analysis.excerpts times analysis.excerpt_seconds must be at most 240")
        return settings

    @property
    def recipe(self) -> Measure:
        """With no model, g1c+ takes the place of neural."""
        if self.measure in (AUTO, NEURAL.name):
            return G1C_PLUS if self.model_trouble else NEURAL
        return Measure(CUSTOM, self.weights) if self.measure == CUSTOM else MEASURES[self.measure]

    @property
    def without_model(self) -> str | None:
        """Why g1c+ takes the place of neural, if it does."""
        return (
            f"using g1c+: {self.model_trouble}" if self.model_trouble and self.measure in (AUTO, NEURAL.name) else None
        )

    @property
    def model_notice(self) -> str | None:
        """The same, but a listener who has neither installed the model nor asked for it is not nagged."""
        return None if (self.measure, self.model_trouble) == (AUTO, NOT_INSTALLED) else self.without_model

    @property
    def rules(self) -> Rules:
        return Rules(
            artist_gap=self.artist_gap,
            album_gap=self.artist_gap if self.album_gap is None else self.album_gap,
            repeat_after_s=self.repeat_after,
            shortest_s=self.shorter_than,
            longest_s=self.longer_than or float("inf"),
            variety=self.variety,
        )


KEYS = {f"{each.metadata['section']}.{each.name}".lstrip("."): each for each in fields(Settings) if each.metadata}


def plain_key(key: str) -> str:
    return key.lower().replace("-", "_")
