"""The bundled WikiPathways, with official human symbols. packaging/library.py makes their file."""

import gzip
import json
import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from models.errors import InputError
from models.pathway import Edge, Node, Pathway
from resources import resource

FILE = "knowledge/pathways.json.gz"
ID = re.compile(r"WP\d+", re.IGNORECASE)
LEAST_SHARED = 3  # genes
LEAST_COSINE = 0.1


@dataclass(frozen=True, eq=False, kw_only=True)
class Map:
    """As the file has it, since few of the maps are ever opened."""

    id: str
    name: str
    nodes: list[list[str]]  # each one's genes
    places: list[list[int]]
    edges: list[list[int]]  # two nodes and a sign

    @property
    def title(self) -> str:
        return f"{self.name} ({self.id})"

    @cached_property
    def genes(self) -> frozenset[str]:
        return frozenset(gene for node in self.nodes for gene in node)

    @cached_property
    def actors(self) -> frozenset[str]:
        """The genes that act on another."""
        return frozenset(gene for source, _, _ in self.edges for gene in self.nodes[source])

    def pathway(self) -> Pathway:
        nodes = tuple(
            Node(genes[0], float(x), float(y), tuple(genes) if len(genes) > 1 else ())
            for genes, (x, y) in zip(self.nodes, self.places, strict=True)
        )
        edges = tuple(Edge(nodes[a].gene, nodes[b].gene, sign) for a, b, sign in self.edges)
        return Pathway(self.title, nodes, edges)


@cache
def library() -> Mapping[str, Map]:
    """By id."""
    maps = json.loads(gzip.decompress(resource(FILE).read_bytes()))
    return {fields["id"]: Map(**fields) for fields in maps}


def closest_map(name: str, symbols: Collection[str]) -> Map | None:
    """For a gene set: the map whose id ends its name, or else the one that overlaps it best."""
    if (named := re.search(rf"\(({ID.pattern})\)$", name)) and named[1] in library():
        return library()[named[1]]

    def cosine(map: Map) -> float:
        shared = len(map.genes.intersection(symbols))
        return shared / math.sqrt(len(map.genes) * len(symbols)) if shared >= LEAST_SHARED else 0

    best = max(library().values(), key=cosine)
    return best if cosine(best) >= LEAST_COSINE else None


def library_map(id: str) -> Map:
    if found := library().get(id.upper()):
        return found
    raise InputError(
        f"{id} is not among the library's {len(library())} pathways, which are the human "
        "WikiPathways that make a usable model. To use another, give its GPML file."
    )
