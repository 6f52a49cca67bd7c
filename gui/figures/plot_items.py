"""pyqtgraph's items, mended for paper."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols as SYMBOLS
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QTransform
from PySide6.QtWidgets import QGraphicsGridLayout, QSizePolicy

from gui.theme import Theme

Tick = tuple[float, str]
VERTICAL, HORIZONTAL = 90, 0


class Dots(pg.ScatterPlotItem):
    """On paper, pyqtgraph's own would ignore the scale, and change pens for every point."""

    zoom = 0.0  # the device's units in one of the figure's; 0 on the screen

    def paint(self, painter: QPainter, *more: Any) -> None:
        if not self.zoom:
            super().paint(painter, *more)
            return
        if more[-1] is not None:  # a widget: the copy is only being laid out
            return
        to_device = painter.transform()
        x = self.data["x"] * to_device.m11() + to_device.dx()
        y = self.data["y"] * to_device.m22() + to_device.dy()
        finite = np.isfinite(x + y)
        styles = self._style(["symbol", "size", "pen", "brush"], idx=finite)
        points = np.column_stack([x, y])[finite].tolist()
        painter.resetTransform()
        last_pen = last_brush = None
        for at, symbol, size, pen, brush in zip(points, *styles, strict=True):
            if pen is not last_pen or brush is not last_brush:
                painter.setPen(pen)
                painter.setBrush(brush)
                last_pen, last_brush = pen, brush
            size *= self.zoom
            if symbol == "o":
                painter.drawEllipse(QPointF(*at), size / 2, size / 2)
            else:
                painter.drawPath(QTransform(size, 0, 0, size, *at).map(SYMBOLS[symbol]))


class Axis(pg.AxisItem):
    def updateAutoSIPrefix(self) -> None:
        """No title has a prefix, and pyqtgraph's would typeset it anew at every change of range."""


class PaperAxis(Axis):
    """pyqtgraph replays a recording of its axes, which a device of another resolution would scale."""

    def paint(self, painter: QPainter, *_: Any) -> None:
        if specs := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *specs)


class Plot(pg.GraphicsWidget):
    """A view and two axes. pyqtgraph's own builds a hidden form, and takes three times as long."""

    def __init__(self, axis: type[Axis]) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.vb = pg.ViewBox(enableMenu=False, enableMouse=False)
        self.axis = {side: axis(side, linkView=self.vb) for side in ("left", "bottom")}
        grid = QGraphicsGridLayout()
        grid.setContentsMargins(1, 1, 1, 1)
        grid.setSpacing(0)
        self.setLayout(grid)
        grid.addItem(self.vb, 0, 1)
        grid.addItem(self.axis["left"], 0, 0)
        grid.addItem(self.axis["bottom"], 1, 1)
        for place in range(2):
            grid.setRowPreferredHeight(place, 0)
            grid.setColumnPreferredWidth(place, 0)
            grid.setRowStretchFactor(place, 1 if place else 100)
            grid.setColumnStretchFactor(place, 100 if place else 1)
        for own in self.axis.values():
            own.setZValue(0.5)

    def show_axis(self, side: str, shown: bool) -> None:
        if shown:
            self.axis[side].show()
        else:
            self.axis[side].hide()


def bars(brush: object, **geometry: object) -> pg.BarGraphItem:
    """Bars without an outline."""
    return pg.BarGraphItem(pen=pg.mkPen(None), brush=brush, **geometry)


def guide(theme: Theme, plot: Plot, angle: int, ink: str) -> pg.InfiniteLine:
    """A dashed line across the plot."""
    dashed = theme.pen(ink, width=1.5 if ink == theme.accent else 0.8)
    dashed.setStyle(Qt.PenStyle.DashLine)
    line = pg.InfiniteLine(angle=angle, pen=dashed)
    plot.vb.addItem(line, ignoreBounds=True)
    return line


def thinned(ticks: list[Tick], most: int) -> list[Tick]:
    """Every few of the ticks, so that no more than `most` are left."""
    return ticks[:: math.ceil(len(ticks) / most)]


def sharpen(item: pg.ImageItem) -> None:
    """Give each cell of a heat map many pixels, since viewers blur a small image."""
    box = item.mapRectToParent(item.boundingRect())
    cells = item.image
    for axis in (0, 1):
        cells = cells.repeat(max(1, 600 // cells.shape[axis]), axis)
    item.setImage(cells, levels=item.getLevels(), rect=box)
