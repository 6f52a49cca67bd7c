"""How a pair's CoD-B depends on M and k. Dragging across it sets both."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsRectItem

from gui.figures.base import RIGHT, VIRIDIS, Drag, Figure, Strip, write
from gui.figures.plot_items import thinned
from models.results.pair import ChoiceMap
from models.shortening import short_names

ROWS_HEIGHT = 49


@dataclass(frozen=True)
class MapView:
    choices: ChoiceMap
    used: tuple[tuple[int, int], ...]  # each group's M and k
    first_colour: int = 0


class ChoiceMapFigure(Figure[MapView]):
    dragged = Signal(int, int)

    def draw(self, result: MapView) -> None:
        choices = self._choices = result.choices
        self.plots = []
        self._marks = []
        for i, name in enumerate(short_names(choices.groups, 30)):
            ink = self.theme.group(result.first_colour + i)
            is_last = i == len(choices.groups) - 1
            self.ci.addItem(self.heading(name, ink, indent=36), row=2 * i, col=0)
            plot = self.add_plot(row=2 * i + 1, col=0, x="Interval M" if is_last else "", y="k")
            plot.axis["left"].setWidth(36)
            plot.show_axis("bottom", is_last)
            plot.vb.setFixedHeight(ROWS_HEIGHT)
            plot.axis["bottom"].setHeight(38 if is_last else None)
            cod = choices.cod[i]
            rgba = VIRIDIS.map(np.nan_to_num(cod))
            rgba[np.isnan(cod), 3] = 0
            plot.vb.addItem(pg.ImageItem(rgba, levels=(0, 255)))
            plot.vb.setRange(QRectF(0, 0, *cod.shape), padding=0)
            for side, values, most in (
                ("bottom", choices.intervals, 7),
                ("left", choices.orders, 3),
            ):
                ticks = [(n + 0.5, str(value)) for n, value in enumerate(values)]
                plot.axis[side].setTicks([thinned(ticks, most)])
            mark = QGraphicsRectItem(0, 0, 1, 1)
            mark.setPen(self.theme.pen("#ffffff", 2))
            plot.vb.addItem(mark)
            self.plots.append(plot)
            self._marks.append(mark)
        self.ci.addItem(Strip(16, self._paint_scale), row=2 * len(choices.groups), col=0)
        self.ci.layout.setVerticalSpacing(2)
        self.setFixedHeight((ROWS_HEIGHT + 24) * len(choices.groups) + 68)
        self.adjust(result, result)

    def _paint_scale(self, painter: QPainter, box: QRectF) -> None:
        bar = QRectF(box.left() + 96, 4, box.width() - 110, 8)
        painter.fillRect(bar, VIRIDIS.getGradient(bar.topLeft(), bar.topRight()))
        write(painter, QRectF(0, 0, 91, 16), "CoD-B  0", self.theme.muted, size=11, align=RIGHT)
        write(painter, QRectF(bar.right() + 4, 0, 12, 16), "1", self.theme.muted, size=11)

    def adjust(self, old: MapView, new: MapView) -> bool:
        if old.choices is not new.choices:
            return False
        intervals, orders = new.choices.intervals, new.choices.orders
        for mark, (interval, order) in zip(self._marks, new.used, strict=True):
            mark.setVisible(bool(interval <= intervals[-1] and order <= orders[-1]))
            mark.setPos(int(np.abs(intervals - interval).argmin()), int(order - orders[0]))
        return True

    def _cell(self, group: int, at: QPointF) -> tuple[int, int]:
        here = self.plots[group].vb.mapSceneToView(at)
        i, k = np.clip([here.x(), here.y()], 0, np.array(self._choices.cod.shape[1:]) - 1)
        return int(i), int(k)

    def _group(self, at: QPointF) -> int | None:
        if self.result is None:
            return None
        for group, plot in enumerate(self.plots):
            if plot.vb.sceneBoundingRect().contains(at):
                return group
        return None

    def describe(self, at: QPointF) -> str:
        if (group := self._group(at)) is None:
            return ""
        choices = self._choices
        i, k = self._cell(group, at)
        return f"M = {choices.intervals[i]}, k = {choices.orders[k]}: CoD-B {choices.cod[group, i, k]:.2f}"

    def grip(self, at: QPointF) -> Drag | None:
        if (group := self._group(at)) is None:
            return None

        def drag(to: QPointF) -> None:
            i, k = self._cell(group, to)
            self.dragged.emit(int(self._choices.intervals[i]), int(self._choices.orders[k]))

        return drag
