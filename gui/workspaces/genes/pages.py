"""The pictures of the Genes workspace."""

from dataclasses import replace
from functools import partial
from typing import Any

from analysis.steps.data import PREPARE
from analysis.steps.genes import AGREEMENT, GENE_TEST, GENE_VALUES, SET_COURSE, SET_TEST
from analysis.steps.network import HEAT_MAP
from gui.comparisons import ask_comparison
from gui.document import Document, Place
from gui.figures.gene_plot import GenePlot
from gui.figures.heat_map import HeatMapFigure
from gui.figures.sets import DotPlot, RunningPlot, SetsView
from gui.figures.volcano import AgreementFigure, AgreementView, VolcanoFigure, VolcanoView
from gui.widgets.panel import commit_on_release
from gui.widgets.pictures import Page

NO_GROUPS = "Choose two groups to see which genes differ between them."


class GenePage(Page):
    """A picture of many genes, with the one that is clicked beside it."""

    def __init__(self, document: Document, name: str, figure: Any) -> None:
        self.gene = GenePlot(document.theme)
        super().__init__(document, {name: (figure, 5), "One gene": (self.gene, 2)})
        figure.gene_clicked.connect(document.show_gene)

    def finding(self) -> tuple[str, str]:
        project = self.document.project
        if project.grouping is None:
            return NO_GROUPS, ""
        test = self.document.result(GENE_TEST)
        text = test.finding(project.genes, project.design) if test else ""
        return text or self.document.problem(GENE_TEST), ""

    def reveal(self) -> None:
        self.show_in(self.gene, self.document.result(GENE_VALUES))
        self.stack.reveal()


class VolcanoPage(GenePage):
    def __init__(self, document: Document) -> None:
        self.volcano = VolcanoFigure(document.theme)
        super().__init__(document, "Volcano", self.volcano)
        self.volcano.fold_dragged.connect(lambda fold: self._preview(fold=round(fold, 2)))
        self.volcano.p_dragged.connect(self._drag_p)
        commit_on_release(document, self.volcano, "Move a threshold")

    def _preview(self, **values: Any) -> None:
        project = self.document.project
        self.document.preview(replace(project, genes=replace(project.genes, **values)))

    def _drag_p(self, p: float) -> None:
        test = self.document.result(GENE_TEST)
        if test and self.document.project.genes.adjust == "fdr":
            p = float(test.fdr[test.p <= p].max(initial=p))
        self._preview(alpha=max(float(f"{p:.2g}"), 1e-6))

    def refresh(self) -> None:
        document = self.document
        if document.project.grouping is None:
            to_data = partial(document.workspace_wanted.emit, Place.DATA)
            self.stack.prompt("A volcano needs two groups.", "Choose the groups", to_data)
        elif (test := document.result(GENE_TEST)) and (data := document.result(PREPARE)):
            view = VolcanoView(test, document.project.genes, document.genes, index=data.index)
            self.show_in(self.volcano, view)
            self.reveal()
        else:
            self.stack.prompt(document.problem(GENE_TEST) or "Testing the genes…")


class HeatMapPage(GenePage):
    def __init__(self, document: Document) -> None:
        self.heat = HeatMapFigure(document.theme)
        super().__init__(document, "Heat map", self.heat)

    def refresh(self) -> None:
        if heat := self.document.result(HEAT_MAP):
            self.show_in(self.heat, heat)
            self.reveal()
        else:
            self.stack.prompt(self.document.problem(HEAT_MAP) or "Clustering…")


class AgreementPage(GenePage):
    def __init__(self, document: Document) -> None:
        self.scatter = AgreementFigure(document.theme)
        super().__init__(document, "Two comparisons", self.scatter)

    def finding(self) -> tuple[str, str]:
        found = self.document.result(AGREEMENT)
        return (
            (found.finding(self.document.project.genes), found.caution)
            if found
            else super().finding()
        )

    def refresh(self) -> None:
        document = self.document
        if found := document.result(AGREEMENT):
            self.show_in(self.scatter, AgreementView(found, document.project.genes, document.genes))
            self.reveal()
        elif problem := document.problem(AGREEMENT):
            self.stack.prompt(problem, "Add a comparison…", partial(ask_comparison, document, self))
        else:
            self.stack.prompt("Testing the genes…")


class SetsPage(Page):
    def __init__(self, document: Document) -> None:
        self.dots = DotPlot(document.theme)
        self.running = RunningPlot(document.theme)
        super().__init__(document, {"Leading sets": (self.dots, 4), "One set": (self.running, 3)})
        self.dots.set_clicked.connect(self._choose)

    def _choose(self, row: int) -> None:
        if test := self.document.result(SET_TEST):
            self.document.look_at(gene_set=test.key(row))

    def finding(self) -> tuple[str, str]:
        test = self.document.result(SET_TEST)
        return (test.finding, test.mix_of_cells) if test else (self.document.problem(SET_TEST), "")

    def refresh(self) -> None:
        document = self.document
        if test := document.result(SET_TEST):
            self.show_in(self.dots, SetsView(test, document.project.gene_set))
            self.show_in(self.running, document.result(SET_COURSE))
            self.stack.reveal()
        else:
            self.stack.prompt(document.problem(SET_TEST) or "Testing the gene sets…")
