"""Names beside points, placed anew at each zoom so that none hides another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF, QPainter
from PySide6.QtWidgets import QGraphicsWidget

from gui.figures.base import CENTRE, write
from gui.theme import Theme, colour, font, pen
from models.arrays import Floats

MOST_TRIED = 80
CROWD = 300  # with so many points in view, only the needed names are tried
CROWDED_GAP = 20  # a name would rather move so far than cover a point
HEIGHT = 13
TEXT_SIZE = 11
SIDES = np.array([(0, -1), (1, 0), (-1, 0), (0, 1), (0.8, -1), (-0.8, -1), (0.8, 1), (-0.8, 1)])
GAPS = (0, 12, 26, 42)  # a name that is needed moves away, on a line, until it has room


class Labels(QGraphicsWidget):
    """The first `needed` names in view may cover other points; the rest appear where there is room."""

    def __init__(self, box: pg.ViewBox, theme: Theme) -> None:
        super().__init__(box)
        self._box = box
        self._theme = theme
        self.setZValue(10)
        box.sigResized.connect(self._fill_box)
        self.name(names=(), places=np.empty((0, 2)), sizes=np.empty(0), needed=0)

    def _fill_box(self) -> None:
        self.resize(self._box.size())

    def name(self, names: Sequence[str], places: Floats, sizes: Floats, needed: int) -> None:
        self._names = names
        self._places = places
        self._radii = sizes / 2
        self._needed = needed
        self._placed_for: object = None
        self.update()

    def placed(self) -> list[tuple[str, QRectF]]:
        """Each name that has room, on the side of its point where it covers the fewest others."""
        view = self._box.childTransform()
        room = np.array(self.size().toTuple())
        pixels = self._places * [view.m11(), view.m22()] + [view.dx(), view.dy()]
        in_view = np.flatnonzero(((pixels > 0) & (pixels < room)).all(axis=1))
        xs, ys = np.ascontiguousarray(pixels[in_view].T)
        margins = 0.7 * self._radii[in_view]
        tried = MOST_TRIED if len(in_view) < CROWD else self._needed
        metrics = QFontMetricsF(font(TEXT_SIZE, bold=True))
        labels: list[tuple[str, QRectF]] = []
        self._leaders: list[tuple[QPointF, QPointF]] = []
        for i in in_view[:tried].tolist():
            needed = len(labels) < self._needed
            width = min(metrics.horizontalAdvance(self._names[i]), 150) + 4
            half = np.array([width, HEIGHT]) / 2
            gaps = np.repeat(GAPS if needed else GAPS[:1], len(SIDES))
            sides = np.resize(SIDES, (len(gaps), 2))
            centres = pixels[i] + sides * (half + self._radii[i] + gaps[:, None])
            reach = np.abs(centres - pixels[i]).max(axis=0) + half + margins.max()
            near = (np.abs(xs - pixels[i, 0]) < reach[0]) & (np.abs(ys - pixels[i, 1]) < reach[1])
            across = np.abs(centres[:, :1] - xs[near]) < half[0] + margins[near]
            down = np.abs(centres[:, 1:] - ys[near]) < half[1] + margins[near]
            covered = np.count_nonzero(across & down, axis=1)
            for side in np.argsort(covered + gaps / CROWDED_GAP, kind="stable"):
                left, top = centres[side] - half
                box = QRectF(left, top, width, HEIGHT)
                if not self.rect().contains(box):
                    continue
                if any(box.intersects(other) for _, other in labels):
                    continue
                if needed or not covered[side]:
                    labels.append((self._names[i], box))
                    if gaps[side]:
                        end = np.clip(pixels[i], centres[side] - half, centres[side] + half)
                        self._leaders.append((QPointF(*pixels[i]), QPointF(*end)))
                    break
        return labels

    def paint(self, painter: QPainter, *_: Any) -> None:
        view = self._box.childTransform(), self.size()
        if view != self._placed_for:
            self._placed_for, self._labels = view, self.placed()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(self._theme.text, 0.7, 0.7))
        for leader in self._leaders:
            painter.drawLine(*leader)
        for rank, (name, box) in enumerate(self._labels):
            painter.fillRect(box, colour(self._theme.paper, 0.72))
            leading = rank < self._needed
            ink = self._theme.text if leading else self._theme.muted
            write(painter, box, name, ink, size=TEXT_SIZE, bold=leading, align=CENTRE)
