"""What opening a file does to a project. The window and the commands share it."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from analysis.pathway.fitting import matched
from analysis.preparation.groups import FILE, groups_in_names, propose_grouping, titles
from analysis.results import Computation, Results
from analysis.steps.data import PREPARE
from models.errors import InputError, name_list
from models.expression import Choices, Dataset, Expression, Input, Series, Source
from models.formats.cells import find_column, first_rows, head_of, names_in, read_text
from models.formats.expression import AS_FOUND, read_expression
from models.formats.expression.annotation import read_annotation
from models.formats.expression.gct import CLS
from models.formats.expression.geo import GEO
from models.formats.expression.headings import symbol_column
from models.formats.expression.layout import NoMatrix
from models.formats.expression.numbers import is_number
from models.formats.expression.reading import Reading
from models.formats.failures import file_errors
from models.formats.files import HEAD
from models.formats.gene_sets import read_gene_sets
from models.formats.pairs import pair_columns, read_pairs
from models.formats.pathway import is_pathway, parse_pathway, read_pathway
from models.formats.sheet import Finder, NoSuchSamples, read_sheet, rematched
from models.monitor import SILENT, Monitor
from models.names import numbered
from models.pathway import COLUMN, Pathway
from models.project import PairList, Project
from models.samples import Sheet

MOST_SHEET_BYTES = 2**20


def _finder(project: Project) -> Finder:
    return Finder(project.data.all_samples, project.sheet.columns.get("title", {}))


def _with_sheet(project: Project, sheet: Sheet) -> Project:
    """Add to the sheet. New columns may suggest the groups."""
    samples = project.data.samples
    named = groups_in_names(titles(project.sheet.merged(sheet), project.data.all_samples))
    known = project.sheet.merged(sheet).merged(named)
    grouping = propose_grouping(sheet.merged(named), samples)
    if project.grouping and (grouping is None or grouping.column not in sheet.columns):
        grouping = project.grouping
    return replace(project, sheet=known, grouping=grouping)


def _with_series(project: Project, series: Series, sheet: Sheet) -> Project:
    """A series without values describes the open data if it can, and else waits for its own."""
    if project.dataset:
        with suppress(NoSuchSamples):
            sheet = rematched(sheet, _finder(project))
            source = replace(project.data.inputs[-1].source, origin=series.origin)
            return _with_sheet(
                replace(project, dataset=project.data.with_input(-1, source=source)), sheet
            )
    return replace(project, dataset=None, awaited=series, sheet=sheet, grouping=None)


def with_data(
    project: Project, path: Path, monitor: Monitor = SILENT, choices: Choices = AS_FOUND
) -> Project:
    """In the place of any data that the project has. Its settings and pathways stay."""
    return _with_reading(project, read_expression(path, choices, monitor))


def _with_reading(project: Project, reading: Reading) -> Project:
    if isinstance(reading.content, Series):
        return _with_series(project, reading.content, reading.sheet)
    fresh = replace(
        project,
        dataset=Dataset((Input(reading.content),)),
        awaited=None,
        sheet=Sheet(),
        grouping=None,
    )
    fresh = _with_sheet(fresh, reading.sheet)
    if project.awaited:
        described = _with_series(fresh, project.awaited, project.sheet)
        note = (
            f"No sample of {project.awaited.name} matches a column here, so its sheet is not used."
        )
        return (
            described
            if described.dataset
            else replace(fresh, sheet=replace(fresh.sheet, notes=(note,)))
        )
    return fresh


def with_input(
    project: Project, path: Path, monitor: Monitor, choices: Choices, index: int
) -> Project:
    """Read a file as the input at this place, which may be one past the last."""
    return _with_input(project, read_expression(path, choices, monitor), index)


def _with_input(project: Project, reading: Reading, index: int) -> Project:
    source = reading.content
    if not isinstance(source, Source):
        raise InputError(source.request)
    inputs = list(project.data.inputs)
    origins = [*range(len(inputs)), None][: max(len(inputs), index + 1)]
    inputs[index : index + 1] = [Input(source)]
    project = project.with_inputs(inputs, origins)
    dataset = project.data
    sheet = reading.sheet.renamed(
        dict(zip(source.samples, dataset.sample_names[index], strict=True))
    )
    files = numbered([item.source.name for item in dataset.inputs])
    for name, samples in zip(files, dataset.sample_names, strict=True):
        sheet = sheet.assigned(FILE, samples, name) if len(files) > 1 else sheet
    new = _with_sheet(replace(project, grouping=None), sheet)
    if project.grouping and all(group.samples for group in project.design.groups):
        return replace(new, grouping=project.grouping)
    return new


def with_more_data(project: Project, path: Path, monitor: Monitor = SILENT) -> Project:
    return with_input(project, path, monitor, AS_FOUND, len(project.data.inputs))


def with_sheet(project: Project, path: Path, monitor: Monitor = SILENT) -> Project:
    if GEO.search(head_of(path)) and isinstance((reading := read_expression(path)).content, Series):
        described = _with_series(project, reading.content, reading.sheet)
        if described.dataset:
            return described
    return _with_sheet(project, read_sheet(path, _finder(project)))


def with_annotation(project: Project, path: Path, monitor: Monitor = SILENT) -> Project:
    """Give the platform file to every data set whose ids it knows."""
    annotation = read_annotation(path, monitor)
    dataset = project.data
    shares = [
        sum(name in annotation.symbols for name in i.source.ids) / len(i.source.ids)
        for i in dataset.inputs
    ]
    stated = re.search(r"GPL\d+", head_of(path)[:2000])
    for index, (item, share) in enumerate(zip(dataset.inputs, shares, strict=True)):
        own = item.source.origin.platform if item.source.kind.startswith("GEO") else ""
        # Numbered probes match any numbered platform, and sister arrays share a few controls.
        other = (
            stated and own and stated[0] != own and (share < 0.5 or item.source.ids[0].isdigit())
        )
        if share and share >= max(shares) / 2 and not other:
            dataset = dataset.with_input(
                index, annotation=annotation, recipe=replace(item.recipe, names="auto")
            )
    if dataset is project.data:
        source = dataset.inputs[-1].source
        needed = f" The data is from {source.origin.platform}." if source.origin.platform else ""
        raise InputError(
            f"{path.name} is not the platform of the data's rows ({name_list(source.ids[:3])}).{needed}"
        )
    return replace(project, dataset=dataset)


def with_pairs(project: Project, path: Path, monitor: Monitor = SILENT) -> Project:
    return replace(project, pair_list=PairList(path.name, read_pairs(path)))


def with_names(project: Project, path: Path, monitor: Monitor, field: str) -> Project:
    with file_errors(path):
        names: dict[str, Any] = {field: names_in(read_text(path))}
        if not names[field]:
            raise InputError("it lists no gene.")
    return replace(project, **names)


def with_gene_sets(project: Project, path: Path, monitor: Monitor = SILENT) -> Project:
    return replace(
        project, gene_sets=read_gene_sets(path), enrichment=replace(project.enrichment, sets="own")
    )


def with_reference(project: Project, path: Path, monitor: Monitor = SILENT) -> Project:
    """An edge list of any size, or a pathway in any format."""
    head = head_of(path)
    is_list = bool(pair_columns(first_rows(head))[0]) or not _is_pathway(head)
    pairs = read_pairs(path) if is_list else tuple(edge.ends for edge in read_pathway(path).edges)
    return replace(project, reference_network=PairList(path.name, pairs))


def _placed(pathway: Pathway, data: Expression | None) -> Pathway:
    """With its genes spelled as the data spells them, and laid out unless it has places."""
    from analysis.pathway.layout import arranged  # networkx would slow every other opening

    if data:
        pathway = matched(pathway, data)
    return pathway if len({(node.x, node.y) for node in pathway.nodes}) > 1 else arranged(pathway)


def with_pathway(
    project: Project, path: Path, monitor: Monitor = SILENT, results: Results | None = None
) -> Project:
    """`results` may spare preparing the data again."""
    data = Computation(project, results or Results(), monitor).result(PREPARE)
    return project.with_new_pathway(_placed(read_pathway(path), data))


def with_typed(
    pathway: Pathway, data: Expression | None, text: str, at: tuple[float, float] | None
) -> Pathway:
    """Add typed or pasted genes and edges. One gene alone must be in the data."""
    new = parse_pathway(text).finish()
    if len(new.nodes) == 1 and data:
        data.index.require(new.genes[0])
    new = _placed(new, data)
    added = [node for node in new.nodes if node.gene not in pathway.genes]
    right_edge = max((node.x + 2 * COLUMN for node in pathway.nodes), default=0)
    shift = right_edge - min(node.x for node in new.nodes)
    for node in added:
        if len(added) > 2 and new.edges:  # a whole block keeps its own layout
            place = node.x + shift, node.y
        elif at and node is added[0]:
            place = at
        else:
            place = pathway.free_place()
        pathway = pathway.with_gene(node.gene, *place, node.options)
    return pathway.with_edges(new.edges)


def _is_pathway(head: str) -> bool:
    return not GEO.search(head) and is_pathway(head)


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
            if _is_sheet(sheet := read_sheet(path, _finder(project))):
                return _with_sheet(project, sheet)
    return None


@dataclass(frozen=True)
class Dropped:
    project: Project
    anew: bool  # the files hold other data, so this is a new project


def _opens_other_data(project: Project, reading: Reading) -> bool:
    if isinstance(reading.content, Series):
        describes = _with_series(project, reading.content, reading.sheet).dataset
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
        (_is_pathway, pathway_opener),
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
            project = _with_input(project, reading, len(project.data.inputs))
        elif has_matrix:
            project = with_sheet(project, path, monitor)
        else:
            if _opens_other_data(project, reading):
                project = Project()
                anew = True
            project = _with_reading(project, reading)
        has_matrix = has_matrix or is_matrix
    for path, opener in later.items():
        if opener is not pathway_opener and not project.dataset:
            raise InputError(
                f"{path.name} holds no expression matrix. Open the data that it describes first."
            )
        project = opener(project, path, monitor)
    return Dropped(project, anew)
