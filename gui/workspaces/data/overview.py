"""The first look at the samples, coloured by any column."""

from analysis.steps.data import OVERVIEW
from gui.document import Document
from gui.figures.samples import SamplesFigure, SamplesView
from gui.files import Files
from gui.widgets.basic import STRETCH, choice, column, fill, label, row
from gui.widgets.figure_button import figure_button
from gui.widgets.panel import Panel, Prompted
from gui.workspaces.data.excluding import ExcludeButton


class OverviewPanel(Panel):
    def __init__(self, document: Document, files: Files) -> None:
        super().__init__(document)
        self._files = files
        self._column = ""  # none follows the groups
        self.colouring = choice(self._colour_by)
        self.colouring.setMinimumWidth(170)
        self.figure = SamplesFigure(document.theme)
        self.figure.picked.connect(lambda sample: document.pick(frozenset([sample])))
        self.exclude = ExcludeButton(document)
        self.save = figure_button(document, lambda: self.figure, "samples")
        self.stack = Prompted(self.figure)
        hint = label("Click an outlier to select it.", "muted")
        tools = row(label("Colour by"), self.colouring, self.exclude, hint, STRETCH, self.save)
        self.setLayout(column(tools, self.stack, margin=6))

    def forget(self) -> None:
        self._column = ""

    def _colour_by(self, index: int) -> None:
        self._column = self.colouring.itemText(index) if index else ""
        self.refresh()

    def refresh(self) -> None:
        document = self.document
        project = self.document.project
        columns = list(project.sheet.columns)
        chosen = self._column in columns
        fill(
            self.colouring,
            ["The groups", *columns],
            columns.index(self._column) + 1 if chosen else 0,
        )
        overview = document.result(OVERVIEW)
        self.save.setEnabled(overview is not None)
        if project.dataset is None:
            self.stack.prompt(
                document.problem(OVERVIEW), "Open the expression file…", self._files.ask_open
            )
        elif overview is None:
            self.stack.prompt(document.problem(OVERVIEW) or "Preparing the data…")
        else:
            view = SamplesView.of(
                overview, project, self._column if chosen else "", document.picked
            )
            self.figure.show_result(view, document.theme)
            self.stack.reveal()
