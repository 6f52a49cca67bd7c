"""From the selected target to a pathway in which to simulate it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from analysis.steps.library import SHELF
from analysis.steps.targets import TARGET_DETAIL, TARGETS
from gui.document import Document
from gui.widgets.basic import button, column, label, literal, tip
from gui.widgets.panel import Panel
from models.formats.library import Map

MOST_PATHWAYS = 3
LINK_WIDTH = 280


class ToPathway(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._gene = ""
        self._maps: list[Map] = []
        self.heading = label("Its most disturbed pathways", "heading")
        self.links = [button("", partial(self._open, i), "link") for i in range(MOST_PATHWAYS)]
        for link in self.links:
            link.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.build = button("Build a pathway around this target", self._build, "primary")
        self.setLayout(column(column(self.heading, *self.links, spacing=0), self.build, spacing=4))

    def _open(self, place: int) -> None:
        self.document.open_from_library(self._maps[place].id, keeping=[self._gene])

    def _build(self) -> None:
        self.document.build_around(self._gene)

    def refresh(self) -> None:
        document = self.document
        targets, detail = document.result(TARGETS), document.result(TARGET_DETAIL)
        self.setEnabled(bool(targets and detail))
        if not (targets and detail):
            return
        shelf = document.result(SHELF)
        measured = bool(targets.rows[detail.place] >= 0)
        self._gene = targets.genes[detail.place]
        self._maps = shelf.acted_in(targets.symbols[detail.place]) if shelf and measured else []
        self.heading.setVisible(bool(self._maps))
        for place, link in enumerate(self.links):
            link.setVisible(place < len(self._maps))
        for link, map in zip(self.links, self._maps, strict=False):
            name = link.fontMetrics().elidedText(map.name, Qt.TextElideMode.ElideRight, LINK_WIDTH)
            link.setText(literal(name))
            link.setToolTip(tip(f"Open {map.title}"))
        self.build.setEnabled(measured)
        help = "Its drugged regulators and the changed genes below it, from known edges"
        self.build.setToolTip(tip(help if measured else "The data has no values for it"))
