"""What a section of the report is made of."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gui.figures.base import Figure
from gui.figures.export import Exportable
from gui.graph.canvas import Canvas
from gui.theme import LIGHT
from models.arrays import Ints
from models.settings import Paper
from models.table import Table

LEADING = 10


@dataclass(frozen=True)
class Picture:
    stem: str
    caption: str
    kind: type[Figure[Any]] | None  # None is the pathway's canvas
    view: Any
    paper: Paper = field(default_factory=lambda: Paper(height=80))

    def figure(self) -> Exportable:
        if self.kind is None:
            canvas = Canvas(LIGHT)
            canvas.graph.drawing = self.view
            return canvas
        figure = self.kind(LIGHT)
        figure.result = self.view
        return figure


@dataclass(frozen=True)
class Listing:
    stem: str
    caption: str
    table: Table
    rows: Ints | None = None  # those worth showing, where that is not simply the first
    without: tuple[str, ...] = ()  # how the columns start that a page has no room for

    def leading(self) -> Table:
        rows = np.arange(len(self.table)) if self.rows is None else self.rows
        return self.table.take(rows[:LEADING])


Part = str | Picture | Listing
