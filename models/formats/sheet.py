"""Sample sheets, with a row or a column for each sample."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from models.errors import InputError, name_list
from models.formats.cells import NUMBER, Row, head_of, plain, read_rows, text_rows
from models.formats.cls import CLS, parse_cls
from models.formats.expression import read_expression
from models.formats.expression.geo import GEO
from models.formats.failures import file_errors
from models.formats.sample_finder import Finder, Matches, NoSuchSamples
from models.formats.workbook import is_workbook, open_workbook
from models.names import numbered
from models.samples import GROUP_HEADING, Sheet

BLANK = re.compile(r"n/?a|#n/a|nan|<na>|'--|\[(not \w+|unknown|discrepancy)\]", re.IGNORECASE)
KEY_HEADING = re.compile("sample|id$|name|accession|barcode|^run$|^$")
RUN_HEADING = re.compile(r"run(id|accession)?|lane|experiment|fastq\d?|file(name|id)?")
MOST_COLUMNS = 200  # in which the samples' names are sought
MOST_ACROSS = 100  # lines of a sheet that lies across; a longer table is a matrix
HEADER_WITHIN = 20  # rows


@dataclass(frozen=True)
class Located:
    """A table with a row for each sample, whichever way its file has it."""

    rows: list[Row]
    key: int  # the column of the samples' names
    found: Matches
    across: bool  # the file has a column for each sample

    @property
    def body(self) -> list[Row]:
        return [row for row in self.rows if row.cell(self.key) in self.found]

    @property
    def headings(self) -> list[str]:
        """One for each column. That of the samples' names is empty."""
        width = max(len(row.cells) for row in self.rows)
        first = self.body[0]
        names = ["group", "group"] if width == 2 else []
        if header := _header(self):
            names = [name.lstrip("# ") for name in header.cells]
        short = 0 < len(names) == len(first.cells) - 1
        if short and self.key == 0 and not re.search("sample|^id$|^$", plain(names[0])):
            names.insert(0, "")  # R leaves out the heading of the row names
        names += [""] * (width - len(names))
        return numbered(
            ["" if i == self.key else name or f"column {i + 1}" for i, name in enumerate(names)]
        )


def rematched(sheet: Sheet, finder: Finder) -> Sheet:
    """A series' sheet for its counts file, whose columns may bear any of the sheet's names."""
    old = sheet.samples
    columns = [old, *([values.get(name, "") for name in old] for values in sheet.columns.values())]
    columns += [[cell.rpartition(": ")[2] for cell in cells] for cells in columns[1:]]
    at, found = finder.best([_without_repeats(cells) for cells in columns])
    names = {
        name: found[cell][0] for name, cell in zip(old, columns[at], strict=True) if cell in found
    }
    if at:
        sheet = sheet.merged(Sheet({"accession": {name: name for name in old}}))
    return finder.noted(sheet.renamed(names), [name for name in old if name not in names], found)


def _without_repeats(cells: Sequence[str]) -> list[str]:
    uses = Counter(cells)
    return [cell if uses[cell] == 1 else "" for cell in cells]


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _header(table: Located) -> Row | None:
    """The line above the samples that is about as full as they are, and is no unmatched row."""
    first = table.body[0]
    above = [row for row in table.rows if row.line < first.line]
    lone_heading = len(first.cells) == 2  # R's, over one column beside the row names
    fitting = [
        row
        for row in above
        if _filled(row) >= max(_filled(first) - 1, 1)
        and (len(row.cells) > 1 or (lone_heading and " " not in row.cell(0)))
    ]
    named = [row for row in fitting if not row.cell(0).startswith("#")] or fitting[-1:]
    wide = [row for row in named if row.cell(1)]
    keyed = [row for row in wide if KEY_HEADING.search(plain(row.cell(table.key)))]
    return next(iter(keyed or wide or named), None)


def _turned(rows: list[Row], names: Row, found: Matches) -> list[Row]:
    """With a row for each column. The line of the samples' names comes first."""
    others = [row for row in rows if row is not names and _filled(row) > 1]
    lines = [row.cells for row in others if not row.cell(0).startswith("#")]
    width = max(map(len, lines), default=0)
    if width == len(names.cells) + 1:  # R leaves out the heading of the row names
        lines.insert(0, ["", *names.cells])
    elif names.cell(0) in found:  # no line has a heading
        lines = [["", *names.cells], *(["group", *cells] for cells in lines)]
    else:
        lines.insert(0, names.cells)
    columns = range(len(lines[0]))
    return [Row(i + 1, [cells[i] if i < len(cells) else "" for cells in lines]) for i in columns]


