"""Centralities, components and modules. Paths ignore the edges' directions and weights."""

from collections.abc import Iterable

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

from analysis.kernels import kernel
from analysis.parallel import chunks, in_parallel
from models.arrays import Floats, Ints
from models.monitor import Monitor
from models.results.network import Network, Shape


@kernel
def _paths(starts: Ints, neighbours: Ints, first: int, last: int) -> Floats:
    """Brandes' algorithm from some genes: the paths through each gene, and their own closeness."""
    size = len(starts) - 1
    out = np.zeros((2, size))
    for origin in range(first, last):
        distance = np.full(size, -1)
        paths = np.zeros(size)
        through = np.zeros(size)
        queue = np.full(size, origin)
        distance[origin] = 0
        paths[origin] = 1
        reached = 1
        at = total = 0
        while at < reached:
            gene = queue[at]
            for other in neighbours[starts[gene] : starts[gene + 1]]:
                if distance[other] < 0:
                    distance[other] = distance[gene] + 1
                    queue[reached] = other
                    reached += 1
                    total += distance[other]
                if distance[other] == distance[gene] + 1:
                    paths[other] += paths[gene]
            at += 1
        for at in range(reached - 1, 0, -1):
            gene = queue[at]
            for other in neighbours[starts[gene] : starts[gene + 1]]:
                if distance[other] == distance[gene] - 1:
                    through[other] += paths[other] / paths[gene] * (1 + through[gene])
            out[0, gene] += through[gene]
        out[1, origin] = (reached - 1) ** 2 / max(total, 1)
    return out


def _numbered(parts: Iterable[set[int]], size: int) -> Ints:
    numbers = np.zeros(size, int)
    for number, part in enumerate(sorted(parts, key=lambda part: (-len(part), min(part))), 1):
        numbers[list(part)] = number
    return numbers


def describe(network: Network, monitor: Monitor) -> Shape:
    """Centralities as in Raza and Jaiswal (2013), and Louvain's modules (Blondel et al. 2008).

    They are scaled as networkx scales them, over the genes that have an edge.
    """
    edges = network.edges
    degree = network.degree
    size = len(degree)
    ends = np.vstack([edges, edges[:, ::-1]])
    links = csr_array((np.ones(len(ends)), (ends[:, 0], ends[:, 1])), shape=(size, size))
    starts = links.indptr.astype(np.int64)
    neighbours = links.indices.astype(np.int64)
    found = in_parallel(
        lambda part: _paths(starts, neighbours, part.start, part.stop), chunks(size, 50), monitor
    )
    through, closeness = np.sum(list(found), axis=0)
    others = max(int(np.count_nonzero(degree)) - 1, 1)
    clustering = (links @ links).multiply(links).sum(axis=1) / np.maximum(degree * (degree - 1), 1)
    graph = nx.Graph(edges.tolist())
    monitor.check()
    modules = (
        nx.community.louvain_communities(graph, seed=network.scores.seed) if len(edges) else []
    )
    return Shape(
        network=network,
        betweenness=through / max(others * (others - 1), 1),
        closeness=closeness / others,
        clustering=clustering,
        component=_numbered(nx.connected_components(graph), size),
        module=_numbered(modules, size),
    )
