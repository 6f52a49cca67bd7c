"""The hypergeometric tail. scipy.stats has it too, but is slow to import and to call."""

import numpy as np
from scipy.special import gammaln

from models.arrays import Floats, Ints


def _log_ways(total: Ints | int, chosen: Ints | int) -> Floats:
    return gammaln(total + 1) - gammaln(chosen + 1) - gammaln(total - chosen + 1)


def overlap_p(found: Ints, total: int, sizes: Ints, drawn: int) -> Floats:
    """The chance that sets of these sizes have so many or more among `drawn` of `total` things."""
    p = np.ones(len(found))
    some = np.flatnonzero(found > 0)
    terms = np.minimum(sizes[some], drawn) - found[some] + 1
    which = np.repeat(np.arange(len(some)), terms)
    shared = np.arange(len(which)) + np.repeat(found[some] - (np.cumsum(terms) - terms), terms)
    size = sizes[some][which]
    ways = _log_ways(size, shared) + _log_ways(total - size, drawn - shared)
    p[some] = np.bincount(which, np.exp(ways - _log_ways(total, drawn)), minlength=len(some))
    return np.minimum(p, 1)
