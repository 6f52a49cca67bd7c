"""RNA-seq counts: TMM factors (Robinson and Oshlack 2010) and log2 counts per million."""

import math

import numpy as np

from analysis.parallel import in_parallel
from analysis.stats import midranks
from models.arrays import Flags, Floats, Ints
from models.monitor import SILENT, Monitor

RATIO_TRIM = 0.3
ABUNDANCE_TRIM = 0.05
PRIOR_COUNT = 2
LARGE_GROUP = 10
SHARE_OF_LARGE_GROUP = 0.7
FEWEST_IN_TOTAL = 15


def _with_enough_reads(counts: Floats, libraries: Floats, fewest_reads: float) -> Ints:
    """In how many samples each gene has that many reads, scaled to the median library."""
    needed = max(fewest_reads, 1e-9) * libraries / np.median(libraries)
    return np.count_nonzero(counts >= needed, axis=1)


def expressed_in_a_tenth(counts: Floats, libraries: Floats, fewest_reads: float) -> Flags:
    samples = min(len(libraries), max(2, math.ceil(len(libraries) / 10)))
    return _with_enough_reads(counts, libraries, fewest_reads) >= samples


def expressed_in_a_group(
    counts: Floats, libraries: Floats, fewest_reads: float, smallest_group: int
) -> Flags:
    """As edgeR's filterByExpr (Chen, Lun and Smyth 2016). Asking for fewer reads lowers the total too."""
    samples = float(smallest_group)
    if samples > LARGE_GROUP:
        samples = LARGE_GROUP + (samples - LARGE_GROUP) * SHARE_OF_LARGE_GROUP
    totals = counts.sum(axis=1, where=~np.isnan(counts))
    in_enough = _with_enough_reads(counts, libraries, fewest_reads) >= samples - 1e-14
    return in_enough & (totals >= min(FEWEST_IN_TOTAL, 1.5 * fewest_reads) - 1e-14)


def _middle(values: Floats, trim: float) -> Flags:
    cut = math.floor(len(values) * trim)
    ranks = midranks(values)
    return (ranks >= cut + 1) & (ranks <= len(values) - cut)


def _factor(own: Floats, reference: Floats, own_size: float, reference_size: float) -> float:
    both = (own > 0) & (reference > 0)
    own, reference = own[both], reference[both]
    ratio = np.log2((own / own_size) / (reference / reference_size))
    if not len(ratio) or np.abs(ratio).max() < 1e-6:
        return 1.0
    abundance = (np.log2(own / own_size) + np.log2(reference / reference_size)) / 2
    variance = (own_size - own) / own_size / own + (
        reference_size - reference
    ) / reference_size / reference
    kept = _middle(ratio, RATIO_TRIM) & _middle(abundance, ABUNDANCE_TRIM) & (variance > 0)
    return float(2 ** np.average(ratio[kept], weights=1 / variance[kept])) if kept.any() else 1.0


def tmm_factors(counts: Floats, monitor: Monitor = SILENT) -> Floats:
    """As edgeR's calcNormFactors. A gap counts as no reads."""
    rows = (counts > 0).any(axis=1)

    def column(sample: int) -> Floats:
        return np.nan_to_num(counts[rows, sample])

    def summary(sample: int) -> tuple[float, float, float]:
        own = column(sample)
        return float(own.sum()), float(np.quantile(own, 0.75)), np.sqrt(own).sum()

    samples = range(counts.shape[1])
    sizes, upper, roots = np.array(list(in_parallel(summary, samples, monitor.part(0, 0.3)))).T
    upper = upper / sizes
    usual = int(
        roots.argmax() if np.median(upper) < 1e-20 else np.abs(upper - upper.mean()).argmin()
    )
    reference = column(usual)
    found = in_parallel(
        lambda s: _factor(column(s), reference, sizes[s], sizes[usual]),
        samples,
        monitor.part(0.3, 1),
    )
    factors = np.array(list(found))
    return factors / np.exp(np.log(factors).mean())


def log_cpm(counts: Floats, libraries: Floats) -> Floats:
    """As edgeR's cpm(log = TRUE): the prior count grows with the library, so zeros stay equal."""
    prior = PRIOR_COUNT * libraries / libraries.mean()
    return np.log2((counts + prior) / (libraries + 2 * prior) * 1e6)
