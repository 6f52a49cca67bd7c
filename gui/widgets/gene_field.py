"""A field for a gene's name, with completion."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QHelpEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QLineEdit, QToolTip

from gui.widgets.basic import tip
from models.expression import Expression

MOST_OFFERED = 50


class GeneField(QLineEdit):
    chosen = Signal(str)

    def __init__(self, placeholder: str = "Type a gene") -> None:
        super().__init__(placeholderText=placeholder)
        self.data: Expression | None = None
        self._offers = QStandardItemModel(self)
        completer = QCompleter(self._offers, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setCompleter(completer)
        completer.activated.connect(self._picked)
        self.textEdited.connect(self._offer)
        self.editingFinished.connect(self._finish)

    def _offer(self, text: str) -> None:
        start = text.strip().casefold()
        if self.data and start:
            rows = {row for name, row in self.data.index.rows.items() if name.startswith(start)}
            self._offers.clear()
            for gene in sorted(self.data.genes[row] for row in rows)[:MOST_OFFERED]:
                offer = QStandardItem(gene)
                offer.setToolTip(tip(self.data.index.describe(gene)))
                self._offers.appendRow(offer)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.data:
            row = self.data.index.find(self.text())
            if row is not None:
                text = self.data.index.describe(self.data.genes[row])
                QToolTip.showText(event.globalPos(), tip(text), self)
                return True
        return super().event(event)

    def _picked(self, name: str) -> None:
        self.setText(name)
        self.setModified(True)
        self._finish()

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.chosen.emit(self.text().strip())

    def show_gene(self, name: str) -> None:
        """Show the project's gene, unless the user is typing another."""
        if not self.isModified() and name != self.text():
            self.setText(name)
