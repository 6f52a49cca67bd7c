"""The library's pathways, to search and to open."""

from collections.abc import Callable
from functools import cached_property

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QTableView

from analysis.steps.data import PREPARE
from analysis.steps.library import SHELF
from gui.document import Document
from gui.files import Files
from gui.widgets.basic import button, column, label, prose
from gui.widgets.panel import Panel, Prompted
from gui.widgets.table_view import TableView
from models.results.library import Shelf


class LibraryPanel(Panel):
    def __init__(
        self, document: Document, files: Files, draw: Callable[[], None], back: Callable[[], None]
    ) -> None:
        super().__init__(document)
        self.search = QLineEdit(placeholderText="Find by name, id or gene", clearButtonEnabled=True)
        self.search.setMinimumWidth(200)
        self.search.textChanged.connect(self.follow)
        self.search.returnPressed.connect(self._open_first)
        self.back = button("← Back", back, help="To the pathway that is open")
        self.draw = button("Draw your own", draw)
        self.open_file = button("Open a file…", files.ask_pathway, help="GPML, KGML, SIF and more")
        title = label("Pathway library", "title")
        tools = self.back, title, self.search, self.draw, self.open_file
        self.table = TableView(document, "pathways", *tools)
        self.table.search.hide()  # it could not find a gene that is not shown
        view = self.table.view
        view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        view.horizontalHeader().setStretchLastSection(True)
        view.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        view.clicked.connect(self._open)
        enter = QShortcut(QKeySequence("Return"), view, context=Qt.ShortcutContext.WidgetShortcut)
        enter.activated.connect(lambda: self._open(view.currentIndex()))
        self.finding = prose()
        self.stack = Prompted(view)
        layout = column(self.table, self.finding, self.stack, margin=6)
        layout.setStretchFactor(self.stack, 1)
        self.setLayout(layout)

    @cached_property
    def _unordered(self) -> Shelf:
        return Shelf.by_name()

    def _open(self, index: QModelIndex) -> None:
        if index.isValid() and not self.stack.currentIndex():
            model = self.table.model
            self.document.open_from_library(model.table["id"].shown(model.rows[index.row()]))

    def _open_first(self) -> None:
        self._open(self.table.model.index(0, 0))

    def _symbols(self, words: list[str]) -> dict[str, str]:
        """The human symbol for each word, be it an alias or a mouse's gene."""
        symbols = {word: word.upper() for word in words}
        if data := self.document.result(PREPARE):
            for word in words:
                if (row := data.index.find(word)) is not None:
                    symbols[word] = data.index.human_symbol(row)
        return symbols

    def refresh(self) -> None:
        document = self.document
        self.back.setVisible(any(pathway.nodes for pathway in document.project.pathways))
        if document.project.grouping is None:
            shelf, order = self._unordered, "With two groups, the most disturbed would come first."
        elif ordered := document.result(SHELF):
            shelf, order = ordered, ordered.finding
        elif problem := document.problem(SHELF):
            shelf, order = self._unordered, problem
        else:
            self.stack.prompt("Finding the most disturbed pathways…")
            return
        self.finding.setText(f"Click a pathway to open it. {order}")
        query = self.search.text()
        if self.table.is_new(shelf, query):
            keep = shelf.matching(query, self._symbols(query.split()))
            self.table.show_table(shelf.table(), keep)
        if self.table.model.rowCount():
            self.stack.reveal()
        else:
            self.stack.prompt(
                "No pathway has that name, id or gene.", "Show all", self.search.clear
            )
