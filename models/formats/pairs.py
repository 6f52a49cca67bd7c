"""Lists of gene pairs: the pairs to screen, and a pathway's edges."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from models.errors import InputError
from models.formats.cells import Row, find_column, read_rows
from models.formats.failures import file_errors
from resources import resource

SOURCES = (
    "source",
    "predictor",
    "ligand",
    "from",
    "regulator",
    "tf",
    "gene1",
    "genea",
    "node1",
    "protein1",
    "entitya",
    "sourcenode",
    "fromnode",
    "transcriptionfactor",
)
TARGETS = (
    "target",
    "receptor",
    "to",
    "gene2",
    "geneb",
    "node2",
    "protein2",
    "entityb",
    "targetnode",
    "tonode",
)
HEADER_WITHIN = 20  # rows


def _names(stems: Sequence[str]) -> list[str]:
    return [stem + end for end in ("genesymbol", "symbol", "", "gene", "name") for stem in stems]


def pair_columns(rows: list[Row]) -> tuple[list[str], int, int, list[Row]]:
    """The header if there is one, the two genes' columns, and the rows of the list itself."""
    for i, row in enumerate(rows[:HEADER_WITHIN]):
        source = find_column(row.cells, _names(SOURCES))
        target = find_column(row.cells, _names(TARGETS))
        if source is not None and target is not None:
            return row.cells, source, target, _without_comments(rows[i + 1 :])
    rows = _without_comments(rows)
    while len(rows) > 1 and _is_title(rows[0]):
        rows = rows[1:]
    return [], 0, 1, rows


def _is_title(row: Row) -> bool:
    return " " in row.cell(0) and not row.cell(1)


def _without_comments(rows: list[Row]) -> list[Row]:
    return [row for row in rows if not row.cell(0).startswith("#")]


def parse_pairs(rows: list[Row]) -> tuple[tuple[str, str], ...]:
    _, source, target, rows = pair_columns(rows)
    for row in rows:
        if not (row.cell(source) and row.cell(target)):
            raise InputError(f"line {row.line} needs two genes: a predictor, then a target.")
    if not rows:
        raise InputError("the list holds no pairs.")
    return tuple((row.cell(source), row.cell(target)) for row in rows)


def read_pairs(path: Path) -> tuple[tuple[str, str], ...]:
    with file_errors(path):
        return parse_pairs(read_rows(path))


@cache
def bundled_pairs() -> tuple[tuple[str, str], ...]:
    return read_pairs(resource("genes/ligand_receptor.tsv"))
