"""What a sample sheet does to a project."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from analysis.preparation.groups import groups_in_names, propose_grouping, titles
from models.expression import Series
from models.formats.cells import head_of
from models.formats.expression import read_expression
from models.formats.expression.geo import GEO
from models.formats.sheet import Finder, NoSuchSamples, read_sheet, rematched
from models.monitor import SILENT, Monitor
from models.project import Project
from models.samples import Sheet


def finder(project: Project) -> Finder:
    return Finder(project.data.all_samples, project.sheet.columns.get("title", {}))


def with_columns(project: Project, sheet: Sheet) -> Project:
    """Add to the sheet. New columns may suggest the groups."""
    samples = project.data.samples
    named = groups_in_names(titles(project.sheet.merged(sheet), project.data.all_samples))
    known = project.sheet.merged(sheet).merged(named)
    grouping = propose_grouping(sheet.merged(named), samples)
    if project.grouping and (grouping is None or grouping.column not in sheet.columns):
        grouping = project.grouping
    return replace(project, sheet=known, grouping=grouping)


def with_series(project: Project, series: Series, sheet: Sheet) -> Project:
    """A series without values describes the open data if it can, and else waits for its own."""
    if project.dataset:
        with suppress(NoSuchSamples):
            sheet = rematched(sheet, finder(project))
            source = replace(project.data.inputs[-1].source, origin=series.origin)
            return with_columns(
                replace(project, dataset=project.data.with_input(-1, source=source)), sheet
            )
    return replace(project, dataset=None, awaited=series, sheet=sheet, grouping=None)


def with_sheet(project: Project, path: Path, monitor: Monitor = SILENT) -> Project:
    if GEO.search(head_of(path)) and isinstance((reading := read_expression(path)).content, Series):
        described = with_series(project, reading.content, reading.sheet)
        if described.dataset:
            return described
    return with_columns(project, read_sheet(path, finder(project)))
