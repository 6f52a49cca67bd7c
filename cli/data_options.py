"""The options that say how to read the data, and the project that they describe."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from analysis.opening.data import with_files, with_more_data
from analysis.opening.lists import with_annotation
from analysis.opening.sheets import with_sheet
from analysis.preparation import groups
from analysis.preparation.account import decisions, failures
from analysis.results import Computation
from analysis.steps.data import PREPARE
from cli.design_options import add_design_options, with_design, with_groups
from cli.options import add_settings, settings_from
from cli.remarks import remarks, say
from models.errors import InputError
from models.expression import ROLES, Choices, Dataset, Role
from models.monitor import Monitor
from models.names import match_name
from models.project import Project
from models.recipe import Recipe
from models.scales import SCALES, ScaleUnknown


def add_data_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data",
        type=Path,
        nargs="+",
        metavar="DATA",
        help="the expression file; or one file a sample, or their folder, zip or tar",
    )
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
        help="which sheet, platform or packed file of DATA",
    )
    parser.add_argument(
        "--samples-in", choices=["rows", "columns"], help="(default: as the names suggest)"
    )
    parser.add_argument(
        "--measure",
        default="",
        metavar="NAME",
        help="such as TPM or a strand, where each sample has several (default: counts)",
    )
    parser.add_argument(
        "--column",
        nargs="+",
        action="append",
        default=[],
        metavar=("ROLE", "NAME"),
        help=f"what columns of DATA are: {', '.join(ROLES)} (default: as they look)",
    )
    parser.add_argument(
        "--repeats",
        choices=["merge", "keep"],
        help="whether columns of one name are one sample (default: as the names suggest)",
    )
    add_settings(parser, Recipe)
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="(default: 0)")


def _choices(options: Namespace) -> Choices:
    roles: dict[str, Role] = {}
    for role, *names in options.column:
        if role not in ROLES or not names:
            raise InputError(f"--column takes one of {', '.join(ROLES)}, and then columns' names.")
        roles.update(dict.fromkeys(names, role))
    return Choices(
        part=options.part,
        samples_in_rows=options.samples_in and options.samples_in == "rows",
        measure=options.measure,
        roles=roles,
        merge_repeats=options.repeats and options.repeats == "merge",
    )


def computation_from(options: Namespace, monitor: Monitor, tell: bool = True) -> Computation:
    """`tell` has it say what it read and decided."""
    recipe = settings_from(options, Recipe())
    project = with_files(Project(seed=options.seed), options.data, monitor, _choices(options))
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
    try:
        prepared = work.require(PREPARE)
    except ScaleUnknown as error:
        offers = (f"\n  --scale {scale}: {SCALES[scale].meaning}" for scale in error.scales)
        raise InputError(f"{error.doubt} Say which:{''.join(offers)}") from error
    work.project = with_design(work, options)
    if tell:
        remarks[:0] = decisions(project.data, prepared)
    if failed := failures(prepared):
        say(f"{failed} Use --exclude to leave a sample out.")
    warnings = [warning for step in prepared.steps for warning in step.warnings]
    for message in (*warnings, *project.sheet.notes, *groups.group_warnings(project)):
        say(message)
    return work
