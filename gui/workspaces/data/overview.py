"""The first look at the samples, coloured by any column."""

from functools import cached_property

from analysis.steps.data import OVERVIEW
from gui.document import Document
from gui.figures.samples import SamplesFigure, SamplesView
from gui.files import Files
from gui.widgets.basic import STRETCH, choice, column, fill, holding, label, row
from gui.widgets.figure_button import figure_button
from gui.widgets.panel import Panel, Prompted
from gui.workspaces.data.excluding import ExcludeButton, FailedSamples
from gui.workspaces.data.question import ScaleQuestion
from models.scales import ScaleUnknown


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
        self._asking = False
        self.failed = FailedSamples(document)
        samples = column(self.failed, tools, self.stack)
        samples.setStretchFactor(self.stack, 1)
        self._samples = holding(samples)
        self._pages = column(self._samples, margin=6)
        self.setLayout(self._pages)

    @cached_property
    def question(self) -> ScaleQuestion:
        """Few files need it, so it is not built at the start."""
        question = ScaleQuestion(self.document)
        self._pages.addWidget(question)
        return question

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
        error = document.error(OVERVIEW)
        asking = isinstance(error, ScaleUnknown)
        if asking != self._asking:
            self._asking = asking
            self._samples.setHidden(asking)
            self.question.setVisible(asking)
        if isinstance(error, ScaleUnknown):
            self.question.ask(error)
        elif project.dataset is None:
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
