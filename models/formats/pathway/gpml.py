"""WikiPathways' GPML, 2013a and 2021, and the older GenMAPP form."""

import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from models.errors import name_list
from models.formats.gene_ids import symbol_for
from models.formats.gene_tables import genes_called
from models.formats.pathway.groups import MapDraft
from models.formats.pathway.signs import UNDIRECTED, Sign
from models.formats.pathway.xml import numbers
from models.pathway import metabolite

NO_MOLECULE = {"pathway", "disease", "phenotype", "event", "key event", "alias", "cell", "organ"}
GENE_DATABASE = re.compile("ensembl|entrez|ncbi ?gene|refseq")
CHEMICAL_DATABASE = re.compile(
    "chebi|hmdb|lipid|pubchem|^cas$|chemspider|inchi|drugbank|kegg.(compound|glycan|drug)|chembl.c"
)
HEADLESS = re.compile(
    "|line|undirected|.*binding|.*covalent.*|.*gap|.*branching.*|(ligand|receptor).*"
)
DEEPEST = 20  # groups within groups, and lines on lines
LINES = ("Interaction", "Line", "GraphicalLine")

Effect = tuple[str, Sign]  # a node's key, and what a line does to it


def _get(element: Element, *names: str) -> str:
    """The two versions name most attributes differently."""
    return next((element.attrib[name] for name in names if name in element.attrib), "")


def _head(point: Element) -> Sign:
    name = _get(point, "arrowhead", "head").lower()
    if HEADLESS.fullmatch(name):
        return UNDIRECTED
    if re.search("tbar|inhibition", name):
        return -1
    if re.search("modification|cleavage", name):
        return 0
    return 1


def _attached_to(point: Element) -> str:
    return _get(point, "graphref", "elementref")


def _reference(node: Element) -> tuple[str, str]:
    """The database of a node's cross-reference, in lower case, and its id there."""
    xref = node.find("Xref")
    if xref is None:
        return "", ""
    return _get(xref, "database", "datasource").lower(), _get(xref, "id", "identifier").strip()


def _referenced_gene(node: Element) -> str:
    database, key = _reference(node)
    if GENE_DATABASE.search(database):
        return symbol_for(key) or ""
    if database in ("hgnc", "hgnc.symbol") and len(genes := genes_called(key)) == 1:
        return genes[0]
    return ""


def _is_metabolite(node: Element) -> bool:
    database, key = _reference(node)
    return node.get("type", "").lower() == "metabolite" or bool(
        key and CHEMICAL_DATABASE.search(database)
    )


def _disagree(label: str, gene: str) -> bool:
    """Whether the label is known as the name of other genes alone."""
    others = {symbol.casefold() for symbol in genes_called(label)}
    own = {symbol.casefold() for symbol in (gene, *genes_called(gene))}
    return bool(others) and label.casefold() not in own and not others & own


class Nodes:
    """What each id in the file stands for."""

    def __init__(self, root: Element, draft: MapDraft) -> None:
        self.parts: dict[str, list[str]] = {}  # of groups, and of states and aliases
        self.mislabelled: list[str] = []
        self._draft = draft
        groups = {
            _get(group, "groupid", "elementid"): _get(group, "graphid", "elementid", "groupid")
            for group in root.iter("Group")
        }
        groups.pop("", None)
        for number, element in enumerate(root.iter()):
            key = _get(element, "graphid", "elementid", "groupid") or f"#{number}"
            if element.tag in ("DataNode", "Group") and element.get("groupref") in groups:
                self.parts.setdefault(groups[element.attrib["groupref"]], []).append(key)
            if element.tag == "State" and "graphref" in element.attrib:
                self.parts[key] = [element.attrib["graphref"]]
            elif element.tag == "DataNode":
                self._add(key, element)
        for key in groups.values():
            draft.groups[key] = self._members(key)

    def _name(self, node: Element) -> str:
        """Labels are free text, so the cross-reference comes first."""
        label = " ".join(node.get("textlabel", "").split())
        if gene := _referenced_gene(node):
            if _disagree(label, gene):
                self.mislabelled.append(f"{label} as {gene}")
            return gene
        return metabolite(label) if _is_metabolite(node) else label

    def _add(self, key: str, node: Element) -> None:
        for state in node.iter("State"):
            if state_key := _get(state, "elementid"):
                self.parts[state_key] = [key]
        if "aliasref" in node.attrib:
            self.parts[key] = [node.attrib["aliasref"]]
        elif node.get("type", "").lower() in NO_MOLECULE:
            self._draft.skip("label", "of a process or another pathway")
        else:
            box = numbers(node.find("Graphics"), "centerx", "centery", "width", "height")
            self._draft.add(key, [self._name(node)], box)

    def _members(self, key: str) -> list[str]:
        members = {key: None}  # a set that keeps its order
        for _ in range(DEEPEST):
            if self.parts.keys().isdisjoint(members):
                break
            members = {
                part: None for member in members for part in self.parts.get(member, [member])
            }
        return [member for member in members if member in self._draft.names]

    def end(self, key: str) -> list[str]:
        """The node or the group that a line's end is attached to, unless it holds no molecule."""
        members = self._members(key)
        if len(members) < 2:
            return members
        self._draft.groups[key] = members  # it may be an alias of a group
        return [key]


