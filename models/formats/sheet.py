"""Sample sheets, and how their rows find their samples."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from models.errors import InputError, count, name_list
from models.formats.cells import Row, head_of, plain, read_rows
from models.formats.cls import CLS, parse_cls
from models.formats.expression import read_expression
from models.formats.expression.geo import GEO
from models.formats.failures import file_errors
from models.names import numbered
from models.samples import Sheet

BLANKS = {"na", "n/a", "#n/a", "nan", "null", "<na>", "[not available]"}
EXTENSIONS = re.compile(r"(\.(cel|gz|bam|sam|txt|sorted|fastq|fq))+$", re.IGNORECASE)


class NoSuchSamples(InputError):
    """The file is about other samples, or is no sample sheet."""


def _loose(name: str) -> str:
    """A name without what Excel, R and file systems do to it: lost zeros, an X, dots, a folder."""
    name = EXTENSIONS.sub("", re.sub(r"^.*[/\\](?=.*\.\w+$)", "", name))
    name = re.sub(r"^(GSM\d+)[_.].*", r"\1", name)
    return re.sub(r"[\W_]+", ".", re.sub(r"^X?0*(?=\d)", "", name)).casefold()


def _unique(keys: Mapping[str, str]) -> dict[str, str]:
    uses = Counter(keys.values())
    return {key: sample for sample, key in keys.items() if uses[key] == 1}


class Finder:
    """Finds a sample by its name or its title, and loosely only where that is unambiguous."""

    def __init__(self, samples: Sequence[str], titles: Mapping[str, str]) -> None:
        self.samples = samples
        self._exact = _unique(titles) | {name: name for name in samples}
        self._loose = _unique({name: _loose(name) for name in samples})

    def match(self, names: Sequence[str]) -> dict[str, str]:
        """The sample for each of the names that has one."""
        found = {name: self._exact[name] for name in names if name in self._exact}
        taken = set(found.values())
        for key, name in _unique(
            {name: _loose(name) for name in names if name not in found}
        ).items():
            if key in self._loose and self._loose[key] not in taken:
                found[name] = self._loose[key]
        return found

    def best(self, columns: Sequence[Sequence[str]]) -> tuple[int, dict[str, str]]:
        """The column that names the most samples, and its matches. The leftmost wins a tie."""
        matches = [self.match(names) for names in columns]
        at = max(range(len(columns)), key=lambda i: len(set(matches[i].values())), default=-1)
        if at < 0 or not matches[at]:
            raise NoSuchSamples(
                f"none of its columns names the data's samples ({name_list(self.samples, 3)})."
            )
        return at, matches[at]

    def noted(self, sheet: Sheet, unmatched: Sequence[str], matched: Mapping[str, str]) -> Sheet:
        listed = set(matched.values())
        absent = [sample for sample in self.samples if sample not in listed]
        notes = (
            f"No sample matches {count(len(unmatched), 'row')} of the sheet: {name_list(unmatched, 20)}."
            * bool(unmatched),
            f"The sheet lacks {count(len(absent), 'sample')}: {name_list(absent, 20)}."
            * bool(absent),
        )
        return replace(sheet, notes=tuple(filter(None, notes)))


def rematched(sheet: Sheet, finder: Finder) -> Sheet:
    """A series' sheet for its counts file, whose columns may bear any of the sheet's names."""
    old = sheet.samples
    columns = [old, *([values.get(name, "") for name in old] for values in sheet.columns.values())]
    columns += [[cell.rpartition(": ")[2] for cell in cells] for cells in columns[1:]]
    at, found = finder.best(
        [[c if n[c] == 1 else "" for c in cells] for cells in columns for n in [Counter(cells)]]
    )
    names = {
        name: found[cell] for name, cell in zip(old, columns[at], strict=True) if cell in found
    }
    if at:
        sheet = sheet.merged(Sheet({"accession": {name: name for name in old}}))
    return finder.noted(sheet.renamed(names), [name for name in old if name not in names], names)


def _header(above: list[Row], first: Row, key: int) -> Row | None:
    """The nearest line above the samples that is as full as they are, and no unmatched row."""
    fitting = [
        row for row in above if sum(map(bool, row.cells)) >= max(sum(map(bool, first.cells)) - 1, 1)
    ]
    fitting = [
        row
        for row in fitting
        if len(row.cells) > 1 or (len(first.cells) == 2 and " " not in row.cell(0))
    ]
    named = [row for row in fitting if row.cell(0)[:1] != "#"] or fitting[-1:]
    keyed = [
        row for row in named if re.search("sample|id$|name|accession|^$", plain(row.cell(key)))
    ]
    return next(
        iter(
            [row for row in keyed if row.cell(1)] or [row for row in named if row.cell(1)] or named
        ),
        None,
    )


def parse_sheet(rows: list[Row], finder: Finder) -> Sheet:
    width = max((len(row.cells) for row in rows), default=0)
    key, found = finder.best([[row.cell(i) for row in rows] for i in range(min(width, 200))])
    start = next(i for i, row in enumerate(rows) if row.cell(key) in found)
    header = _header(rows[:start], rows[start], key)
    names = [name.lstrip("# ") for name in header.cells] if header else ["group"] * (width == 2) * 2
    if (
        0 < len(names) == len(rows[start].cells) - 1
        and key == 0
        and not re.search("sample|^id$|^$", plain(names[0]))
    ):
        names.insert(0, "")  # R leaves out the heading of the row names
    names += [""] * (width - len(names))
    names = numbered(
        ["" if i == key else name or f"column {i + 1}" for i, name in enumerate(names)]
    )
    body = [
        row for row in rows if (not header or row.line > header.line) and row.cell(0)[:1] != "#"
    ]
    seen: dict[str, Row] = {}
    for row in body:
        if row.cell(key) in found:
            other = seen.setdefault(found[row.cell(key)], row)
            if other.cells != row.cells:
                raise InputError(
                    f"lines {other.line} and {row.line} say different things about {row.cell(key)}."
                )
    cells = (
        (sample, name, row.cell(i))
        for sample, row in seen.items()
        for i, name in enumerate(names)
        if i != key and row.cell(i).casefold() not in BLANKS
    )
    sheet = Sheet.of(cells)
    if not sheet.columns:
        raise NoSuchSamples("it lists samples, but has no column beside them, such as their group.")
    return finder.noted(
        sheet, [r.cell(key) for r in body if r.cell(key) and r.cell(key) not in found], found
    )


def read_sheet(path: Path, finder: Finder) -> Sheet:
    """A table with a row for each sample, a CLS file, or a GEO series."""
    head = head_of(path)
    series = read_expression(path).sheet if GEO.search(head) else None
    with file_errors(path):
        if series:
            return rematched(series, finder)
        return (
            parse_cls(head, finder.samples)
            if CLS.match(head)
            else parse_sheet(read_rows(path), finder)
        )
