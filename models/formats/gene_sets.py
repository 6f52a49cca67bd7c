"""Gene sets: GMT files have one on each line, and GMX files one in each column. Gene lists."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import zip_longest
from pathlib import Path

from models.errors import InputError
from models.formats.cells import names_in, plain, read_rows
from models.formats.failures import file_errors
from models.names import numbered
from models.project import GeneSets
from resources import resource

WEIGHT = re.compile(r",\s*-?[\d.]+(e-?\d+)?$")  # as in Enrichr's TP53,1.0
LIST_HEADING = re.compile(r"(hgnc|mgi|ensembl|entrez)?(gene)?(symbol|name|id|list)?s?|x")
NO_DESCRIPTION = ("", "na", "n/a", "null", "none")


def _are_descriptions(cells: Sequence[str]) -> bool:
    return all(c.casefold() in NO_DESCRIPTION or " " in c or "://" in c for c in cells)


def lie_in_columns(lines: Sequence[Sequence[str]]) -> bool:
    """Whether the second line holds descriptions alone, as it does in a GMX file."""
    return len(lines) > 2 and _are_descriptions(lines[1])


def _genes(cells: Sequence[str]) -> tuple[str, ...]:
    genes = (WEIGHT.sub("", cell) if "," in cell else cell for cell in cells)
    return tuple(dict.fromkeys(filter(None, genes)))


def read_gene_sets(path: Path) -> GeneSets:
    with file_errors(path):
        rows = read_rows(path)
        lines: list[Sequence[str]] = [row.cells for row in rows]
        if ".gmx" in path.name.lower() or lie_in_columns(lines):
            if len(rows) > 1 and rows[1].line > rows[0].line + 1:  # its descriptions are blank
                lines.insert(1, [])
            lines = list(zip_longest(*lines, fillvalue=""))
        lines = [cells for cells in lines if any(cells[2:])]
        if not lines:
            raise InputError(
                "a GMT file has a name, a description and then the genes on each line, and a GMX "
                "file in each column."
            )
        names = numbered([cells[0] for cells in lines])
        sets = {name: _genes(cells[2:]) for name, cells in zip(names, lines, strict=True)}
        return GeneSets(path.name, sets)


def listed_genes(text: str) -> tuple[str, ...]:
    """The names in a list of genes, without its heading and its comments."""
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith(("#", ">"))]
    if len(lines) > 1 and LIST_HEADING.fullmatch(plain(lines[0])):
        del lines[0]
    return names_in("\n".join(lines))


@cache
def bundled_sets(name: str) -> GeneSets:
    return read_gene_sets(resource(f"gene_sets/{name}.gmt.gz"))
