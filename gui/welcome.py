"""The first screen."""

from functools import partial

from PySide6.QtGui import QIcon

from analysis.examples import EXAMPLES
from gui.document import Document
from gui.files import Files, recent_projects
from gui.widgets.basic import STRETCH, button, card, column, holding, label, row
from gui.widgets.panel import Panel
from resources import resource


class Welcome(Panel):
    def __init__(self, document: Document, files: Files) -> None:
        super().__init__(document)
        self._files = files
        logo = label()
        logo.setPixmap(QIcon(str(resource("icons/coexpath.svg"))).pixmap(64, 64))
        purpose = "Find genes that move together, and the genes to push to move a pathway."
        self.open = card(
            "Open your data…",
            "A table, a GEO file, one file a sample, or a project. Or drop files or a folder here.",
            files.ask_open,
        )
        self.examples = [
            card(f"{e.title} example", e.summary, partial(files.open_example, e)) for e in EXAMPLES
        ]
        self._recent = column(spacing=0)
        page = column(
            row(
                logo,
                column(label("Coexpath", "hero"), label(purpose, "muted"), spacing=0),
                STRETCH,
                spacing=16,
            ),
            row(self.open, *self.examples, spacing=14),
            self._recent,
            label("Coexpath works offline. Your data stays on this computer.", "muted"),
            spacing=24,
        )
        self.setLayout(row(STRETCH, holding(column(STRETCH, page, STRETCH, STRETCH)), STRETCH))

    def refresh(self) -> None:
        while (item := self._recent.takeAt(0)) and (old := item.widget()):
            old.deleteLater()
        if paths := recent_projects():
            self._recent.addWidget(label("Recent projects", "heading"))
        for path in paths:
            self._recent.addWidget(
                button(path.stem[:80], partial(self._files.open, [path]), "link", str(path))
            )
