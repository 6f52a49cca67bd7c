"""What a file of expression values does to a project."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from analysis.opening.sheets import with_columns, with_series
from analysis.preparation.groups import FILE
from models.errors import InputError
from models.expression import Choices, Dataset, Input, Series, Source
from models.formats.expression import AS_FOUND, read_expression, read_together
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


def _readings(paths: Sequence[Path], choices: Choices, monitor: Monitor) -> list[Reading]:
    """Files of one sample each make one matrix. Any others are data sets of their own."""
    together = read_together(paths, choices, monitor)
    return [together] if together else [read_expression(path, choices, monitor) for path in paths]


def with_files(
    project: Project, paths: Sequence[Path], monitor: Monitor = SILENT, choices: Choices = AS_FOUND
) -> Project:
    first, *more = _readings(paths, choices, monitor)
    project = with_reading(project, first)
    for reading in more:
        project = with_input_read(project, reading, len(project.data.inputs))
    return project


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


def read_again(
    project: Project, paths: Sequence[Path], monitor: Monitor, choices: Choices, index: int
) -> Project:
    """Read an input's files another way. While it is the same matrix, its recipe stays."""
    old = project.data.inputs[index]
    project = with_input_read(project, _readings(paths, choices, monitor)[0], index)
    new = project.data.inputs[index].source
    if new.name != old.source.name:  # the user pointed to another file
        return project
    origin = new.origin if new.origin.organism else old.source.origin  # a series may have lent it
    kept = {}
    if (new.part, new.measure) == (old.source.part, old.source.measure):
        kept = {"recipe": old.recipe, "annotation": old.annotation}
    return replace(
        project, dataset=project.data.with_input(index, source=replace(new, origin=origin), **kept)
    )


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


def with_more_files(project: Project, paths: Sequence[Path], monitor: Monitor = SILENT) -> Project:
    for reading in _readings(paths, AS_FOUND, monitor):
        project = with_input_read(project, reading, len(project.data.inputs))
    return project


def with_more_data(project: Project, path: Path, monitor: Monitor = SILENT) -> Project:
    return with_more_files(project, [path], monitor)
