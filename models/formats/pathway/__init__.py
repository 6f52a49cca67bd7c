"""Readers and writers for pathways. Formats are told apart by content."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from models.errors import InputError
from models.formats.cells import TELLING, read_text
from models.formats.failures import file_errors
from models.formats.pathway import bnet, edge_list, gpml, graphml, kgml, sbml, sif, xml
from models.formats.pathway.draft import Draft
from models.formats.pathway.groups import MapDraft
from models.pathway import Pathway

XML_READERS: dict[str, Callable[[Element], Draft]] = {
    "pathway": kgml.read,
    "Pathway": gpml.read,
    "graphml": graphml.read,
    "sbml": sbml.read,
}
WRITERS: dict[str, Callable[[Pathway, Path], None]] = {
    ".tsv": edge_list.write,
    ".csv": edge_list.write,
    ".sif": sif.write,
    ".graphml": graphml.write,
}


def _is_xml(head: str) -> bool:
    if not re.match(r"\s*<[?!a-zA-Z]", head):
        return False
    first_line = head.lstrip().partition("\n")[0]
    return "\t" not in first_line


def is_pathway(head: str) -> bool:
    """Whether a file that could be anything is clearly a pathway."""
    if _is_xml(head):
        return bool(re.search(r"<(pathway|graphml|sbml)\b", head[:TELLING], re.IGNORECASE))
    whole_lines = head[:TELLING].rpartition("\n")[0]
    head = whole_lines or head
    return bnet.matches(head) or sif.matches(head) or edge_list.matches(head)


def parse_pathway(text: str) -> Draft:
    if bnet.matches(text) and not edge_list.has_header(text):
        return bnet.read(text)
    if sif.matches(text) and not edge_list.has_header(text):
        return sif.read(text)
    return edge_list.read(text)


def _draft(text: str) -> Draft:
    if not _is_xml(text):
        return parse_pathway(text)
    root = xml.parse(text)
    if root.tag not in XML_READERS:
        raise InputError(
            f"it is XML that starts with <{root.tag[:40]}>, not valid KGML, GPML, GraphML or SBML."
        )
    return XML_READERS[root.tag](root)


def read_drawing(path: Path) -> tuple[Pathway, bool]:
    """The pathway, and whether it is a published map, whose positions are not the user's own."""
    with file_errors(path):
        draft = _draft(read_text(path))
        name = draft.title or path.name.split(".")[0] or "Pathway"
        return replace(draft.finish(), name=name), isinstance(draft, MapDraft)


def read_pathway(path: Path) -> Pathway:
    return read_drawing(path)[0]


def write_pathway(pathway: Pathway, path: Path) -> None:
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"{path.name}: a pathway is written as {', '.join(WRITERS)}.")
    WRITERS[path.suffix.lower()](pathway, path)
