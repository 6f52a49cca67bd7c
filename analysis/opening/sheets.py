"""What a sample sheet does to a project."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from analysis.preparation.groups import (
    FROM_NAMES,
    groups_in_names,
    likely_column,
    propose_grouping,
    titles,
)
from models.expression import Series
from models.formats.cells import head_of
from models.formats.expression import read_expression
from models.formats.expression.geo import GEO
from models.formats.sample_finder import Finder, NoSuchSamples
from models.formats.sheet import read_sheet, rematched
from models.monitor import SILENT, Monitor
from models.project import Project
from models.samples import Sheet


def finder(project: Project) -> Finder:
    return Finder(project.data.all_samples, project.sheet.columns.get("title", {}))


def with_columns(project: Project, sheet: Sheet) -> Project:
    """Add to the sheet. New columns may suggest the groups, or leave their order to the user."""
    samples = project.data.samples
    named = groups_in_names(titles(project.sheet.merged(sheet), project.data.all_samples))
    # What a sheet says under the same heading counts for more than what the names suggest.
    known = project.sheet.merged(sheet)
    named = Sheet(
        {c: v for c, v in named.columns.items() if c == FROM_NAMES or c not in known.columns}
    )
    known = known.merged(named)
    offered = sheet.merged(named)
    grouping = propose_grouping(offered, samples)
    if (old := project.grouping) and all(
        known.members(old.column, side, samples) for side in (old.reference, old.case)
    ):
        # Groups that were only guessed from the names give way to the sheet's, even to a question.
        overruled = old.column == FROM_NAMES and likely_column(known, samples) in sheet.columns
        if not overruled and (grouping is None or grouping.column not in sheet.columns):
            grouping = old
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
