"""The options that commands share, and the project that they describe."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from analysis import opening
from analysis.preparation import groups
from analysis.results import Computation
from analysis.steps.data import PREPARE
from cli.remarks import say
from models.errors import InputError
from models.expression import Choices, Dataset
from models.monitor import Monitor
from models.names import match_name
from models.project import Project
from models.recipe import Recipe
from models.samples import Grouping
from models.settings import Settings

S = TypeVar("S", bound=Settings)


def add_settings(parser: ArgumentParser, kind: type[Settings], *names: str) -> None:
    for name in names or kind.specs():
        spec = kind.specs()[name]
        default = getattr(kind(), name)
        shown = spec.zero.lower() if spec.zero and not default else default
        parser.add_argument(
            "--" + name.replace("_", "-"),
            type=type(default),
            choices=list(spec.choices) or None,
            help=f"{spec.help} (default: {shown})".replace("%", "%%"),
        )


def settings_from(options: Namespace, base: S) -> S:
    given = {name: getattr(options, name, None) for name in base.specs()}
    return replace(base, **{name: value for name, value in given.items() if value is not None})


def add_data_options(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="the expression file")
    parser.add_argument("--samples", type=Path, metavar="SHEET", help="a sample sheet")
    parser.add_argument("--group-by", metavar="COLUMN", help="the column that holds the groups")
    parser.add_argument(
        "--groups",
        nargs=2,
        metavar=("REFERENCE", "CASE"),
        help="the two groups to compare (default: all samples as one group)",
    )
    parser.add_argument(
        "--merge",
        nargs=2,
        action="append",
        default=[],
        metavar=("SPELLING", "GROUP"),
        help="count a spelling as another group",
    )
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


def _column(project: Project, options: Namespace, values: list[str]) -> str:
    """The column named by --group-by, or else the first that has the most of these values."""
    sheet = project.sheet
    wanted = {value.casefold() for value in values}
    if options.group_by:
        return match_name(options.group_by, list(sheet.columns), "sample column")
    overlap = {
        name: len(wanted & {v.casefold() for v in cells.values()})
        for name, cells in sheet.columns.items()
    }
    likely = project.grouping.column if project.grouping else ""
    return max(overlap, key=lambda name: (overlap[name], name == likely), default="")


def _by_words(project: Project, texts: Mapping[str, str], words: list[str]) -> Project | None:
    """Groups named by a word each, if no sample has both words."""
    found = [
        {sample for sample, text in texts.items() if groups.has_word(text, word)} for word in words
    ]
    if not all(found) or found[0] & found[1]:
        return None
    sheet = project.sheet.assigned("words", found[0], words[0]).assigned(
        "words", found[1], words[1]
    )
    say(
        "Grouped by words: "
        + ", ".join(f"{w} ({len(f)})" for w, f in zip(words, found, strict=True))
        + "."
    )
    return replace(project, sheet=sheet, grouping=Grouping("words", *words))


def _grouped(project: Project, options: Namespace) -> Project:
    samples = project.data.samples
    for names in options.merge:
        column = _column(project, options, names)
        spelling = match_name(names[0], list(project.sheet.sizes(column, samples)), "group")
        project = groups.merged(project, column, spelling, names[1])
    if not options.groups:
        return replace(project, grouping=None)
    column = _column(project, options, options.groups)
    try:
        values = list(project.sheet.sizes(column, samples))
        grouping = Grouping(column, *(match_name(name, values, "group") for name in options.groups))
    except InputError:
        texts = (
            project.sheet.columns[column]
            if options.group_by
            else groups.titles(project.sheet, samples)
        )
        if worded := _by_words(project, texts, options.groups):
            return worded
        raise
    if alike := groups.likely_misspelling(project.sheet, column, samples):
        say(f"“{alike[0]}” may be another spelling of “{alike[1]}”. If so, use --merge.")
    return replace(project, grouping=grouping)


def computation_from(options: Namespace, monitor: Monitor) -> Computation:
    recipe = settings_from(options, Recipe())
    choices = Choices(options.part, options.samples_in and options.samples_in == "rows")
    project = opening.with_data(Project(seed=options.seed), options.data, monitor, choices)
    for path, opener in (
        (options.add, opening.with_more_data),
        (options.samples, opening.with_sheet),
        (options.annotation, opening.with_annotation),
    ):
        project = opener(project, path, monitor) if path else project
    dataset = project.data
    excluded = tuple(match_name(name, dataset.all_samples, "sample") for name in options.exclude)
    dataset = Dataset(tuple(replace(item, recipe=recipe) for item in dataset.inputs), excluded)
    project = _grouped(replace(project, dataset=dataset), options)
    work = Computation(project, monitor=monitor)
    warnings = [warning for step in work.require(PREPARE).steps for warning in step.warnings]
    for message in (*warnings, *project.sheet.notes, *groups.group_warnings(project)):
        say(message)
    return work
