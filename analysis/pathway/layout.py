"""Where a pathway's genes go: in layers if it is small, and else on a grid."""

from itertools import pairwise
from statistics import fmean

import networkx as nx
import numpy as np

from models.pathway import COLUMN, FEW_GENES, ROW, Pathway
lazy from analysis.pathway.grid import on_grid

LANE = 0.35  # the share of a column kept free for an edge that passes through a layer
LONGEST_LANE = 4
SWEEPS = 12
MOST_LAYERS, WIDEST = 4, 8  # that a low canvas shows legibly; the latter in columns


def _layers(pathway: Pathway) -> dict[str, int]:
    graph = nx.DiGraph()
    graph.add_nodes_from(pathway.genes)
    graph.add_edges_from(edge.ends for edge in pathway.edges if edge.source != edge.target)
    root = object()
    sources = sorted(graph, key=lambda gene: graph.in_degree(gene) > 0)
    graph.add_edges_from((root, gene) for gene in sources)
    # In reverse finishing order only the edges that close a loop point backwards.
    order = [gene for gene in nx.dfs_postorder_nodes(graph, root) if gene is not root]
    order.reverse()
    layer: dict[str, int] = {}
    for gene in order:
        above = [source for source in graph.predecessors(gene) if source in layer]
        # A gene whose only regulator it regulates in turn stands beside it.
        beside = len(above) == 1 and graph.has_edge(gene, above[0]) and layer[above[0]] == 0
        layer[gene] = 0 if beside else max((layer[source] + 1 for source in above), default=0)
    for gene in order:
        if graph.in_degree(gene) == 1 and graph.out_degree(gene):  # an input sits by its targets
            layer[gene] = min(layer[target] for target in graph.successors(gene)) - 1
    return layer


def _spread(wanted: list[float], widths: list[float]) -> list[float]:
    """Places in the same order, near the wanted ones, that do not overlap."""
    packed = np.cumsum(widths) - np.array(widths) / 2
    slack = np.array(wanted) - packed
    pushed = np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]
    return list(packed + pushed / 2)


def in_layers(pathway: Pathway) -> Pathway:
    """From top to bottom, each gene near its neighbours (after Sugiyama, Tagawa and Toda 1981)."""
    layer: dict[object, int] = dict(_layers(pathway).items())
    links = nx.Graph()
    links.add_nodes_from(layer)
    for edge in pathway.edges:
        top, bottom = sorted(edge.ends, key=layer.__getitem__)
        depths = range(layer[top] + 1, layer[bottom])
        lanes: dict[object, int] = {}
        if len(depths) <= LONGEST_LANE:
            lanes = {(top, bottom, depth): depth for depth in depths}
        layer.update(lanes)
        links.add_edges_from(pairwise([top, *lanes, bottom]))
    rows = [
        [node for node in layer if layer[node] == depth] for depth in sorted(set(layer.values()))
    ]
    x = {node: i - len(row) / 2 for row in rows for i, node in enumerate(row)}
    for sweep in range(SWEEPS):
        downwards = sweep % 2 == 0
        for row in rows if downwards else reversed(rows):
            wanted = {node: fmean([x[other] for other in links[node]] or [x[node]]) for node in row}
            row.sort(key=wanted.__getitem__)
            widths = [1.0 if isinstance(node, str) else LANE for node in row]
            x.update(zip(row, _spread([wanted[node] for node in row], widths), strict=True))
    places = {gene: (float(round(x[gene] * COLUMN)), layer[gene] * ROW) for gene in pathway.genes}
    return pathway.moved(places)


def arranged(pathway: Pathway, effort: float = 1) -> Pathway:
    """So that the names can be read on a wide, low canvas."""
    if not pathway.nodes:
        return pathway
    if len(pathway.nodes) <= FEW_GENES:
        layered = in_layers(pathway)
        width, height = np.ptp([(node.x, node.y) for node in layered.nodes], axis=0)
        if width < WIDEST * COLUMN and height < MOST_LAYERS * ROW:
            return layered
    return on_grid(pathway, effort)
