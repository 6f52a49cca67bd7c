"""Which column of a platform's table names the genes."""

import re
from collections.abc import Sequence

from models.formats.cells import plain
from models.formats.expression.headings import SYMBOLS
from models.formats.gene_tables import id_table, meanings

# Headings that hold symbols or gene ids on some platforms, and anything else on others.
POSSIBLE = re.compile(r"gene|orf|spotid\d?|(entrez)?(gene)?id|entrez(gene)?")
IN_BRACKETS = re.compile(r"\(([\w.-]+)\), ")
PROBED = 500


def name_columns(header: Sequence[str]) -> list[int]:
    """The columns that may name the genes, the likeliest first. The first holds the probes."""
    names = [plain(heading) for heading in header]
    likely = [names.index(name) for name in SYMBOLS if name in names]
    possible = [i for i, name in enumerate(names) if POSSIBLE.fullmatch(name)]
    return [column for column in (*likely, *possible) if column]


def _symbol(cell: str) -> str:
    if cell.isdigit():
        return id_table("entrez").get(cell, "")
    if " // " in cell and (found := IN_BRACKETS.search(cell)):
        return found[1]
    return cell


def gene_names(headings: Sequence[str], columns: Sequence[Sequence[str]]) -> list[str]:
    """Each probe's gene, from the best of the `name_columns`. Empty if none names genes."""
    for heading, cells in zip(headings, columns, strict=True):
        given = [cell for cell in cells if cell]
        some = given[:: 1 + len(given) // PROBED]
        if plain(heading) in SYMBOLS:
            if 2 * sum(" " not in cell or "//" in cell for cell in some) > len(some):
                return list(cells)
        elif 2 * sum(_symbol(cell).casefold() in meanings() for cell in some) > len(some):
            return [_symbol(cell) for cell in cells]
    return []
