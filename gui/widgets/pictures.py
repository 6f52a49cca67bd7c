"""A workspace's pictures as tabs, each with its figures to save."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QTabWidget

from gui.document import Document
from gui.figures.base import Figure
from gui.widgets.basic import button, holding, row
from gui.widgets.figure_button import SAVE_HELP, FigureDialog
from gui.widgets.panel import Panel, Prompted


class Page(Panel):
    """Figures side by side, by their names and with their shares of the width."""

    def __init__(self, document: Document, figures: dict[str, tuple[Figure[Any], int]]) -> None:
        super().__init__(document)
        self.figures = {name: figure for name, (figure, _) in figures.items()}
        line = row(spacing=0)
        for figure, share in figures.values():
            line.addWidget(figure, share)
        self.stack = Prompted(holding(line))
        self.setLayout(row(self.stack))

    def finding(self) -> tuple[str, str]:
        """With a caution, which may be empty."""
        return "", ""

    def show_in(self, figure: Figure[Any], view: Any) -> None:
        """A figure whose result is still being computed fades."""
        if view is not None:
            figure.show_result(view, self.document.theme)
        figure.set_stale(view is None)


class Pictures(QTabWidget):
    def __init__(self, document: Document, pages: dict[str, Page]) -> None:
        super().__init__()
        self._document = document
        for name, page in pages.items():
            self.addTab(page, name)
        self.save = button("Save figure…", lambda: None, "link", SAVE_HELP)
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._list_figures)
        self.save.setMenu(self._menu)
        self.setCornerWidget(holding(row(self.save, margin=3)))

    @property
    def page(self) -> Page:
        page = self.currentWidget()
        assert isinstance(page, Page)
        return page

    def _save(self, figure: Figure[Any], name: str) -> None:
        FigureDialog(self._document, figure, name.lower(), self).open()

    def _list_figures(self) -> None:
        self._menu.clear()
        for name, figure in self.page.figures.items():
            action = self._menu.addAction(f"{name}…", partial(self._save, figure, name))
            action.setEnabled(figure.isVisible() and not figure.stale)
