"""Every measure, as a weighted sum of components (thesis eq. 2.41). Imports nothing heavy."""

from collections.abc import Mapping
from typing import NamedTuple

from skipplay.analysis.layout import SIMPLE
from skipplay.errors import SkipplayError
from skipplay.extras import require

LARGEST_LIBRARY = 2_000_000


class Component(NamedTuple):
    """Compares the feature of the same name."""

    kernel: str  # module:function, from two tables of features to their distances
    limit: int = LARGEST_LIBRARY  # past this many tracks, one row would take about a second
    extra: str = ""  # the optional extra that it needs


COMPONENTS = {
    "g1": Component("kernels:gaussian"),
    "fp": Component("kernels:euclidean"),
    "g30": Component("mixtures:monte_carlo", 1_500, "mixtures"),
    "g30s": Component("mixtures:centres", 10_000, "mixtures"),
    "ls30": Component("mixtures:earth_movers", 4_000, "mixtures"),
    "sh": Component("kernels:euclidean"),
    "ph": Component("kernels:euclidean"),
    **{name: Component("kernels:absolute") for name in ("gravity", "bass", *SIMPLE)},
}


class Measure(NamedTuple):
    name: str
    weights: Mapping[str, float]
    spreads: Mapping[str, float] | None = None  # None: measured on the library
    learned: bool = False
    listens: bool = False  # it also uses the feature `network`, which a second, slow stage adds

    @property
    def kinds(self) -> list[str]:
        """The features that a track needs to be played under this measure."""
        return ["profile", *self.weights, *(["texture"] if self.learned else [])]

    def check_usable(self, tracks: int) -> None:
        for extra in {COMPONENTS[name].extra for name in self.weights} - {""}:
            require(extra, f"the measure {self.name}")
        limit = min(COMPONENTS[name].limit for name in self.weights)
        if tracks > limit:
            raise SkipplayError(
                f"the measure {self.name} is limited to {limit:,} tracks and this library has {tracks:,}; "
                "choose g1c+, g1c or g1"
            )


G1C = Measure(  # eq. 2.42
    "g1c",
    weights={"g1": 0.7, "fp": 0.1, "gravity": 0.1, "bass": 0.1},
    spreads={"g1": 0.1493, "fp": 878.23, "gravity": 1.1245, "bass": 932.79},
)
G1C_PLUS = G1C._replace(name="g1c+", learned=True)
NEURAL = G1C_PLUS._replace(name="neural", listens=True)
M05 = Measure("m05", {"g30s": 0.65, "fp": 0.15, "gravity": 0.15, "focus": 0.05})  # §2.3.6
_ALONE = [Measure(name, {name: 1}) for name in ("g1", "g30", "g30s", "ls30", "sh", "ph", "fp")]
MEASURES = {measure.name: measure for measure in (NEURAL, G1C_PLUS, G1C, *_ALONE, M05)}
