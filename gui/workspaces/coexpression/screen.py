"""The pair screen: its table below the curve, and its counts, plot and thresholds beside it."""

from dataclasses import replace

from PySide6.QtCore import QTimer

from analysis.steps.coexpression import CALLS, SCREEN
from gui.document import Document
from gui.figures.screen import ScreenFigure
from gui.files import Files
from gui.widgets.basic import (
    STRETCH,
    ask_lines,
    button,
    choice,
    column,
    fill,
    holding,
    label,
    prose,
    row,
)
from gui.widgets.figure_button import figure_button
from gui.widgets.panel import Panel, ResultPanel
from gui.widgets.progress import RunBar
from gui.widgets.settings_form import SettingsForm
from models.coexpression_settings import CallSettings
from models.formats.cells import text_rows
from models.formats.pairs import parse_pairs
from models.project import PairList
from models.results.screen import Calls

BUNDLED = "Ligands and receptors"
SHOWN = ("All pairs", "Coexpressed", "Gained or lost", "Not measured")
UNMEASURED = 3


class ScreenPanel(ResultPanel):
    def __init__(self, document: Document, files: Files) -> None:
        self._files = files
        self.lists = choice(
            self._choose_list, help="The pairs to screen. The bundled list is connectomeDB2020"
        )
        self.lists.setMinimumWidth(190)
        self.bar = RunBar(document, SCREEN, "Run the screen")
        self.rows = choice(lambda _: self.refresh(), SHOWN)
        super().__init__(document, SCREEN, "pairs", self.lists, self.bar, self.rows)
        self._pairs: list[tuple[str, str]] = []
        self.table.row_chosen.connect(self._open)

    def forget(self) -> None:
        self._pairs = []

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
        if 0 <= row < len(self._pairs) and self._pairs[row] != self.document.project.pair:
            self.document.look_at(
                pair=self._pairs[row], panels=self.document.project.panels.replace("both", "two")
            )

    def _fill(self, calls: Calls, kind: int) -> None:
        order = calls.by_interest()
        self._pairs = [calls.screen.pairs[i] for i in order] if kind != UNMEASURED else []
        if self._pairs:
            keep = (None, calls.patterns.max(axis=0)[order] > 0, calls.calls[order] > 0)[kind]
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
        shown = self.showing(
            "Screen a list of pairs for linear and nonlinear coexpression in each group."
        )
        self.rows.setVisible(shown)
        current = document.result(CALLS)
        calls = current or document.latest(CALLS)
        self.table.set_stale(current is None and document.result(SCREEN) is not None)
        if not shown:
            return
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


class ScreenSide(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.counts = prose(role="info")
        self.coverage = prose()
        self.figure = ScreenFigure(document.theme)
        self.figure.setFixedHeight(250)
        self.figure.picked.connect(self._open)
        self.form = SettingsForm(document, "calling")
        self.published = button(
            "As published",
            lambda: document.change("Call as published", calling=CallSettings(rule="published")),
        )
        defaults = button(
            "Defaults", lambda: document.change("Call by the defaults", calling=CallSettings())
        )
        save = figure_button(document, lambda: self.figure, "screen")
        self._results = holding(column(self.counts, self.figure))
        self.setLayout(
            column(
                self._results,
                self.coverage,
                label("Thresholds", "heading"),
                self.form,
                row(self.published, defaults, save, spacing=4),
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
