"""GraphML, as Cytoscape, yEd and Coexpath write it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from models.formats.cells import plain
from models.formats.gene_tables import SEVERAL
from models.formats.pathway.draft import Draft
from models.formats.pathway.escapes import escaped, unescaped
from models.formats.pathway.sif import relation
from models.formats.pathway.signs import UNDIRECTED, Sign, is_sign, sign_of
from models.formats.pathway.xml import numbers
from models.formats.replacing import replacing
from models.pathway import Pathway

NAMES = (
    "genesymbol",
    "officialsymbol",
    "symbol",
    "displayname",
    "name",
    "sharedname",
    "label",
    "canonicalname",
)
ARROWS: dict[str, Sign] = {"none": UNDIRECTED, "t_shape": -1, "standard": 1, "delta": 1, "plain": 1}
SIGN_KEYS = ("sign", "effect", "mor", "interaction", "sharedinteraction", "relation", "type")
TYPES = {str: "string", int: "long", float: "double"}
Values = Mapping[str, str | int | float]


def _data(element: Element, keys: dict[str, str]) -> dict[str, str]:
    """An element's values that are not empty, by their plain names."""
    texts = {}
    for item in element.findall("data"):
        name = keys.get(item.get("key", ""), "")
        texts[name] = (item.text or "").strip()
    return {name: text for name, text in texts.items() if text}


def _name(node: Element, data: dict[str, str]) -> str:
    drawn = [label.text or "" for label in node.iter("NodeLabel")]
    for name in (*drawn, *(data.get(key, "") for key in NAMES)):
        if name.strip():
            return name.strip()
    return node.get("id", "").strip()


def _place(node: Element, data: dict[str, str]) -> list[float]:
    if box := numbers(next(node.iter("Geometry"), None), "x", "y", "width", "height"):
        # yEd gives a corner, and nodes far smaller than ours but with room between them.
        left, top, width, height = box
        return [2 * left + width, 2 * top + height]
    return numbers(Element("", data), "x", "y")


def _add_node(draft: Draft, node: Element, data: dict[str, str]) -> None:
    options = [gene for gene in data.get("options", "").split(SEVERAL) if gene]
    draft.add(node.get("id", ""), names=[_name(node, data), *options], box=_place(node, data))


def _add_edge(draft: Draft, edge: Element, data: dict[str, str], directed_graph: bool) -> None:
    source, target = edge.get("source", ""), edge.get("target", "")
    arrows = next(edge.iter("Arrows"), None)
    if source not in draft.names or target not in draft.names:
        draft.skip("edge", "to a frame or to no node")
    elif arrows is not None:  # yEd's
        back = ARROWS.get(arrows.get("source", "none"), 0)
        forth = ARROWS.get(arrows.get("target", "none"), 0)
        if back is not UNDIRECTED:
            draft.link([target], [source], back)
        draft.link([source], [target], forth)
    elif edge.get("directed", str(directed_graph)).lower() in ("true", "1"):
        word = next(filter(is_sign, (data.get(key, "") for key in SIGN_KEYS)), "")
        draft.link([source], [target], sign_of(word, 0))
    else:
        draft.link([source], [target], UNDIRECTED)


def read(root: Element) -> Draft:
    keys = {key.get("id", ""): plain(key.get("attr.name", "")) for key in root.findall("key")}
    edge_defaults = {
        keys[key.get("id", "")]: key.findtext("default", "").strip()
        for key in root.findall("key")
        if key.get("for", "all") in ("edge", "all")
    }
    draft = Draft()
    described = {node: _data(node, keys) for node in root.iter("node")}
    uses = Counter(item for data in described.values() for item in data.items())
    for node, data in described.items():
        if node.find("graph") is None:
            # Two nodes are not one gene just because an annotation gives them one symbol.
            unshared = {
                key: text
                for key, text in data.items()
                if "symbol" not in key or uses[key, text] == 1
            }
            _add_node(draft, node, unshared)
        else:
            draft.skip("frame", "around other nodes")
    for graph in root.iter("graph"):
        draft.title = draft.title or unescaped(_data(graph, keys).get("name", ""))
        directed_graph = graph.get("edgedefault") != "undirected"
        for edge in graph.findall("edge"):
            _add_edge(draft, edge, edge_defaults | _data(edge, keys), directed_graph)
        for _ in graph.findall("hyperedge"):
            draft.skip("hyperedge")
    return draft


def write_graph(
    path: Path,
    name: str,
    directed: bool,
    nodes: Mapping[str, Values],
    edges: Sequence[tuple[str, str, Values]],
) -> None:
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    graph = Element("graph", edgedefault="directed" if directed else "undirected")
    declared = set()

    def describe(element: Element, values: Values) -> None:
        for key, value in values.items():
            key_id = f"{element.tag}_{key}"
            if key_id not in declared:
                declared.add(key_id)
                declaration = {
                    "id": key_id,
                    "for": element.tag,
                    "attr.name": key,
                    "attr.type": TYPES[type(value)],
                }
                SubElement(root, "key", declaration)
            SubElement(element, "data", key=key_id).text = escaped(str(value))

    describe(graph, {"name": name})
    for gene, values in nodes.items():
        describe(SubElement(graph, "node", id=escaped(gene)), {"name": gene, **values})
    for source, target, values in edges:
        edge = SubElement(graph, "edge", source=escaped(source), target=escaped(target))
        describe(edge, values)
    root.append(graph)
    indent(root)
    with replacing(path) as stream:
        ElementTree(root).write(stream, "utf-8", xml_declaration=True)


def write(pathway: Pathway, path: Path) -> None:
    """An undirected edge is told by its interaction, since few programs read mixed graphs."""
    nodes: dict[str, Values] = {
        node.gene: {"x": float(node.x), "y": float(node.y), "options": SEVERAL.join(node.options)}
        for node in pathway.nodes
    }
    edges = [(*edge.ends, {"interaction": relation(edge)}) for edge in pathway.edges]
    write_graph(path, name=pathway.name, directed=True, nodes=nodes, edges=edges)
