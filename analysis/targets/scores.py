"""How far each gene's own change and each footprint stand out, and what that says of a gene."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import log_ndtr, ndtr, ndtri

from analysis.genes.effects import Effects
from analysis.stats import midranks
from analysis.targets.footprints import ulm
from models.arrays import Flags, Floats

DAMP_FROM = 0.8  # the quantile at which the residuals' singular values are capped
MOST_FOR_DAMPING = 400  # samples
LEAST_FOR_DAMPING = 1000  # genes; in a panel, the main pattern may be the very pathway
LEAST_BACKGROUND = 5000  # genes
PULLED_FROM = 0.995  # the quantile of |t| at which it is capped for the footprints
SHARED_POWER = 0.25  # a target of k regulators weighs k to minus this
USUAL_SPREAD, USUAL_WORTH = 1.5, 20  # what a handful of regulons is judged against
SPEAKING = 2  # the z from which a source counts as a reason
DRIVER_VARIANCE = 10  # of a z, where the source speaks for a driver; it is 1 otherwise
# The chance that a source speaks for a gene that is a driver.
FOOTPRINT_SPEAKS = 0.6
REGULATOR_SPEAKS = 0.3  # its own mRNA
BYSTANDER_SPEAKS = 0.03  # the same, for a gene that is not known to act on any other


def damped(effects: Effects) -> Floats:
    """The t-values, shrunk along the few patterns that vary most *within* the groups.

    Proliferation and the mix of cells differ between any two sets of samples, so a difference
    along them says little. This is generalised least squares, across the genes.
    """
    step = -(-effects.residuals.shape[1] // MOST_FOR_DAMPING)
    residuals = effects.residuals[:, ::step].astype(float)
    squares, mixes = np.linalg.eigh(residuals.T @ residuals)
    real = squares > 1e-6 * squares.max()
    if not real.any() or effects.tested.sum() < LEAST_FOR_DAMPING:
        return effects.t
    squares, mixes = squares[real], mixes[:, real]
    sizes = np.sqrt(squares)
    removed = 1 - np.minimum(np.quantile(sizes, DAMP_FROM) / sizes, 1)
    along = mixes.T @ (residuals.T @ effects.t) / squares
    return np.asarray(effects.t - residuals @ (mixes @ (removed * along)))


def own_scores(t: Floats, tested: Flags) -> Floats:
    """Normal scores, so that a study's size does not make its passengers look like drivers.

    A panel's genes were chosen because they change, so it is filled up with unchanged ones.
    """
    added = max(LEAST_BACKGROUND - int(tested.sum()), 0)
    below = midranks(t[tested]) - 0.5 + added * ndtr(t[tested])
    z = np.zeros(len(t))
    z[tested] = ndtri(below / (tested.sum() + added))
    return z


def footprint_scores(weights: csr_array, regulons: Flags, t: Floats) -> Floats:
    """In units of the regulons' spread, since genes are correlated and ULM takes no notice.

    The most extreme t-values are pulled in, or one gene would carry every small regulon that has it.
    """
    reach = np.quantile(np.abs(t), PULLED_FROM)
    t = np.clip(t, -reach, reach)
    regulators = np.bincount(weights[regulons].indices, minlength=len(t))
    specific = csr_array(weights * np.maximum(regulators, 1) ** -SHARED_POWER)
    z = np.where(regulons, ulm(specific, t[:, None])[:, 0], ulm(weights, t[:, None])[:, 0])
    squares = (z[regulons] ** 2).sum() + USUAL_WORTH * USUAL_SPREAD**2
    return np.asarray(z / np.sqrt(squares / (regulons.sum() + USUAL_WORTH)))


def log_factors(z: Floats, speaks: Floats) -> Floats:
    """The log Bayes factor of “more active” from each source; for “less active”, give it -z.

    A source either speaks for a driver or is silent, so its silence costs little.
    """
    shrunk = z * np.sqrt(1 - 1 / DRIVER_VARIANCE)
    spoken = np.log(2 / np.sqrt(DRIVER_VARIANCE)) + shrunk**2 / 2 + log_ndtr(shrunk)
    with np.errstate(divide="ignore"):
        return np.asarray(np.logaddexp(np.log1p(-speaks), np.log(speaks) + spoken))
