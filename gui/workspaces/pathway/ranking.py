"""The ranked interventions, in either direction, and their charts."""

from PySide6.QtWidgets import QCheckBox, QLineEdit

from analysis.steps.pathway import COST, COURSE, RANKING, SINGLES, STABILITY, VERDICT, ranked_first
from gui.document import Document
from gui.figures.pathway import ChartsFigure, ChartsView
from gui.widgets.basic import button, choice, column, fill, prose, row, tip
from gui.widgets.figure_button import figure_button
from gui.widgets.panel import Panel, Prompted, ResultPanel
from gui.widgets.pin import PinButton
from models.arrays import Flags
from models.errors import sentences
from models.results.ranking import Ranking, Stability
from models.results.ranking_table import easier_way, pair_note, ranking_table, stability_note
from models.shortening import short_names
from models.table import Table

SIZES = {"One gene": 1, "Two genes": 2, "Three genes": 3, "Any size": 0}
MOST_UNASKED_SECONDS = 30
FAVOURS_LEADERS = (
    "The search tried mostly combinations of the best single pushes, which favours them."
)


def pathway_finding(document: Document) -> tuple[str, str]:
    project = document.project
    if not project.pathway.nodes:
        return "Choose a pathway, to simulate which push would take it back to normal.", ""
    verdict = document.result(VERDICT)
    if verdict is None:
        waits = project.published_pathway and not document.task(RANKING)
        return document.problem(COST) or ("Press Run to rank the pushes." if waits else ""), ""
    rankings = document.result(RANKING)
    note = stability_note(rankings[project.reverse], document.result(STABILITY)) if rankings else ""
    return verdict.text, sentences(verdict.control, note)


class RankingPanel(ResultPanel):
    def __init__(self, document: Document) -> None:
        self.direction = choice(lambda i: document.look_at(reverse=bool(i), pushes=()))
        self.direction.setMinimumWidth(170)
        self.sizes = choice(lambda _: self.refresh(), list(SIZES))
        self.passengers = QCheckBox("Passengers")
        self.passengers.setToolTip(
            tip("Also show rows in which some gene adds next to nothing, as the paper does")
        )
        self.cutoff_field = QLineEdit(placeholderText="Cutoff")
        self.cutoff_field.setToolTip(tip("Hide the rows whose score is below this, such as 0.001"))
        self.cutoff_field.setMaximumWidth(76)
        self.resample = button(
            "Check stability",
            lambda: document.run(STABILITY),
            help="Rank the leading rows again on resampled and on shuffled samples",
        )
        self.pin = PinButton(document, "pushes", lambda: document.project.pushes)
        tools = self.direction, self.sizes, self.passengers, self.cutoff_field, self.resample
        super().__init__(document, RANKING, "interventions", *tools, self.pin)
        self.pairs = prose(role="")
        self.table.layout().insertWidget(1, self.pairs)  # type: ignore[union-attr]
        self.passengers.toggled.connect(self.follow)
        self.cutoff_field.textChanged.connect(lambda: self.refresh())
        self.table.row_chosen.connect(self._light)
        self._listing = False
        self._ranking: Ranking | None = None
        self._followed_up: Ranking | None = None

    def forget(self) -> None:
        self._ranking = self._followed_up = None

    @property
    def with_passengers(self) -> bool:
        return self.passengers.isChecked() and self.document.project.published_pathway

    @property
    def cutoff(self) -> float:
        if not self.document.project.published_pathway:
            return 0.0
        try:
            return float(self.cutoff_field.text().replace(",", "."))
        except ValueError:
            return 0.0

    def _light(self, row: int) -> None:
        pushes = self._ranking.pushed(row) if self._ranking and row >= 0 else ()
        if pushes != self.document.project.pushes and not self._listing:
            self.document.look_at(pushes=pushes)

    def _list(self, ranking: Ranking, stability: Stability | None, keep: Flags) -> None:
        def show(table: Table) -> None:
            pushes = self.document.project.pushes
            self._listing = True
            self.table.show_table(table, keep, ranking)
            self._listing = False
            if pushes and not self.table.choose(ranking.row_of(pushes)):
                self._light(-1)

        self.document.start(
            self, "Listing the interventions", lambda _: ranking_table(ranking, stability), show
        )
        if ranking is not self._ranking:  # the last one's rows must not stand in meanwhile
            self._ranking = ranking
            self._listing = True
            self.table.clear()
            self._listing = False

    def _follow_up(self, ranking: Ranking) -> None:
        """Start what comes next, once for each ranking, so that Cancel is not overruled."""
        document = self.document
        if self._followed_up is ranking:
            return
        if self.step is SINGLES and (cost := document.result(COST)):
            self._followed_up = ranking
            if cost.seconds < MOST_UNASKED_SECONDS:
                document.run(RANKING, asked=False)
        elif document.project.published_pathway and document.result(RANKING) is not None:
            self._followed_up = ranking
            if document.result(STABILITY) is None:
                document.run(STABILITY)

    def refresh(self) -> None:
        document = self.document
        project = document.project
        current = document.result(RANKING)
        self.step = RANKING if current else ranked_first(project)
        invitation = "Press Run to find out which genes to push, and which way."
        shown = self.showing(invitation if project.published_pathway else "")
        size = SIZES[self.sizes.currentText()]
        for widget in (self.direction, self.sizes, self.pin):
            widget.setVisible(shown)
        for paper_tool in (self.passengers, self.cutoff_field):
            paper_tool.setVisible(shown and project.published_pathway)
        stability = document.result(STABILITY)
        self.resample.setVisible(self.step is RANKING and shown and stability is None)
        rankings = document.latest(self.step) if shown else None
        ranking = rankings[project.reverse] if rankings else None
        note = pair_note(ranking) if ranking else ""
        if self.step is SINGLES:
            note = (
                "Searching the combinations…" if document.task(RANKING) else "Press Run for these."
            )
        self.pairs.setText(note)
        self.pairs.setVisible(bool(ranking and note and size != 1))
        if not (rankings and ranking):
            return
        names = short_names([way.route.target_name for way in rankings], 14)
        fill(self.direction, [f"Towards {name}" for name in names], project.reverse)
        if self.table.is_new(ranking, stability, size, self.with_passengers, self.cutoff):
            keep = ranking.kept(self.with_passengers, self.cutoff)
            self._list(ranking, stability, keep & (ranking.sizes == size) if size else keep)
        self._follow_up(ranking)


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
        if rankings is None:
            self.text.clear()
            self.stack.prompt(
                "The charts need a current ranking.", "Run", lambda: document.run(RANKING)
            )
            return
        self.text.setText(easier_way(rankings) if rankings[0].complete else FAVOURS_LEADERS)
        view = ChartsView(
            rankings,
            document.project.reverse,
            self._table.with_passengers,
            self._table.cutoff,
            document.result(COURSE) if document.project.pushes else None,
        )
        self.figure.show_result(view, document.theme)
        self.stack.reveal()
