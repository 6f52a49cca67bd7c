"""What the data says of a pathway's genes and edges, before any simulation."""

import numpy as np

from analysis.pathway.readings import group_values
from analysis.stats import (
    correlation_p,
    log_fold_change,
    pairwise_r,
    within_groups,
)
from analysis.study import Study
from models.arrays import Floats
from models.monitor import Monitor
from models.results.pathway import Readings
from models.results.support import Support


def within_groups_r(
    study: Study, genes: tuple[str, ...], readings: Readings | None
) -> tuple[Floats, Floats]:
    """Each two genes' correlation and its P, which is NaN where it would hold by construction."""
    groups = study.by_group(readings.values) if readings else group_values(study, genes)
    centred = within_groups(groups)
    r, samples = pairwise_r(centred)
    likeness = study.likeness(centred)
    freedom = (samples - len(groups) - study.spent.sum()) / (1 + np.outer(likeness, likeness)) - 1
    p = correlation_p(r, freedom)
    return r, np.where(readings.shared, np.nan, p) if readings else p


def edge_support(
    study: Study, genes: tuple[str, ...], readings: Readings | None, monitor: Monitor
) -> Support:
    groups = group_values(study, genes)
    change = np.full(len(genes), np.nan)
    if len(groups) == 2 and study.data.has_fold_changes:
        change = log_fold_change(groups, study.data.linear)
    return Support(genes, *within_groups_r(study, genes, readings), change)
