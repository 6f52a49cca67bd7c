"""The options that say how to read the data, and the project that they describe."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from analysis.opening.data import with_data, with_more_data
from analysis.opening.lists import with_annotation
from analysis.opening.sheets import with_sheet
from analysis.preparation import groups
from analysis.results import Computation
from analysis.steps.data import PREPARE
from cli.design_options import add_design_options, with_design, with_groups
from cli.options import add_settings, settings_from
from cli.remarks import say
from models.expression import Choices, Dataset
from models.monitor import Monitor
from models.names import match_name
from models.project import Project
from models.recipe import Recipe


def add_data_options(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="the expression file")
    parser.add_argument("--samples", type=Path, metavar="SHEET", help="a sample sheet")
    add_design_options(parser)
    parser.add_argument(
        "--exclude", nargs="+", default=[], metavar="SAMPLE", help="samples to leave out"
    )
    parser.add_argument(
        "--annotation", type=Path, metavar="FILE", help="a platform file with gene symbols"
    )
    parser.add_argument(
        "--add", type=Path, metavar="DATA", help="a second data set, to join on genes"
    )
    parser.add_argument(
        "--sheet",
        "--platform",
        dest="part",
        default="",
        metavar="NAME",
        help="which sheet or platform of DATA",
    )
    parser.add_argument(
        "--samples-in", choices=["rows", "columns"], help="(default: as the names suggest)"
    )
    add_settings(parser, Recipe)
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="(default: 0)")


def computation_from(options: Namespace, monitor: Monitor) -> Computation:
    recipe = settings_from(options, Recipe())
    choices = Choices(options.part, options.samples_in and options.samples_in == "rows")
    project = with_data(Project(seed=options.seed), options.data, monitor, choices)
    for path, opener in (
        (options.add, with_more_data),
        (options.samples, with_sheet),
        (options.annotation, with_annotation),
    ):
        project = opener(project, path, monitor) if path else project
    dataset = project.data
    excluded = tuple(match_name(name, dataset.all_samples, "sample") for name in options.exclude)
    dataset = Dataset(tuple(replace(item, recipe=recipe) for item in dataset.inputs), excluded)
    project = with_groups(replace(project, dataset=dataset), options)
    work = Computation(project, monitor=monitor)
    work.project = with_design(work, options)
    warnings = [warning for step in work.require(PREPARE).steps for warning in step.warnings]
    for message in (*warnings, *project.sheet.notes, *groups.group_warnings(project)):
        say(message)
    return work
