"""What the data says of a pathway's genes and edges, before any simulation."""

import numpy as np

from analysis.pathway.model import group_values
from analysis.stats import (
    correlation_p,
    log_fold_change,
    pairwise_r,
    within_groups,
)
from analysis.study import Study
from models.monitor import Monitor
from models.results.support import Support


def edge_support(study: Study, genes: tuple[str, ...], monitor: Monitor) -> Support:
    """The correlation of each two genes within the groups, and each gene's fold change."""
    groups = group_values(study, genes)
    centred = within_groups(groups)
    r, samples = pairwise_r(centred)
    likeness = study.likeness(centred)
    freedom = (samples - len(groups) - study.spent.sum()) / (1 + np.outer(likeness, likeness)) - 1
    change = np.full(len(genes), np.nan)
    if len(groups) == 2 and study.data.has_fold_changes:
        change = log_fold_change(groups, study.data.linear)
    return Support(genes, r, correlation_p(r, freedom), change)
