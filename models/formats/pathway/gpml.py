"""WikiPathways' GPML, 2013a and 2021, and the older GenMAPP form."""

import re
from xml.etree.ElementTree import Element

from models.formats.gene_tables import id_table
from models.formats.pathway.draft import UNDIRECTED, Draft, Sign
from models.formats.pathway.xml import numbers

NO_MOLECULE = {"pathway", "disease", "phenotype", "event", "alias", "cell", "organ"}
HEADLESS = re.compile(
    "|line|undirected|.*binding|.*covalent.*|.*gap|.*branching.*|(ligand|receptor).*"
)
DEEPEST = 20  # groups within groups, and lines on lines
LINES = ("Interaction", "Line")

Ends = tuple[list[str], list[str], Sign]  # a line's sources, targets and sign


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


def _symbol(xref: Element) -> str:
    """The human gene that a cross-reference names, if any."""
    source = _get(xref, "database", "datasource").lower()
    if "ensembl" in source:
        table = id_table("ensembl")
    elif re.search("entrez|ncbi ?gene", source):
        table = id_table("entrez")
    else:
        return ""
    return table.get(_get(xref, "id", "identifier").strip(), "")


def _gene(node: Element, human: bool) -> str:
    """Labels are free text, so the cross-reference comes first."""
    if node.get("type", "").lower() in NO_MOLECULE:
        return ""
    if human:
        for xref in node.findall("Xref"):
            symbol = _symbol(xref)
            if symbol and "///" not in symbol:
                return symbol
    return " ".join(node.get("textlabel", "").split())


class Drawing:
    """What each id in the file stands for."""

    def __init__(self, root: Element, draft: Draft) -> None:
        self.parts: dict[str, list[str]] = {}  # of groups, and of states and aliases
        self.anchors: dict[str, Element] = {}  # each one's line
        self._draft = draft
        self._ends: dict[Element, Ends] = {}
        groups = {
            _get(group, "groupid", "elementid"): _get(group, "graphid", "elementid", "groupid")
            for group in root.iter("Group")
        }
        human = root.get("organism", "Homo sapiens") == "Homo sapiens"
        for number, element in enumerate(root.iter()):
            key = _get(element, "graphid", "elementid", "groupid") or f"#{number}"
            if element.tag in ("DataNode", "Group") and element.get("groupref") in groups:
                self.parts.setdefault(groups[element.attrib["groupref"]], []).append(key)
            if element.tag == "State" and "graphref" in element.attrib:
                self.parts[key] = [element.attrib["graphref"]]
            elif element.tag in LINES:
                for anchor in element.iter("Anchor"):
                    self.anchors[_get(anchor, "graphid", "elementid")] = element
            elif element.tag == "DataNode":
                self._add_node(key, element, human)

    def _add_node(self, key: str, node: Element, human: bool) -> None:
        for state in node.iter("State"):
            self.parts[_get(state, "elementid")] = [key]
        if "aliasref" in node.attrib:
            self.parts[key] = [node.attrib["aliasref"]]
        elif gene := _gene(node, human):
            box = numbers(node.find("Graphics"), "centerx", "centery", "width", "height")
            self._draft.add(key, [gene], box)
        else:
            self._draft.skip("label", "of a process or another pathway")

    def genes(self, key: str) -> list[str]:
        members = {key: None}  # a set that keeps its order
        for _ in range(DEEPEST):
            members = {
                part: None for member in members for part in self.parts.get(member, [member])
            }
        return [member for member in members if member in self._draft.names]

    def _runs_backwards(self, first: Element, last: Element) -> bool:
        """A line points at its head or, if it has none, at the line on which it lies."""
        if _head(last) is not UNDIRECTED:
            return False
        return _head(first) is not UNDIRECTED or _attached_to(first) in self.anchors

    def ends(self, line: Element, depth: int = 0) -> Ends:
        """A line's sources, targets and sign. One that ends on another line acts on its targets."""
        if line in self._ends:
            return self._ends[line]
        self._ends[line] = [], [], UNDIRECTED  # for lines that end on each other
        points = list(line.iter("Point"))
        if len(points) < 2 or depth > DEEPEST:
            return self._ends[line]
        tail, tip = points[0], points[-1]
        if self._runs_backwards(tail, tip):
            tail, tip = tip, tail
        start, end = _attached_to(tail), _attached_to(tip)
        sources, targets = self.genes(start), self.genes(end)
        sign = _head(tip)
        if start and start in self.anchors:
            sources, _, _ = self.ends(self.anchors[start], depth + 1)
        if end and end in self.anchors:
            _, targets, onward = self.ends(self.anchors[end], depth + 1)
            if sign is UNDIRECTED:
                sign = onward
            elif onward is not UNDIRECTED:
                sign *= onward
        elif _head(tail) is not UNDIRECTED:  # a head at each end
            self._draft.link(sources=targets, targets=sources, sign=_head(tail))
        self._ends[line] = sources, targets, sign
        return self._ends[line]


def read(root: Element) -> Draft:
    draft = Draft(_get(root, "title", "name"))
    drawing = Drawing(root, draft)
    lines = [element for element in root.iter() if element.tag in LINES]
    for line in lines:
        sources, targets, sign = drawing.ends(line)
        if not (sources and targets):
            attached = [point for point in line.iter("Point") if _attached_to(point)]
            if len(attached) > 1:
                draft.skip("line", "to something that is no gene")
            else:
                draft.skip("line", "drawn loose, joining nothing")
        draft.link(sources, targets, sign)
    if any(len(parts) > 1 for parts in drawing.parts.values()):
        draft.notes.append("An edge to or from a group goes to each of its genes.")
    return draft
