"""A first look at the samples: the spread of their values, and their principal components."""

import numpy as np

from analysis.parallel import chunks, in_parallel
from analysis.preparation.normalising import box
from analysis.stats import moments
from models.arrays import Floats, Ints
from models.expression import Expression
from models.monitor import Monitor
from models.results.overview import Overview

PCA_GENES = 2000


def components(values: Floats, number: int = 2) -> tuple[Floats, Floats]:
    """The samples' scores on the first components, and each one's share of the variance."""
    centred = np.nan_to_num(values - moments(values)[1][:, None])  # a gap sits at its gene's mean
    narrow = centred if len(centred) < centred.shape[1] else centred.T
    variances, vectors = np.linalg.eigh(narrow @ narrow.T)
    variances = np.maximum(variances[::-1], 0)
    vectors = vectors[:, ::-1][:, :number]
    scores = centred.T @ vectors if narrow is centred else vectors * np.sqrt(variances[:number])
    scores = np.pad(scores, ((0, 0), (0, number - scores.shape[1])))
    scores *= np.where(scores.max(axis=0) >= -scores.min(axis=0), 1, -1)  # the sign is arbitrary
    return scores, np.pad(variances, (0, number))[:number] / max(variances.sum(), 1e-300)


def variable_genes(data: Expression, monitor: Monitor) -> Ints:
    values = data.values
    parts = chunks(len(values), 2**19 // values.shape[1])
    variances = np.concatenate(list(in_parallel(lambda p: moments(values[p])[2], parts, monitor)))
    return np.argsort(-np.nan_to_num(variances), kind="stable")[:PCA_GENES]


def overview(data: Expression, monitor: Monitor) -> Overview:
    """Each sample's quantiles, and the principal components of the most variable genes."""
    values = data.values
    boxes = np.array(list(in_parallel(box, list(values.T), monitor.part(0, 0.6))))
    rows = variable_genes(data, monitor.part(0.6, 0.9))
    scores, shares = components(values[rows])
    return Overview(
        samples=data.samples,
        boxes=boxes,
        scores=scores,
        shares=shares,
        genes=len(rows),
        unit=data.unit,
        before=data.before,
    )
