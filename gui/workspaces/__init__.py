"""The workspaces, in the order of the work. Each gives a central picture and its docks."""

from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from gui.document import Place


@dataclass(frozen=True)
class Workspace:
    name: Place
    centre: QWidget
    side: tuple[str, QWidget]  # the settings beside the picture, and their title
    below: tuple[str, QWidget] | None = None  # the results under it
    top: QWidget | None = None  # its finding
    below_share: float = 0.38  # of the window's height
