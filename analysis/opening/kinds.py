"""Telling what a file holds from its first lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from analysis.opening.pathways import holds_pathway
from models.arrays import thinned
from models.formats.cells import Row, find_column, find_separator, head_of, plain, split_rows
from models.formats.cls import CLS
from models.formats.expression.gct import GCT
from models.formats.expression.geo import GEO
from models.formats.expression.headings import GENE_HEADING, GENE_ID, SAMPLE_ID
from models.formats.expression.numbers import is_gap, is_number
from models.formats.failures import file_errors
from models.formats.files import HEAD
from models.formats.gene_ids import STABLE_ID, entrez_symbols
from models.formats.gene_sets import NO_DESCRIPTION, WEIGHT, lie_in_columns, listed_genes
from models.formats.gene_tables import meanings
from models.formats.pairs import pair_columns
from models.formats.sample_finder import Finder, NoSuchSamples
from models.formats.sheet import HEADER_WITHIN, MOST_ACROSS, locate
from models.formats.workbook import is_workbook, open_workbook

PROBED_LINES = 300
MOST_WORKBOOK_BYTES = 2**21  # a larger one would take long to read twice, and is a matrix
FEW = 10  # so many columns of numbers may be a sheet's, whatever they are called
SAMPLES_HEADING = re.compile(
    r".*(sample|patient|subject|donor|barcode|specimen|animal|library).*|run|filename|gsm"
)
SHEET_HEADING = re.compile(
    r"group|class|condition|treatment|genotype|phenotype|diagnosis|tissue|batch|age|sex|gender|stage"
)


class Kind(Enum):
    """In the order in which files need each other."""

    MATRIX = auto()
    UNKNOWN = auto()  # the readers of matrices will tell, or say what is wrong
    SHEET = auto()
    PLATFORM = auto()
    PAIRS = auto()
    GENE_SETS = auto()
    GENE_LIST = auto()
    PATHWAY = auto()


def _most(flags: Sequence[bool], share: float = 0.5) -> bool:
    return sum(flags) > share * len(flags)


def _is_gene(name: str) -> bool:
    """Names such as C1, T2 and P10 are also what people call their samples."""
    known = not re.fullmatch(r".?\D?|.\d+", name) and name.casefold() in meanings()
    return known or bool(GENE_ID.fullmatch(name) or STABLE_ID.search(name))


def _are_genes(names: Sequence[str]) -> bool:
    return _most([_is_gene(name) for name in thinned(names, 100)])


def _are_numbers(cells: Sequence[str]) -> bool:
    return _most([is_number(cell) for cell in thinned(cells, 20) if not is_gap(cell)], 0.7)


def _measured(rows: Sequence[Row], columns: Sequence[int]) -> list[int]:
    """The columns of numbers that are more than codes, such as 0 and 1 for a mutation."""
    cells = {i: [row.cell(i) for row in rows] for i in columns}
    return [
        i for i in columns if _are_numbers(cells[i]) and set(cells[i]) - {"0", "1", "2", "", "NA"}
    ]


@dataclass(frozen=True)
class Glimpse:
    """The start of a file, or of one sheet of a workbook."""

    name: str
    text: str

    @cached_property
    def rows(self) -> list[Row]:
        text = "\n".join(self.text.split("\n", PROBED_LINES)[:PROBED_LINES])
        return split_rows(text, find_separator(text))

    @cached_property
    def _header(self) -> Row:
        """The first line that is nearly as wide as the last."""
        width = 0.7 * sum(map(bool, self.rows[-1].cells)) - 1
        lines = [row for row in self.rows if not row.cell(0).startswith("#")] or self.rows
        wide = (row for row in lines if len(row.cells) >= width and any(row.cells[1:]))
        return next(wide, lines[0])

    @cached_property
    def _body(self) -> list[Row]:
        return [row for row in self.rows if row.line > self._header.line]

    @cached_property
    def _columns(self) -> Sequence[int]:
        """Some of those beside the first."""
        width = max((len(row.cells) for row in self._body), default=0)
        return thinned(range(1, width), 300)

    @cached_property
    def _numbers(self) -> list[int]:
        return _measured(thinned(self._body, 40), self._columns)

    @cached_property
    def _texts(self) -> list[int]:
        return [i for i in self._columns if not _are_numbers(self._cells(i))]

    def _cells(self, column: int) -> list[str]:
        return [row.cell(column) for row in self._body]

    def _heading(self, column: int) -> str:
        return plain(self._header.cell(column))

    def _has_samples_down(self) -> bool:
        named = SAMPLES_HEADING.fullmatch(self._heading(0))
        return bool(named) or _most([bool(SAMPLE_ID.fullmatch(name)) for name in self._cells(0)])

    def _has_genes_down(self) -> bool:
        if self._has_samples_down():
            return False
        if GENE_HEADING.fullmatch(self._heading(0)):
            return True
        # Samples may be called KO1 or CTR2, which are aliases too.
        if any(SHEET_HEADING.fullmatch(self._heading(i)) for i in self._texts):
            return False
        columns = map(self._cells, (0, *self._texts[:2]))
        return any(2 * len(set(cells)) > len(cells) and _are_genes(cells) for cells in columns)

    def _has_genes_across(self) -> bool:
        if len(self._numbers) < FEW:
            return False
        nearly_all = len(self._numbers) > max(50, 0.9 * len(self._columns))
        return nearly_all or _are_genes([self._header.cell(i) for i in self._numbers])

    def _is_matrix(self) -> bool:
        return bool(self._numbers) and (self._has_genes_down() or self._has_genes_across())

    def _is_sheet(self) -> bool:
        """By its looks, whoever its samples are."""
        numbers = [self._header.cell(i) for i in self._numbers]
        if _are_genes(numbers) or len(numbers) >= max(FEW, 0.7 * len(self._columns)):
            return self._lies_across()
        if self._has_samples_down() and self._texts:
            return True
        if len(numbers) >= FEW or len(self.text) >= HEAD or len(self._body) > PROBED_LINES / 2:
            return False
        described = any(SHEET_HEADING.fullmatch(self._heading(i)) for i in self._columns)
        grouped = any(1 < len(set(self._cells(i))) <= len(self._body) / 2 for i in self._texts)
        return described or grouped or self._lies_across()

    def _lies_across(self) -> bool:
        names = self._cells(0)
        if len(self.text) >= HEAD or len(names) >= FEW or any(map(_is_gene, names)):
            return False
        return any(SHEET_HEADING.fullmatch(plain(name)) for name in names)

    def _are_gene_sets(self) -> bool:
        if re.search(r"\.gm[tx](\.|$)", self.name, re.IGNORECASE):
            return True
        lines = [row.cells for row in self.rows[:30]]
        if lie_in_columns(lines):
            names = lines[0]
            genes = [cell for cells in lines[2:] for cell in cells if cell]
        else:
            names = [cells[0] for cells in lines]
            genes = [WEIGHT.sub("", cell) for cells in lines for cell in cells[2:50] if cell]
        plenty = len(genes) >= 2 * len(names)
        # In a table of genes, the first column holds ids or symbols and the second something more.
        blank = all(cell.casefold() in NO_DESCRIPTION for cells in lines for cell in cells[1:2])
        return plenty and _are_genes(genes) and (blank or not _are_genes(names))

    @cached_property
    def listed(self) -> tuple[str, ...]:
        """Its first names, if it has one column or one line."""
        lines = [row for row in self.rows[1:] if not row.cell(0).startswith(("#", ">"))]
        return () if any(any(row.cells[1:]) for row in lines) else listed_genes(self.text[:20_000])

    @cached_property
    def kind(self) -> Kind:
        text = self.text
        if re.match(r"\s*(\^(Annotation|PLATFORM)|#ID =)", text, re.I) and "^SAMPLE" not in text:
            return Kind.PLATFORM
        if GEO.search(text[:20_000]) or GCT.match(text):
            return Kind.MATRIX
        if CLS.match(text):
            return Kind.SHEET
        if not self.rows:
            return Kind.UNKNOWN
        header, source, _, _ = pair_columns(self.rows[:HEADER_WITHIN])
        if header and source in self._numbers and len(self._numbers) >= FEW:
            return Kind.UNKNOWN  # Gene1 and Gene2 are two of a matrix's columns
        if find_column(header, ("ligand", "predictor")) is not None:
            return Kind.PAIRS
        if not header and self._are_gene_sets():
            return Kind.GENE_SETS
        if holds_pathway(text):
            # A sheet may have the columns Source and Target, or a group called “positive”.
            listed = not text.lstrip().startswith("<") and self._has_samples_down()
            return Kind.SHEET if listed else Kind.PATHWAY
        if self._is_matrix():
            return Kind.MATRIX
        if _are_genes(self.listed) or entrez_symbols(self.listed):
            return Kind.GENE_LIST
        return Kind.SHEET if self._is_sheet() else Kind.UNKNOWN

    def describes(self, finder: Finder) -> bool:
        """Whether it is a sheet of these samples, whatever else it looks like."""
        if GEO.search(self.text[:20_000]) or self.text.lstrip().startswith("<") or not self.rows:
            return False
        long = len(self.text) >= HEAD or len(self.rows) > MOST_ACROSS
        if long and self.kind is Kind.MATRIX and len(finder.match(self._cells(0))) < 2:
            return False  # the search below would take a while
        try:
            table = locate(self.rows, finder)
        except NoSuchSamples:
            return False
        body = table.body
        named = len(table.found)
        if named < 2 or 2 * named < min(len(finder.samples), len(table.rows) - 1):
            return False
        others = [i for i in range(max(len(row.cells) for row in body)) if i != table.key]
        numbers = _measured(body, others)
        few_numbers = len(numbers) < max(FEW, 0.7 * len(others))
        if table.across:
            worded = any(not _are_numbers([row.cell(i) for row in body]) for i in others)
            return len(others) <= MOST_ACROSS and few_numbers and (worded or len(numbers) < 2)
        if len(numbers) == len(others) and 2 * named < len(table.rows):
            return False  # a matrix, some of whose numbers are also the samples' names
        return few_numbers or not self._has_genes_across()


def glimpse(path: Path) -> Glimpse:
    """Of a workbook, the sheet with a matrix, or else the one that tells the most."""
    sheets = []
    with file_errors(path):
        if is_workbook(path) and path.stat().st_size <= MOST_WORKBOOK_BYTES:
            with open_workbook(path) as book:
                sheets = [Glimpse(path.name, text) for read in book.values() if (text := read())]
    if not sheets:
        return Glimpse(path.name, head_of(path))
    return min(sheets, key=lambda sheet: (sheet.kind is not Kind.MATRIX, -len(sheet.text)))
