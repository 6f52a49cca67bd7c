"""The first screen."""

from functools import partial

from PySide6.QtGui import QIcon

from analysis.examples import FEATURED
from gui.document import Document
from gui.files import Files, recent_projects
from gui.widgets.basic import STRETCH, button, card, column, holding, label, row
from gui.widgets.panel import Panel
from resources import resource

SPACING = 14


class Welcome(Panel):
    def __init__(self, document: Document, files: Files) -> None:
        super().__init__(document)
        self._files = files
        logo = label()
        logo.setPixmap(QIcon(str(resource("icons/coexpath.svg"))).pixmap(64, 64))
        purpose = (
            "From an expression file to the genes that change, drive the disease, and have a drug."
        )
        self.open = card(
            "Open your data…",
            "A table, a GEO file, one file a sample, or a project. Or drop files or a folder here.",
            files.ask_open,
        )
        self.open.setFixedSize(3 * self.open.width() + 2 * SPACING, 84)
        self.examples = [
            card(e.question, f"{e.title}: {e.summary}", partial(files.open_example, e), height=132)
            for e in FEATURED
        ]
        self._recent = column(spacing=0)
        page = column(
            row(
                logo,
                column(label("Coexpath", "hero"), label(purpose, "muted"), spacing=0),
                STRETCH,
                spacing=16,
            ),
            self.open,
            column(
                label("Or start from an example", "heading"), row(*self.examples, spacing=SPACING)
            ),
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
