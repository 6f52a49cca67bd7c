"""The report's part on the targets and their drugs."""

from collections.abc import Iterator

from analysis.results import Computation
from analysis.steps.genes import GENE_TEST
from analysis.steps.targets import ACTIVITIES, TARGET_DETAIL, TARGETS
from analysis.targets import methods
from gui.figures.gene_plot import GenePlot
from gui.figures.target import footprint_view
from gui.figures.volcano import VolcanoFigure
from gui.report.genes import ONE_GENE, points_legend
from gui.report.parts import Finding, Listing, Method, Part, Picture, numbered
from models.errors import sentences
from models.results.targets import DrugRow, TargetDetail, Targets
from models.settings import Paper

MOST_DRUGS = 6


def _drugs(detail: TargetDetail) -> str:
    """Of each gene upstream, only the first."""
    first: dict[str, DrugRow] = {}
    for drug in detail.drugs:
        first.setdefault(drug.through or drug.name, drug)
    drugs = list(first.values())
    named = [
        ", with ".join(filter(None, (drug.through, f"{drug.name} ({drug.stage})")))
        for drug in drugs[:MOST_DRUGS]
    ]
    more = f"; and {len(drugs) - MOST_DRUGS} more" if len(drugs) > MOST_DRUGS else ""
    return f"{detail.drugs_of.rstrip('.:')}: {'; '.join(named)}{more}." if named else ""


def _one_target(work: Computation, found: Targets, place: int, stem: str) -> Iterator[Part]:
    gene = found.genes[place]
    detail = work.viewing(target=gene).require(TARGET_DETAIL)
    if len(detail.agreeing):
        yield Picture(
            stem=stem,
            title=f"Why {gene} is a target",
            legend=sentences(
                "The genes that it is known to move, marked among all genes' changes.",
                found.explanation(place),
            ),
            kind=VolcanoFigure,
            view=footprint_view(found, detail, work.require(GENE_TEST)),
            paper=Paper(height=70),
        )
    yield Picture(
        stem=f"{stem}-activity",
        title=f"{gene} in each sample",
        legend=sentences(
            points_legend(work.project.design),
            "" if len(detail.agreeing) else found.explanation(place),
            _drugs(detail),
        ),
        kind=GenePlot,
        view=detail.values,
        paper=ONE_GENE,
    )


def targets(work: Computation) -> Iterator[Part]:
    project = work.project
    if project.grouping is None:
        return
    if (found := work.result(TARGETS)) is None:
        yield Finding("Targets", f"Not computed. {work.problem(TARGETS)}")
        return
    yield Method(methods.targets(project, found))
    yield Finding("Targets", found.finding, found.caution)
    pinned = [found.place_of[gene] for gene in project.pins.targets if gene in found.place_of]
    yield Listing(
        stem="targets",
        title="The targets",
        table=found.table(),
        rows=found.together,
        featured=[*pinned, *found.named_places()],
    )
    best = [] if found.headline is None else [found.headline]
    for number, place in enumerate(pinned or best):
        yield from _one_target(work, found, place, numbered("target", number))
    if found.footprints.names and (activities := work.result(ACTIVITIES)):
        table = activities.table()
        yield Listing(
            stem="activities", title="Each regulator's activity", table=table, on_page=False
        )
