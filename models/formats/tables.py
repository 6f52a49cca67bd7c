"""Result tables as text or as a workbook, at full precision."""

import csv
import io
import math
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import numpy as np

from models.arrays import Ints
from models.errors import InputError
from models.formats.replacing import replacing
from models.monitor import SILENT, Monitor
from models.table import Column, Table, Text

# What a spreadsheet would run as a formula. Levels such as "+1 ⇒ 0" start like one, too.
FORMULA = re.compile(r"[=+\-@\t\r].", re.DOTALL)
EXCEL_ROWS = 2**20
EXCEL_COLUMNS = 2**14
EXCEL_CELL = 2**15 - 1
# Names that promise something else than is written.
NOT_WRITTEN = (
    ".xls", ".xlsm", ".xlsb", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".html", ".json", ".gz",
    ".zip", ".rds", ".h5ad", ".parquet", ".gct", ".png", ".svg", ".coexpath",
)  # fmt: skip


def _inert(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


def _blocks(rows: int, columns: int, monitor: Monitor) -> Iterator[Ints]:
    size = 1 + 50_000 // columns
    for start in range(0, rows, size):
        monitor.report(start / rows)
        yield np.arange(start, min(start + size, rows))


def _cells(column: Column, rows: Ints, exact: bool) -> list[str]:
    if isinstance(column.values, Text):
        cells = column.values.take(rows).tolist()
        return cells if exact else [_inert(cell) for cell in cells]
    values = column.values[rows]
    cells = list(map(repr, values.tolist()))
    for gap in np.flatnonzero(np.isnan(values)):
        cells[gap] = "NA"
    return cells


def print_table(
    table: Table,
    out: IO[str],
    separator: str = "\t",
    exact: bool = False,
    monitor: Monitor = SILENT,
) -> None:
    """`exact` leaves out the apostrophe that keeps a spreadsheet from running a name."""
    columns = [column for column in table.columns if column.name]
    writer = csv.writer(out, delimiter=separator, lineterminator="\n")
    writer.writerow(column.name if exact else _inert(column.name) for column in columns)
    for rows in _blocks(len(table), len(columns), monitor):
        writer.writerows(zip(*(_cells(column, rows, exact) for column in columns), strict=True))


def _fill_sheet(book: Any, columns: list[Column], monitor: Monitor) -> None:
    sheet = book.add_worksheet()
    as_text = book.add_format({"num_format": "@"})
    heading = book.add_format({"num_format": "@", "bold": True})
    sheet.freeze_panes(1, 1)

    def write(row: int, place: int, cell: str | float, look: object = as_text) -> None:
        if not isinstance(cell, str):
            if math.isfinite(cell):
                sheet.write_number(row, place, cell)
            elif math.isinf(cell):
                write(row, place, str(cell))
        elif len(cell) > EXCEL_CELL:
            raise InputError(f"a cell is too long for Excel ({cell[:40]}…). Export it as TSV.")
        elif cell.startswith("<r>") and cell.endswith("</r>"):
            # The library would take it for its own markup.
            sheet.write_rich_string(row, place, cell[0], cell[1], cell[2:], look)
        elif cell:
            sheet.write_string(row, place, cell, look)

    for place, column in enumerate(columns):
        sheet.set_column(place, place, min(max(len(column.name) + 2, 14), 40))
        write(0, place, column.name, heading)
    for rows in _blocks(len(columns[0].values), len(columns), monitor):
        cells = (column.values.take(rows).tolist() for column in columns)
        for row, line in zip(rows.tolist(), zip(*cells, strict=True), strict=True):
            for place, cell in enumerate(line):
                write(row + 1, place, cell)


def _write_workbook(table: Table, stream: IO[bytes], monitor: Monitor) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    columns = [column for column in table.columns if column.name]
    if len(table) >= EXCEL_ROWS or len(columns) > EXCEL_COLUMNS:
        raise InputError(
            f"Excel holds {EXCEL_ROWS - 1:,} rows and {EXCEL_COLUMNS:,} columns, and this table has "
            f"{len(table):,} and {len(columns):,}. Filter it, or export it as TSV."
        )
    packed = io.BytesIO()  # so that a full disk fails as it does for any other file
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # no rows stay there on failure
        book = Workbook(packed, {"constant_memory": True, "use_zip64": True, "tmpdir": folder})
        _fill_sheet(book, columns, monitor)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    stream.write(packed.getbuffer())


def check_suffix(path: Path) -> None:
    if path.suffix.lower() in NOT_WRITTEN:
        raise InputError(
            f"{path.name}: a table cannot be written as {path.suffix}. Use .xlsx, .csv or .tsv."
        )


def write_table(table: Table, path: Path, monitor: Monitor = SILENT, exact: bool = False) -> None:
    check_suffix(path)
    comma = path.suffix.lower() == ".csv"
    with replacing(path) as stream:
        if path.suffix.lower() == ".xlsx":
            _write_workbook(table, stream, monitor)
            return
        # Excel reads a CSV as UTF-8 only if it has the mark.
        out = io.TextIOWrapper(stream, "utf-8-sig" if comma else "utf-8", newline="")
        print_table(table, out, separator="," if comma else "\t", exact=exact, monitor=monitor)
        out.detach()
