"""Samples that look failed: nearly empty, or unlike every other one.

Each is compared with its nearest neighbour, not with the average, so that the members of a small
and very different group vouch for each other.
"""

import numpy as np

from analysis.parallel import chunks
from analysis.stats import moments
from models.arrays import Flags, Floats, Ints, thinned

FEWEST_SAMPLES = 5
FEWEST_GENES = 40
LEAST_SHARE_SEEN = 0.2  # of what the median sample has
HIGHEST_R = 0.72  # with its nearest neighbour; different tumours of one organ stay above it
LEAST_DISTANCE = 4  # as 1 - r, in times the median sample's
MOST_FAILED = 0.2  # more than this share are a kind of sample, not accidents


def _unit_columns(values: Floats) -> Floats:
    """Their products are correlations. A gap sits at its gene's mean."""
    filled = np.where(np.isnan(values), moments(values)[1][:, None], values)
    filled = np.nan_to_num(filled)
    filled -= filled.mean(axis=0)
    return filled / np.maximum(np.linalg.norm(filled, axis=0), 1e-300)


def _nearest(units: Floats, samples: Ints) -> Floats:
    """Each of these samples' highest correlation with any other."""
    best = np.empty(len(samples))
    for part in chunks(len(samples), 256):
        r = units[:, samples[part]].T @ units
        r[np.arange(len(r)), samples[part]] = -1
        best[part] = r.max(axis=1)
    return best


def _stand_apart(values: Floats) -> Flags:
    genes, samples = values.shape
    if samples < FEWEST_SAMPLES or genes < FEWEST_GENES:
        return np.zeros(samples, bool)
    seen = np.count_nonzero(values > np.fmin.reduce(values, axis=0), axis=0)
    failed = seen < LEAST_SHARE_SEEN * np.median(seen)
    units = _unit_columns(values)
    usual = float(np.median(_nearest(units, np.arange(0, samples, 1 + samples // 60))))
    bar = min(HIGHEST_R, 1 - LEAST_DISTANCE * (1 - usual))
    if bar > 0:
        # Whoever is close to some of the others needs no search among all.
        some = np.arange(0, samples, 1 + samples // 30)
        close = units.T @ units[:, some]
        close[some, np.arange(len(some))] = -1
        suspects = np.flatnonzero(close.max(axis=1) < bar)
        failed[suspects] |= _nearest(units, suspects) < bar
    return failed if failed.sum() <= MOST_FAILED * samples else np.zeros(samples, bool)


def look_failed(values: Floats) -> Flags:
    values = thinned(values, 2000)
    failed = np.asarray(np.isnan(values).all(axis=0))
    failed[~failed] = _stand_apart(values[:, ~failed])
    return failed
