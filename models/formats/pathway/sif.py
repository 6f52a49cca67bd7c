"""SIF: a source, a relation and its targets on each line, as in Cytoscape and CellNOpt."""

import re
from pathlib import Path

from models.errors import InputError, name_list
from models.formats.pathway.draft import UNDIRECTED, WORDS, Draft
from models.formats.replacing import write_bytes
from models.pathway import Edge, Pathway

AND_GATE = re.compile(r"and\d+", re.IGNORECASE)


def _lines(text: str) -> list[tuple[int, list[str]]]:
    """Tabs separate if there are any, so that names may hold spaces."""
    spaced = "\t" not in text

    def split(line: str) -> list[str]:
        words = line.split()  # lines typed into a tabbed file often have spaces
        return (
            words
            if spaced or ("\t" not in line and words[1:2] and words[1] in WORDS)
            else line.split("\t")
        )

    cells = ([cell.strip() for cell in split(line)] for line in text.split("\n"))
    filled = ((number, list(filter(None, row))) for number, row in enumerate(cells, 1))
    return [(number, row) for number, row in filled if row and not row[0].startswith("#")]


def matches(text: str) -> bool:
    rows = [row for _, row in _lines(text[:5000]) if len(row) > 1]
    # Arrows are read as typed text, and a table of numbers may have 1 in its second column.
    related = [
        row
        for row in rows
        if len(row) > 2 and row[1].casefold() in WORDS and re.search(r"\w", row[1])
    ]
    return 2 * sum(bool(re.search(r"[^-+\d.,eE]", row[2])) for row in related) > len(rows)


def read(text: str) -> Draft:
    draft, unknown = Draft(), dict[str, None]()
    for number, (source, *rest) in _lines(text):
        draft.add(source)
        if len(rest) == 1:
            raise InputError(f"line {number} has a relation, but no target.")
        for target in rest[1:]:
            draft.connect(source, target, WORDS.get(rest[0].casefold(), UNDIRECTED))
            if rest[0].casefold() not in WORDS:
                unknown[rest[0]] = None
    if unknown:
        draft.notes.append(f"These relations have no known direction: {name_list(list(unknown))}.")
    if gates := {key for key in draft.names if AND_GATE.fullmatch(key)}:
        links, outputs = draft.links, dict[str, list[tuple[str, int]]]()
        draft.links = [link for link in links if not gates & {link[0], link[1]}]
        for source, target, sign in links:
            if source in gates and target not in gates:
                outputs.setdefault(source, []).append((target, sign or 0))
        for source, gate, sign in links:
            for target, onward in outputs.get(gate, ()) if source not in gates else ():
                draft.link([source], [target], (sign or 0) * onward)
        draft.names = {key: names for key, names in draft.names.items() if key not in gates}
        draft.notes.append(
            f"Each of {len(gates):,} AND gates became edges from its inputs to its output."
        )
    return draft


def relation(edge: Edge) -> str:
    return {1: "activates", -1: "inhibits", 0: "regulates"}[edge.sign] if edge.directed else "pp"


def write(pathway: Pathway, path: Path) -> None:
    lines = [f"{edge.source}\t{relation(edge)}\t{edge.target}\n" for edge in pathway.edges]
    write_bytes(path, "".join(lines + [f"{gene}\t\n" for gene in pathway.unconnected]).encode())
