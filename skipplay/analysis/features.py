"""Every feature that can be taken from a sound. Importing this table imports no extractor."""

import pkgutil
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from skipplay.analysis.layout import SIMPLE

if TYPE_CHECKING:
    from skipplay.analysis.sound import Sound
    from skipplay.arrays import Floats

DECODE_MS = 45  # as `cpu_ms`
# What the network hears of a track: this many patches of 3 s, evenly spread.
PATCHES, PATCH_SAMPLES = 7, 130 * 512


class Feature(NamedTuple):
    extractor: str  # module:function, from a Sound to a number or an array
    version: int = 1  # raise it when the values change, and stored ones are computed again
    dtype: str = "float32"
    cpu_ms: int = 1  # for 30 s of sound, roughly; used to say how long an analysis will take


FEATURES = {
    "profile": Feature("profile:profile"),
    "g1": Feature("gaussian:gaussian"),
    "fp": Feature("fluctuation:flat"),
    "gravity": Feature("fluctuation:gravity"),
    "bass": Feature("fluctuation:bass"),
    "texture": Feature("texture:texture", dtype="float16", cpu_ms=10),
    "network": Feature("listening:heard", dtype="float16", cpu_ms=30),
    "g30": Feature("clusters:mixture", cpu_ms=60),
    "g30s": Feature("clusters:merged_kmeans", cpu_ms=20),
    "ls30": Feature("clusters:kmeans", cpu_ms=20),
    "sh": Feature("histograms:flat_spectrum"),
    "ph": Feature("histograms:flat_periodicity", cpu_ms=4),
    **{name: Feature(f"simple:{name}") for name in SIMPLE},
}


def extract(sound: "Sound", kinds: Iterable[str]) -> dict[str, "Floats"]:
    """One flat array for each kind, of a length that depends on the kind alone."""
    import numpy as np

    found = {}
    for kind in kinds:
        feature = FEATURES[kind]
        values = pkgutil.resolve_name(f"skipplay.analysis.{feature.extractor}")(sound)
        found[kind] = np.ravel(values).astype(feature.dtype)
    return found
