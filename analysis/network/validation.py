"""The network against what is known: gene sets, and a reference network."""

import numpy as np

from analysis.network.overlap import overlap_p
from analysis.stats import fdr
from models.errors import InputError, name_list
from models.expression import Expression
from models.formats.gene_sets import bundled_sets
from models.monitor import Monitor
from models.network_settings import EnrichmentSettings
from models.project import GeneSets, PairList
from models.results.network import Network, Shape, Validation
from models.settings import OWN_SETS
from models.table import Column, Table, Text

SET_SIZES = 3, 500  # in measured genes


def _overlap(network: Network, data: Expression, reference: PairList) -> str:
    rows = network.scores.selection.rows
    chosen = set(rows.tolist())
    listed = {frozenset(data.index.find(gene) for gene in pair) for pair in reference.pairs}
    known = {pair for pair in listed if len(pair) == 2 and pair <= chosen}
    shared = len(known & set(map(frozenset, rows[network.edges].tolist())))
    total = len(rows) * (len(rows) - 1) // 2
    p = overlap_p(np.array([shared]), total, np.array([len(known)]), network.size)[0]
    return (
        f"{shared:,} of {network.size:,} edges are in {reference.name}, which has {len(known):,} among "
        f"the chosen genes. Chance would give {network.size * len(known) / total:.1f} (P = {p:.2g})."
    )


def validate(
    data: Expression,
    shape: Shape,
    settings: EnrichmentSettings,
    own_sets: GeneSets | None,
    reference: PairList | None,
    monitor: Monitor,
) -> Validation:
    """Hypergeometric tests against the measured genes. The FDR counts every set of a fitting size."""
    if settings.sets != OWN_SETS:
        data.index.require_knowledge("gene sets")
    elif own_sets is None:
        raise InputError("Open a GMT file with your own gene sets.")
    network = shape.network
    selection = network.scores.selection
    sets = (
        own_sets if own_sets and settings.sets == OWN_SETS else bundled_sets(settings.sets)
    ).sets
    find = data.index.find if settings.sets == OWN_SETS else data.index.find_human
    row_of = {gene: find(gene) for gene in set().union(*sets.values())}
    members = {
        name: {row for gene in genes if (row := row_of[gene]) is not None}
        for name, genes in sets.items()
    }
    members = {
        name: rows for name, rows in members.items() if SET_SIZES[0] <= len(rows) <= SET_SIZES[1]
    }
    monitor.check()
    inside = shape.module == settings.module if settings.module else shape.module > 0
    drawn = set(selection.rows[inside].tolist())
    names = list(members)
    hits = [sorted(data.genes[row] for row in rows & drawn) for rows in members.values()]
    found = np.array([len(genes) for genes in hits], int)
    sizes = np.array([len(rows) for rows in members.values()], int)
    p = overlap_p(found, len(data.genes), sizes, len(drawn))
    order = np.argsort(np.where(found > 0, p, 2), kind="stable")[: np.count_nonzero(found)]
    sets_of: dict[str, list[str]] = {}
    for i in order:
        for gene in hits[i]:
            sets_of.setdefault(gene, []).append(names[i])
    table = Table(
        (
            Column("set", "Gene set", Text.of(names)),
            Column("in_network", "In the network", found, style="d"),
            Column("measured", "Measured", sizes, style="d"),
            Column(
                "fold",
                "Fold",
                found / sizes * len(data.genes) / max(len(drawn), 1),
                help="How many times more than chance would give",
                style=".1f",
            ),
            Column("p", "P", p, "The chance of so many, for this set alone", ".2g"),
            Column(
                "fdr",
                "FDR",
                fdr(p),
                "The share of chance finds among the sets down to this one",
                ".2g",
            ),
            Column("genes", "Genes", Text.of([", ".join(genes) for genes in hits])),
        )
    )
    overlap = _overlap(network, data, reference) if reference else ""
    return Validation(
        table.take(order), {gene: name_list(its, 3) for gene, its in sets_of.items()}, overlap
    )
