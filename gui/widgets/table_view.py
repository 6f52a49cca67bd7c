"""The shared table: it sorts numbers as numbers, filters, copies and exports."""

import io
import re
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QHeaderView, QLineEdit, QTableView, QWidget

from analysis.steps.data import PREPARE
from gui.document import Document, Topic
from gui.widgets.basic import STRETCH, ask_save, button, column, label, row, tip
from models.arrays import Flags, Ints
from models.errors import count
from models.table import Table, Text, sorted_rows
lazy from models.formats.tables import print_table, write_table

Index = QModelIndex | QPersistentModelIndex
INSTANT_ROWS = 50_000
MOST_COPIED = 2_000_000  # cells
MOST_DESCRIBED = 12  # words of a cell
TABLE_KINDS = {
    ".xlsx": "Excel workbook",
    ".tsv": "Tab-separated table",
    ".csv": "Comma-separated table",
}
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
DISPLAY = int(Qt.ItemDataRole.DisplayRole)
ALIGNMENT = int(Qt.ItemDataRole.TextAlignmentRole)
TOOLTIP = int(Qt.ItemDataRole.ToolTipRole)


class TableModel(QAbstractTableModel):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self._document = document
        self.show(Table(()), np.arange(0))

    def show(self, table: Table, rows: Ints) -> None:
        self.beginResetModel()
        self.table = table
        self.rows = rows
        self.columns = [column for column in table.columns if column.label]
        self.endResetModel()

    def refill(self, table: Table) -> None:
        """New values in the same cells, which leaves the scrolling and the selection alone."""
        self.table = table
        self.columns = [column for column in table.columns if column.label]
        self.dataChanged.emit(
            self.index(0, 0), self.index(len(self.rows) - 1, len(self.columns) - 1)
        )

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return self.columns[index.column()].shown(int(self.rows[index.row()]))
        if role == TOOLTIP:
            return tip(self._explanation(index)) or None
        return self._alignment(index.column()) if role == ALIGNMENT else None

    def _explanation(self, index: Index) -> str:
        """A cell that may be cut short in full, and the full names of the first genes in it."""
        text = self.data(index)
        names = []
        item = self.columns[index.column()]
        data = self._document.latest(PREPARE)
        if data and isinstance(item.values, Text) and item.name != "sample":
            words = list(dict.fromkeys(re.findall(r"\w[\w.-]*", text)))[:MOST_DESCRIBED]
            rows = data.index.rows
            genes = [word for word in words if word in rows and data.genes[rows[word]] == word]
            names = [name for gene in genes if (name := data.index.describe(gene)) != gene]
        return "\n".join([text, *names] if len(text) > 24 else names)

    def _alignment(self, section: int) -> Qt.AlignmentFlag:
        return LEFT if isinstance(self.columns[section].values, Text) else RIGHT

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        if role == DISPLAY:
            return self.columns[section].label
        if role == TOOLTIP:
            return tip(self.columns[section].help)
        return self._alignment(section) if role == ALIGNMENT else None


