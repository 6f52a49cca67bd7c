"""Ranks within each gene."""

import numpy as np

from analysis.coexpression.fitted import places_in_order
from analysis.kernels import kernel
from models.arrays import Floats, Ints


@kernel
def _ranks(values: Floats, orders: Ints) -> Floats:
    ranks = np.full(values.shape, np.nan)
    for gene in range(len(values)):
        places = places_in_order(values[gene], orders[gene])
        for i in range(len(places)):
            ranks[gene, orders[gene, i]] = (round(2 * len(places) * places[i]) + 1) / 2
    return ranks


def ranked(values: Floats) -> Floats:
    """From 1, with ties sharing their mean rank. Gaps stay."""
    values = np.require(values, np.float64, ["C", "W"])
    return _ranks(values, np.argsort(values))
