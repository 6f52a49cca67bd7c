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
        distance, paths, through = np.full(size, -1), np.zeros(size), np.zeros(size)
        queue = np.full(size, origin)
        distance[origin], paths[origin], reached, at, total = 0, 1, 1, 0, 0
        while at < reached:
            gene = queue[at]
            for other in neighbours[starts[gene] : starts[gene + 1]]:
                if distance[other] < 0:
                    distance[other], queue[reached] = distance[gene] + 1, other
                    reached, total = reached + 1, total + distance[other]
                paths[other] += paths[gene] * (distance[other] == distance[gene] + 1)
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
    """Scaled as networkx scales them, over the genes that have an edge."""
    size, edges, degree = len(network.degree), network.edges, network.degree
    ends = np.vstack([edges, edges[:, ::-1]])
    links = csr_array((np.ones(len(ends)), (ends[:, 0], ends[:, 1])), shape=(size, size))
    starts, neighbours = links.indptr.astype(np.int64), links.indices.astype(np.int64)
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
    parts = (_numbered(each_kind, size) for each_kind in (nx.connected_components(graph), modules))
    return Shape(
        network, through / max(others * (others - 1), 1), closeness / others, clustering, *parts
    )
