"""Platform files: GEO's .annot and GPL records, or any table of probes and gene symbols."""

from pathlib import Path

from models.errors import InputError
from models.expression import Annotation
from models.formats.cells import Row, head_of, read_rows
from models.formats.expression.geo import GEO, platform_symbols, read_entities
from models.formats.expression.headings import symbol_column
from models.formats.expression.platform import gene_names, name_columns
from models.formats.failures import file_errors
from models.formats.files import open_text
from models.monitor import SILENT, Monitor

MOST_BYTES = 2**29
HEADER_WITHIN = 30  # rows


def _from_rows(rows: list[Row]) -> dict[str, str]:
    rows = [row for row in rows if len(row.cells) > 1 and not row.cell(0).startswith("#")]
    for at, header in enumerate(rows[:HEADER_WITHIN]):
        body = rows[at + 1 :]
        if symbol_column(header.cells) == 0:
            return {row.cell(1): row.cell(0) for row in body}
        columns = name_columns(header.cells)
        headings = [header.cell(column) for column in columns]
        if genes := gene_names(headings, [[row.cell(i) for row in body] for i in columns]):
            return {row.cell(0): gene for row, gene in zip(body, genes, strict=True)}
    if all(len(row.cells) == 2 for row in rows):
        return {row.cell(0): row.cell(1) for row in rows}
    return {}


def read_annotation(path: Path, monitor: Monitor = SILENT) -> Annotation:
    from_geo = GEO.search(head_of(path))
    with file_errors(path):
        if from_geo:
            with open_text(path, monitor) as file:
                symbols = platform_symbols(read_entities(file))
        else:
            symbols = _from_rows(read_rows(path, MOST_BYTES))
        if not any(symbols.values()):
            raise InputError("it has no column of gene symbols or ids, such as “Gene Symbol”.")
        return Annotation(path.name, symbols)