@dataclass(frozen=True, eq=False)
class Line:
    start: str  # the ids that its ends are attached to
    end: str
    sign: Sign
    back: Sign  # of a second head, at its start
    anchors: tuple[str, ...]
    decorative: bool  # a mere stroke, which says something only if it has a head


def _lines(root: Element) -> list[Line]:
    anchors_of = {
        element: tuple(
            key
            for anchor in element.iter("Anchor")
            if (key := _get(anchor, "graphid", "elementid"))
        )
        for element in root.iter()
        if element.tag in LINES
    }
    anchors = set().union(*anchors_of.values())
    lines = []
    for element, own_anchors in anchors_of.items():
        points = list(element.iter("Point"))
        if len(points) < 2:
            points = [Element("Point")] * 2
        tail, tip = points[0], points[-1]
        # A line points at its head or, if it has none, at the line on which it lies.
        if _head(tip) is UNDIRECTED and (
            _head(tail) is not UNDIRECTED or _attached_to(tail) in anchors
        ):
            tail, tip = tip, tail
        line = Line(
            start=_attached_to(tail),
            end=_attached_to(tip),
            sign=_head(tip),
            back=_head(tail),
            anchors=own_anchors,
            decorative=element.tag == "GraphicalLine" and _head(tip) is UNDIRECTED,
        )
        lines.append(line)
    return lines


def _product(first: Sign, second: Sign) -> Sign:
    if first is UNDIRECTED:
        return second
    return first if second is UNDIRECTED else first * second


class Wiring:
    """Where each line comes from and what it acts on, through the lines that it is anchored to."""

    def __init__(self, lines: list[Line], nodes: Nodes, draft: MapDraft) -> None:
        self._nodes = nodes
        self._draft = draft
        self._carrier = {anchor: line for line in lines for anchor in line.anchors}
        self._branches: dict[Line, list[Line]] = {}  # the lines that leave each one
        for line in lines:
            if line.start in self._carrier:
                self._branches.setdefault(self._carrier[line.start], []).append(line)
        self._effects: dict[Line, list[Effect]] = {}
        self.passed: set[Line] = set()  # lines through which another one acts

    def _trunk(self, line: Line) -> Line:
        """The line that this one branches from, or else the line itself."""
        for _ in range(DEEPEST):
            line = self._carrier.get(line.start, line)
        return line

    def effects(self, line: Line, depth: int = 0) -> list[Effect]:
        """A line that ends on another acts on that one's targets."""
        if line not in self._effects and depth <= DEEPEST:
            self._effects[line] = []  # for lines that end on each other
            onward = [(key, line.sign) for key in self._nodes.end(line.end)]
            if line.end in self._carrier:
                outcomes = self._outcomes(self._carrier[line.end], depth + 1)
                onward = [(key, _product(line.sign, sign)) for key, sign in outcomes]
            self._effects[line] = list(dict.fromkeys(onward))
        return self._effects.get(line, [])

    def _outcomes(self, line: Line, depth: int) -> list[Effect]:
        """Its own targets. A binding, or a line that ends nowhere, has its branches' too."""
        own = self.effects(line, depth)
        branches = self._branches.get(line, [])
        if own and line.sign is not UNDIRECTED:
            return own
        self.passed.update([line, *branches])
        return [effect for branch in branches for effect in self.effects(branch, depth)] + own

    def links(self, line: Line) -> list[tuple[list[str], str, Sign]]:
        """For each target: the sources, the target and the sign."""
        trunk = self._trunk(line)
        sources = self._nodes.end(trunk.start)
        # What leaves a binding comes from both partners, unless it is one of them again.
        binds = trunk is not line and trunk.sign is UNDIRECTED
        partners = sources + self._nodes.end(trunk.end) if binds else sources
        genes = {gene for key in partners for gene in self._draft.genes(key)}
        links = [
            (sources if genes & self._draft.genes(key) else partners, key, sign)
            for key, sign in (self.effects(line) if partners else ())
        ]
        if links:
            self.passed.add(trunk)
        return links


def read(root: Element) -> MapDraft:
    draft = MapDraft(_get(root, "title", "name"))
    nodes = Nodes(root, draft)
    lines = _lines(root)
    wiring = Wiring(lines, nodes, draft)
    idle = []
    for line in lines:
        links = [] if line.decorative else wiring.links(line)
        for sources, target, sign in links:
            draft.link(sources, [target], sign)
        if links and line.back is not UNDIRECTED:
            draft.link(nodes.end(line.end), links[0][0], line.back)
        if not (links or line.decorative):
            idle.append(line)
    for line in idle:
        if line not in wiring.passed:
            attached = line.start and line.end
            draft.skip(
                "line",
                "to something that is no gene" if attached else "drawn loose, joining nothing",
            )
    if mislabelled := list(dict.fromkeys(nodes.mislabelled)):
        draft.notes.append(
            "Read by their cross-references, though their labels name other genes: "
            f"{name_list(mislabelled, 20)}."
        )
    return draft
