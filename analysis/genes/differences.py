"""Each gene's difference between the groups: limma's moderated t, Student's t or Welch's."""

import numpy as np
from scipy.special import ndtri_exp, stdtr

from analysis.genes.moderation import moderate
from analysis.parallel import chunks, in_parallel
from analysis.stats import fdr, log_fold_change, moments, welch
from analysis.study import Study
from models.arrays import Floats
from models.errors import InputError, count
from models.monitor import Monitor
from models.results.genes import GeneTest
from models.settings import GeneSettings


def check_replicates(study: Study) -> None:
    if len(study.groups) < 2:
        raise InputError("Choose two groups to compare, in the Data workspace.")
    for group in study.groups:
        if len(group.samples) < 2:
            raise InputError(
                f"{group.name} has {count(len(group.samples), 'sample')}; a test needs 2."
            )


def gene_parts(study: Study) -> list[slice]:
    return chunks(len(study.data.genes), 2**17 // max(len(study.group_of), 1))


def normal_scores(t: Floats, freedom: Floats) -> Floats:
    """The z with the same P. Hill's (1970) approximation serves where that P is below a float."""
    with np.errstate(divide="ignore"):
        exact = -ndtri_exp(np.log(stdtr(freedom, -np.abs(t))))
    far = np.sqrt(np.maximum(freedom - 0.5, 0) * np.log1p(t**2 / np.maximum(freedom, 1)))
    return np.sign(t) * np.where(np.isinf(exact), far, exact)


def compare_genes(study: Study, test: str, trend: str, monitor: Monitor) -> GeneTest:
    """A linear model with the whole design, as in limma's lmFit and eBayes (Smyth 2004).

    With the trend (Law et al. 2014), a gene's prior variance follows its mean, as counts need.
    Welch's test has no model, so it gives way to Student's where the design needs one.
    """
    data = study.data
    if len(study.groups) < 2:
        found = in_parallel(
            lambda part: moments(study.values(np.arange(part.start, part.stop)))[2],
            gene_parts(study),
            monitor,
        )
        variance = np.concatenate(list(found))
        blank = np.full(len(variance), np.nan)
        return GeneTest(
            groups=study.groups,
            genes=data.genes,
            fold_change=blank,
            t=blank,
            p=blank,
            fdr=blank,
            variance=variance,
        )
    check_replicates(study)
    model = study.model

    def summarise(part: slice) -> Floats:
        values = study.measured(part)
        fit = model.fit(values)
        squares = np.einsum("ij,ij->i", fit.residuals, fit.residuals)
        residual = squares / np.where(fit.freedom > 0, fit.freedom, np.nan)
        change = np.where(np.isnan(fit.unscaled), np.nan, fit.effects[:, 0])
        return np.vstack([change, fit.unscaled, residual, fit.freedom, *moments(values)[1:]])

    summaries = np.hstack(list(in_parallel(summarise, gene_parts(study), monitor)))
    change, unscaled, residual, freedom, mean, variance = summaries
    if test == "moderated":
        residual, freedom = moderate(residual, freedom, mean if has_trend(study, trend) else None)
    with np.errstate(divide="ignore", invalid="ignore"):
        t = change / np.sqrt(unscaled * residual)
    if test == "welch" and not study.design.allowances:
        t, freedom = welch(*study.matrices())
    if data.linear:
        change = log_fold_change(study.matrices(), linear=True)
    if not data.has_fold_changes:
        change = np.full(len(t), np.nan)
    p = 2 * stdtr(freedom, -np.abs(t))
    return GeneTest(
        groups=study.groups,
        genes=data.genes,
        fold_change=change,
        t=t,
        p=p,
        fdr=fdr(p),
        variance=variance,
    )


def has_trend(study: Study, trend: str) -> bool:
    return GeneSettings(trend=trend).has_trend(study.data.from_counts)
