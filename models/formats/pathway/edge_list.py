"""Edge lists: tables of source, target and sign; STRING's export; typed lines such as A -> B."""

import re
from pathlib import Path

import numpy as np

from models.errors import InputError, name_list
from models.formats.cells import NUMBER, TELLING, Row, find_column, first_rows, plain, text_rows
from models.formats.pairs import pair_columns
from models.formats.pathway.draft import Draft
from models.formats.pathway.escapes import escaped
from models.formats.pathway.signs import UNDIRECTED, Sign, is_sign, sign_of
from models.formats.tables import write_table
from models.pathway import Pathway, metabolite
from models.table import Column, Table, Text

ARROWS = r"(-{1,2}[>|]|=>|→|⊣|<->|<-|(?<=\s)(?:--|-\?)(?=\s))"
ARROW = re.compile(ARROWS)
TYPED = re.compile(rf"^[^\t#\n]*[\w)\]] *{ARROWS} *[\w\[]", re.MULTILINE)
TABBED_ARROW = re.compile(r"^[^\t\n]+\t(->|-\|)\t\w", re.MULTILINE)
TYPED_MARKS = r"[#,;<>|→⊣]|(?<=\s)-(?=[-?]\s)|^[^\w\[]|[^\w)\]]$"
UNORDERED = re.compile(r"(node|gene|protein|interactor)[1a].*")
TWO_DECIMALS = re.compile(r"\d[.,]\d.*\d[.,]\d")  # on one line, as in a table of numbers
# The first of these can hold nothing but signs. The others may hold anything.
SIGN_COLUMNS = ("sign", "mor", "effect", "modeofregulation")
OTHER_COLUMNS = (
    "interaction", "regulation", "mode", "type", "relation", "relationship", "interactiontype",
    "edgetype", "action", "direction", "weight",
)  # fmt: skip
BLANKS = ("", "na", "n/a", "nan")
SMALL_KINDS = ("smallmolecule", "chemical", "metabolite", "drug")


def has_header(text: str) -> bool:
    return bool(pair_columns(first_rows(text))[0])


def _is_typed(text: str) -> bool:
    head = text[:TELLING]
    return bool(TYPED.search(head) or TABBED_ARROW.search(head))


def matches(text: str) -> bool:
    return has_header(text) or (_is_typed(text) and not TWO_DECIMALS.search(text))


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
                draft.link(sources=left, targets=right, sign=sign_of(arrow, 1))
    return draft


def number_in(cell: str) -> float:
    return float(cell.replace("−", "-").replace(",", "."))


def _is_true(cell: str) -> bool:
    return number_in(cell) == 1 if NUMBER.fullmatch(cell) else cell.casefold() in ("true", "yes")


def _flagged_signs(header: list[str], rows: list[Row]) -> list[Sign] | None:
    """OmniPath has a column for each sign. Where its sources disagree, their consensus decides."""
    flags = [
        (find_column(header, [f"{kind}stimulation"]), find_column(header, [f"{kind}inhibition"]))
        for kind in ("is", "consensus")
    ]
    if all(None in columns for columns in flags):
        return None
    directed = find_column(header, ["isdirected"])

    def sign(row: Row) -> Sign:
        if directed is not None and not _is_true(row.cell(directed)):
            return UNDIRECTED
        votes = (_is_true(row.cell(up)) - _is_true(row.cell(down)) for up, down in flags)
        return next(filter(None, votes), 0)

    return [sign(row) for row in rows]


def _numbered_signs(cells: list[str], stated: bool) -> list[Sign] | None:
    """Weights that are all positive are strengths, unless their heading calls them signs."""
    numbers = [0.0 if cell.casefold() in BLANKS else number_in(cell) for cell in cells]
    if not stated and min(numbers) >= 0:
        return None
    return [int(np.sign(number)) for number in numbers]


