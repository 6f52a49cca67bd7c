"""Standard statistics, on arrays with gaps.

scipy.stats has the FDR and ranks too, and the tests compare with it. Importing it takes 0.4 s,
which is half the time of a quick command.
"""

from collections.abc import Sequence

import numpy as np
lazy from scipy.special import betainc, betaincinv, stdtr

from models.arrays import Floats, Ints


def moments(rows: Floats) -> tuple[Ints, Floats, Floats]:
    """Each row's number of values, mean and sample variance. A constant row's is exactly 0."""
    if rows.shape[1] > 1 and not np.isnan(rows.sum()):  # three times as fast
        shifted = rows - rows[:, :1]
        mean = shifted.mean(axis=1)
        shifted -= mean[:, None]
        variance = np.einsum("ij,ij->i", shifted, shifted) / (rows.shape[1] - 1)
        return np.full(len(rows), rows.shape[1]), rows[:, 0] + mean, variance
    present = ~np.isnan(rows)
    n = present.sum(axis=1)
    origin = np.fmin.reduce(rows, axis=1, initial=np.inf)
    with np.errstate(divide="ignore", invalid="ignore"):
        shifted = rows - origin[:, None]
        mean = shifted.sum(axis=1, where=present) / n
        squares = ((shifted - mean[:, None]) ** 2).sum(axis=1, where=present)
        return n, origin + mean, np.where(n > 1, squares / (n - 1), np.nan)


def standardised(rows: Floats) -> Floats:
    """z-scores, with 0 for a gap and for a row that does not vary."""
    _, mean, variance = moments(rows)
    deviation = np.sqrt(np.where(variance > 0, variance, np.inf))
    return np.nan_to_num((rows - mean[:, None]) / deviation[:, None], copy=False)


def welch(reference: Floats, case: Floats) -> tuple[Floats, Floats]:
    """Welch's t and its degrees of freedom for each row; NaN where it is undefined."""
    (n1, mean1, var1) = moments(reference)
    (n2, mean2, var2) = moments(case)
    with np.errstate(divide="ignore", invalid="ignore"):
        a, b = var1 / n1, var2 / n2
        freedom = np.where(a + b > 0, (a + b) ** 2 / (a**2 / (n1 - 1) + b**2 / (n2 - 1)), 1)
        return (mean2 - mean1) / np.sqrt(a + b), freedom


def welch_p(reference: Floats, case: Floats) -> Floats:
    t, freedom = welch(reference, case)
    return 2 * stdtr(freedom, -np.abs(t))


def log_fold_change(groups: Sequence[Floats], linear: bool) -> Floats:
    reference, case = (moments(values)[1] for values in groups)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log2(case / reference) if linear else case - reference


def fdr(p: Floats) -> Floats:
    """Benjamini and Hochberg's adjusted P, over the values that are not NaN."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    scaled = p[order] * len(order) / np.arange(1, len(order) + 1)
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return adjusted


def midranks(values: Floats) -> Floats:
    """Ranks from 1, with ties sharing their mean rank. There must be no gaps."""
    _, place, ties = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(ties) - (ties - 1) / 2)[place]


def within_groups(groups: Sequence[Floats]) -> Floats:
    """The groups side by side, each gene without its mean in each."""
    return np.hstack([values - moments(values)[1][:, None] for values in groups])


def pairwise_r(rows: Floats) -> tuple[Floats, Floats]:
    """Pearson's r between all rows, each pair on the samples that both have, and their number."""
    present = (~np.isnan(rows)).astype(float)
    x = np.nan_to_num(rows - moments(rows)[1][:, None])
    n = present @ present.T
    sums = x @ present.T
    with np.errstate(divide="ignore", invalid="ignore"):
        squares = x**2 @ present.T
        spread = squares - sums**2 / n
        spread = np.where(spread > 1e-12 * squares, spread, np.nan)
        return np.clip((x @ x.T - sums * sums.T / n) / np.sqrt(spread * spread.T), -1, 1), n


def correlation_p(r: Floats, freedom: Floats) -> Floats:
    return betainc(np.where(freedom > 0, freedom / 2, np.nan), 0.5, 1 - r**2)


def p_with_freedom(p: float, freedom: float, instead: float) -> float:
    """The P that the same correlation has with other degrees of freedom."""
    if instead <= 0:
        return 1.0
    return float(betainc(instead / 2, 0.5, betaincinv(freedom / 2, 0.5, p)))
