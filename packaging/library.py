"""Make the pathway library from an archive of WikiPathways' human GPML files.

python packaging/library.py wikipathways_gpml.tar.xz

If the library changes, raise the versions of the steps SHELF and TARGETS, which read it.
"""

import gzip
import json
import sys
import tarfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import networkx as nx

from analysis.pathway.fitting import bypassed, simulated_part, without_hubs
from analysis.pathway.layout import arranged
from models.errors import InputError
from models.formats.gene_sets import bundled_sets
from models.formats.gene_tables import genes_called, symbols_of
from models.formats.library import FILE, ID
from models.formats.pathway import gpml, xml
from models.pathway import Pathway
from resources import resource

LEAST_JOINED = 8  # nodes in one connected part
MOST_NODES = 150  # whose names can still be read on a laptop
MOST_EDGES = 3  # for each node
EFFORT = 6  # times that of Arrange


def _maps(archive: Path) -> Iterator[tuple[str, Pathway]]:
    with tarfile.open(archive) as files:
        for member in files:
            if (id := ID.search(member.name)) and (file := files.extractfile(member)):
                try:
                    yield id[0], gpml.read(xml.parse(file.read().decode())).finish()
                except InputError as error:
                    print(f"{id[0]}: {error}")


def _symbol(name: str, listed: set[str]) -> str:
    """An alias counts only if the map's gene set has its gene: PKC is also an alias of PRRT2."""
    if name.upper() in symbols_of("human"):
        return name.upper()
    if name in symbols_of("human"):
        return name
    confirmed = listed.intersection(genes_called(name))
    return confirmed.pop() if len(confirmed) == 1 else ""


def of_genes(pathway: Pathway, listed: set[str]) -> Pathway:
    """With official symbols alone, and the paths that run through anything else."""
    nodes = []
    names = {}
    taken = {name for node in pathway.nodes for name in node.members}
    for node in pathway.nodes:
        symbols = filter(None, (_symbol(name, listed) for name in node.members))
        genes = list(dict.fromkeys(symbols))
        if node.options:  # an alias must not bring in a gene that has a node of its own
            genes = [gene for gene in genes if gene in node.options or gene not in taken]
        if genes:
            names[node.gene] = genes[0]
        nodes.append(replace(node, options=tuple(genes) if len(genes) > 1 else ()))
    others = set(pathway.genes).difference(names)
    pathway = bypassed(without_hubs(replace(pathway, nodes=tuple(nodes)), others), others)
    return simulated_part(pathway.renamed(names).without(edges=[(g, g) for g in names.values()]))


def is_usable(pathway: Pathway) -> bool:
    """It is neither a scrap nor a hairball, and some gene in it acts through another."""
    graph = nx.DiGraph(edge.ends for edge in pathway.edges)
    largest = max(nx.weakly_connected_components(graph), key=len, default=())
    relays = any(a != c for b in largest for a in graph.pred[b] for c in graph.succ[b])
    fits = len(graph) <= MOST_NODES and len(pathway.edges) <= MOST_EDGES * len(graph)
    return len(largest) >= LEAST_JOINED and relays and fits


def _fields(id: str, pathway: Pathway) -> dict[str, object]:
    index = {gene: i for i, gene in enumerate(pathway.genes)}
    return {
        "id": id,
        "name": " ".join(pathway.name.split()),
        "nodes": [node.members for node in pathway.nodes],
        "places": [(round(node.x), round(node.y)) for node in pathway.nodes],
        "edges": [(index[edge.source], index[edge.target], edge.sign) for edge in pathway.edges],
    }


def main(archive: Path) -> None:
    sets = bundled_sets("wikipathways").sets
    listed = {ID.findall(name)[-1]: set(genes) for name, genes in sets.items()}
    models = {id: of_genes(drawn, listed.get(id, set())) for id, drawn in _maps(archive)}
    usable = sorted((id for id in models if is_usable(models[id])), key=lambda id: int(id[2:]))
    maps = [_fields(id, arranged(models[id], EFFORT)) for id in usable]
    text = json.dumps(maps, separators=(",", ":"))
    resource(FILE).write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"{len(maps)} of {len(models)} maps make a usable model.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
