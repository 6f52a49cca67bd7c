"""Arrows for a pathway: known ones, and else suggestions of the several-predictor method."""

from collections.abc import Collection

import numpy as np

from analysis.library.known import with_known_edges
from analysis.network.edges import weigh
from analysis.pathway.layout import arranged
from analysis.pathway.readings import group_values
from analysis.stats import within_groups
from analysis.study import Study
from models.errors import InputError
from models.monitor import Monitor
from models.pathway import Edge, Node, Pathway

MOST_PREDICTORS = 3
NEARLY_AS_GOOD = 0.8  # of the best predictor's weight


def with_suggestions(
    pathway: Pathway, study: Study, targets: Collection[str], seed: int, monitor: Monitor
) -> Pathway:
    """Give each target its best one to three predictors among the pathway's genes."""
    genes = pathway.genes
    if len(genes) < 2:
        raise InputError(
            "Predictors are chosen among the pathway's genes, so it needs at least two."
        )
    values = within_groups(group_values(study, genes))
    weights, r = weigh(values, "forward", np.arange(len(genes)), seed, monitor)
    drawn = {edge.ends for edge in pathway.edges if edge.directed}
    edges = []
    for target in (genes.index(gene) for gene in targets if gene in genes):
        column = weights[:, target]
        for source in np.argsort(-column)[:MOST_PREDICTORS]:
            ends = genes[source], genes[target]
            if column[source] > NEARLY_AS_GOOD * column.max() and ends not in drawn:
                sign = -1 if r[source, target] < 0 else 1
                edges.append(Edge(*ends, sign, suggested=True))
    return pathway.with_edges(edges)


def pathway_of(study: Study, genes: Collection[str], seed: int, monitor: Monitor) -> Pathway:
    """The data suggests arrows only for the genes that no known edge joins to another."""
    pathway = Pathway("From the network", tuple(map(Node, genes)))
    pathway = with_known_edges(pathway, study.data, genes)
    return arranged(with_suggestions(pathway, study, pathway.unconnected, seed, monitor))
