"""Choosing the network's genes."""

import numpy as np

from models.arrays import Ints
from models.errors import count, name_list
from models.expression import Expression
from models.monitor import Monitor
from models.results.genes import GeneTest, Selection
from models.settings import GeneSettings


def _listed(data: Expression, listed: tuple[str, ...]) -> tuple[Ints, str]:
    found = {name: data.index.find(name) for name in listed}
    rows = dict.fromkeys(row for row in found.values() if row is not None)
    account = f"{len(rows):,} on your list"
    if lacking := [name for name, row in found.items() if row is None]:
        account += f" (not measured: {name_list(lacking, 4)})"
    return np.array(list(rows), dtype=int), account


def select_genes(
    data: Expression,
    test: GeneTest,
    settings: GeneSettings,
    balance: str,
    listed: tuple[str, ...],
    monitor: Monitor,
) -> Selection:
    """The genes that pass a test and then a fold change, after Raza and Jaiswal (2013)."""
    funnel = [f"{count(len(test.genes), 'gene')} measured"]
    most = settings.most or None
    if listed:
        rows, account = _listed(data, listed)
        return Selection(test, rows, (*funnel, account), p_limit=np.nan)
    if len(test.groups) < 2:
        varying = np.count_nonzero(test.variance > 0)
        rows = np.argsort(-test.variance, kind="stable")[:varying][:most]
        return Selection(test, rows, (*funnel, f"{len(rows):,} most variable"), p_limit=np.nan)
    rule = "FDR" if settings.adjust == "fdr" else "P"
    funnel.append(f"{test.significant(settings).sum():,} with {rule} ≤ {settings.alpha:g}")
    rows = np.flatnonzero(test.passing(settings))
    if test.has_fold_changes:
        funnel.append(f"{len(rows):,} changed {settings.fold:g}-fold or more")
    rows = rows[np.argsort(-np.abs(test.change[rows]), kind="stable")]
    if most and len(rows) > most and balance == "alike":
        rising = test.change[rows] > 0
        place = np.where(rising, np.cumsum(rising), np.cumsum(~rising))
        rows = rows[np.sort(np.argsort(place, kind="stable")[:most])]
        up = np.count_nonzero(test.change[rows] > 0)
        funnel.append(f"{up:,} that rise most and {most - up:,} that fall most")
    elif most and len(rows) > most:
        funnel.append(f"{most:,} with the largest change")
    return Selection(test, rows[:most], tuple(funnel), test.p_limit(settings))
