"""Variances drawn towards a common prior, as in limma's eBayes (Smyth 2004)."""

import numpy as np
from scipy.special import digamma, polygamma

from models.arrays import Floats

ENDLESS = 1e15  # degrees of freedom, where all variances are alike


def _natural_spline(x: Floats, known: Floats) -> Floats:
    """A basis at x, with the knots that limma's trend puts among the known values."""
    size = min(1 + sum(len(known) >= n for n in (3, 6, 30)), len(np.unique(known)))
    if size < 2:
        return np.ones((len(x), 1))
    knots = np.unique(np.quantile(known, np.linspace(0, 1, size)))
    cubes = np.maximum(x[:, None] - knots, 0) ** 3
    slopes = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
    return np.column_stack([np.ones(len(x)), x, slopes[:, :-1] - slopes[:, -1:]])


def _inverse_trigamma(value: float) -> float:
    half = 0.5 + 1 / value
    for _ in range(50):  # Newton's method
        found = polygamma(1, half)
        step = found * (1 - found / value) / polygamma(2, half)
        half += step
        if -step < 1e-12 * half:
            break
    return float(half)


def moderate(
    variance: Floats, freedom: Floats, along: Floats | None = None
) -> tuple[Floats, Floats]:
    """The posterior variances and their degrees of freedom. The prior may vary `along` something.

    It is fitted by the moments of the log variances.
    """
    known = freedom > 0
    if not known.any():
        return variance, freedom
    floored = np.maximum(variance[known], 1e-5 * (float(np.median(variance[known])) or 1))
    halves, which = np.unique(freedom[known] / 2, return_inverse=True)
    logs = np.log(floored) - (digamma(halves) - np.log(halves))[which]
    if along is None:
        basis: Floats = np.ones((len(variance), 1))
    else:
        basis = _natural_spline(np.nan_to_num(along), along[known])
    slopes, _, rank, _ = np.linalg.lstsq(basis[known], logs)
    centre = basis @ slopes
    spread = ((logs - centre[known]) ** 2).sum() / max(len(logs) - rank, 1)
    excess = spread - polygamma(1, halves)[which].mean()
    if excess > 0:
        half = _inverse_trigamma(excess)
        prior = np.exp(centre + digamma(half) - np.log(half))
        weight = 2 * half
    else:
        prior = floored.mean() if along is None else np.exp(centre)
        weight = ENDLESS
    posterior = (np.nan_to_num(variance) * freedom + prior * weight) / (freedom + weight)
    return posterior, np.minimum(freedom + weight, freedom.sum())
