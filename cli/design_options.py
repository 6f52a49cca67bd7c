"""The options that say which samples are compared, and how."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from dataclasses import replace

from analysis.preparation import groups
from analysis.results import Computation
from analysis.steps.design import MATCHING
from analysis.study import check_design
from cli.remarks import say
from models.design import Covariate, covariate_of, holds_numbers
from models.errors import InputError
from models.names import match_name
from models.project import Project
from models.samples import Grouping


def add_design_options(parser: ArgumentParser) -> None:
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
        "--paired-by",
        metavar="COLUMN|none",
        help="the column that names each sample's patient (default: as the sheet or names suggest)",
    )
    parser.add_argument(
        "--allow-for",
        nargs="+",
        action="extend",
        default=[],
        metavar="COLUMN",
        help="batches and the like; COLUMN:number or COLUMN:label overrules how one is taken",
    )


def require_groups(options: Namespace) -> None:
    if not options.groups:
        raise InputError("Name the two groups to compare with --groups.")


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
    column = max(overlap, key=lambda name: (overlap[name], name == likely), default="")
    groups.require_one_reading(sheet, column)
    return column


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


def with_groups(project: Project, options: Namespace) -> Project:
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


def _covariate(project: Project, wanted: str) -> Covariate:
    name, _, kind = wanted.rpartition(":")
    if kind not in ("number", "label") or wanted in project.sheet.columns:
        name, kind = wanted, ""
    column = match_name(name, list(project.sheet.columns), "sample column")
    cells = list(project.sheet.columns[column].values())
    if kind == "number" and not holds_numbers(cells):
        raise InputError(f"The column “{column}” holds something other than numbers.")
    return Covariate(column, kind == "number") if kind else covariate_of(column, cells)


def with_design(work: Computation, options: Namespace) -> Project:
    """Matched samples are taken as such, except by the papers' methods, which know none."""
    project = work.project
    if options.paired_by and options.paired_by.casefold() != "none":
        if project.grouping is None:
            raise InputError("--paired-by needs the two groups. Name them with --groups.")
        column = match_name(options.paired_by, list(project.sheet.columns), "sample column")
        project = replace(project, paired_by=column)
    for wanted in options.allow_for:
        covariate = _covariate(project, wanted)
        project = project.allowing_for(covariate)
        say(f"Allowing for {covariate.column}, as a {'number' if covariate.numeric else 'label'}.")
    proposing = not (options.paired_by or project.paired_by or getattr(options, "published", False))
    if proposing and project.grouping and (matching := work.require(MATCHING)).pairs:
        say(f"{matching.summary} They are analysed as such; --paired-by none turns that off.")
        project = project.with_matching(matching.subjects, matching.column)
    check_design(project.design)
    return project