def edge_signs(notes: list[str], header: list[str], rows: list[Row], otherwise: Sign) -> list[Sign]:
    """From the first column that holds any."""
    if flagged := _flagged_signs(header, rows):
        return flagged
    columns = {name: find_column(header, [name]) for name in (*SIGN_COLUMNS, *OTHER_COLUMNS)}
    for name, column in columns.items() if header else [("sign", 2)]:
        given = [row for row in rows if row.cell(column).casefold() not in BLANKS]
        cells = [row.cell(column) for row in rows]
        unknown = [row for row in given if not is_sign(row.cell(column))]
        if given and all(NUMBER.fullmatch(row.cell(column)) for row in given):
            # A column of weights that is 1 throughout says as little as any other without a minus.
            stated = name in SIGN_COLUMNS if header else not unknown
            if signs := _numbered_signs(cells, stated or (name != "weight" and not unknown)):
                return signs
        elif unknown and name in SIGN_COLUMNS:
            raise InputError(
                f"line {unknown[0].line} has “{unknown[0].cell(column)[:40]}” as its sign. An edge "
                "list has the columns source, target and sign (+ or -)."
            )
        elif len(unknown) < len(given):
            if words := list(dict.fromkeys(row.cell(column) for row in unknown)):
                notes.append(f"These relations have no known sign: {name_list(words)}.")
            return [sign_of(cell, otherwise) for cell in cells]
    return [otherwise] * len(rows)


def _read_table(text: str) -> Draft:
    """A row with a source alone is a lone gene, and so is each name on a single line of many."""
    draft = Draft()
    header, source, target, rows = pair_columns(text_rows(text))
    if not header and len(rows) == 1 and rows[0].cell(2) and not is_sign(rows[0].cell(2)):
        for name in filter(None, rows[0].cells):
            draft.add(name)
        return draft
    unordered = bool(header and UNORDERED.fullmatch(plain(header[source])))
    kinds = {
        source: find_column(header, ["typea", "sourcetype", "entitytypesource"]),
        target: find_column(header, ["typeb", "targettype", "entitytypetarget"]),
    }
    signs = edge_signs(draft.notes, header, rows, otherwise=UNDIRECTED if unordered else 0)
    for row, sign in zip(rows, signs, strict=True):
        ends = [
            metabolite(name) if plain(row.cell(kind)) in SMALL_KINDS else name
            for column, kind in kinds.items()
            if (name := row.cell(column))
        ]
        if len(ends) == 2:
            draft.connect(ends[0], ends[1], sign)
        elif ends:
            draft.add(ends[0])
    if draft.links and not header:
        draft.notes.append(
            "The list has no header, so each line's first gene is taken to regulate its second."
        )
    return draft


def read(text: str) -> Draft:
    return _read_typed(text) if _is_typed(text) and not has_header(text) else _read_table(text)


def as_typed(pathway: Pathway) -> str:
    arrows = {1: "->", -1: "-|", 0: "-?"}
    names = {gene: escaped(gene, also=TYPED_MARKS) for gene in pathway.genes}
    lines = []
    for edge in pathway.edges:
        arrow = arrows[edge.sign] if edge.directed else "--"
        lines.append(f"{names[edge.source]} {arrow} {names[edge.target]}")
    return "\n".join([*lines, *(names[gene] for gene in pathway.unconnected)])


def edge_table(pathway: Pathway) -> Table:
    signs = {1: "+", -1: "-", 0: "?"}
    rows = [
        (*edge.ends, signs[edge.sign] if edge.directed else "undirected") for edge in pathway.edges
    ]
    rows += [(gene, "", "") for gene in pathway.unconnected]
    columns = (
        Column(name, label=name, values=Text.of([escaped(row[i]) for row in rows]))
        for i, name in enumerate(("source", "target", "sign"))
    )
    return Table(tuple(columns))


def write(pathway: Pathway, path: Path) -> None:
    write_table(edge_table(pathway), path, exact=True)
