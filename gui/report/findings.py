"""What the report says: each finding with its figures and tables."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from analysis import methods
from analysis.coexpression.scan import detailed
from analysis.genes import methods as gene_methods
from analysis.preparation import account
from analysis.preparation.groups import group_warnings
from analysis.results import Computation, Results, Step
from analysis.steps.coexpression import CALLS, GENE_SCAN, GENOME_SCAN, PAIR, PAIR_TEST
from analysis.steps.data import OVERVIEW, PREPARE
from analysis.steps.genes import GENE_TEST, SET_TEST
from analysis.steps.network import HEAT_MAP, HUB_STABILITY, SHAPE, VALIDATION
from analysis.steps.pathway import COST, RANKING, STABILITY, STEADY, SUPPORT, TABLES, VERDICT
from gui.figures.base import Figure
from gui.figures.export import Exportable
from gui.figures.heat_map import HeatMapFigure
from gui.figures.network import NetworkFigure, NetworkView
from gui.figures.pair import PairFigure, PairView
from gui.figures.pathway import ChartsFigure, ChartsView, LevelsFigure
from gui.figures.samples import SamplesFigure, SamplesView
from gui.figures.screen import ScreenFigure
from gui.figures.sets import DotPlot, SetsView
from gui.figures.volcano import VolcanoFigure, VolcanoView
from gui.graph.canvas import Canvas
from gui.graph.drawing import drawing_of
from gui.theme import LIGHT
from models.arrays import Ints
from models.errors import count, name_list, sentences
from models.results.ranking_table import easier_way, pair_note, ranking_table, stability_note
from models.settings import Paper
from models.table import Table

LEADING = 10
MOST_UNASKED_SECONDS = 60


@dataclass(frozen=True)
class Picture:
    stem: str
    caption: str
    kind: type[Figure[Any]] | None  # None is the pathway's canvas
    view: Any
    paper: Paper = field(default_factory=lambda: Paper(height=80))

    def figure(self) -> Exportable:
        if self.kind is None:
            canvas = Canvas(LIGHT)
            canvas.graph.drawing = self.view
            return canvas
        figure = self.kind(LIGHT)
        figure.result = self.view
        return figure


@dataclass(frozen=True)
class Listing:
    stem: str
    caption: str
    table: Table
    rows: Ints | None = None  # those worth showing, where that is not simply the first
    without: tuple[str, ...] = ()  # how the columns start that a page has no room for

    def leading(self) -> Table:
        rows = np.arange(len(self.table)) if self.rows is None else self.rows
        return self.table.take(rows[:LEADING])


Part = str | Picture | Listing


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

    def _was_run(self, step: Step[Any]) -> bool:
        return self._asked.latest(step, self._work.project) is not None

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

    def _coexpression(self) -> Iterator[Part]:
        work = self._work
        project = work.project
        self._methods.append(methods.curve(project.curve))
        if (fit := work.result(PAIR)) and (tests := work.result(PAIR_TEST)):
            scores = "; ".join(
                group.problem
                or f"{group.cod:.2f} in {group.group} (P {'' if test.test.bound else '= '}{test.test.text})"
                for group, test in zip(fit.groups, tests, strict=True)
            )
            yield f"{fit.settings.title} of {fit.target} on {fit.predictor}: {scores}."
            view = PairView(fit, tests, project.drawn_colour)
            paper = Paper(height=85 if len(fit.groups) < 5 else 140)
            yield Picture("pair", f"{fit.target} against {fit.predictor}.", PairFigure, view, paper)
        if calls := work.result(CALLS):
            self._methods.append(methods.screen(project, calls))
            yield f"The screen: {calls.screen.coverage} {'. '.join(calls.counts())}."
            paper = Paper(width=100, height=80)
            yield Picture("screen", "The screened pairs.", ScreenFigure, (calls, ("", "")), paper)
            table = calls.table().take(calls.by_interest())
            wide = ("robust", "p_", "fisher")
            yield Listing("pairs", "The screened pairs", table, without=wide)
        else:
            yield f"The screen. {self._why_not(CALLS)}"
        for step, stem in ((GENE_SCAN, "partners"), (GENOME_SCAN, "best-pairs")):
            if self._was_run(step):
                known = self._asked.result(step, project)
                rows = np.flatnonzero(~np.isnan(known.adjusted_p)) if known else np.arange(0)
                if scan := detailed(work, step, np.union1d(rows, np.arange(LEADING))):
                    self._methods.append(methods.scan(scan))
                    title = "One gene's partners" if step is GENE_SCAN else "The best of all pairs"
                    yield Listing(stem, f"{title}: {scan.summary.rstrip('.')}", scan.table())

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

    def _network(self) -> Iterator[Part]:
        work = self._work
        project = work.project
        if (shape := work.result(SHAPE)) is None:
            yield self._why_not(SHAPE)
            return
        network = shape.network
        stays = work.result(HUB_STABILITY) if self._was_run(HUB_STABILITY) else None
        self._methods.append(methods.network(project, network, stays is not None))
        yield "; ".join(network.funnel) + "."
        if not network.size:
            return
        picture = NetworkView(network, None, frozenset(), project.moves)
        yield Picture(
            "network",
            "The network, with its hubs in bold.",
            NetworkFigure,
            picture,
            Paper(height=110),
        )
        yield Listing("hubs", "The hubs", shape.table(stays).take(shape.hubs()))
        yield Listing("edges", "The edges", network.table())
        if known := work.result(VALIDATION):
            yield known.overlap
            yield Listing("gene-sets", "Gene sets in the network", known.enrichment)
            notes = known.notes(shape, project.gene_notes)
            noted = np.argsort([not note for note in notes["note"].values.tolist()], kind="stable")
            yield Listing("gene-notes", "Gene by gene", notes, noted)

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
            wanted = project.published_pathway or self._was_run(STABILITY)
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
            found.append(Section("Coexpression", list(self._coexpression())))
            found.append(Section("Network", list(self._network())))
        for index, pathway in enumerate(project.pathways):
            if pathway.nodes:
                work.project = replace(project, active_pathway=index, pushes=())
                parts = list(self._pathway(f"pathway-{index + 1}"))
                found.append(Section(f"Pathway: {pathway.name}", parts))
        text = [*self._methods, methods.software(project)]
        caution = "None of this shows cause. The hubs and the ranked interventions are hypotheses to test."
        found.append(Section("Methods", [*text, caution]))
        return [*found, Section("References", [*methods.references(" ".join(text))])]
