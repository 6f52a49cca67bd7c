"""Choosing the network's genes, and showing them as a clustered heat map."""

import numpy as np

from analysis.stats import moments
from models.arrays import Floats, Ints
from models.errors import InputError, count, name_list
from models.expression import Expression
from models.monitor import Monitor
from models.results.genes import GeneTest, HeatMap, Selection
from models.settings import GeneSettings
from models.study import Study

MOST_IN_HEAT_MAP = 1000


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
    if settings.adjust == "fdr":
        rows = np.flatnonzero(test.fdr <= settings.alpha)
        p_limit = float(test.p[rows].max(initial=settings.alpha / len(test.p)))
        funnel.append(f"{len(rows):,} with FDR ≤ {settings.alpha:g}")
    else:
        rows = np.flatnonzero(test.p <= settings.alpha)
        p_limit = settings.alpha
        funnel.append(f"{len(rows):,} with P ≤ {settings.alpha:g}")
    rows = rows[np.abs(test.fold_change[rows]) >= np.log2(settings.fold)]
    funnel.append(f"{len(rows):,} changed {settings.fold:g}-fold or more")
    rows = rows[np.argsort(-np.abs(test.fold_change[rows]), kind="stable")]
    if most and len(rows) > most:
        funnel.append(f"{most:,} with the largest change")
    return Selection(test, rows[:most], tuple(funnel), p_limit)


def _clustered(rows: Floats) -> Ints:
    from scipy.cluster.hierarchy import leaves_list, linkage

    return leaves_list(linkage(rows, "average")) if len(rows) > 2 else np.arange(len(rows))


def heat_map(study: Study, selection: Selection, monitor: Monitor) -> HeatMap:
    """The chosen genes' z-scores, clustered by average linkage."""
    if not len(selection.rows):
        raise InputError("No gene is chosen.")
    groups = study.groups
    values = np.hstack(study.matrices(selection.rows[:MOST_IN_HEAT_MAP]))
    _, mean, variance = moments(values)
    z = np.nan_to_num(
        (values - mean[:, None]) / np.sqrt(np.where(variance > 0, variance, 1))[:, None]
    )
    parts = np.split(np.arange(z.shape[1]), [len(groups[0].samples)])
    rows = _clustered(z)
    columns = np.concatenate([part[_clustered(z.T[part])] for part in parts])
    genes = selection.genes
    samples = study.design.samples
    sizes = tuple((group.name, len(group.samples)) for group in groups)
    return HeatMap(
        tuple(genes[i] for i in rows),
        tuple(samples[i] for i in columns),
        sizes,
        z[rows][:, columns],
    )
