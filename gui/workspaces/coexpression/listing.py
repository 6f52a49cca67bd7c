"""What the screen and the scans share: their pairs as a table or as a gallery."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from analysis.results import Step
from gui.document import Document
from gui.figures.gallery import GalleryFigure
from gui.widgets.basic import choice
from gui.widgets.panel import ResultPanel
from models.results.pair import Gallery

TABLE, GALLERY, BY_GENE = range(3)
VIEWS = ("Table", "Gallery", "By gene")


class PairListing(ResultPanel):
    def __init__(
        self,
        document: Document,
        steps: tuple[Step[Any], Step[Gallery]],
        stem: str,
        *tools: QWidget,
        by_gene: bool = False,
    ) -> None:
        self.views = choice(
            lambda _: self.refresh(),
            VIEWS if by_gene else VIEWS[:BY_GENE],
            help="The gallery draws the leading pairs as small curves",
        )
        super().__init__(document, steps[0], stem, *tools, self.views)
        self._gallery_step = steps[1]
        self.gallery = GalleryFigure(document.theme)
        self.gallery.picked.connect(self.open_pair)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._scroll.setWidget(self.gallery)
        self.stack.addWidget(self._scroll)

    def finding(self) -> tuple[str, str]:
        """With a caution. Both are empty while there is no current result."""
        raise NotImplementedError

    def open_pair(self, pair: tuple[str, str]) -> None:
        raise NotImplementedError

    def show_gallery(self) -> None:
        """In the table's place, if it is asked for."""
        if self.views.currentIndex() != GALLERY:
            return
        document = self.document
        current = document.result(self._gallery_step)
        self.table.set_filled(False)
        if gallery := current or document.latest(self._gallery_step):
            view = gallery, document.project.pair, document.project.colour_of(gallery.groups[0])
            self.gallery.show_result(view, document.theme)
            self.gallery.set_stale(current is None)
            self.stack.setCurrentWidget(self._scroll)
        else:
            self.stack.prompt(
                "Drawing…" if document.result(self.step) else "Run it again to draw it."
            )
