"""What a section of the report is made of."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gui.figures.base import Figure
from gui.figures.export import Exportable
from gui.graph.canvas import Canvas
from gui.theme import LIGHT
from models.arrays import Ints
from models.settings import Paper
from models.table import Column, Table

LEADING = 10


@dataclass(frozen=True)
class Finding:
    """It stands on the first page, and again at the head of its figures and tables."""

    topic: str
    text: str
    caution: str = ""


@dataclass(frozen=True)
class Method:
    """A paragraph for the methods section."""

    text: str


@dataclass(frozen=True, kw_only=True)
class Picture:
    stem: str
    title: str
    legend: str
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


@dataclass(frozen=True, kw_only=True)
class Listing:
    """A table. The page shows its leading rows, and the workbook has all."""

    stem: str
    title: str
    table: Table
    rows: Ints | None = None  # in the order of their interest, where that is not the table's
    featured: Sequence[int] = ()  # shown wherever they stand, as the finding names them
    without: tuple[str, ...] = ()  # how the columns start that a page has no room for
    on_page: bool = True

    def leading(self) -> Table:
        order = np.arange(len(self.table)) if self.rows is None else self.rows
        featured = np.array(list(dict.fromkeys(self.featured)), dtype=int)
        is_featured = np.isin(order, featured)
        shown = is_featured | (np.cumsum(~is_featured) <= LEADING - len(featured))
        rows = np.concatenate([order[shown], featured[~np.isin(featured, order)]])
        table = self.table.take(rows)
        return Table(tuple(filter(self._has_room, table.columns)))

    def _has_room(self, column: Column) -> bool:
        filled = any(column.shown(row) for row in range(len(column.values)))
        return bool(column.label) and filled and not column.name.startswith(self.without)


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]


Part = str | Finding | Method | Picture | Listing


def numbered(stem: str, place: int) -> str:
    """Of several files of a kind, the first has no number."""
    return f"{stem}-{place + 1}" if place else stem
