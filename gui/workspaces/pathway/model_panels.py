"""What the chain is made of, and where it settles."""

from analysis.steps.pathway import STEADY, TABLES, model_in_view
from gui.document import Document
from gui.figures.pathway import LevelsFigure
from gui.widgets.basic import STRETCH, choice, column, fill, label, row
from gui.widgets.figure_button import figure_button
from gui.widgets.panel import Panel, Prompted, ResultPanel
from gui.widgets.progress import RunBar
from models.errors import count


class LevelsPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.figure = LevelsFigure(document.theme)
        self.stack = Prompted(self.figure)
        self.save = figure_button(document, lambda: self.figure, "levels")
        layout = row(self.stack, column(self.save, STRETCH))
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        model = self.document.result(TABLES)
        self.save.setEnabled(model is not None)
        if model:
            self.figure.show_result(model, self.document.theme)
            self.stack.reveal()
        else:
            self.stack.prompt(self.document.problem(TABLES) or "Finding the levels…")


class TablesPanel(ResultPanel):
    def __init__(self, document: Document) -> None:
        self.genes = choice(lambda _: self.refresh())
        self.summary = label(role="muted")
        super().__init__(document, TABLES, "gene table", self.genes, self.summary)

    def refresh(self) -> None:
        if self.showing("Add genes to the pathway.") and (model := model_in_view(self.document)):
            genes = model.topology.genes
            name = self.genes.currentText()
            fill(self.genes, genes, gene := genes.index(name) if name in genes else 0)
            own = model.tables[gene]
            self.summary.setText(
                f"{len(own.seen):,} of {3.0 ** len(own.predictors):,.6g} combinations were seen "
                f"in {count(int(own.counts.sum()), 'sample')}."
            )
            if self.table.is_new(model, gene):
                self.table.show_table(model.table(gene))


class SteadyPanel(ResultPanel):
    def __init__(self, document: Document) -> None:
        self.bar = RunBar(document, STEADY, "Find the steady state")
        self.summary = label(role="muted")
        super().__init__(document, STEADY, "steady state", self.bar, self.summary)

    def refresh(self) -> None:
        self.showing("See where each gene settles in the long run, beside what the data shows.")
        steady = self.document.latest(STEADY)
        self.summary.setText(steady.summary if steady else "")
        if steady and self.table.is_new(steady):
            self.table.show_table(steady.table())
