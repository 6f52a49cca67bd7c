"""Welch's, Student's and limma's moderated t (Smyth 2004) for every gene."""

import numpy as np
from scipy.special import digamma, polygamma, stdtr

from analysis.parallel import chunks, in_parallel
from analysis.stats import fdr, log_fold_change, moments, welch
from models.arrays import Floats
from models.errors import InputError, count
from models.monitor import Monitor
from models.results.genes import GeneTest
from models.study import Covariate, Study


def _design(study: Study, covariate: Covariate | None) -> Floats:
    """A column for each value of the covariate, and then the case. A blank is a value of its own."""
    samples = [sample for group in study.groups for sample in group.samples]
    values = [
        "" if covariate is None else covariate.values.get(sample, f"\0{sample}")
        for sample in samples
    ]
    blocks = np.unique(values, return_inverse=True)[1]
    case = np.arange(len(samples)) >= len(study.groups[0].samples)
    design = np.column_stack([np.eye(blocks.max() + 1)[blocks], case])
    if np.linalg.matrix_rank(design) < design.shape[1] or design.shape[1] >= len(design):
        raise InputError(
            "The column to allow for cannot be told apart from the groups, or leaves no replicates."
        )
    return design


def _fit(values: Floats, design: Floats) -> Floats:
    """Rows of the last coefficient, its unscaled variance, the residual variance and its freedom."""
    out = np.full((4, len(values)), np.nan)
    gaps = np.isnan(values)
    patterns: dict[bytes, list[int]] = {}
    gappy = gaps.any(axis=1)
    for row in np.flatnonzero(gappy).tolist():
        patterns.setdefault(gaps[row].tobytes(), []).append(row)
    for rows in filter(len, (np.flatnonzero(~gappy), *map(np.array, patterns.values()))):
        present = ~gaps[rows[0]]
        blocks = design[present, :-1]
        blocks = blocks[:, blocks.any(axis=0)]
        basis = blocks / np.sqrt(blocks.sum(axis=0))
        own = design[present, -1] - basis @ (basis.T @ design[present, -1])
        y = (
            values[np.ix_(rows, present)]
            if len(rows) < len(values) or not present.all()
            else values
        )
        y = y - y[:, :1]  # so that a constant gene leaves exactly nothing
        if estimable := own @ own > 1e-9:
            out[0, rows] = y @ own / (own @ own)
            out[1, rows] = 1 / (own @ own)
            basis = np.column_stack([basis, own / np.linalg.norm(own)])
        freedom = len(basis) - blocks.shape[1] - int(estimable)
        y -= (y @ basis) @ basis.T
        out[3, rows] = freedom
        out[2, rows] = np.einsum("ij,ij->i", y, y) / freedom if freedom > 0 else np.nan
    return out


def _prior(variance: Floats, freedom: Floats) -> tuple[float, float]:
    """The prior variance and its degrees of freedom, by the moments of the log variances."""
    floored = np.maximum(variance, 1e-5 * (float(np.median(variance)) or 1))
    halves, which = np.unique(freedom / 2, return_inverse=True)
    logs = np.log(floored) - (digamma(halves) - np.log(halves))[which]
    excess = logs.var(ddof=1) - polygamma(1, halves)[which].mean() if len(logs) > 1 else 0
    if excess <= 0:
        return float(floored.mean()), 1e15
    half = 0.5 + 1 / excess
    for _ in range(50):  # Newton's method on the inverse of the trigamma function
        value = polygamma(1, half)
        half += value * (1 - value / excess) / polygamma(2, half)
    return float(np.exp(logs.mean() + digamma(half) - np.log(half))), float(2 * half)


def compare_genes(study: Study, test: str, monitor: Monitor) -> GeneTest:
    covariate = next(iter(study.design.covariates), None)
    data = study.data
    used = data.columns(study.within("both").groups[0].samples)
    parts = chunks(len(data.genes), 2**17 // max(len(used), 1))
    if len(study.groups) < 2:
        variance = np.concatenate(
            list(in_parallel(lambda part: moments(data.values[part])[2], parts, monitor))
        )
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
    for group in study.groups:
        if len(group.samples) < 2:
            raise InputError(
                f"{group.name} has {count(len(group.samples), 'sample')}; a test needs 2."
            )
    design = _design(study, covariate if test == "moderated" else None)

    def fit(part: slice) -> Floats:
        values = data.values[part].take(used, axis=1)
        return np.vstack([_fit(values, design), moments(values)[2]])

    change, unscaled, residual, freedom, variance = np.hstack(
        list(in_parallel(fit, parts, monitor))
    )
    if test == "moderated" and (known := freedom > 0).any():
        prior, weight = _prior(residual[known], freedom[known])
        residual = (np.nan_to_num(residual) * freedom + prior * weight) / (freedom + weight)
        freedom = np.minimum(freedom + weight, freedom.sum())
    with np.errstate(divide="ignore", invalid="ignore"):
        t = change / np.sqrt(unscaled * residual)
    if test == "welch":
        t, freedom = welch(*study.matrices())
    if data.linear:
        change = log_fold_change(study.matrices(), linear=True)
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
