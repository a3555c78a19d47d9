"""A track's MFCC frames as thirty diagonal Gaussians (thesis §2.2.3.2-3, toolbox paper §2.1).

Each feature is 30 rows of a prior, 19 means and 19 variances. Unused rows have a prior of 0.
"""

import warnings

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture

from skipplay.analysis.sound import Sound
from skipplay.arrays import Floats, Ints

CLUSTERS = 30
_SMALLEST_VARIANCE = 1.0  # dB², or a cluster of two frames would make everything else impossibly unlikely
_MERGE_BELOW = 4.0  # dB between centres; the thesis says only that most tracks keep all thirty


def mixture(sound: Sound) -> Floats:
    """G30, by expectation maximisation."""
    frames = sound.mfcc.astype(np.float64)
    model = GaussianMixture(
        _most(sound), covariance_type="diag", reg_covar=_SMALLEST_VARIANCE, tol=0.01, random_state=0
    )
    with warnings.catch_warnings(action="ignore"):  # of too few distinct frames
        model.fit(frames)
    return _packed(np.column_stack([model.weights_, model.means_, model.covariances_]))


def kmeans(sound: Sound) -> Floats:
    """LS 30."""
    return _summed_up(sound.mfcc, _clustered(sound.mfcc, _most(sound))[1])


def merged_kmeans(sound: Sound) -> Floats:
    """G30S: fewer clusters for as long as two are nearly the same."""
    centres, members = _clustered(sound.mfcc, _most(sound))
    while len(centres) > 1 and (gaps := pdist(centres)).min() < _MERGE_BELOW:
        twin = np.triu_indices(len(centres), 1)[1][gaps.argmin()]
        centres, members = _clustered(sound.mfcc, len(centres) - 1, np.delete(centres, twin, axis=0))
    return _summed_up(sound.mfcc, members)


def _most(sound: Sound) -> int:
    return min(CLUSTERS, len(sound.mfcc) // 4)


def _clustered(frames: Floats, count: int, start: Floats | None = None) -> tuple[Floats, Ints]:
    with warnings.catch_warnings(action="ignore"):
        model = KMeans(count, init="k-means++" if start is None else start, n_init=1, random_state=0).fit(frames)
    return model.cluster_centers_, model.labels_


def _summed_up(frames: Floats, members: Ints) -> Floats:
    clusters = [frames[members == cluster] for cluster in np.unique(members)]
    return _packed(
        np.array(
            [[len(own) / len(frames), *own.mean(axis=0), *(own.var(axis=0) + _SMALLEST_VARIANCE)] for own in clusters]
        )
    )


def _packed(rows: Floats) -> Floats:
    padding = np.ones((CLUSTERS - len(rows), rows.shape[1]))
    padding[:, 0] = 0
    return np.concatenate([rows, padding])
