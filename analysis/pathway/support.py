"""What the data says of a pathway's genes and edges, before any simulation."""

import numpy as np

from analysis.pathway.model import group_values
from analysis.stats import (
    correlation_p,
    log_fold_change,
    pairwise_r,
    within_groups,
)
from models.monitor import Monitor
from models.results.support import Support
from models.study import Study


def edge_support(study: Study, genes: tuple[str, ...], monitor: Monitor) -> Support:
    """The correlation of each two genes within the groups, and each gene's fold change."""
    groups = group_values(study, genes)
    r, samples = pairwise_r(within_groups(groups))
    change = np.full(len(genes), np.nan)
    if len(groups) == 2:
        change = log_fold_change(groups, study.data.linear)
    return Support(genes, r, correlation_p(r, samples - 1 - len(groups)), change)
