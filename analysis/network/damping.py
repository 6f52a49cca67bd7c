"""Hidden factors, such as array quality and the mix of cells, and how they are turned down."""

from dataclasses import dataclass

import numpy as np

from analysis.parallel import chunks, in_parallel
from analysis.stats import within_groups
from analysis.study import Study
from models.arrays import Floats
from models.monitor import Monitor
from models.results.network import Damping

CAP = 0.8  # the quantile of the singular values to which the greater ones are lowered
# The strongest factor's share of the variance at which damping starts, and at which it is full.
# Weaker factors are mostly real processes, such as cell division, whose edges are wanted.
HARMLESS, DOMINANT = 0.08, 0.18
# In a small panel the factors are the very modules, and a few samples cannot show factors at all.
FEWEST_GENES, GENES_A_SAMPLE, FEWEST_SAMPLES = 500, 2, 12


@dataclass(frozen=True, eq=False)
class Damper:
    factors: Floats  # samples x factors, orthonormal
    kept: Floats  # the share of each that stays
    damping: Damping

    def damped(self, centred: Floats) -> Floats:
        """A gap counts as average, and stays a gap."""
        along = np.nan_to_num(centred) @ self.factors
        return centred - (along * (1 - self.kept)) @ self.factors.T

    @property
    def freedom_kept(self) -> float:
        """Unrelated genes correlate more once damped, as if they had this share of the samples."""
        return float(np.mean(self.kept**2) ** 2 / np.mean(self.kept**4))


def damper_for(study: Study, fully: bool, monitor: Monitor) -> Damper | None:
    """From all genes, standardised within the groups. None where there is nothing to damp."""
    genes, samples = len(study.data.genes), len(study.group_of)
    if genes < max(FEWEST_GENES, GENES_A_SAMPLE * samples) or samples < FEWEST_SAMPLES:
        return None

    def products(part: slice) -> Floats:
        values = np.nan_to_num(within_groups(study.matrices(np.arange(part.start, part.stop))))
        lengths = np.linalg.norm(values, axis=1)
        varies = lengths > 1e-9
        unit = values[varies] / lengths[varies, None]
        return unit.T @ unit

    gram = np.zeros((samples, samples))
    for product in in_parallel(products, chunks(genes, 1000), monitor):
        gram += product
    variances, factors = np.linalg.eigh(gram)
    real = variances > 1e-9 * variances[-1]  # the groups' means and the covariates leave none
    if not real.any():
        return None
    largest = float(variances[-1] / variances[real].sum())
    dominance = (largest - HARMLESS) / (DOMINANT - HARMLESS)
    strength = 1.0 if fully else float(np.clip(dominance, 0, 1))
    if not strength:
        return None
    singular = np.sqrt(variances[real])
    kept = np.minimum(1, np.quantile(singular, CAP) / singular) ** strength
    return Damper(factors[:, real], kept, Damping(largest, strength))
