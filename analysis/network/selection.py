"""Choosing the network's genes, and showing them as a clustered heat map."""

import numpy as np

from analysis.preparation.genes import find_row
from analysis.preparation.recipe import group_matrices, prepared
from analysis.stats import moments
from models.arrays import Floats, Ints
from models.errors import InputError, count, name_list
from models.monitor import Monitor
from models.results.genes import GeneTest, HeatMap, Selection
from models.settings import GeneSettings

MOST_IN_HEAT_MAP = 1000


def select_genes(
    test: GeneTest, settings: GeneSettings, listed: tuple[str, ...], monitor: Monitor
) -> Selection:
    funnel, limit, most = (
        [f"{count(len(test.genes), 'gene')} measured"],
        np.nan,
        settings.most or None,
    )
    if listed:
        found = {name: find_row(prepared(test.study.dataset), name) for name in listed}
        rows = np.array(
            list(dict.fromkeys(row for row in found.values() if row is not None)), dtype=int
        )
        lacking = [name for name, row in found.items() if row is None]
        funnel.append(
            f"{len(rows):,} on your list"
            + f" (not measured: {name_list(lacking, 4)})" * bool(lacking)
        )
    elif len(test.study.groups) < 2:
        rows = np.argsort(-test.variance, kind="stable")[: np.count_nonzero(test.variance > 0)][
            :most
        ]
        funnel.append(f"{len(rows):,} most variable")
    else:
        by_fdr = settings.adjust == "fdr"
        rows = np.flatnonzero((test.fdr if by_fdr else test.p) <= settings.alpha)
        limit = (
            float(test.p[rows].max(initial=settings.alpha / len(test.p)))
            if by_fdr
            else settings.alpha
        )
        funnel.append(f"{len(rows):,} with {'FDR' if by_fdr else 'P'} ≤ {settings.alpha:g}")
        rows = rows[np.abs(test.fold_change[rows]) >= np.log2(settings.fold)]
        funnel.append(f"{len(rows):,} changed {settings.fold:g}-fold or more")
        rows = rows[np.argsort(-np.abs(test.fold_change[rows]), kind="stable")]
        funnel += [f"{most:,} with the largest change"] if most and len(rows) > most else []
        rows = rows[:most]
    return Selection(test, rows, tuple(funnel), limit)


def _clustered(rows: Floats) -> Ints:
    from scipy.cluster.hierarchy import leaves_list, linkage

    return leaves_list(linkage(rows, "average")) if len(rows) > 2 else np.arange(len(rows))


def heat_map(selection: Selection, monitor: Monitor) -> HeatMap:
    if not len(selection.rows):
        raise InputError("No gene is chosen.")
    groups = selection.test.study.groups
    values = np.hstack(group_matrices(selection.test.study, selection.rows[:MOST_IN_HEAT_MAP]))
    _, mean, variance = moments(values)
    z = np.nan_to_num(
        (values - mean[:, None]) / np.sqrt(np.where(variance > 0, variance, 1))[:, None]
    )
    parts = np.split(np.arange(z.shape[1]), [len(groups[0].samples)])
    rows, columns = _clustered(z), np.concatenate([part[_clustered(z.T[part])] for part in parts])
    genes, samples = selection.genes, [sample for group in groups for sample in group.samples]
    sizes = tuple((group.name, len(group.samples)) for group in groups)
    return HeatMap(
        tuple(genes[i] for i in rows),
        tuple(samples[i] for i in columns),
        sizes,
        z[rows][:, columns],
    )
