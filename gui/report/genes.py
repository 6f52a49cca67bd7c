"""The report's part on the genes and the gene sets."""

from collections.abc import Iterator

import numpy as np

from analysis.genes import methods
from analysis.results import Computation
from analysis.steps.data import PREPARE
from analysis.steps.genes import AGREEMENT, GENE_TEST, GENE_VALUES, SET_TEST
from analysis.steps.network import HEAT_MAP
from gui.figures.gene_plot import FEWEST_FOR_A_BOX, GenePlot
from gui.figures.heat_map import HeatMapFigure
from gui.figures.sets import DotPlot, SetsView
from gui.figures.volcano import AgreementFigure, AgreementView, VolcanoFigure, VolcanoView
from gui.report.parts import Finding, Listing, Method, Part, Picture, numbered
from models.design import Design
from models.errors import sentences
from models.results.genes import LEADERS, GeneTest
from models.results.sets import NAMED_SETS, SET_FDR
from models.settings import Paper

ONE_GENE = Paper(width=70, height=62)


def points_legend(design: Design) -> str:
    has_box = any(len(group.samples) >= FEWEST_FOR_A_BOX for group in design.groups)
    return sentences(
        f"One point a sample, in {design.comparison}.",
        "Boxes give the median and quartiles." if has_box else "",
        "Lines join matched samples." if design.subjects else "",
    )


def _one_gene(work: Computation, test: GeneTest, row: int, stem: str) -> Iterator[Part]:
    gene = test.genes[row]
    if values := work.viewing(gene=gene).result(GENE_VALUES):
        yield Picture(
            stem=stem,
            title=f"{gene} in each sample",
            legend=sentences(
                points_legend(work.project.design),
                f"P = {test.p[row]:.2g}, and FDR = {test.fdr[row]:.2g} over all genes.",
            ),
            kind=GenePlot,
            view=values,
            paper=ONE_GENE,
        )


def _genes(work: Computation, test: GeneTest) -> Iterator[Part]:
    project = work.project
    settings = project.genes
    yield Method(methods.genes(project, work.require(PREPARE)))
    yield Finding("Genes", test.finding(settings, project.design))
    pinned = [test.genes.index(gene) for gene in project.pins.genes if gene in test.genes]
    leaders = test.leading(settings, LEADERS).tolist()
    yield Picture(
        stem="volcano",
        title=f"Each gene's change in {project.design.comparison}",
        legend="One point a gene. Those in colour pass the thresholds, which the lines mark.",
        kind=VolcanoFigure,
        view=VolcanoView(test, settings, frozenset(project.pins.genes)),
    )
    yield Listing(
        stem="genes",
        title="The genes, by P",
        table=test.table(),
        rows=test.by_evidence(),
        featured=[*pinned, *leaders],
    )
    for place, row in enumerate(pinned or leaders[:1]):
        yield from _one_gene(work, test, row, numbered("gene", place))


def _heat_map(work: Computation) -> Iterator[Part]:
    if heat := work.result(HEAT_MAP):
        yield Picture(
            stem="heat-map",
            title="The leading genes in each sample",
            legend="Each row is a gene, in standard deviations from its mean, and each column a "
            "sample. The trees join those that are alike. Genes that were chosen because they "
            "differ separate the groups even by chance, so the tree is no test.",
            kind=HeatMapFigure,
            view=heat,
            paper=Paper(height=110),
        )


def gene_sets(work: Computation) -> Iterator[Part]:
    if work.project.grouping is None or (sets := work.result(SET_TEST)) is None:
        return
    yield Method(methods.sets(work.project, sets))
    yield Finding("Gene sets", sets.finding, sets.mix_of_cells)
    distinct = sets.called & (sets.like < 0)
    if distinct.any():
        yield Picture(
            stem="sets",
            title="The gene sets that move most",
            legend="The leading sets in each direction, without near-duplicates. Each was compared "
            f"with all other genes, allowing for the correlation of its own (FDR ≤ {SET_FDR:g}).",
            kind=DotPlot,
            view=SetsView(sets),
        )
    yield Listing(
        stem="sets",
        title="The gene sets, without near-duplicates",
        table=sets.table(),
        rows=np.flatnonzero(sets.like < 0),
        featured=[row for up in (True, False) for row in sets.leading(up, NAMED_SETS, distinct)],
    )


def _agreement(work: Computation) -> Iterator[Part]:
    settings = work.project.genes
    if found := work.result(AGREEMENT):
        yield Finding("Two comparisons", found.finding(settings), found.caution)
        yield Picture(
            stem="comparisons",
            title="One comparison against the other",
            legend="One point a gene, placed by its change in each.",
            kind=AgreementFigure,
            view=AgreementView(found, settings, frozenset(work.project.pins.genes)),
        )


def genes(work: Computation) -> Iterator[Part]:
    if work.project.grouping is None:
        yield from _heat_map(work)
    elif test := work.result(GENE_TEST):
        yield from _genes(work, test)
        if test.passing(work.project.genes).any():
            yield from _heat_map(work)
        yield from _agreement(work)
    else:
        yield Finding("Genes", f"Not computed. {work.problem(GENE_TEST)}")