class TableView(QWidget):
    """`tools` stand at the left of its top line. Rows are numbered as in the table given."""

    row_chosen = Signal(int)  # -1 for none

    def __init__(self, document: Document, stem: str, *tools: QWidget) -> None:
        super().__init__()
        self._document = document
        self.stem = stem
        self._made_from: tuple[object, ...] = ()
        self._table = Table(())
        self._keep: Flags | None = None
        self._subject: object = None
        self._same_subject = False
        self.model = TableModel(self, document)
        self.view = QTableView(showGrid=False, wordWrap=False)
        self.view.setModel(self.model)
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.view.setTabKeyNavigation(False)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.view.verticalHeader().setDefaultSectionSize(23)
        self.view.selectionModel().currentRowChanged.connect(self._moved)
        self.header = self.view.horizontalHeader()
        self.header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.header.setSortIndicatorShown(True)
        self.header.setSortIndicatorClearable(True)
        self.header.setHighlightSections(False)
        self.header.sortIndicatorChanged.connect(self._arrange)
        self.search = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.search.setMaximumWidth(140)
        self.search.textChanged.connect(self._arrange)
        self.counter = label(role="muted")
        self.export_button = button(
            "Export…", self._export, help="Save the rows shown, at full precision"
        )
        QShortcut(
            QKeySequence.StandardKey.Copy, self.view, self._copy, Qt.ShortcutContext.WidgetShortcut
        )
        self._tools = row(*tools, STRETCH, self.counter, self.search, self.export_button)
        self.setLayout(column(self._tools, self.view))

    def lead_with(self, text: QWidget) -> None:
        """For a table without tools: let a text take their room."""
        self._tools.takeAt(0)
        self._tools.insertWidget(0, text, 1)

    def set_filled(self, filled: bool) -> None:
        for widget in (self.counter, self.search, self.export_button):
            widget.setVisible(filled)

    def set_stale(self, stale: bool) -> None:
        """While its successor is computed, a table keeps its place but cannot be used."""
        for widget in (self.view, self.export_button):
            widget.setEnabled(not stale)

    def is_new(self, *made_from: object) -> bool:
        """Whether these differ from what it was last asked about, so that a new table is due."""
        same = len(made_from) == len(self._made_from) and all(
            new is old or (isinstance(new, int | float | str) and new == old)
            for new, old in zip(made_from, self._made_from, strict=True)
        )
        self._made_from = made_from
        return not same

    def clear(self) -> None:
        self.view.selectionModel().clear()
        self._document.runner.cancel(self)
        self._subject = None
        self._same_subject = False
        self._show(Table(()), np.arange(0))

    def forget(self) -> None:
        self._made_from = ()
        self._table = Table(())
        self._keep = None
        if self.model.table.columns:
            self.clear()
        with QSignalBlocker(self.header):
            self.header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.view.horizontalScrollBar().setValue(0)

    def show_table(self, table: Table, keep: Flags | None = None, subject: object = None) -> None:
        """Show the rows marked in `keep`. While the subject stays, so does the selected row."""
        labels = [[c.label for c in each.columns] for each in (table, self._table)]
        self._same_subject = (
            subject is not None and subject is self._subject and labels[0] == labels[1]
        )
        if subject is None or subject is not self._subject:
            self.view.selectionModel().clear()
        self._table = table
        self._keep = keep
        self._subject = subject
        if len(labels[0]) != len(labels[1]):
            self.header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._arrange()

    def _arrange(self) -> None:
        table = self._table
        keep = self._keep
        query = self.search.text()
        shown = [column for column in table.columns if column.label]
        section = self.header.sortIndicatorSection()
        descending = self.header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder

        def work(_: object) -> Ints:
            rows = np.flatnonzero(table.matching(query) & (True if keep is None else keep))
            return (
                sorted_rows(shown[section], rows, descending) if 0 <= section < len(shown) else rows
            )

        if len(table) > INSTANT_ROWS:
            if self.model.table is not table and not self._same_subject:
                self._show(table, np.arange(0))
            self._document.start(
                self, f"Sorting the {self.stem}", work, lambda rows: self._show(table, rows)
            )
        else:
            self._document.runner.cancel(self)
            self._show(table, work(None))

    def _show(self, table: Table, rows: Ints) -> None:
        if self._same_subject and np.array_equal(rows, self.model.rows):
            self.model.refill(table)
            return
        chosen = self.chosen
        scroll = self.view.verticalScrollBar().value()
        self.model.show(table, rows)
        self._fit_columns()
        total = count(len(table), "row")
        self.counter.setText(total if len(rows) == len(table) else f"{len(rows):,} of {total}")
        if chosen >= 0 and not self.choose(chosen):
            self.row_chosen.emit(-1)
        if self._same_subject:
            self.view.verticalScrollBar().setValue(scroll)

    def _fit_columns(self) -> None:
        """By the first rows only: Qt's own fitting asks for every cell's every role."""
        metrics = self.view.fontMetrics()
        rows = self.model.rows[: max(1, min(40, 600 // max(1, len(self.model.columns))))].tolist()
        for section, item in enumerate(self.model.columns):
            cells = [*item.label.split("\n"), *(item.shown(row) for row in rows)]
            width = max(metrics.horizontalAdvance(cell[:80]) for cell in set(cells))
            self.header.resizeSection(section, min(width + 22, 380))

    @property
    def chosen(self) -> int:
        current = self.view.currentIndex()
        return int(self.model.rows[current.row()]) if current.isValid() else -1

    def choose(self, row: int) -> bool:
        places = np.flatnonzero(self.model.rows == row)
        if len(places):
            self.view.selectRow(int(places[0]))
            self.view.horizontalScrollBar().setValue(0)
        return bool(len(places))

    def selected(self) -> Ints:
        ranges = self.view.selectionModel().selection()
        places = [
            np.arange(ranges.at(i).top(), ranges.at(i).bottom() + 1) for i in range(ranges.count())
        ]
        return self.model.rows[np.unique(np.concatenate([np.arange(0), *places]))]

    def select(self, rows: Ints) -> None:
        selection = QItemSelection()
        places = np.flatnonzero(np.isin(self.model.rows, rows)).tolist()
        for place in places:
            selection.select(
                self.model.index(place, 0), self.model.index(place, len(self.model.columns) - 1)
            )
        self.view.selectionModel().select(
            selection, QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        if places:
            self.view.scrollTo(self.model.index(places[0], 0))

    def visible(self) -> Ints:
        first = max(self.view.rowAt(0), 0)
        return self.model.rows[first : first + self.view.viewport().height() // 23 + 1]

    def _moved(self) -> None:
        self.row_chosen.emit(self.chosen)

    def _copy(self) -> None:
        table = self.model.table
        rows = self.selected()
        if len(rows) * len(table.columns) > MOST_COPIED:
            self._document.report(
                Topic.EXPORT, "That is too much for the clipboard. Export the table."
            )
            return
        text = io.StringIO()
        self._document.start(
            QApplication.clipboard(),
            "Copying",
            lambda monitor: print_table(table.take(rows), text, monitor=monitor),
            lambda _: QApplication.clipboard().setText(text.getvalue()),
        )

    def _export(self) -> None:
        table = self.model.table
        rows = self.model.rows
        if table.columns and (path := ask_save(self, "Export the table", self.stem, TABLE_KINDS)):
            self._document.write(path, lambda monitor: write_table(table.take(rows), path, monitor))
