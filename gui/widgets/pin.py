"""Pinning what is in view, for the report to feature."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from gui.document import Document
from gui.widgets.basic import button, literal, row, tip
from gui.widgets.panel import Panel
from models.pathway import LEVEL_NAMES

NAMES: dict[str, Callable[[Any], str]] = {
    "genes": str,
    "targets": str,
    "pairs": "–".join,
    "pushes": lambda pushes: " + ".join(f"{gene} {LEVEL_NAMES[level]}" for gene, level in pushes),
}
WITHOUT_PINS = "Without pins, the report features the best that beat chance."


class PinButton(Panel):
    """`kind` is a field of Pins, and `in_view` gives the item that is selected, if any is."""

    def __init__(self, document: Document, kind: str, in_view: Callable[[], Any]) -> None:
        super().__init__(document)
        self._kind = kind
        self._in_view = in_view
        self.button = button("Pin", lambda: self._toggle(in_view()))
        self.button.setCheckable(True)
        self.button.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.button.customContextMenuRequested.connect(self._offer_unpinning)
        self.setLayout(row(self.button))

    def _toggle(self, item: Any) -> None:
        pins = self.document.project.pins
        if item:
            action = "Unpin" if pins.holds(self._kind, item) else "Pin"
            label = f"{action} {NAMES[self._kind](item)}"
            self.document.change(label, pins=pins.toggled(self._kind, item))

    def _offer_unpinning(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for item in getattr(self.document.project.pins, self._kind):
            menu.addAction(literal(f"Unpin {NAMES[self._kind](item)}"), partial(self._toggle, item))
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def refresh(self) -> None:
        item = self._in_view()
        pinned = getattr(self.document.project.pins, self._kind)
        name = NAMES[self._kind]
        self.button.setEnabled(bool(item))
        self.button.setChecked(item in pinned)
        self.button.setText("Pinned" if item in pinned else "Pin")
        action = f"Feature {name(item)} in the report." if item else "Select a row to pin it."
        listed = f"Pinned: {', '.join(map(name, pinned))}. Right-click to unpin."
        self.button.setToolTip(tip(f"{action} {listed if pinned else WITHOUT_PINS}"))
