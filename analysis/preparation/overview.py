"""A first look at the samples: the spread of their values, and their principal components."""

import numpy as np

from analysis.parallel import chunks, in_parallel
from analysis.stats import moments
from models.arrays import Floats
from models.expression import Expression
from models.monitor import Monitor
from models.results.overview import Overview

PCA_GENES = 2000


def _quantiles(column: Floats) -> Floats:
    values = np.sort(column)
    present = np.count_nonzero(~np.isnan(values))
    at = np.array([0.05, 0.25, 0.5, 0.75, 0.95]) * (present - 1)
    return np.interp(at, np.arange(len(values)), values) if present else np.full(5, np.nan)


def components(values: Floats, n: int = 2) -> tuple[Floats, Floats]:
    """The samples' scores on the first two components, and each one's share of the variance."""
    centred = np.nan_to_num(values - moments(values)[1][:, None])  # a gap sits at its gene's mean
    narrow = centred if len(centred) < centred.shape[1] else centred.T
    variances, vectors = np.linalg.eigh(narrow @ narrow.T)
    variances = np.maximum(variances[::-1], 0)
    vectors = vectors[:, ::-1][:, :n]
    scores = centred.T @ vectors if narrow is centred else vectors * np.sqrt(variances[:n])
    scores = np.pad(scores, ((0, 0), (0, n - scores.shape[1])))
    scores *= np.where(scores.max(axis=0) >= -scores.min(axis=0), 1, -1)  # the sign is arbitrary
    return scores, np.append(variances, [0] * n)[:n] / max(variances.sum(), 1e-300)


def overview(data: Expression, monitor: Monitor) -> Overview:
    """Each sample's quantiles, and the principal components of the most variable genes."""
    values = data.values
    boxes = np.array(list(in_parallel(_quantiles, list(values.T), monitor.part(0, 0.6))))
    parts = chunks(len(values), 2**19 // values.shape[1])
    variance = np.concatenate(
        list(in_parallel(lambda p: moments(values[p])[2], parts, monitor.part(0.6, 0.9)))
    )
    rows = np.argsort(-np.nan_to_num(variance), kind="stable")[:PCA_GENES]
    scores, shares = components(values[rows])
    return Overview(
        samples=data.samples,
        boxes=boxes,
        scores=scores,
        shares=shares,
        genes=len(rows),
        linear=data.linear,
    )


def variable_genes(data: Expression, monitor: Monitor) -> np.ndarray:
    return np.argsort(-np.nan_to_num(moments(data.values)[2]), kind="stable")[:PCA_GENES]
