"""Distances between cluster models: rows of 30 x (prior, 19 means, 19 variances)."""

from collections.abc import Callable
from functools import cache

import numpy as np

from skipplay.arrays import Floats

_CLUSTERS, _DIMENSIONS = 30, 19
_SAMPLES = 2000
_VALUES_AT_ONCE = 250_000

Sampler = Callable[[Floats], tuple[Floats, Floats]]  # a model to points and their weights


def monte_carlo(a: Floats, b: Floats) -> Floats:
    """G30 (eq. 2.16). Every model is sampled with the same random numbers, so a distance never varies."""
    return _likelihood_distances(a, b, _drawn)


def centres(a: Floats, b: Floats) -> Floats:
    """G30S (eq. 2.17): the cluster centres are the sample."""
    return _likelihood_distances(a, b, lambda model: (_parts(model)[1], _parts(model)[0]))


def earth_movers(a: Floats, b: Floats) -> Floats:
    """LS 30: the cheapest way to move one model's priors to the other's, at the clusters' symmetric KL divergence."""
    from ot import emd

    (priors_a, *ends_a), (priors_b, *ends_b) = _divergence_terms(a), _divergence_terms(b)
    left, right, mirrored = np.concatenate(ends_a, axis=2), np.concatenate(ends_b[::-1], axis=2), np.array_equal(a, b)
    distances = np.zeros((len(a), len(b)), np.float32)
    for i in range(len(a)):
        count = i if mirrored else len(b)
        for j, costs in enumerate((left[i] @ right[:count].transpose(0, 2, 1) - 2 * _DIMENSIONS).clip(0)):
            distances[i, j] = np.vdot(
                emd(priors_a[i], priors_b[j], costs, center_dual=False, check_marginals=False), costs
            )
    return distances + distances.T if mirrored else distances


def _parts(models: Floats) -> tuple[Floats, Floats, Floats]:
    rows = models.reshape(*models.shape[:-1], _CLUSTERS, -1)
    # The rows that stand in for tracks not analysed are all zeros.
    return rows[..., 0], rows[..., 1 : 1 + _DIMENSIONS], np.maximum(rows[..., 1 + _DIMENSIONS :], 1e-3)


def _divergence_terms(models: Floats) -> tuple[Floats, Floats, Floats]:
    """Priors, and two halves such that a₁·b₂ + a₂·b₁ is the divergence, as for G1."""
    priors, means, variances = _parts(models.astype(np.float64))
    priors = priors + 1e-12
    own = (means**2 / variances).sum(axis=2, keepdims=True)
    first = np.concatenate([1 / variances, -2 * means / variances, own], axis=2)
    return (
        priors / priors.sum(axis=1, keepdims=True),
        first,
        np.concatenate([variances + means**2, means, own * 0 + 1], axis=2),
    )


@cache
def _noise() -> Floats:
    return np.random.default_rng(0).standard_normal((_SAMPLES, _DIMENSIONS), np.float32)


def _drawn(model: Floats) -> tuple[Floats, Floats]:
    priors, means, variances = _parts(model)
    cluster = np.searchsorted(np.cumsum(priors), (np.arange(_SAMPLES) + 0.5) / _SAMPLES).clip(max=_CLUSTERS - 1)
    return means[cluster] + np.sqrt(variances)[cluster] * _noise(), np.full(_SAMPLES, 1 / _SAMPLES, np.float32)


def _likelihood_distances(a: Floats, b: Floats, sample: Sampler) -> Floats:
    (under_b, own_a), mirrored = _likelihoods(a, b, sample), np.array_equal(a, b)
    under_a, own_b = (under_b, own_a) if mirrored else _likelihoods(b, a, sample)
    distances: Floats = np.maximum(own_a[:, None] + own_b - under_b - under_a.T, 0)
    return distances


def _likelihoods(sampled: Floats, models: Floats, sample: Sampler) -> tuple[Floats, Floats]:
    """The mean log-likelihood of each of `sampled` under each of `models`, and under itself."""
    terms, own_terms = _log_density_terms(models), _log_density_terms(sampled)
    result = np.empty((len(sampled), 1 + len(models)), np.float32)
    for row, model, own in zip(result, sampled, own_terms, strict=True):
        points, weights = sample(model)
        powers = np.vstack([points.T**2, points.T, np.ones(len(points), np.float32)])
        step = max(1, _VALUES_AT_ONCE // (_CLUSTERS * len(points)))
        chunks = [own[None], *(terms[start : start + step] for start in range(0, len(terms), step))]
        row[:] = np.concatenate([_log_sum(chunk.reshape(-1, len(powers)) @ powers) @ weights for chunk in chunks])
    return result[:, 1:], result[:, 0]


def _log_density_terms(models: Floats) -> Floats:
    """A weighted cluster's log density is these times (x², x, 1), less a constant that cancels."""
    priors, means, variances = _parts(models)
    constant = np.log(priors + 1e-30) - 0.5 * (np.log(variances) + means**2 / variances).sum(axis=2)
    return np.concatenate([-0.5 / variances, means / variances, constant[..., None]], axis=2)


def _log_sum(logs: Floats) -> Floats:
    """Over each model's clusters, in place: SciPy's logsumexp takes several times as long."""
    logs = logs.reshape(-1, _CLUSTERS, logs.shape[1])
    top = logs.max(axis=1)
    logs -= top[:, None]
    np.exp(np.maximum(logs, -30, out=logs), out=logs)
    sums: Floats = top + np.log(logs.sum(axis=1))
    return sums
