"""False discovery rates that answer both to theory and to shuffled data."""

import numpy as np

from models.arrays import Floats

TAIL = 40  # the smallest of the shuffled P, from which still smaller ones are foreseen
CAUTION = 4  # such a forecast is rough, so it is raised by up to this factor

PROMISING = 0.05  # a P that hints at a change
PRIOR_TESTS = 20
LEAST_WEIGHT = 0.1


def _expected_from(shuffled: Floats, p: Floats) -> Floats:
    """How many of the shuffled P lie at or below each p.

    Where few or none do, the tail is continued as a power of P, by Hill's estimator (1975).
    """
    shuffled = np.sort(shuffled[~np.isnan(shuffled)])
    counted = np.searchsorted(shuffled, p, side="right").astype(float)
    if len(shuffled) <= TAIL:
        return np.zeros(len(p))
    start = shuffled[TAIL]
    power = 1 / max(np.log(start / shuffled[:TAIL]).mean(), 1)
    share = (p / start) ** power
    return np.where(p < start, TAIL * np.minimum(CAUTION * share, np.sqrt(share)), counted)


def checked_fdr(p: Floats, *, tests: float, shuffled: Floats, rounds: float) -> Floats:
    """Benjamini and Hochberg's FDR, or what shuffled data gives if that is more.

    `p` are the smallest of so many `tests`. `shuffled` are the smallest P of so many `rounds` of
    all those tests on shuffled data; a round may be a fraction of one.
    """
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    expected = np.maximum(p[order] * tests, _expected_from(shuffled, p[order]) / rounds)
    shares = expected / np.arange(1, len(order) + 1)
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(np.minimum.accumulate(shares[::-1])[::-1], 1)
    return adjusted


def hypothesis_weights(p: Floats, covariate: Floats, width: float) -> Floats:
    """Weights of mean 1, which favour a test if others with a like covariate have small P.

    This follows independent hypothesis weighting (Ignatiadis et al. 2016): the covariate must say
    nothing about P where nothing changes, and no test's own P enters its weight.
    """
    weights = np.ones(len(p))
    tested = np.flatnonzero(~np.isnan(p))
    if not len(tested):
        return weights
    bins = (covariate[tested] / width).astype(int)
    steps = np.arange(bins.max() + 1)
    nearness = np.exp(-((steps[:, None] - steps) ** 2) / 2)
    promising = (p[tested] <= PROMISING).astype(float)
    others = (nearness @ np.bincount(bins))[bins] - 1
    hints = (nearness @ np.bincount(bins, promising))[bins] - promising
    excess = np.maximum(hints - PROMISING * others, 0) / (others + PRIOR_TESTS)
    promise = (excess + PROMISING / 2) ** 2
    weights[tested] = LEAST_WEIGHT + (1 - LEAST_WEIGHT) * promise / promise.mean()
    return weights
