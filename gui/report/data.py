"""The report's part on what was read."""

from collections.abc import Iterator

from analysis.preparation import account
from analysis.results import Computation
from analysis.steps.data import OVERVIEW, PREPARE
from analysis.steps.design import FACTORS, MATCHING
from gui.figures.samples import SamplesFigure, SamplesView
from gui.report.parts import Finding, Method, Part, Picture
from models.errors import name_list, sentences


def _unmatched(work: Computation) -> str:
    matching = work.result(MATCHING) if work.project.may_be_matched else None
    if not (matching and matching.pairs):
        return ""
    return (
        f"The samples seem to form {matching.pairs} matched pairs, but were taken as independent."
    )


def data(work: Computation) -> Iterator[Part]:
    project = work.project
    if (prepared := work.result(PREPARE)) is None:
        yield Finding("Data", f"Not computed. {work.problem(PREPARE)}")
        return
    yield Method(account.method(project, prepared))
    text = account.finding(project, prepared, work.result(FACTORS))
    yield Finding("Data", text, sentences(account.caution(project, prepared), _unmatched(work)))
    for item, step in zip(project.data.inputs, prepared.steps, strict=True):
        source = item.source
        yield sentences(f"{source.name}.", source.summary, *source.notes, source.credit)
        yield sentences(step.scaling, step.normalising, step.gaps, step.naming, *step.warnings)
    yield prepared.joining
    if excluded := project.data.excluded:
        yield f"Left out: {name_list(excluded, 200)}."
    if overview := work.result(OVERVIEW):
        yield Picture(
            stem="samples",
            title="The samples",
            legend=f"Left: the first two principal components of the {overview.genes:,} most "
            "variable genes; samples that lie close are alike. Right: the spread of each sample's "
            "values (median, quartiles, and 5th to 95th percentile).",
            kind=SamplesFigure,
            view=SamplesView.of(overview, project),
        )
