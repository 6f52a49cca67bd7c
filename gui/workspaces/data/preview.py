"""The matrix as it is analysed."""

from analysis.steps.data import PREPARE
from gui.document import Document
from gui.widgets.basic import column
from gui.widgets.panel import Panel, Prompted
from gui.widgets.table_view import TableView


class Preview(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.table = TableView(document, "expression")
        self.stack = Prompted(self.table)
        self.setLayout(column(self.stack))

    def refresh(self) -> None:
        data = self.document.result(PREPARE)
        if data is None:
            self.stack.prompt(self.document.problem(PREPARE) or "Preparing the data…")
            return
        self.stack.reveal()
        if self.table.is_new(data):
            self.table.show_table(data.table())
