"""What the Genes workspace draws: one gene, a clustered heat map, and two comparisons together."""

import numpy as np
lazy from scipy.cluster.hierarchy import leaves_list, linkage

from analysis.stats import pairwise_r, standardised
from analysis.study import Study
from models.arrays import Floats, Ints
from models.errors import InputError
from models.monitor import Monitor
from models.results.genes import Agreement, GeneTest, GeneValues, HeatMap, Selection
from models.results.sets import SetCourse
from models.settings import GeneSettings

MOST_IN_HEAT_MAP = 1000


def values_by_group(study: Study, name: str, values: Floats, unit: str, caption: str) -> GeneValues:
    """From a value for each of the design's samples."""
    subjects = study.by_group(study.subjects[None])
    return GeneValues(
        gene=name,
        unit=unit,
        groups=study.groups,
        values=tuple(group[0] for group in study.by_group(values[None])),
        matched=np.argwhere(subjects[1] == subjects[0].T)
        if len(subjects) == 2
        else np.empty((0, 2), int),
        caption=caption,
    )


def gene_values(study: Study, test: GeneTest, gene: str, monitor: Monitor) -> GeneValues:
    """The chosen gene, or else the one with the strongest evidence."""
    data = study.data
    row = data.index.find(gene)
    if row is None:
        row = int(test.by_evidence()[0])
    unit = "log2 expression"
    if data.from_counts:
        unit = "log2 counts per million"
    elif data.linear or not data.has_fold_changes:
        unit = "Expression"
    if study.design.covariates:
        unit += ", adjusted"
    caption = ""
    if not np.isnan(test.p[row]):
        caption = f"P = {test.p[row]:.2g}, FDR = {test.fdr[row]:.2g}"
    return values_by_group(study, data.genes[row], study.values(np.array([row]))[0], unit, caption)


def _clustered(rows: Floats) -> tuple[Ints, Floats]:
    """The order of the leaves by average linkage, and the tree's forks."""
    if len(rows) < 3:
        return np.arange(len(rows)), np.empty((2, 0, 4))
    joins = linkage(rows, "average")
    order = leaves_list(joins)
    places = (np.argsort(order) + 0.5).tolist()
    heights = [0.0] * len(rows)
    forks = []
    for a, b, height, _ in joins.tolist():
        a, b = int(a), int(b)
        forks.append(
            [[places[a], places[a], places[b], places[b]], [heights[a], height, height, heights[b]]]
        )
        places.append((places[a] + places[b]) / 2)
        heights.append(height)
    return order, np.array(forks).transpose(1, 0, 2)


def _scaled(tree: Floats) -> Floats:
    """Heights from the lowest fork up, or the leaves' long stems would take all the room."""
    if tree.size:
        low, high = 0.9 * tree[1, :, 1].min(), tree[1].max()
        tree[1] = np.maximum(tree[1] - low, 0) / ((high - low) or 1)
    return tree


def clustered_map(study: Study, names: tuple[str, ...], values: Floats) -> HeatMap:
    z = standardised(values)
    rows, gene_tree = _clustered(z)
    columns: list[int] = []
    trees = []
    for group in study.by_group(z):
        order, tree = _clustered(group.T)
        tree[0] += len(columns)
        columns += (order + len(columns)).tolist()
        trees.append(tree)
    samples = study.design.samples
    return HeatMap(
        genes=tuple(names[i] for i in rows),
        samples=tuple(samples[i] for i in columns),
        groups=tuple((group.name, len(group.samples)) for group in study.groups),
        values=z[rows][:, columns],
        gene_tree=_scaled(gene_tree),
        sample_tree=_scaled(np.concatenate(trees, axis=1)),
    )


def heat_map(
    study: Study,
    source: GeneTest | Selection | SetCourse,
    settings: GeneSettings | None,
    most: int,
    monitor: Monitor,
) -> HeatMap:
    """The z-scores of the leading genes: of the test, of the network or of a gene set."""
    if isinstance(source, Selection):
        rows = source.rows[:MOST_IN_HEAT_MAP]
    elif isinstance(source, SetCourse):
        rows = np.array([study.data.index.rows[gene] for gene in source.leading[:most]])
    elif len(source.groups) < 2 or settings is None:
        rows = np.argsort(-source.variance, kind="stable")[:most]
    else:
        rows = source.leading(settings, most)
    if not len(rows):
        raise InputError("No gene passes the thresholds, so there is none to draw.")
    return clustered_map(study, tuple(study.data.genes[row] for row in rows), study.values(rows))


def agreement(first: GeneTest, second: GeneTest, monitor: Monitor) -> Agreement:
    place = {gene: row for row, gene in enumerate(second.genes)}
    rows = np.array([(row, place[gene]) for row, gene in enumerate(first.genes) if gene in place]).T
    changes = np.array([first.change[rows[0]], second.change[rows[1]]])
    known = np.isfinite(changes).all(axis=0)
    samples = ({s for group in test.groups for s in group.samples} for test in (first, second))
    return Agreement(
        first=first,
        second=second,
        rows=rows[:, known],
        r=float(pairwise_r(changes[:, known])[0][0, 1]),
        shared_samples=len(set.intersection(*samples)),
    )
