"""From lines of text to cells, for every kind of table."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from models.errors import InputError
from models.formats.archives import holds_files
from models.formats.failures import file_errors
from models.formats.files import MOST_LINE, open_text
from models.formats.workbook import is_workbook, open_workbook

SPACES = " "
MOST_LIST_BYTES = 64 * 2**20
TELLING = 5000  # characters at the start of a file, by which its format is told
NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")

csv.field_size_limit(MOST_LINE)


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def split_rows(text: str, separator: str, first_line: int = 1) -> list[Row]:
    """The rows that hold anything, with their cells trimmed."""
    lines = text.split("\n")
    if separator == SPACES:
        lines = [line.strip().replace("\t", " ") for line in lines]
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
    rows = []
    line = first_line
    for cells in reader:
        if any(trimmed := [cell.strip() for cell in cells]):
            rows.append(Row(line, trimmed))
        line = first_line + reader.line_num
    return rows


def _sample(text: str) -> str:
    """The starts of a few early lines. The very first may be a preamble, so later ones are taken."""
    early = text.split("\n", 200)[:200]
    lines = [line for line in early if line.strip() and not line.startswith(("#", "!"))]
    return "\n".join(line[:2000] for line in lines[-40:])


def _numeric_share(rows: list[list[str]]) -> float:
    """Of the cells after the first column; 0 unless most are numbers."""
    cells = [cell for row in rows for cell in row[1:]]
    share = sum(1 for cell in cells if NUMBER.fullmatch(cell)) / len(cells)
    return share if share > 0.5 else 0


def find_separator(text: str) -> str:
    """The separator under which the lines look most like a table."""
    sample = _sample(text)
    merits = {}
    for separator in ("\t", ";", ",", "|", SPACES):
        rows = [row.cells for row in split_rows(sample, separator)]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if not widths or 2 * widths.total() < len(rows):  # it leaves most lines whole
            continue
        if separator == "\t":
            return separator
        rows_of_one_width = max(widths.values()) if separator != SPACES else 0
        merits[separator] = (_numeric_share(rows), rows_of_one_width)
    return max(merits, key=merits.__getitem__, default="\t")


def first_rows(text: str) -> list[Row]:
    """Enough to tell a format by. The last may be cut off."""
    head = text[:TELLING]
    return split_rows(head, find_separator(head))


def text_rows(text: str) -> list[Row]:
    # A quoted cell that is never closed would swallow all later lines, and this one.
    *rows, last = split_rows(f"{text}\nend", find_separator(text))
    if last.cells != ["end"]:
        raise InputError(f"line {last.line} opens a quotation mark that is never closed.")
    return rows


def text_of_workbook(file: Path | bytes) -> str:
    """Of its first sheet that holds anything."""
    with open_workbook(file) as sheets:
        return next(filter(None, (read_sheet() for read_sheet in sheets.values())), "")


def read_text(path: Path, most: int = MOST_LIST_BYTES) -> str:
    """All of a short file, or of a workbook's first sheet that holds anything."""
    if holds_files(path):
        raise InputError("it holds several files. Open the one that you mean.")
    if is_workbook(path):
        return text_of_workbook(path)
    with open_text(path) as file:
        text = file.peek(most)
    if len(text) >= most:
        raise InputError(f"a file of this kind can have {most // 2**20} MB at most.")
    return text


def read_rows(path: Path, most: int = MOST_LIST_BYTES) -> list[Row]:
    return text_rows(read_text(path, most))


def head_of(path: Path) -> str:
    """The first lines of a text file, by which to tell its format. Any other file gives none."""
    with file_errors(path):
        if holds_files(path) or is_workbook(path):
            return ""
        with open_text(path) as file:
            return file.peek()


def names_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.findall(r'[^\s,;"]+', text)))


def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def find_column(header: Sequence[str], names: Sequence[str]) -> int | None:
    """The column with the first of these plain names that the header has."""
    columns = [plain(cell) for cell in header]
    return next((columns.index(name) for name in names if name in columns), None)
