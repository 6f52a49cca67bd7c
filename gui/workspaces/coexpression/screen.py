"""The pair screen: its table below the curve, and its counts, plot and thresholds beside it."""

from dataclasses import replace

from PySide6.QtCore import QTimer

from analysis.results import Job
from analysis.steps.coexpression import CALLS, SCREEN, SCREEN_GALLERY
from analysis.steps.data import PREPARE
from gui.document import Document
from gui.figures.screen import ScreenFigure
from gui.files import Files
from gui.widgets.basic import (
    STRETCH,
    ask_lines,
    choice,
    column,
    fill,
    holding,
    label,
    prose,
    row,
)
from gui.widgets.figure_button import figure_button
from gui.widgets.glossary import glossary
from gui.widgets.panel import Panel
from gui.widgets.progress import RunBar
from gui.widgets.settings_form import SettingsForm
from gui.workspaces.coexpression.listing import GALLERY, PairListing
from gui.workspaces.coexpression.side import TERMS
from models.formats.cells import text_rows
from models.formats.pairs import parse_pairs
from models.project import PairList
from models.results.calls import Calls
from models.results.screen import Screen

BUNDLED = "Ligands and receptors"
SHOWN = ("All pairs", "Coexpressed", "Changed", "Not measured")
UNMEASURED = 3


class ScreenPanel(PairListing):
    def __init__(self, document: Document, files: Files) -> None:
        self._files = files
        self.lists = choice(
            self._choose_list, help="The pairs to screen. The bundled list is connectomeDB2020"
        )
        self.lists.setMinimumWidth(190)
        self.bar = RunBar(document, SCREEN, "Run the screen")
        self.rows = choice(lambda _: self.refresh(), SHOWN)
        steps = SCREEN, SCREEN_GALLERY
        super().__init__(document, steps, "pairs", self.lists, self.bar, self.rows)
        self._unasked: Job[Screen] | None = None  # the last screen that started by itself
        self._listed: Screen | None = None
        self._pairs: list[tuple[str, str]] = []
        self.table.row_chosen.connect(self._open)

    def forget(self) -> None:
        self._pairs = []
        self._unasked = None
        self._listed = None

    def finding(self) -> tuple[str, str]:
        document = self.document
        # While a threshold is being applied, the last finding stays.
        calls = document.result(CALLS) or document.latest(CALLS)
        current = calls is not None and calls.screen is document.result(SCREEN)
        return (
            (calls.finding, calls.caution) if calls and current else (document.problem(SCREEN), "")
        )

    def _start_unasked(self) -> None:
        """New data would otherwise open on nothing, and lose its finding once samples are matched.

        Only the default screen is quick enough.
        """
        document = self.document
        project = document.project
        data, screen = document.result(PREPARE), document.result(SCREEN)
        if screen or not (project.curve.quick and data):
            return
        job = SCREEN.of(project)
        if self._unasked is None:
            wanted = not any(project.pair) and document.latest(SCREEN) is None
        else:
            wanted = job != self._unasked  # so a screen that was cancelled stays so
        if wanted:
            self._unasked = job
            document.run(SCREEN)

    def _choose_list(self, index: int) -> None:
        back = self.lists.count() - index
        if index == 0:
            self.document.change("Use the bundled pairs", pair_list=None)
        elif back == 2:
            self._files.ask_pairs()
        elif back == 1 and (
            text := ask_lines(
                self, "Paste pairs", "One pair a line: the predictor, then the target."
            )
        ):
            self.document.attempt(
                "Paste pairs",
                lambda p: replace(
                    p, pair_list=PairList("Pasted pairs", parse_pairs(text_rows(text)))
                ),
            )
        self.refresh()

    def _open(self, row: int) -> None:
        if 0 <= row < len(self._pairs):
            self.open_pair(self._pairs[row])

    def open_pair(self, pair: tuple[str, str]) -> None:
        project = self.document.project
        if pair != project.pair:
            self.document.look_at(pair=pair, panels=project.panels.replace("both", "two"))

    def _fill(self, calls: Calls, kind: int) -> None:
        self._listed = calls.screen
        order = calls.by_interest()
        self._pairs = [calls.screen.pairs[i] for i in order] if kind != UNMEASURED else []
        if self._pairs:
            keep = (None, calls.coexpressed[order], calls.calls[order] > 0)[kind]
            self.table.show_table(calls.table().take(order), keep)
        else:
            self.table.show_table(calls.screen.unmeasured_table())

    def refresh(self) -> None:
        document = self.document
        own = document.project.pair_list
        fill(
            self.lists,
            [BUNDLED, *([own.name] if own else []), "Open a list…", "Paste pairs…"],
            int(bool(own)),
        )
        self._start_unasked()
        shown = self.showing("See which listed pairs go together, and which change between groups.")
        self.views.setVisible(shown)
        self.rows.setVisible(shown and self.views.currentIndex() != GALLERY)
        current = document.result(CALLS)
        calls = current or document.latest(CALLS)
        self.table.set_stale(current is None and document.result(SCREEN) is not None)
        if not shown:
            return
        first_seen = calls is not None and calls.screen is not self._listed
        if not (current or (calls and calls.screen is document.latest(SCREEN))):
            waiting = "Testing the differences between the groups."
            self.stack.prompt(document.problem(CALLS) or waiting)
        elif calls and self.table.is_new(calls, self.rows.currentIndex()):
            self._fill(calls, self.rows.currentIndex())
        pair = document.project.pair
        if self._pairs and not any(pair):  # or the picture would stay blank
            QTimer.singleShot(0, self, lambda: self._open(0))
        if pair in self._pairs and self._pairs.index(pair) != self.table.chosen:
            self.table.choose(self._pairs.index(pair))
            if first_seen:  # the best rows matter more than the pair that was drawn before
                self.table.view.scrollToTop()
        self.show_gallery()


class ScreenSide(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.counts = prose(role="info")
        self.coverage = prose()
        self.figure = ScreenFigure(document.theme)
        self.figure.setFixedHeight(250)
        self.figure.picked.connect(self._open)
        self.form = SettingsForm(document, "calling", "min_cod", "alpha")
        save = figure_button(document, lambda: self.figure, "screen")
        self._results = holding(column(self.counts, self.figure))
        self.setLayout(
            column(
                self._results,
                self.coverage,
                label("Thresholds", "heading"),
                self.form,
                row(save, STRETCH),
                glossary(TERMS),
                STRETCH,
                spacing=4,
            )
        )
        self._save = save

    def _open(self, index: int) -> None:
        if calls := self.document.latest(CALLS):
            self.document.look_at(pair=calls.screen.pairs[index])

    def refresh(self) -> None:
        current = self.document.result(CALLS)
        calls = current or self.document.latest(CALLS)
        self._results.setVisible(calls is not None)
        self._save.setEnabled(current is not None)
        self.coverage.setText(
            calls.screen.coverage if calls else "Run the screen to see its pairs here."
        )
        if calls:
            self.counts.setText("\n".join(calls.counts()))
            self.counts.setEnabled(current is not None)
            self.figure.show_result((calls, self.document.project.pair), self.document.theme)
            self.figure.set_stale(current is None)
