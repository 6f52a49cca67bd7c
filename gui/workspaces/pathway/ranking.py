"""The ranked interventions, in either direction, and their charts."""

from PySide6.QtWidgets import QCheckBox, QLineEdit

from analysis.steps.pathway import COURSE, RANKING, STABILITY
from gui.document import Document
from gui.figures.pathway import ChartsFigure, ChartsView
from gui.widgets.basic import choice, column, fill, prose, row, tip
from gui.widgets.figure_button import figure_button
from gui.widgets.panel import Panel, Prompted, ResultPanel
from models.arrays import Flags
from models.monitor import Monitor
from models.results.ranking import Ranking, Stability
from models.results.ranking_table import easier_way, finding, ranking_table
from models.table import Table

SIZES = ("Any size", "One gene", "Two genes", "Three genes")


class RankingPanel(ResultPanel):
    def __init__(self, document: Document) -> None:
        self.direction = choice(lambda i: document.look_at(reverse=bool(i), pushes=()))
        self.direction.setMinimumWidth(240)
        self.sizes = choice(lambda _: self.refresh(), SIZES)
        self.passengers = QCheckBox("Passengers")
        self.passengers.setToolTip(
            tip("Also show rows in which some gene adds next to nothing, as the paper does")
        )
        self.cutoff_field = QLineEdit(placeholderText="Cutoff")
        self.cutoff_field.setToolTip(tip("Hide the rows whose score is below this, such as 0.001"))
        self.cutoff_field.setMaximumWidth(76)
        self._tools = self.direction, self.sizes, self.passengers, self.cutoff_field
        super().__init__(document, RANKING, "interventions", *self._tools)
        self.finding = prose(role="heading")
        self.layout().insertWidget(0, self.finding)  # type: ignore[union-attr]
        self.passengers.toggled.connect(self.follow)
        self.cutoff_field.textChanged.connect(lambda: self.refresh())
        self.table.row_chosen.connect(self._light)
        self._ranking: Ranking | None = None
        self._resampled: Ranking | None = None

    def forget(self) -> None:
        self._ranking = self._resampled = None

    @property
    def cutoff(self) -> float:
        try:
            return float(self.cutoff_field.text().replace(",", "."))
        except ValueError:
            return 0.0

    def _light(self, row: int) -> None:
        pushes = self._ranking.pushed(row) if self._ranking and row >= 0 else ()
        if pushes != self.document.project.pushes:
            self.document.look_at(pushes=pushes)

    def _list(self, ranking: Ranking, stability: Stability | None, keep: Flags) -> None:
        def work(_: Monitor) -> tuple[str, Table]:
            return finding(ranking, stability), ranking_table(ranking, stability)

        def show(ready: tuple[str, Table]) -> None:
            self.finding.setText(ready[0])
            self.table.show_table(ready[1], keep, ranking)

        self.document.start(self, "Listing the interventions", work, show)
        if ranking is not self._ranking:  # the last one's rows must not stand in meanwhile
            self._ranking = ranking
            self.finding.setText("…")
            self.table.clear()

    def refresh(self) -> None:
        document = self.document
        reverse = document.project.reverse
        shown = self.showing("Press Run to find out which genes to push, and which way.")
        for widget in (*self._tools, self.finding):
            widget.setVisible(shown)
        if not (rankings := document.latest(RANKING)):
            return
        fill(
            self.direction,
            [f"Towards {r.route.target_name}" for r in rankings],
            reverse,
        )
        ranking = rankings[reverse]
        stability = document.result(STABILITY)
        size = self.sizes.currentIndex()
        passengers = self.passengers.isChecked()
        if self.table.is_new(ranking, stability, size, passengers, self.cutoff):
            keep = ranking.kept(passengers, self.cutoff)
            if size:
                keep &= ranking.sizes == size
            self._list(ranking, stability, keep)
        # Once for each ranking that is shown, so that Cancel is not overruled.
        current = document.result(RANKING)
        if stability is None and current and self._resampled is not ranking:
            self._resampled = ranking
            document.run(STABILITY)


class ChartsPanel(Panel):
    def __init__(self, document: Document, table: RankingPanel) -> None:
        super().__init__(document)
        self._table = table
        self.text = prose(role="")
        self.figure = ChartsFigure(document.theme)
        self.stack = Prompted(self.figure)
        self.save = figure_button(document, lambda: self.figure, "interventions")
        top = row(self.text, self.save)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.stack, spacing=3))

    def refresh(self) -> None:
        document = self.document
        rankings = self.document.result(RANKING)
        self.save.setVisible(rankings is not None)
        self.text.setText(easier_way(rankings) if rankings else "")
        if rankings is None:
            self.stack.prompt(
                "The charts need a current ranking.", "Run", lambda: document.run(RANKING)
            )
            return
        view = ChartsView(
            rankings,
            document.project.reverse,
            self._table.passengers.isChecked(),
            self._table.cutoff,
            document.result(COURSE) if document.project.pushes else None,
        )
        self.figure.show_result(view, document.theme)
        self.stack.reveal()
