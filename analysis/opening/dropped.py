"""Opening dropped files, each as what it is."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from analysis.opening.data import with_input_read, with_reading
from analysis.opening.kinds import Glimpse, Kind, glimpse
from analysis.opening.lists import with_annotation, with_gene_list, with_gene_sets, with_pairs
from analysis.opening.pathways import with_pathway
from analysis.opening.sheets import finder, with_series, with_sheet
from analysis.results import Results
from models.errors import InputError
from models.expression import Series, Source
from models.formats.expression import AS_FOUND, read_expression, read_together
from models.formats.expression.annotation import HEADER_WITHIN
from models.formats.expression.collection import CLUTTER
from models.formats.expression.geo import GEO
from models.formats.expression.head import NoMatrix
from models.formats.expression.headings import has_statistics, symbol_column
from models.formats.expression.platform import name_columns
from models.formats.expression.reading import Reading
from models.formats.expression.sample_file import split_name
from models.formats.expression.table import OneSample
from models.formats.sample_finder import NoSuchSamples
from models.monitor import SILENT, Monitor
from models.project import Project

MANY = 6  # so many files of one ending are samples', and too many to look into one by one
MOST_BESIDE = 20  # other files among them that are tried as sample sheets
Opener = Callable[[Project, Path, Monitor], Project]
OPENERS: dict[Kind, Opener] = {
    Kind.SHEET: with_sheet,
    Kind.PLATFORM: with_annotation,
    Kind.PAIRS: with_pairs,
    Kind.GENE_SETS: with_gene_sets,
    Kind.GENE_LIST: with_gene_list,
}
DESCRIPTIONS = {
    Kind.SHEET: "a sample sheet",
    Kind.PLATFORM: "a platform file",
    Kind.PAIRS: "a list of pairs",
    Kind.GENE_SETS: "gene sets",
    Kind.GENE_LIST: "a list of genes",
}


@dataclass(frozen=True)
class Dropped:
    project: Project
    anew: bool = False  # the files hold other data, so this is a new project
    has_matrix: bool = False  # one of them was a matrix, which any other joins


def _opens_other_data(project: Project, reading: Reading) -> bool:
    if isinstance(reading.content, Series):
        describes = with_series(project, reading.content, reading.sheet).dataset
        return bool(project.dataset or project.awaited) and not describes
    return project.dataset is not None


def _as_platform(project: Project, path: Path, start: Glimpse, monitor: Monitor) -> Project | None:
    """For a table without a matrix. One of results also names genes, but is no platform file."""
    headers = [row.cells for row in start.rows[:HEADER_WITHIN]]
    if any(has_statistics(header) for header in headers[:3]):
        return None
    if GEO.search(start.text) or any(map(symbol_column, headers)):
        return with_annotation(project, path, monitor)
    if any(map(name_columns, headers)):
        with suppress(InputError):
            return with_annotation(project, path, monitor)
    return None


def _kind_beside(project: Project, start: Glimpse) -> Kind:
    """The open data tells more than a file's looks: its samples and its rows have names."""
    if start.describes(finder(project)):
        return Kind.SHEET
    if start.kind is Kind.UNKNOWN and start.listed:
        source = project.data.inputs[0].source
        if 2 * len({*source.ids, *source.symbols}.intersection(start.listed)) > len(start.listed):
            return Kind.GENE_LIST
    return start.kind


def _with_table(before: Dropped, path: Path, start: Glimpse, monitor: Monitor) -> Dropped:
    """A matrix, a GEO series without one, or else a table of probes and their genes."""
    project = before.project
    try:
        reading = read_expression(path, AS_FOUND, monitor)
    except NoMatrix as error:
        if isinstance(error, OneSample) and error.program_known:
            raise
        if project.dataset and (named := _as_platform(project, path, start, monitor)):
            return replace(before, project=named)
        raise
    return _with_sheets_beside(_with_read(before, reading, path, monitor), reading, monitor)


def _with_sheets_beside(dropped: Dropped, reading: Reading, monitor: Monitor) -> Dropped:
    project = dropped.project
    for path in reading.beside[:MOST_BESIDE] if project.dataset else ():
        with suppress(InputError):
            if glimpse(path).describes(finder(project)):
                project = with_sheet(project, path, monitor)
    return replace(dropped, project=project)


def _with_read(before: Dropped, reading: Reading, path: Path, monitor: Monitor) -> Dropped:
    project = before.project
    is_matrix = isinstance(reading.content, Source)
    if before.has_matrix:
        if is_matrix:
            project = with_input_read(project, reading, len(project.data.inputs))
        else:
            project = with_sheet(project, path, monitor)
        return Dropped(project, before.anew, has_matrix=True)
    if _opens_other_data(project, reading):
        return Dropped(with_reading(Project(), reading), anew=True, has_matrix=is_matrix)
    return Dropped(with_reading(project, reading), before.anew, is_matrix)


def _with_other(project: Project, path: Path, kind: Kind, monitor: Monitor) -> Project:
    if not project.dataset:
        raise InputError(
            f"{path.name} holds no expression matrix, but {DESCRIPTIONS[kind]}. Open the data first."
        )
    try:
        return OPENERS[kind](project, path, monitor)
    except NoSuchSamples as error:
        raise InputError(f"{error} It was taken for a sample sheet.") from error


def _perhaps_of_one_sample(paths: list[Path]) -> list[Path]:
    endings = {path: split_name(PurePosixPath(path.name))[1] for path in paths}
    uses = Counter(endings.values())

    def may_be(path: Path) -> bool:
        if uses[endings[path]] > MANY or CLUTTER.fullmatch(path.name):
            return True
        try:
            start = glimpse(path)
        except InputError:
            return True  # the samples' reader passes over it, or says what is wrong
        return start.kind in (Kind.MATRIX, Kind.UNKNOWN) and not GEO.search(start.text[:20_000])

    return list(filter(may_be, paths)) if len(paths) > 1 else []


def open_files(
    project: Project, paths: list[Path], monitor: Monitor = SILENT, results: Results | None = None
) -> Dropped:
    """Open files of any kind, in the order in which they need each other."""
    dropped = Dropped(project)
    candidates = _perhaps_of_one_sample(paths)
    if reading := read_together(candidates, AS_FOUND, monitor):
        dropped = _with_read(dropped, reading, candidates[0], monitor)
        dropped = _with_sheets_beside(dropped, reading, monitor)
        paths = sorted(set(paths).difference(candidates))
    starts = {path: glimpse(path) for path in paths}
    for path in sorted(starts, key=lambda path: (starts[path].kind.value, -path.stat().st_size)):
        project = dropped.project
        start = starts[path]
        kind = _kind_beside(project, start) if project.dataset else start.kind
        if kind in (Kind.MATRIX, Kind.UNKNOWN):
            dropped = _with_table(dropped, path, start, monitor)
        elif kind is Kind.PATHWAY:
            dropped = replace(dropped, project=with_pathway(project, path, monitor, results))
        else:
            dropped = replace(dropped, project=_with_other(project, path, kind, monitor))
    return dropped
