"""A field for a gene's name, with completion."""

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import QCompleter, QLineEdit

from models.expression import Expression

MOST_OFFERED = 50


class GeneField(QLineEdit):
    chosen = Signal(str)

    def __init__(self, placeholder: str = "Type a gene") -> None:
        super().__init__(placeholderText=placeholder)
        self.data: Expression | None = None
        self._offers = QStringListModel(self)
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
            self._offers.setStringList(sorted(self.data.genes[row] for row in rows)[:MOST_OFFERED])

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
