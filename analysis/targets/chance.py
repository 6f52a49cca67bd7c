"""How often samples with other labels give as clear a change, in any gene or footprint."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln

from analysis.genes.effects import Effects
from analysis.parallel import chunks, in_parallel
from analysis.study import Study
from models.arrays import Floats, Ints
from models.monitor import Monitor

DRAWS = 1000


@dataclass(frozen=True, eq=False, kw_only=True)
class Chance:
    """Each P allows for all genes and footprints together."""

    gene_p: Floats
    footprint_p: Floats
    relabelled: bool


def _has_relabellings(study: Study) -> bool:
    """Whether the design permits more different ones than are drawn."""
    sizes = np.bincount(study.strata)
    cases = np.bincount(study.strata, study.group_of)
    ways = gammaln(sizes + 1) - gammaln(cases + 1) - gammaln(sizes - cases + 1)
    return bool(ways.sum() > np.log(DRAWS))


def _contrasts(study: Study, relabel: bool, rng: np.random.Generator) -> Floats:
    """Unit vectors over the samples, free of the design's other effects. The first is the true one.

    Small groups get random directions: a rotation test (Langsrud 2005).
    """
    if relabel:
        drawn = np.array([study.relabelled(rng) for _ in range(DRAWS)])
    else:
        drawn = rng.normal(size=(DRAWS, len(study.group_of)))
    without_groups = study.model.without_interest()
    contrasts = without_groups.fit(np.vstack([study.group_of, drawn]).astype(float)).residuals
    return contrasts / np.maximum(np.linalg.norm(contrasts, axis=1, keepdims=True), 1e-9)


def _moderated_t(effects: Effects, contrasts: Floats) -> Floats:
    """genes x contrasts. What a contrast takes from a gene's sum of squares, its residuals lose."""
    t = effects.t[:, None].astype(np.float32)
    contrasts = contrasts.astype(np.float32)
    change = effects.residuals @ contrasts[1:].T
    change *= effects.length[:, None].astype(np.float32)
    change += t * (contrasts[1:] @ contrasts[0])
    variance = t**2 - change**2
    variance /= effects.total_freedom[:, None].astype(np.float32)
    variance += 1
    return np.asarray(change / np.sqrt(np.maximum(variance, 1e-6)))


def _share_reaching(drawn: Floats, values: Floats) -> Floats:
    return 1 - np.searchsorted(np.sort(drawn), values * (1 - 1e-5)) / len(drawn)


def judge(
    study: Study, effects: Effects, weights: csr_array, families: Ints, seed: int, monitor: Monitor
) -> Chance:
    """Westfall and Young's (1993) maxima within each family, then their least P over the families.

    The genes are one family. Each footprint is first divided by its own spread over the draws, or
    those that follow the mix of cells would drown the rest.
    """
    relabel = _has_relabellings(study)
    contrasts = _contrasts(study, relabel, np.random.default_rng(seed))
    single = weights.astype(np.float32)
    share = weights.sum(axis=1) / effects.tested.sum()

    def draw(part: slice) -> tuple[Floats, Floats]:
        t = _moderated_t(effects, np.vstack([contrasts[0], contrasts[part]]))
        return np.abs(t).max(axis=0), np.abs(single @ t - np.outer(share, t.sum(axis=0)))

    parts = list(in_parallel(draw, chunks(len(contrasts), 32), monitor))
    sums = np.hstack([part[1] for part in parts])
    sums /= np.maximum(np.sqrt((sums**2).mean(axis=1, keepdims=True)), 1e-30)
    gene_maxima = np.concatenate([part[0] for part in parts])
    least = _share_reaching(gene_maxima, gene_maxima)
    footprint_p = np.ones(len(sums))
    for family in np.unique(families):
        own = sums[families == family]
        maxima = own.max(axis=0)
        footprint_p[families == family] = _share_reaching(maxima, own[:, 0])
        least = np.minimum(least, _share_reaching(maxima, maxima))

    def adjusted(p: Floats) -> Floats:
        return np.maximum(np.searchsorted(np.sort(least), p + 1e-9), 1) / len(least)

    return Chance(
        gene_p=adjusted(_share_reaching(gene_maxima, np.abs(effects.t))),
        footprint_p=adjusted(footprint_p),
        relabelled=relabel,
    )
