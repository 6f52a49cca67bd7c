"""One gene, or one activity, in each sample: points and boxes by group."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from gui.figures.base import CENTRE, Figure, Strip, write
from gui.figures.plot_items import Dots, bars
from gui.theme import colour
from models.arrays import Floats
from models.results.genes import GeneValues
from models.shortening import short_names

AXIS = 48
HALF_BOX = 0.3
FEWEST_FOR_A_BOX = 5


def _across(values: Floats) -> Floats:
    """Places across a box. By rank, in steps of the golden ratio, so that neighbours lie apart."""
    return 1.3 * HALF_BOX * ((np.argsort(np.argsort(values)) * 0.618 + 0.5) % 1 - 0.5)


class GenePlot(Figure[GeneValues]):
    @property
    def shape(self) -> float:
        return 0.9

    def draw(self, result: GeneValues) -> None:
        theme = self.theme
        self._shown = result
        self.ci.addItem(Strip(36, self._paint_heading), row=0, col=0)
        self.axes = self.add_plot(row=1, col=0, y=result.unit)
        self.axes.axis["left"].setWidth(AXIS)
        self.axes.axis["bottom"].setTicks([[]])
        self.axes.axis["bottom"].setHeight(2)
        self.ci.addItem(Strip(32, self._paint_names), row=2, col=0)
        self.ci.layout.setVerticalSpacing(2)
        xs = [i + 0.5 + _across(values) for i, values in enumerate(result.values)]
        if len(result.matched):
            ends = [
                np.column_stack([v[0][result.matched[:, 0]], v[1][result.matched[:, 1]]])
                for v in (xs, result.values)
            ]
            whole = np.isfinite(ends[1]).all(axis=1)
            x, y = (points[whole].ravel() for points in ends)
            pen = theme.pen(theme.muted, opacity=0.35)
            self.axes.vb.addItem(pg.PlotCurveItem(x, y, connect="pairs", pen=pen))
        for i, (x, values) in enumerate(zip(xs, result.values, strict=True)):
            known = ~np.isnan(values)
            if known.sum() >= FEWEST_FOR_A_BOX:
                self._add_box(i + 0.5, values[known], theme.group(i))
            size = 7 if len(values) < 60 else 4.5
            brush = colour(theme.group(i), 0.8)
            self.axes.vb.addItem(Dots(x[known], values[known], size=size, pen=None, brush=brush))
        self._points = np.concatenate(xs), np.concatenate(result.values)
        low, high = np.fmin.reduce(self._points[1]), np.fmax.reduce(self._points[1])
        if np.isfinite(low):
            self.axes.vb.setYRange(low, high, padding=0.07)
        self.axes.vb.setXRange(0, len(xs), padding=0)

    def _add_box(self, x: float, values: Floats, ink: str) -> None:
        """Tukey's: the quartiles, and whiskers to the last values within 1.5 boxes of them."""
        low, middle, high = np.quantile(values, [0.25, 0.5, 0.75])
        near = values[np.abs(values - (low + high) / 2) <= 2 * (high - low)]
        self.axes.vb.addItem(
            bars(colour(ink, 0.16), x=[x], y0=[low], y1=[high], width=2 * HALF_BOX)
        )
        whiskers = [x] * 4, [near.min(), low, high, near.max()]
        median = [x - HALF_BOX, x + HALF_BOX], [middle, middle]
        for line, width in ((whiskers, 1.2), (median, 2.2)):
            pen = self.theme.pen(ink, width)
            self.axes.vb.addItem(pg.PlotCurveItem(*line, connect="pairs", pen=pen))

    def _paint_heading(self, painter: QPainter, box: QRectF) -> None:
        line = QRectF(AXIS, 0, box.width() - AXIS, 19)
        write(painter, line, self._shown.gene, self.theme.text, 14, bold=True, align=CENTRE)
        line = line.translated(0, 17).adjusted(-AXIS / 2, 0, AXIS / 4, 0)
        write(painter, line, self._shown.caption, self.theme.muted, 11, align=CENTRE)

    def _paint_names(self, painter: QPainter, box: QRectF) -> None:
        groups = self._shown.groups
        width = (box.width() - AXIS) / len(groups)
        names = short_names([group.name for group in groups], int(width / 7))
        for i, (group, name) in enumerate(zip(groups, names, strict=True)):
            line = QRectF(AXIS + i * width, 0, width, 17)
            write(painter, line, name, self.theme.group(i), bold=True, align=CENTRE)
            size = f"n = {len(group.samples)}"
            write(painter, line.translated(0, 15), size, self.theme.muted, 11, align=CENTRE)

    def describe(self, at: QPointF) -> str:
        i = self.nearest(self.axes, *self._points, at)
        samples = [sample for group in self._shown.groups for sample in group.samples]
        return "" if i is None else f"{samples[i]}: {self._points[1][i]:.3g}"