def locate(rows: list[Row], finder: Finder) -> Located:
    """Where the samples' names stand: down a column, or across one of the first lines."""
    width = min(max((len(row.cells) for row in rows), default=0), MOST_COLUMNS)
    columns = [[row.cell(i) for row in rows] for i in range(width)]
    # A line in which a name repeats is a sample's own, with its name under several headings.
    lines = [_without_repeats(row.cells) for row in rows[:HEADER_WITHIN]]
    at, found = finder.best([*columns, *lines])
    if at < width:
        return Located(rows, at, found, across=False)
    return Located(_turned(rows, rows[at - width], found), 0, found, across=True)


def _disagreements(table: Located, headings: list[str], rows: Sequence[Row]) -> list[int]:
    """The columns in which the rows of one sample differ, as those of its sequencing runs may."""
    differing = [
        i for i in range(len(headings)) if i != table.key and len({row.cell(i) for row in rows}) > 1
    ]
    runs = any(RUN_HEADING.fullmatch(plain(headings[i])) for i in differing)
    runs = runs or len({row.cell(table.key) for row in rows}) == len(rows)
    grave = [i for i in differing if not runs or GROUP_HEADING.search(headings[i])]
    if grave:
        other = next(row for row in rows if row.cell(grave[0]) != rows[0].cell(grave[0]))
        raise InputError(
            f"{'columns' if table.across else 'lines'} {rows[0].line} and {other.line} say "
            f"different things about {other.cell(table.key)}."
        )
    return differing


def _without_nulls(cells: list[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """Among numbers “null” is a gap. Among words it is a genotype."""
    worded = {
        heading
        for _, heading, value in cells
        if value and value.casefold() != "null" and not NUMBER.fullmatch(value)
    }
    return [cell for cell in cells if cell[1] in worded or cell[2].casefold() != "null"]


def parse_sheet(rows: list[Row], finder: Finder) -> Sheet:
    table = locate(rows, finder)
    headings = table.headings
    header = _header(table)
    body = [
        row
        for row in table.rows
        if (header is None or row.line > header.line) and not row.cell(0).startswith("#")
    ]
    rows_of: dict[str, list[Row]] = {}
    for row in body:
        for sample in table.found.get(row.cell(table.key), ()):
            rows_of.setdefault(sample, []).append(row)
    cells = []
    doubtful: dict[str, None] = {}  # a set that keeps its order
    for sample, own_rows in rows_of.items():
        differing = _disagreements(table, headings, own_rows) if len(own_rows) > 1 else []
        doubtful.update((headings[i], None) for i in differing)
        for i, heading in enumerate(headings):
            value = own_rows[0].cell(i)
            if i != table.key and i not in differing and not BLANK.fullmatch(value):
                cells.append((sample, heading, value))
    sheet = Sheet.of(_without_nulls(cells))
    if not sheet.columns:
        raise NoSuchSamples("it lists samples, but has no column beside them, such as their group.")
    if doubtful:
        note = f"Left blank where the rows of one sample differ: {name_list(list(doubtful))}."
        sheet = replace(sheet, notes=(note,))
    names = dict.fromkeys(row.cell(table.key) for row in body)
    return finder.noted(sheet, [n for n in names if n and n not in table.found], table.found)


def _from_workbook(path: Path, finder: Finder) -> Sheet:
    """The first sheet that describes the samples. The matrix itself may be among the others."""
    with open_workbook(path) as sheets:
        tables = [text_rows(read()) for read in sheets.values()]
    for rows in tables:
        with suppress(NoSuchSamples):
            table = locate(rows[:MOST_COLUMNS], finder)
            if not (table.across and len(rows) > MOST_ACROSS):
                return parse_sheet(rows, finder)
    return parse_sheet(max(tables, key=len, default=[]), finder)


def read_sheet(path: Path, finder: Finder) -> Sheet:
    """A table, a CLS file, or a GEO series."""
    head = head_of(path)
    series = read_expression(path).sheet if GEO.search(head) else None
    with file_errors(path):
        if series:
            return rematched(series, finder)
        if CLS.match(head):
            return parse_cls(head, finder.samples)
        if is_workbook(path):
            return _from_workbook(path, finder)
        return parse_sheet(read_rows(path), finder)
