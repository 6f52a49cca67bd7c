"""Telling what each dropped file is."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from analysis.opening.data import with_input_read, with_reading
from analysis.opening.lists import with_annotation, with_pairs
from analysis.opening.pathways import holds_pathway, with_pathway
from analysis.opening.sheets import finder, with_columns, with_series, with_sheet
from analysis.results import Results
from models.errors import InputError
from models.expression import Series, Source
from models.formats.cells import find_column, first_rows, head_of
from models.formats.cls import CLS
from models.formats.expression import AS_FOUND, read_expression
from models.formats.expression.geo import GEO
from models.formats.expression.headings import symbol_column
from models.formats.expression.layout import NoMatrix
from models.formats.expression.numbers import is_number
from models.formats.expression.reading import Reading
from models.formats.files import HEAD
from models.formats.pairs import pair_columns
from models.formats.sheet import NoSuchSamples, read_sheet
from models.monitor import SILENT, Monitor
from models.project import Project
from models.samples import Sheet

MOST_SHEET_BYTES = 2**20


def _is_pair_list(head: str) -> bool:
    return find_column(pair_columns(first_rows(head))[0], ("ligand", "predictor")) is not None


def _is_platform(head: str) -> bool:
    return (
        bool(re.match(r"\s*(\^(Annotation|PLATFORM)|#ID =)", head, re.I)) and "^SAMPLE" not in head
    )


def _is_sheet(sheet: Sheet) -> bool:
    """A matrix names its samples too: one in each column, or all of them beside many numbers."""
    cells = [next(iter(column.values())) for column in sheet.columns.values()]
    measured = sum(is_number(cell) and (len(cells) > 30 or not cell.isdigit()) for cell in cells)
    return len(sheet.samples) > 1 and measured < max(2, 0.7 * len(cells))


def _as_description(project: Project, path: Path) -> Project | None:
    """The project with this file as its sheet, if the file is about the open samples."""
    head = head_of(path)
    short = path.stat().st_size < MOST_SHEET_BYTES and (not head or len(head) < HEAD)
    if project.dataset and short and not GEO.search(head):
        with suppress(NoSuchSamples):
            if _is_sheet(sheet := read_sheet(path, finder(project))):
                return with_columns(project, sheet)
    return None


@dataclass(frozen=True)
class Dropped:
    project: Project
    anew: bool  # the files hold other data, so this is a new project


def _opens_other_data(project: Project, reading: Reading) -> bool:
    if isinstance(reading.content, Series):
        describes = with_series(project, reading.content, reading.sheet).dataset
        return bool(project.dataset or project.awaited) and not describes
    return project.dataset is not None


def open_files(
    project: Project, paths: list[Path], monitor: Monitor = SILENT, results: Results | None = None
) -> Dropped:
    """Open files of any kind, in the order in which they need each other."""
    heads = {path: head_of(path) for path in paths}
    pathway_opener = partial(with_pathway, results=results)
    kinds: list[tuple[Callable[[str], object], Callable[[Project, Path, Monitor], Project]]] = [
        (CLS.match, with_sheet),
        (_is_platform, with_annotation),
        (holds_pathway, pathway_opener),
        (_is_pair_list, with_pairs),
    ]
    later = {path: opener for fits, opener in kinds for path in paths if fits(heads[path])}
    tables = [path for path in paths if path not in later]
    anew = has_matrix = False
    for path in sorted(tables, key=lambda path: -path.stat().st_size):
        if described := _as_description(project, path):
            project = described
            continue
        try:
            reading = read_expression(path, AS_FOUND, monitor)
        except NoMatrix:
            named = any(symbol_column(row.cells) for row in first_rows(heads[path])[:30])
            if not (project.dataset and (GEO.search(heads[path]) or named)):
                raise
            project = with_annotation(project, path, monitor)
            continue
        is_matrix = isinstance(reading.content, Source)
        if has_matrix and is_matrix:
            project = with_input_read(project, reading, len(project.data.inputs))
        elif has_matrix:
            project = with_sheet(project, path, monitor)
        else:
            if _opens_other_data(project, reading):
                project = Project()
                anew = True
            project = with_reading(project, reading)
        has_matrix = has_matrix or is_matrix
    for path, opener in later.items():
        if opener is not pathway_opener and not project.dataset:
            raise InputError(
                f"{path.name} holds no expression matrix. Open the data that it describes first."
            )
        project = opener(project, path, monitor)
    return Dropped(project, anew)
