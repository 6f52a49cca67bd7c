"""A pathway as the user draws it. Every edit returns a new one."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

from models import errors
from models.errors import InputError

MAX_GENES = 500
COLUMN, ROW = 150.0, 86.0  # the room that one gene takes on the canvas
BOX = 76, 40  # and the least size of its box
LEVELS = (-1, 0, 1)
LEVEL_NAMES = {-1: "low", 0: "average", 1: "high"}
FEW_GENES = 16  # so many get rows that are high enough to show their levels
# The report's methods state these two notes, so they are never dismissed.
SOURCES = "Its known edges are from WikiPathways and CollecTRI."
CIRCULAR = (
    "Its genes were chosen because they change, so it fits this data better than a pathway "
    "chosen beforehand would."
)


def metabolite(name: str) -> str:
    """In the brackets of a concentration, which no gene's name has: [cAMP] is not CAMP."""
    return name if is_metabolite(name) else f"[{name}]"


def is_metabolite(name: str) -> bool:
    return name.startswith("[") and name.endswith("]")


def require_size(name: str, genes: int) -> None:
    if genes > MAX_GENES:
        raise InputError(f"{name} has {genes:,} genes; a pathway can have {MAX_GENES} at most.")


@dataclass(frozen=True)
class Node:
    gene: str
    x: float = 0
    y: float = 0
    options: tuple[str, ...] = ()  # all of its genes, where it stands for several

    @property
    def members(self) -> tuple[str, ...]:
        return self.options or (self.gene,)


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    sign: int = 1  # 1 activates, -1 inhibits, 0 unknown
    directed: bool = True  # the model ignores an edge that is not
    suggested: bool = False  # by the data, and not yet confirmed by the user

    @property
    def ends(self) -> tuple[str, str]:
        return self.source, self.target

    def reversed(self) -> Edge:
        return Edge(self.target, self.source, self.sign)


def joined(edges: Iterable[Edge]) -> tuple[Edge, ...]:
    """One edge for each two ends. Signs that disagree become unknown; a direction beats none."""
    found: dict[tuple[str, str], Edge] = {}
    for edge in sorted(edges, key=lambda edge: not edge.directed):
        if edge.directed:
            known = found.setdefault(edge.ends, edge)
            found[edge.ends] = edge if known == edge else Edge(*edge.ends, 0)
        elif edge.ends[::-1] not in found:
            found.setdefault(edge.ends, edge)
    return tuple(found.values())


@dataclass(frozen=True)
class LevelEdit:
    """The user's own level for a gene in one group's state."""

    group: str
    gene: str
    level: int


