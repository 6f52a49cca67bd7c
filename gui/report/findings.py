"""What the report says: each finding with its figures and tables."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analysis import methods
from analysis.genes import methods as gene_methods
from analysis.preparation import account
from analysis.preparation.groups import group_warnings
from analysis.results import Computation, Results, Step
from analysis.steps.data import OVERVIEW, PREPARE
from analysis.steps.genes import GENE_TEST, SET_TEST
from analysis.steps.network import HEAT_MAP
from analysis.steps.pathway import COST, RANKING, STABILITY, STEADY, SUPPORT, TABLES, VERDICT
from gui.figures.heat_map import HeatMapFigure
from gui.figures.pathway import ChartsFigure, ChartsView, LevelsFigure
from gui.figures.samples import SamplesFigure, SamplesView
from gui.figures.sets import DotPlot, SetsView
from gui.figures.volcano import VolcanoFigure, VolcanoView
from gui.graph.drawing import drawing_of
from gui.report.coexpression import coexpression
from gui.report.network import network
from gui.report.parts import Listing, Part, Picture
from models.errors import count, name_list, sentences
from models.results.ranking_table import easier_way, pair_note, ranking_table, stability_note
from models.settings import Paper

MOST_UNASKED_SECONDS = 60


@dataclass(frozen=True)
class Section:
    title: str
    parts: list[Part]


class Findings:
    """The scans and other optional steps are covered if `asked` has a result of theirs."""

    def __init__(self, work: Computation, asked: Results) -> None:
        self._work = work
        self._asked = asked
        self._methods: list[str] = []

    def _why_not(self, step: Step[Any]) -> str:
        return f"Not computed: {self._work.problem(step)}"

    def _data(self) -> Iterator[Part]:
        work = self._work
        project = work.project
        if (data := work.result(PREPARE)) is None:
            yield self._why_not(PREPARE)
            return
        self._methods.append(methods.data(project, data))
        for item, step in zip(project.data.inputs, data.steps, strict=True):
            source = item.source
            yield " ".join((f"{source.name}.", source.summary, *source.notes, source.credit))
            yield " ".join((step.scaling, step.normalising, step.gaps, step.naming, *step.warnings))
        excluded = project.data.excluded
        groups = ", ".join(f"{g.name} ({len(g.samples)})" for g in project.design.groups)
        yield f"Analysed: {data.shape}. Groups: {groups}. {data.joining}"
        if excluded:
            yield f"Left out: {name_list(excluded, 200)}."
        yield account.failures(data)
        yield from group_warnings(project)
        if overview := work.result(OVERVIEW):
            caption = "Each sample's values, and the samples' first two principal components."
            yield Picture("samples", caption, SamplesFigure, SamplesView.of(overview, project))

    def _genes(self) -> Iterator[Part]:
        work = self._work
        project = work.project
        if project.grouping and (test := work.result(GENE_TEST)):
            self._methods.append(gene_methods.genes(project, work.require(PREPARE)))
            yield test.finding(project.genes, project.design)
            view = VolcanoView(test, project.genes)
            yield Picture("volcano", "Every gene's change.", VolcanoFigure, view)
            yield Listing("genes", "The genes, by P", test.table(), test.by_evidence())
        if heat := work.result(HEAT_MAP):
            yield Picture(
                "heat-map", "The leading genes, clustered.", HeatMapFigure, heat, Paper(height=110)
            )
        if sets := work.result(SET_TEST):
            self._methods.append(gene_methods.sets(project, sets))
            yield f"{sets.finding} {sets.mix_of_cells}"
            yield Picture("sets", "The leading gene sets.", DotPlot, SetsView(sets))
            yield Listing("sets", "The gene sets", sets.table(), np.flatnonzero(sets.like < 0))

    def _pathway(self, stem: str) -> Iterator[Part]:
        work = self._work
        project = work.project
        cost = work.result(COST)
        slow = cost and cost.seconds > MOST_UNASKED_SECONDS
        ranked = cost and (not slow or self._asked.result(RANKING, project))
        if support := work.result(SUPPORT):
            yield f"{project.pathway.size}. {support.verdict(project.pathway, project.published_pathway)}"
        caption = "The pathway, with each gene's level in each group."
        rows = np.ptp([node.y for node in project.pathway.nodes])
        paper = Paper(height=int(np.clip(rows / 6 + 20, 50, 150)))
        yield Picture(stem, caption, None, drawing_of(work, 0), paper)
        if model := work.result(TABLES):
            yield Picture(
                f"{stem}-levels", "The levels, by sample.", LevelsFigure, model, Paper(height=55)
            )
        if cost and ranked and (rankings := work.result(RANKING)):
            wanted = project.published_pathway or self._asked.latest(STABILITY, project) is not None
            stability = work.result(STABILITY) if wanted else None
            ranking = rankings[project.reverse]
            self._methods.append(methods.pathway(project, ranking, stability))
            verdict = work.require(VERDICT)
            yield sentences(verdict.text, verdict.control, stability_note(ranking, stability))
            yield sentences(pair_note(ranking), easier_way(rankings), cost.reason)
            for way in (ranking, rankings[not project.reverse]):
                yield Listing(
                    f"{stem}-interventions{'-reverse' if way is rankings[1] else ''}",
                    f"From {way.route.start_name} to {way.route.target_name}, without passengers",
                    ranking_table(way, stability if way is ranking else None),
                    np.flatnonzero(way.drivers),
                    ("levels",),
                )
            view = ChartsView(rankings, project.reverse, False, 0, None)
            yield Picture(
                f"{stem}-charts", "Which genes work together.", ChartsFigure, view, Paper(height=65)
            )
        elif cost:
            yield f"Its {count(cost.interventions, 'intervention')} take long to rank, and have not been run."
        else:
            yield self._why_not(COST)
        if self._asked.result(STEADY, project) and (steady := work.result(STEADY)):
            caption = (
                f"The steady state at p = {project.simulation.perturbation:g}. {steady.summary}"
            )
            yield Listing(f"{stem}-steady-state", caption.rstrip("."), steady.table())

    def gather(self) -> list[Section]:
        work = self._work
        project = work.project
        found = [Section("Data", list(self._data()))]
        if work.result(PREPARE):
            found.append(Section("Genes", list(self._genes())))
            found.append(
                Section("Coexpression", list(coexpression(work, self._asked, self._methods)))
            )
            found.append(Section("Network", list(network(work, self._asked, self._methods))))
        for index, pathway in enumerate(project.pathways):
            if pathway.nodes:
                work.project = replace(project, active_pathway=index, pushes=())
                parts = list(self._pathway(f"pathway-{index + 1}"))
                found.append(Section(f"Pathway: {pathway.name}", parts))
        text = [*self._methods, methods.software(project)]
        caution = "None of this shows cause. The hubs and the ranked interventions are hypotheses to test."
        found.append(Section("Methods", [*text, caution]))
        return [*found, Section("References", [*methods.references(" ".join(text))])]
