"""Platform files: GEO's .annot and GPL records, or any table of probes and gene symbols."""

from pathlib import Path

from models.errors import InputError
from models.expression import Annotation
from models.formats.cells import Row, head_of, read_rows
from models.formats.expression.geo import GEO, platform_symbols, read_entities
from models.formats.expression.headings import symbol_column
from models.formats.failures import file_errors
from models.formats.files import open_text
from models.monitor import SILENT, Monitor

MOST_BYTES = 2**29


def _from_rows(rows: list[Row]) -> dict[str, str]:
    rows = [row for row in rows if len(row.cells) > 1 and not row.cell(0).startswith("#")]
    for at, row in enumerate(rows[:30]):
        if (column := symbol_column(row.cells)) is not None:
            return {each.cell(int(column == 0)): each.cell(column) for each in rows[at + 1 :]}
    return (
        {row.cell(0): row.cell(1) for row in rows} if all(len(r.cells) == 2 for r in rows) else {}
    )


def read_annotation(path: Path, monitor: Monitor = SILENT) -> Annotation:
    from_geo = GEO.search(head_of(path))
    with file_errors(path):
        if from_geo:
            with open_text(path, monitor) as file:
                symbols = platform_symbols(read_entities(file))
        else:
            symbols = _from_rows(read_rows(path, MOST_BYTES))
        if not any(symbols.values()):
            raise InputError("it has no column of gene symbols, such as “Gene Symbol”.")
        return Annotation(path.name, symbols)
