"""SIF: a source, a relation and its targets on each line, as in Cytoscape and CellNOpt."""

import re
from pathlib import Path

from models.errors import InputError, count, name_list
from models.formats.cells import TELLING
from models.formats.pathway.draft import Draft
from models.formats.pathway.escapes import escaped
from models.formats.pathway.signs import UNDIRECTED, is_sign, sign_of
from models.formats.replacing import write_bytes
from models.pathway import Edge, Pathway

AND_GATE = re.compile(r"and\d+", re.IGNORECASE)
VERB = re.compile(r"[a-z]+s([-_ ][a-z]+)*")  # a relation of the author's own
RELATIONS = {1: "activates", -1: "inhibits", 0: "regulates"}


def _cells(line: str, tabbed: bool) -> list[str]:
    words = line.split()
    # Lines typed into a tabbed file often have spaces.
    typed = "\t" not in line and len(words) > 1 and is_sign(words[1])
    if not tabbed or typed:
        return words
    return [cell.strip() for cell in line.split("\t") if cell.strip()]


def _lines(text: str) -> list[tuple[int, list[str]]]:
    """Tabs separate if there are any, so that names may hold spaces."""
    tabbed = "\t" in text
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        cells = _cells(line, tabbed)
        if cells and not cells[0].startswith("#"):
            lines.append((number, cells))
    return lines


def _is_relation(row: list[str]) -> bool:
    """Arrows are read as typed text, and a table of numbers may have 1 in its second column."""
    if len(row) < 3:
        return False
    word, target = row[1:3]
    target_is_number = not re.search(r"[^-+\d.,eE]", target)
    if not is_sign(word):
        return bool(VERB.fullmatch(word)) and not (target_is_number or target.islower())
    if re.search(r"[^\W\d]", word):
        return target.isdigit() or not target_is_number  # Entrez ids are whole numbers
    return bool(re.search(r"\d", word)) and not target_is_number


def matches(text: str) -> bool:
    rows = [row for _, row in _lines(text[:TELLING]) if len(row) > 1]
    return sum(_is_relation(row) for row in rows) > len(rows) / 2


def _bypass_gates(draft: Draft, gates: set[str]) -> None:
    links = draft.links
    draft.links = [link for link in links if not gates & {link[0], link[1]}]
    outputs: dict[str, list[tuple[str, int]]] = {}
    for source, target, sign in links:
        if source in gates and target not in gates:
            outputs.setdefault(source, []).append((target, sign or 0))
    for source, gate, sign in links:
        if source not in gates:
            for target, onward in outputs.get(gate, ()):
                draft.link([source], [target], (sign or 0) * onward)
    draft.names = {key: names for key, names in draft.names.items() if key not in gates}


def read(text: str) -> Draft:
    draft = Draft()
    unknown: dict[str, None] = {}  # a set that keeps its order
    for number, (source, *rest) in _lines(text):
        draft.add(source)
        if not rest:
            continue
        word, *targets = rest
        if not targets:
            raise InputError(f"line {number} has a relation, but no target.")
        for target in targets:
            draft.connect(source, target, sign_of(word, UNDIRECTED))
        if not is_sign(word):
            unknown[word] = None
    if unknown:
        draft.notes.append(f"These relations have no known direction: {name_list(list(unknown))}.")
    if gates := {key for key in draft.names if AND_GATE.fullmatch(key)}:
        _bypass_gates(draft, gates)
        draft.notes.append(
            f"{count(len(gates), 'AND gate')} became edges from the inputs to the output."
        )
    return draft


def relation(edge: Edge) -> str:
    return RELATIONS[edge.sign] if edge.directed else "pp"


def write(pathway: Pathway, path: Path) -> None:
    lines = [
        f"{escaped(edge.source)}\t{relation(edge)}\t{escaped(edge.target)}\n"
        for edge in pathway.edges
    ]
    lines += [f"{escaped(gene)}\t\n" for gene in pathway.unconnected]
    write_bytes(path, "".join(lines).encode())
