"""Writing tables as the sheets of an Excel workbook.

XlsxWriter lays out the workbook, and the rows are put into its sheets here. Its own cells take
several times as long, and round numbers to 16 digits.
"""

import html
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from models.errors import InputError
from models.formats.rows import blocks, for_files
from models.monitor import Monitor
from models.table import Column, Table, Text

EXCEL_ROWS = 2**20
EXCEL_COLUMNS = 2**14
EXCEL_CELL = 2**15 - 1
EXCEL_NAME = 31
ZIP64_CELLS = 10**7  # a sheet may then pass 2 GB; some programs cannot read such an archive
NARROWEST = 12
WIDEST = 50
MEASURED_ROWS = 200
NOT_XML = r"\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff"
NOT_IN_NAMES = re.compile(rf"[\[\]:*?/\\{NOT_XML}]")
# Excel spells these as _x000D_, so text that looks like such a code needs one as well.
CODED = re.compile(rf"[{NOT_XML}]|_(?=x[0-9A-Fa-f]{{4}})")


class Styles(NamedTuple):
    heading: int
    text: int


def _sheet_names(titles: Iterable[str]) -> list[str]:
    names = []
    taken = {"history"}  # Excel keeps this one for itself
    for title in titles:
        plain = " ".join(NOT_IN_NAMES.sub(" ", title).split())
        name = _shortened(plain, EXCEL_NAME)
        copy = 1
        while name.casefold() in taken:
            copy += 1
            ending = f" ({copy})"
            name = _shortened(plain, EXCEL_NAME - len(ending)) + ending
        taken.add(name.casefold())
        names.append(name)
    return names


def _shortened(name: str, length: int) -> str:
    """Excel counts in UTF-16, and refuses an apostrophe at either end."""
    start = name.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore")
    return start.strip("' ") or "Sheet"


def _width(column: Column) -> int:
    cells = [column.name]
    if isinstance(column.values, Text):
        cells += column.values.take(np.arange(min(len(column.values), MEASURED_ROWS))).tolist()
    return min(max(NARROWEST, max(map(len, cells)) + 3), WIDEST)


def _empty_workbook(names: Sequence[str], tables: Sequence[Table]) -> tuple[ZipFile, Styles]:
    packed = io.BytesIO()
    with Workbook(packed, {"in_memory": True}) as book:
        heading = book.add_format({"num_format": "@", "bold": True})
        text = book.add_format({"num_format": "@"})
        for name, table in zip(names, tables, strict=True):
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 1)
            for place, column in enumerate(table.columns):
                style = text if isinstance(column.values, Text) else None
                sheet.set_column(place, place, _width(column), style)
            # Two corners, from which the sheet states its size.
            sheet.write_blank(0, 0, None, heading)
            sheet.write_blank(len(table), len(table.columns) - 1, None, heading)
    return ZipFile(packed), Styles(heading=heading.xf_index, text=text.xf_index or 0)


def _text_cell(place: str, text: str, style: int) -> str:
    if not text:
        return ""
    if len(text) > EXCEL_CELL:
        raise InputError(f"a cell is too long for Excel ({text[:40]}…). Export it as TSV.")
    coded = CODED.sub(lambda found: f"_x{ord(found[0]):04X}_", html.escape(text, quote=False))
    return (
        f'<c r="{place}" s="{style}" t="inlineStr"><is><t xml:space="preserve">{coded}</t></is></c>'
    )


def _cells(column: Column, letter: str, numbers: list[str], styles: Styles) -> list[str]:
    values = zip(numbers, column.values.tolist(), strict=True)
    if isinstance(column.values, Text):
        return [_text_cell(letter + row, str(text), styles.text) for row, text in values]
    cells = [f'<c r="{letter}{row}"><v>{value!r}</v></c>' for row, value in values]
    for odd in np.flatnonzero(~np.isfinite(column.values)):
        value = column.values[odd]
        word = "" if math.isnan(value) else str(value)
        cells[odd] = _text_cell(letter + numbers[odd], word, styles.text)
    return cells


def _rows(table: Table, styles: Styles, monitor: Monitor) -> Iterator[str]:
    letters = [xl_col_to_name(place) for place in range(len(table.columns))]
    headings = (
        _text_cell(f"{letter}1", column.name, styles.heading)
        for letter, column in zip(letters, table.columns, strict=True)
    )
    yield f'<row r="1">{"".join(headings)}</row>'
    for rows in blocks(table, monitor):
        numbers = [str(row + 2) for row in rows.tolist()]
        columns = (
            _cells(column, letter, numbers, styles)
            for letter, column in zip(letters, table.take(rows).columns, strict=True)
        )
        yield "".join(
            f'<row r="{number}">{"".join(cells)}</row>'
            for number, *cells in zip(numbers, *columns, strict=True)
        )


def _check_size(title: str, table: Table) -> None:
    if len(table) >= EXCEL_ROWS or len(table.columns) > EXCEL_COLUMNS:
        raise InputError(
            f"Excel holds {EXCEL_ROWS - 1:,} rows and {EXCEL_COLUMNS:,} columns, and "
            f"“{title}” would have {len(table):,} and {len(table.columns):,}. Filter it, or export it as TSV."
        )


def write_sheets(titled: Mapping[str, Table], stream: IO[bytes], monitor: Monitor) -> None:
    tables = [for_files(table) for table in titled.values()]
    for title, table in zip(titled, tables, strict=True):
        _check_size(title, table)
    empty, styles = _empty_workbook(_sheet_names(titled), tables)
    sheets = {f"xl/worksheets/sheet{n}.xml": table for n, table in enumerate(tables, start=1)}
    all_cells = max(1, sum(len(table) * len(table.columns) for table in tables))
    done = 0
    with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as book:
        for name in empty.namelist():
            if name not in sheets or not sheets[name].columns:
                book.writestr(name, empty.read(name))
                continue
            table = sheets[name]
            cells = len(table) * len(table.columns)
            share = monitor.part(done / all_cells, (done + cells) / all_cells)
            before, after = re.split(rb"(?<=<sheetData>).*(?=</sheetData>)", empty.read(name))
            with book.open(name, "w", force_zip64=cells > ZIP64_CELLS) as sheet:
                sheet.write(before)
                for rows in _rows(table, styles, share):
                    sheet.write(rows.encode())
                sheet.write(after)
            done += cells
