"""A pathway while it is read: the file's own nodes and links, before repeats are merged."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median

from models.errors import InputError, count
from models.formats.pathway.escapes import unescaped
from models.formats.pathway.signs import UNDIRECTED, Sign
from models.names import folded
from models.pathway import BOX, MAX_GENES, Edge, Node, Pathway, joined, metabolite

# Each is also some gene's alias, and most formats do not say which is meant.
SMALL_MOLECULE = re.compile(
    r"cAMP|camp|[Cc]a|Pi|(?i:[AGC][MDT]P|NADPH|FAD|FMN|SAH|PEP|ROS|RNS|DAG|S1P|PGD2|LPS|HDL|fMLP|O2)"
)
NO_NAME = re.compile(r"[\W_]*|[a-z]{2,4}:|undefined")  # such as “hsa:” without its number


def _name(text: str) -> str:
    name = unescaped(text)
    return metabolite(name) if SMALL_MOLECULE.fullmatch(name) else name


def require_few_edges(number: int) -> None:
    if number > 2 * MAX_GENES**2:
        raise InputError(f"it has more edges than a pathway of {MAX_GENES} genes can have.")


@dataclass
class Draft:
    title: str = ""
    names: dict[str, tuple[str, ...]] = field(default_factory=dict)  # each node's genes, by its key
    boxes: dict[str, Sequence[float]] = field(default_factory=dict)  # centre, and perhaps size
    links: list[tuple[str, str, Sign]] = field(default_factory=list)
    left_out: Counter[tuple[str, str]] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    case_matters: bool = False  # as in a model, where hapX is the gene and HapX its protein

    def add(self, key: str, names: Iterable[str] = (), box: Sequence[float] = ()) -> None:
        self.names.setdefault(key, tuple(dict.fromkeys(names)) or (key,))
        if len(self.names) > 20 * MAX_GENES:
            raise InputError(f"it has far more than the {MAX_GENES} genes that a pathway can have.")
        if box:
            self.boxes[key] = box

    def link(self, sources: Iterable[str], targets: Sequence[str], sign: Sign) -> None:
        for source in sources:
            self.links += [(source, target, sign) for target in targets]
            require_few_edges(len(self.links))

    def connect(self, source: str, target: str, sign: Sign) -> None:
        self.add(source)
        self.add(target)
        self.link([source], [target], sign)

    def skip(self, noun: str, why: str = "") -> None:
        self.left_out[noun, why] += 1

    def members(self, key: str) -> list[str]:
        """The nodes that a link's end stands for."""
        return [key] if key in self.names else []

    def _fold(self, name: str) -> str:
        return name if self.case_matters else folded(name)

    def _tidy_names(self) -> None:
        for key, names in list(self.names.items()):
            self.names[key] = tuple(_name(name) for name in names if not NO_NAME.fullmatch(name))
            if not self.names[key]:
                del self.names[key]
                self.skip("node", "without a name")
        ends = {key for source, target, _ in self.links for key in (source, target)}
        lost = {key for key in ends if not self.members(key)}
        self.links = [link for link in self.links if lost.isdisjoint(link[:2])]

    def _spellings(self, keys: list[str]) -> dict[str, str]:
        """The names at these keys as they are first written, by their folded form."""
        found: dict[str, str] = {}
        for key in keys:
            for name in self.names[key]:
                found.setdefault(self._fold(name), name)
        return found

    def _places(self) -> dict[str, tuple[float, float]]:
        """The file's own positions, stretched until its boxes are as large as ours."""
        sizes = [box[2:] for box in self.boxes.values() if len(box) == 4 and min(box[2:]) >= 1]
        scale = 1.0
        if sizes:
            widths, heights = zip(*sizes, strict=True)
            scale = max((BOX[0] + 3) / median(widths), (BOX[1] + 3) / median(heights))
        return {key: (box[0] * scale, box[1] * scale) for key, box in self.boxes.items()}

    def _nodes(self, drawings: Iterable[list[str]]) -> tuple[list[Node], dict[str, str]]:
        """One node for each gene's keys, where it has the most links, and each key's gene."""
        places = self._places()
        degree = Counter(key for source, target, _ in self.links for key in (source, target))
        nodes = []
        gene_of: dict[str, str] = {}
        for keys in drawings:
            genes = tuple(self._spellings(keys).values())
            gene_of.update(dict.fromkeys(keys, genes[0]))
            x, y = places.get(max(keys, key=degree.__getitem__), (0.0, 0.0))
            nodes.append(Node(genes[0], x, y, options=genes if len(genes) > 1 else ()))
        return nodes, gene_of

    def _edges(self, gene_of: dict[str, str]) -> list[Edge]:
        edges = []
        for source, target, sign in self.links:
            if gene_of[source] == gene_of[target] and self._fold(source) != self._fold(target):
                self.skip("link", "between two drawings of one gene")
            else:
                directed = sign is not UNDIRECTED
                edges.append(
                    Edge(gene_of[source], gene_of[target], sign=sign or 0, directed=directed)
                )
        return edges

    def _note_repeats(self, drawings: Iterable[int]) -> None:
        if repeated := sum(number > 1 for number in drawings):
            self.notes.append(f"Drawn more than once, and merged: {count(repeated, 'node')}.")

    def _graph(self) -> tuple[list[Node], list[Edge]]:
        drawings: dict[str, list[str]] = {}
        for key, names in self.names.items():
            drawings.setdefault(self._fold(names[0]), []).append(key)
        nodes, gene_of = self._nodes(drawings.values())
        self._note_repeats(map(len, drawings.values()))
        return nodes, self._edges(gene_of)

    def finish(self) -> Pathway:
        """The pathway, with a gene that is drawn several times merged into one node."""
        self._tidy_names()
        if not self.names and self.left_out:
            raise InputError("it holds no genes, only processes, other pathways or blank nodes.")
        if not self.names:
            raise InputError(
                "the pathway is empty. List one edge a line, such as A -> B or A -| B."
            )
        nodes, edges = self._graph()
        notes = list(self.notes)
        if self.left_out:
            parts = (
                f"{count(number, noun)} {why}".strip()
                for (noun, why), number in self.left_out.items()
            )
            notes.append(f"Left out: {'; '.join(parts)}.")
        return Pathway(
            name=self.title or "The pathway",
            nodes=tuple(nodes),
            edges=joined(edges),
            notes=tuple(notes),
        )
