"""What a file of expression values does to a project."""

from dataclasses import replace
from pathlib import Path

from analysis.opening.sheets import with_columns, with_series
from analysis.preparation.groups import FILE
from models.errors import InputError
from models.expression import Choices, Dataset, Input, Series, Source
from models.formats.expression import AS_FOUND, read_expression
from models.formats.expression.reading import Reading
from models.monitor import SILENT, Monitor
from models.names import numbered
from models.project import Project
from models.samples import Sheet


def with_data(
    project: Project, path: Path, monitor: Monitor = SILENT, choices: Choices = AS_FOUND
) -> Project:
    """In the place of any data that the project has. Its settings and pathways stay."""
    return with_reading(project, read_expression(path, choices, monitor))


def with_reading(project: Project, reading: Reading) -> Project:
    if isinstance(reading.content, Series):
        return with_series(project, reading.content, reading.sheet)
    fresh = replace(
        project,
        dataset=Dataset((Input(reading.content),)),
        awaited=None,
        sheet=Sheet(),
        grouping=None,
    )
    fresh = with_columns(fresh, reading.sheet)
    if project.awaited:
        described = with_series(fresh, project.awaited, project.sheet)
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
    return with_input_read(project, read_expression(path, choices, monitor), index)


def with_input_read(project: Project, reading: Reading, index: int) -> Project:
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
    new = with_columns(replace(project, grouping=None), sheet)
    if project.grouping and all(group.samples for group in project.design.groups):
        return replace(new, grouping=project.grouping)
    return new


def with_more_data(project: Project, path: Path, monitor: Monitor = SILENT) -> Project:
    return with_input(project, path, monitor, AS_FOUND, len(project.data.inputs))
