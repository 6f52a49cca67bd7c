"""What is known of a network: each module's gene set, and the edges that others have found."""

import numpy as np
from scipy.sparse import csr_array, vstack

from analysis.genes.sets import Collection, _measured, bundled_collection
from analysis.network.overlap import overlap_p
from analysis.stats import fdr
from models.expression import Expression
from models.formats.knowledge import known_links
from models.monitor import Monitor
from models.project import GeneSets
from models.results.annotation import FEWEST_IN_MODULE, Annotation, Module
from models.results.network import Network, Shape
from models.results.sets import readable
from models.settings import OWN_SETS

SET_SIZES = 5, 500  # in measured genes
# WikiPathways would name a module of dividing cells after some disease of another organ.
NAMING_SETS = "hallmark", "reactome", "go_biological_process", "cell_markers"
NAMING_FDR = 0.05
FEWEST_TO_NAME = 3  # of a module's genes in the set, and this share of them:
LEAST_SHARE = 0.05


def _sets(data: Expression, own_sets: GeneSets | None) -> tuple[list[str], csr_array]:
    """The names, and sets x rows of the data."""
    keys = NAMING_SETS if data.species else ()
    collections = {key: bundled_collection(key) for key in keys}
    if own_sets:
        collections[OWN_SETS] = Collection.of(own_sets)
    if not collections:
        return [], csr_array((0, len(data.genes)))
    everyone = np.ones(len(data.genes), bool)
    members = vstack([_measured(data, *item, everyone) for item in collections.items()])
    names = [name for collection in collections.values() for name in collection.names]
    sizes = members.sum(axis=1)
    kept = np.flatnonzero((sizes >= SET_SIZES[0]) & (sizes <= SET_SIZES[1]))
    return [names[i] for i in kept.tolist()], members[kept]


def _modules(
    data: Expression, shape: Shape, own_sets: GeneSets | None, monitor: Monitor
) -> tuple[Module, ...]:
    """Each is named by its most enriched set, against all measured genes, if one passes the FDR."""
    network = shape.network
    ranked = network.ranked()
    large = np.count_nonzero(np.bincount(shape.module)[1:] >= FEWEST_IN_MODULE)
    if not large:
        return ()
    names, members = _sets(data, own_sets)
    sizes = members.sum(axis=1).astype(int)
    chosen = members[:, network.scores.selection.rows].tocsc()
    modules = []
    for number in range(1, large + 1):
        monitor.check()
        genes = ranked[shape.module[ranked] == number]
        found = chosen[:, genes].sum(axis=1).astype(int)
        found[found < max(FEWEST_TO_NAME, LEAST_SHARE * len(genes))] = 0
        p = overlap_p(found, len(data.genes), sizes, len(genes))
        adjusted = fdr(p)
        named = bool(len(p) and adjusted.min() <= NAMING_FDR)
        best = int(p.argmin()) if named else -1
        modules.append(
            Module(
                genes=tuple(network.genes[i] for i in genes),
                gene_set=readable(names[best]) if named else "",
                in_set=int(found[best]) if named else 0,
                fdr=float(adjusted[best]) if named else np.nan,
            )
        )
    return tuple(modules)


def _known(data: Expression, network: Network) -> tuple[tuple[str, ...], float]:
    """Who knows each edge, whichever way round, and how many would be known by chance.

    Chance keeps each gene's number of edges, since well-known genes have many known links.
    """
    if not (data.species and network.size):
        return ("",) * network.size, 0.0
    symbols = [data.index.human_symbol(row) for row in network.scores.selection.rows.tolist()]
    place = {symbol: i for i, symbol in enumerate(symbols) if symbol}
    origins = {
        frozenset((place[source], place[target])): link.origin
        for (source, target), link in known_links().items()
        if source in place and target in place and source != target
    }
    degree = network.degree
    chances = [min(degree[a] * degree[b] / (2 * network.size), 1) for a, b in origins]
    known = tuple(origins.get(frozenset(edge), "") for edge in network.edges.tolist())
    return known, float(sum(chances))


def annotate(
    data: Expression, shape: Shape, own_sets: GeneSets | None, monitor: Monitor
) -> Annotation:
    known, by_chance = _known(data, shape.network)
    return Annotation(
        shape=shape,
        modules=_modules(data, shape, own_sets, monitor),
        known=known,
        known_by_chance=by_chance,
    )
