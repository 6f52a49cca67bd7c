"""Result tables as text or as a workbook, at full precision."""

import csv
import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import IO

import numpy as np

from models.arrays import Ints
from models.errors import InputError
from models.formats.replacing import replacing
from models.formats.rows import blocks, for_files
from models.monitor import SILENT, Monitor
from models.table import Column, Table, Text
lazy from models.formats.xlsx import write_sheets

# What a spreadsheet would run as a formula. Levels such as "+1 ⇒ 0" start like one, too.
FORMULA = re.compile(r"[=+\-@\t\r].", re.DOTALL)
# Names that promise something else than is written.
NOT_WRITTEN = (
    ".xls", ".xlsm", ".xlsb", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".html", ".json", ".gz",
    ".zip", ".rds", ".h5ad", ".parquet", ".gct", ".png", ".svg", ".coexpath",
)  # fmt: skip


def _inert(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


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
    table = for_files(table)
    columns = table.columns
    writer = csv.writer(out, delimiter=separator, lineterminator="\n")
    writer.writerow(column.name if exact else _inert(column.name) for column in columns)
    for rows in blocks(table, monitor):
        writer.writerows(zip(*(_cells(column, rows, exact) for column in columns), strict=True))


def check_suffix(path: Path) -> None:
    if path.suffix.lower() in NOT_WRITTEN:
        raise InputError(
            f"{path.name}: a table cannot be written as {path.suffix}. Use .xlsx, .csv or .tsv."
        )


def _is_ascii(table: Table, monitor: Monitor) -> bool:
    if not all(column.name.isascii() for column in table.columns):
        return False
    texts = [column.values for column in table.columns if isinstance(column.values, Text)]
    return all(
        "".join(text.take(rows).tolist()).isascii()
        for rows in blocks(table, monitor)
        for text in texts
    )


def write_workbook(tables: Mapping[str, Table], path: Path, monitor: Monitor = SILENT) -> None:
    """One sheet a table, in their order, named as nearly like it as Excel allows."""
    with replacing(path) as stream:
        write_sheets(tables, stream, monitor)


def write_table(table: Table, path: Path, monitor: Monitor = SILENT, exact: bool = False) -> None:
    check_suffix(path)
    if path.suffix.lower() == ".xlsx":
        write_workbook({"Sheet1": table}, path, monitor)
        return
    comma = path.suffix.lower() == ".csv"
    # Excel reads text as UTF-8 only if it has the byte-order mark. Scripts may trip over the mark,
    # so a TSV goes without it where that makes no difference.
    marked = comma or not _is_ascii(for_files(table), monitor.quiet())
    with replacing(path) as stream:
        out = io.TextIOWrapper(stream, "utf-8-sig" if marked else "utf-8", newline="")
        print_table(table, out, separator="," if comma else "\t", exact=exact, monitor=monitor)
        out.detach()
