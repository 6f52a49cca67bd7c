"""Edge lists: tables of source, target and sign; STRING's export; typed lines such as A -> B."""

import re
from pathlib import Path

from models.errors import InputError
from models.formats.cells import TELLING, find_column, first_rows, plain, text_rows
from models.formats.pairs import pair_columns
from models.formats.pathway.draft import UNDIRECTED, WORDS, Draft
from models.formats.tables import write_table
from models.pathway import Pathway
from models.table import Column, Table, Text

ARROWS = r"(-{1,2}[>|]|=>|→|⊣|<->|<-|(?<=\s)(?:--|-\?)(?=\s))"
ARROW = re.compile(ARROWS)
TYPED = re.compile(rf"^[^\t#\n]*[\w)] *{ARROWS} *\w", re.MULTILINE)
TABBED_ARROW = re.compile(r"^[^\t\n]+\t(->|-\|)\t\w", re.MULTILINE)
UNORDERED = re.compile(r"(node|gene|protein|interactor)[1a].*")
TWO_DECIMALS = re.compile(r"\d[.,]\d.*\d[.,]\d")  # on one line, as in a table of numbers
SIGN_COLUMNS = ("sign", "effect", "interaction", "type", "relation")


def _is_typed(text: str) -> bool:
    head = text[:TELLING]
    return bool(TYPED.search(head) or TABBED_ARROW.search(head))


def matches(text: str) -> bool:
    header, *_ = pair_columns(first_rows(text))
    if header:
        return True
    return _is_typed(text) and not TWO_DECIMALS.search(text)


def _genes_in(side: str) -> list[str]:
    return [name.strip() for name in re.split("[,;\t]", side) if name.strip()]


def _read_typed(text: str) -> Draft:
    """Lines may chain, and either side may list several genes: A, B -> C -| D."""
    draft = Draft()
    for number, line in enumerate(text.split("\n"), 1):
        parts = ARROW.split(line.partition("#")[0].strip())
        sides = [_genes_in(side) for side in parts[::2]]
        arrows = parts[1::2]
        if arrows and not all(sides):
            raise InputError(f"line {number} has an arrow without a gene on each side.")
        for side in sides:
            for name in side:
                draft.add(name)
        for left, arrow, right in zip(sides, arrows, sides[1:], strict=False):
            if arrow.startswith("<"):
                draft.link(sources=right, targets=left, sign=1)
            if arrow != "<-":
                draft.link(sources=left, targets=right, sign=WORDS.get(arrow, 1))
    return draft


def read(text: str) -> Draft:
    """A row with a source alone is a lone gene, and so is each name on a single line of many."""
    if _is_typed(text):
        return _read_typed(text)
    draft = Draft()
    header, source, target, rows = pair_columns(text_rows(text))
    sign = find_column(header, SIGN_COLUMNS) if header else 2
    if not header and len(rows) == 1 and rows[0].cell(2).casefold() not in ("", *WORDS):
        for name in filter(None, rows[0].cells):
            draft.add(name)
        return draft
    unordered = bool(header and UNORDERED.fullmatch(plain(header[source])))
    for row in rows:
        ends = [name for name in (row.cell(source), row.cell(target)) if name]
        word = row.cell(sign).casefold()
        if word not in ("", "na", *WORDS):
            raise InputError(
                f"line {row.line} has “{row.cell(sign)[:40]}” as its sign. An edge list has the "
                "columns source, target and sign (+ or -)."
            )
        if len(ends) == 2:
            draft.connect(ends[0], ends[1], WORDS.get(word, UNDIRECTED if unordered else 0))
        elif ends:
            draft.add(ends[0])
    if draft.links and not header:
        draft.notes.append(
            "The list has no header, so each line's first gene is taken to regulate its second."
        )
    return draft


def as_typed(pathway: Pathway) -> str:
    arrows = {1: "->", -1: "-|", 0: "-?"}
    lines = []
    for edge in pathway.edges:
        arrow = arrows[edge.sign] if edge.directed else "--"
        lines.append(f"{edge.source} {arrow} {edge.target}")
    return "\n".join([*lines, *pathway.unconnected])


def edge_table(pathway: Pathway) -> Table:
    signs = {1: "+", -1: "-", 0: "?"}
    rows = [
        (*edge.ends, signs[edge.sign] if edge.directed else "undirected") for edge in pathway.edges
    ]
    rows += [(gene, "", "") for gene in pathway.unconnected]
    columns = (
        Column(name, label=name, values=Text.of([row[i] for row in rows]))
        for i, name in enumerate(("source", "target", "sign"))
    )
    return Table(tuple(columns))


def write(pathway: Pathway, path: Path) -> None:
    write_table(edge_table(pathway), path, exact=True)
