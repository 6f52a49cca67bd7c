"""The pictures of the Targets workspace."""

from functools import partial

from analysis.steps.data import PREPARE
from analysis.steps.genes import GENE_TEST
from analysis.steps.targets import ACTIVITY_MAP, TARGET_DETAIL, TARGETS
from gui.document import Document, Place
from gui.figures.gene_plot import GenePlot
from gui.figures.heat_map import HeatMapFigure
from gui.figures.target import footprint_view
from gui.figures.volcano import VolcanoFigure
from gui.widgets.pictures import Page


class WhyPage(Page):
    def __init__(self, document: Document) -> None:
        self.volcano = VolcanoFigure(document.theme)
        self.activity = GenePlot(document.theme)
        super().__init__(document, {"Footprint": (self.volcano, 5), "Activity": (self.activity, 2)})

    def refresh(self) -> None:
        document = self.document
        detail = document.result(TARGET_DETAIL)
        targets = document.result(TARGETS)
        test = document.result(GENE_TEST)
        data = document.result(PREPARE)
        if document.project.grouping is None:
            to_data = partial(document.workspace_wanted.emit, Place.DATA)
            self.stack.prompt("Finding targets takes two groups.", "Choose the groups", to_data)
        elif detail and targets and test and data:
            self.show_in(self.volcano, footprint_view(targets, detail, test, data.index))
            self.show_in(self.activity, detail.values)
            self.stack.reveal()
        elif not targets or document.problem(TARGET_DETAIL):
            self.stack.prompt(document.problem(TARGET_DETAIL) or "Ranking the targets…")


class ActivityMapPage(Page):
    def __init__(self, document: Document) -> None:
        self.heat = HeatMapFigure(document.theme)
        super().__init__(document, {"Activities": (self.heat, 1)})

    def refresh(self) -> None:
        if heat := self.document.result(ACTIVITY_MAP):
            self.show_in(self.heat, heat)
            self.stack.reveal()
        else:
            self.stack.prompt(self.document.problem(ACTIVITY_MAP) or "Clustering…")