@dataclass(frozen=True)
class Topology:
    """All that the model reads of a drawing, in an order that ignores how it was drawn."""

    genes: tuple[str, ...]
    predictors: tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Pathway:
    name: str = "Pathway"
    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()
    edits: tuple[LevelEdit, ...] = ()
    markers: tuple[str, ...] = ()  # if there are any, only these genes make up the target
    # Pushes that are ruled out: a gene, and 1 for up or -1 for down.
    barred: tuple[tuple[str, int], ...] = ()
    notes: tuple[str, ...] = ()  # what its file held that is not here
    # Kept through every edit, so that results and slow edits find the pathway that they belong to.
    identity: object = field(default_factory=object, compare=False, metadata={"saved": False})

    def __post_init__(self) -> None:
        genes = set(self.genes)
        require_size(self.name, len(genes))
        if len(genes) < len(self.nodes) or any(not genes >= set(e.ends) for e in self.edges):
            raise InputError(f"{self.name} repeats a gene, or has an edge to one that it lacks.")

    @property
    def genes(self) -> tuple[str, ...]:
        return tuple(node.gene for node in self.nodes)

    @property
    def size(self) -> str:
        loose = sum(not edge.directed for edge in self.edges)
        text = f"{errors.count(len(self.nodes), 'node')}, {errors.count(len(self.edges), 'edge')}"
        return f"{text} ({loose:,} without a direction)" if loose else text

    @property
    def unconnected(self) -> list[str]:
        linked = {gene for edge in self.edges for gene in edge.ends}
        return [gene for gene in self.genes if gene not in linked]

    def gene_edges(self) -> list[Edge]:
        """Each edge, once for every two genes that its ends stand for."""
        members = {node.gene: node.members for node in self.nodes}
        return [
            Edge(source, target, edge.sign, edge.directed)
            for edge in self.edges
            for source in members[edge.source]
            for target in members[edge.target]
        ]

    @cached_property
    def topology(self) -> Topology:
        genes = tuple(sorted(self.genes))
        index = {gene: i for i, gene in enumerate(genes)}
        sources: list[set[int]] = [set() for _ in genes]
        for edge in self.edges:
            if edge.directed:
                sources[index[edge.target]].add(index[edge.source])
        return Topology(genes, tuple(tuple(sorted(found)) for found in sources))

    @cached_property
    def signs(self) -> tuple[tuple[int, ...], ...]:
        """Those of each gene's predictors, in the topology's order."""
        genes = self.topology.genes
        sign = {edge.ends: edge.sign for edge in self.edges if edge.directed}
        return tuple(
            tuple(sign[genes[source], gene] for source in sources)
            for gene, sources in zip(genes, self.topology.predictors, strict=True)
        )

    def free_place(self) -> tuple[float, float]:
        """The first place on a grid, four wide, that no gene is near."""
        left = min((node.x for node in self.nodes), default=0)
        top = min((node.y for node in self.nodes), default=0)
        places = ((left + COLUMN * (i % 4), top + ROW * (i // 4)) for i in count())
        return next(
            (x, y)
            for x, y in places
            if all(abs(n.x - x) > 0.8 * COLUMN or abs(n.y - y) > 0.8 * ROW for n in self.nodes)
        )

    def with_gene(
        self, gene: str, x: float = 0, y: float = 0, options: tuple[str, ...] = ()
    ) -> Pathway:
        if gene in self.genes:
            return self
        return replace(self, nodes=(*self.nodes, Node(gene, x, y, options)))

    def with_edges(self, new: Iterable[Edge]) -> Pathway:
        """Add the edges, each in the place of one that has its ends."""
        edges = {edge.ends: edge for edge in (*self.edges, *new)}
        return replace(self, edges=joined(edges.values()))

    def only(self, genes: Collection[str]) -> Pathway:
        return self.without(set(self.genes).difference(genes))

    def moved(self, places: Mapping[str, tuple[float, float]]) -> Pathway:
        nodes = []
        for node in self.nodes:
            x, y = places.get(node.gene, (node.x, node.y))
            nodes.append(replace(node, x=x, y=y))
        return replace(self, nodes=tuple(nodes))

    def renamed(self, names: Mapping[str, str]) -> Pathway:
        """Nodes that get one name become one node, which can stand only for genes of both."""
        new = {gene: names.get(gene, gene) for gene in self.genes}
        nodes: dict[str, Node] = {}
        for node in self.nodes:
            gene = new[node.gene]
            options = node.options
            if gene in nodes:
                shared = tuple(option for option in options if option in nodes[gene].options)
                options = shared if len(shared) > 1 else ()
            nodes[gene] = replace(node, gene=gene, options=options)
        edges = (
            replace(e, source=new[e.source], target=new[e.target])
            for e in self.edges
            if e.source == e.target or new[e.source] != new[e.target]
        )
        return replace(
            self,
            nodes=tuple(nodes.values()),
            edges=joined(edges),
            markers=tuple(sorted({new[gene] for gene in self.markers})),
            barred=tuple(sorted({(new[gene], way) for gene, way in self.barred})),
            edits=tuple(edit for edit in self.edits if new.get(edit.gene) == edit.gene),
        )

    def without(
        self, genes: Collection[str] = (), edges: Collection[tuple[str, str]] = ()
    ) -> Pathway:
        return replace(
            self,
            nodes=tuple(node for node in self.nodes if node.gene not in genes),
            edges=tuple(
                edge
                for edge in self.edges
                if edge.ends not in edges and edge.source not in genes and edge.target not in genes
            ),
            edits=tuple(edit for edit in self.edits if edit.gene not in genes),
            markers=tuple(gene for gene in self.markers if gene not in genes),
            barred=tuple(push for push in self.barred if push[0] not in genes),
        )

    def with_markers(self, genes: Collection[str]) -> Pathway:
        """Make the genes markers or, if all are already, ordinary genes again."""
        old = set(self.markers)
        return replace(
            self,
            markers=tuple(sorted(old.difference(genes) if old >= set(genes) else old.union(genes))),
        )

    def allowing(self, genes: Collection[str], ways: Collection[int]) -> Pathway:
        kept = [push for push in self.barred if push[0] not in genes]
        return replace(
            self,
            barred=tuple(sorted(kept + [(g, w) for g in genes for w in (-1, 1) if w not in ways])),
        )

    def with_level(self, group: str, gene: str, level: int | None) -> Pathway:
        """Set a gene's level in a group's state; None returns to the level in the data."""
        kept = tuple(e for e in self.edits if (e.group, e.gene) != (group, gene))
        added = () if level is None else (LevelEdit(group, gene, level),)
        return replace(self, edits=kept + added)
