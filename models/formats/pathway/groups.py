"""A published map while it is read, in which one end of a line may be a complex or a family."""

from collections import Counter
from dataclasses import dataclass, field

from models.errors import count
from models.formats.pathway.draft import Draft, require_few_edges
from models.formats.pathway.signs import UNDIRECTED
from models.pathway import Edge, Node, is_metabolite, require_size

Genes = frozenset[str]  # in folded case


@dataclass
class MapDraft(Draft):
    """Genes that are drawn together wherever they have a line become one node.

    A member with other lines than the rest is a node of its own, and shares its group's edges. So
    whichever of its genes a node stands for, it has exactly the edges that the map gives that gene.
    """

    groups: dict[str, list[str]] = field(default_factory=dict)  # the members' keys, by a group's

    def members(self, key: str) -> list[str]:
        return [member for member in self.groups.get(key, [key]) if member in self.names]

    def genes(self, key: str) -> Genes:
        """A complex's cofactor is left out, or GTP would join all the G proteins of a map."""
        names = [self._fold(name) for member in self.members(key) for name in self.names[member]]
        return frozenset([name for name in names if not is_metabolite(name)] or names)

    def _together(self, genes_at: dict[str, Genes]) -> list[list[str]]:
        """Each node's genes, in the file's order."""
        ends = {genes_at[key] for source, target, _ in self.links for key in (source, target)}
        held_by: dict[str, list[Genes]] = {}
        for genes in ends:
            for gene in genes:
                held_by.setdefault(gene, []).append(genes)
        for genes in sorted(genes_at.values(), key=len, reverse=True):
            for gene in genes:  # without any line, its largest group counts
                held_by.setdefault(gene, [genes])
        nodes: dict[object, list[str]] = {}
        for gene in self._spellings(list(self.names)):
            kind = gene if is_metabolite(gene) else tuple(held_by[gene])
            nodes.setdefault(kind, []).append(gene)
        return list(nodes.values())

    def _gene_places(self, genes_at: dict[str, Genes]) -> dict[str, tuple[float, float]]:
        """Each gene where it has the most lines."""
        ends = Counter(key for source, target, _ in self.links for key in (source, target))
        lines: Counter[str] = Counter()
        for key, number in ends.items():
            lines.update(dict.fromkeys(self.members(key), number))
        places = self._places()
        found: dict[str, tuple[float, float]] = {}
        for key in sorted(places.keys() & self.names.keys(), key=lambda key: (-lines[key], key)):
            for gene in genes_at[key]:
                found.setdefault(gene, places[key])
        return found

    def _group_edges(self, genes_at: dict[str, Genes], node_of: dict[str, str]) -> list[Edge]:
        nodes_at = {key: sorted({node_of[g] for g in genes}) for key, genes in genes_at.items()}
        edges: list[Edge] = []
        for source, target, sign in dict.fromkeys(self.links):
            # What is at both ends is only carried along, as when a complex gains a member.
            both = set(nodes_at[source]).intersection(nodes_at[target])
            is_loop = source == target and len(genes_at[source]) == 1
            found = [
                Edge(start, end, sign=sign or 0, directed=sign is not UNDIRECTED)
                for start in nodes_at[source]
                for end in nodes_at[target]
                if is_loop or not (start in both and end in both)
            ]
            if both and not found:
                self.skip("link", "between two drawings of one gene")
            edges += found
            require_few_edges(len(edges))
        return edges

    def _graph(self) -> tuple[list[Node], list[Edge]]:
        genes_at = {key: self.genes(key) for key in (*self.names, *self.groups)}
        spelling = self._spellings(list(self.names))
        places = self._gene_places(genes_at)
        nodes = []
        node_of: dict[str, str] = {}
        for genes in self._together(genes_at):
            names = tuple(spelling[gene] for gene in genes)
            node_of.update(dict.fromkeys(genes, names[0]))
            x, y = places.get(genes[0], (0.0, 0.0))
            nodes.append(Node(names[0], x, y, options=names if len(names) > 1 else ()))
        require_size(self.title or "The pathway", len(nodes))
        if several := sum(bool(node.options) for node in nodes):
            self.notes.append(
                f"Complexes and families became {count(several, 'node')}, each with one gene "
                "standing for the rest."
            )
        self._note_repeats(Counter(genes_at[key] for key in self.names).values())
        return nodes, self._group_edges(genes_at, node_of)
