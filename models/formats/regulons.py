"""Regulons: a table of regulator, target and sign or weight, or a GMT file with a set for each."""

import math
from pathlib import Path

from models.errors import InputError
from models.formats.cells import NUMBER, Row, find_column, read_rows
from models.formats.failures import file_errors
from models.formats.gene_sets import read_gene_sets
from models.formats.pairs import pair_columns
from models.formats.pathway.edge_list import SIGN_COLUMNS, edge_signs, number_in
from models.project import Regulons

MOST_LINKS = 1_000_000
WIDEST_BARE_LIST = 3  # columns; without a header, a wider file is a GMT


def _strengths(header: list[str], rows: list[Row]) -> list[float]:
    """From a column of numbers. Its signs are read with all the other ways to give one."""
    weights = find_column(header, ["weight"])
    column = find_column(header, ["weight", *SIGN_COLUMNS]) if header else 2
    sizes = [
        abs(number_in(c)) if NUMBER.fullmatch(c := row.cell(column)) else math.nan for row in rows
    ]
    odd = [row for row, size in zip(rows, sizes, strict=True) if not math.isfinite(size)]
    if odd and weights is not None:
        raise InputError(f"line {odd[0].line} has “{odd[0].cell(column)[:40]}” as its weight.")
    if odd:
        return [1.0] * len(rows)
    if weights is None:  # a sign of 0 is an unknown one
        sizes = [size or 1.0 for size in sizes]
    largest = max(sizes) or 1.0
    return [size / largest for size in sizes]


def _links(path: Path) -> list[tuple[str, str, float]]:
    header, source, target, rows = pair_columns(read_rows(path))
    if not header and any(any(row.cells[WIDEST_BARE_LIST + 1 :]) for row in rows):
        return [(name, g, 1.0) for name, own in read_gene_sets(path).sets.items() for g in own]
    for row in rows:
        if not (row.cell(source) and row.cell(target)):
            raise InputError(f"line {row.line} needs a regulator and then its target.")
    if not rows:
        raise InputError("it lists no regulator with a target.")
    signs = edge_signs([], header, rows, otherwise=1)
    return [
        (row.cell(source), row.cell(target), (sign or 1) * strength)
        for row, sign, strength in zip(rows, signs, _strengths(header, rows), strict=True)
    ]


def read_regulons(path: Path) -> Regulons:
    """A link of unknown sign activates, as in CollecTRI."""
    with file_errors(path):
        links = _links(path)
        if len(links) > MOST_LINKS:
            raise InputError(f"it has {len(links):,} links; regulons can have {MOST_LINKS:,}.")
        return Regulons(path.name, tuple(links))
