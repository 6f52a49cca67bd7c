"""KEGG's KGML."""

from xml.etree.ElementTree import Element

from models.errors import InputError, count
from models.formats.gene_ids import symbol_for
from models.formats.pathway.groups import MapDraft
from models.formats.pathway.signs import UNDIRECTED, Sign
from models.formats.pathway.xml import numbers
from models.pathway import metabolite

SIGNS = {"activation": 1, "expression": 1, "inhibition": -1, "repression": -1}
SYMMETRIC = {"binding/association", "dissociation", "state change"}
METABOLIC = ("ECrel", "maplink")
BY_ENTREZ = ("hsa", "mmu", "rno")  # organisms whose genes KEGG numbers as Entrez does


def _genes(entry: Element, graphics: Element | None) -> list[str]:
    """An entry's name lists its genes' ids; its label lists only the first one's aliases."""
    ids = [name.partition(":") for name in entry.get("name", "").split()]
    symbols = [symbol_for(number) for organism, _, number in ids if organism in BY_ENTREZ]
    if known := [symbol for symbol in symbols if symbol]:
        return known
    aliases = graphics.get("name", "") if graphics is not None else ""
    label = aliases.split(",")[0].strip(". ")
    name = label or entry.get("name", "")
    return [metabolite(name) if entry.get("type") == "compound" else name]


def _sign(subtypes: set[str]) -> Sign:
    if signs := {SIGNS[name] for name in subtypes & SIGNS.keys()}:
        return signs.pop() if len(signs) == 1 else 0
    return UNDIRECTED if subtypes <= SYMMETRIC else 0


def read(root: Element) -> MapDraft:
    draft = MapDraft(root.get("title", ""))
    relations = root.findall("relation")
    regulatory = [relation for relation in relations if relation.get("type") not in METABOLIC]
    if not regulatory:
        raise InputError(
            "it has no regulatory edges. A metabolic map links enzymes by their compounds only."
        )
    linked = {relation.get(end) for relation in regulatory for end in ("entry1", "entry2")}
    for entry in root.findall("entry"):
        key = entry.get("id", "")
        kind = entry.get("type")
        graphics = entry.find("graphics")
        if kind == "group":
            draft.groups[key] = [part.get("id", "") for part in entry.findall("component")]
        elif kind == "gene" or (kind in ("compound", "ortholog", "enzyme") and key in linked):
            box = numbers(graphics, "x", "y", "width", "height")
            draft.add(key, _genes(entry, graphics), box if kind == "gene" else box[:2])
        else:
            draft.skip("label", "of a map" if kind == "map" else "without a gene")
    missing = 0
    for relation in regulatory:
        source, target = relation.get("entry1", ""), relation.get("entry2", "")
        subtypes = {subtype.get("name", "") for subtype in relation.findall("subtype")}
        if "missing interaction" in subtypes:
            missing += 1
        if draft.members(source) and draft.members(target):
            draft.link([source], [target], _sign(subtypes))
        else:
            draft.skip("relation", "to something that is no gene")
    for _ in range(len(relations) - len(regulatory)):
        draft.skip("metabolic relation")
    if missing:
        draft.notes.append(
            f"Marked by KEGG as lost in the disease, and kept: {count(missing, 'relation')}."
        )
    return draft
