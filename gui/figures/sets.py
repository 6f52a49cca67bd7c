"""Gene sets: the leading ones as dots, and one of them along all genes."""

import math
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from gui.figures.base import CENTRE, RIGHT, Drag, Figure, Strip, write
from gui.figures.plot_items import HORIZONTAL, guide
from gui.theme import COLD, WARM, colour, pen
from models.errors import name_list
from models.results.sets import SET_FDR, SetCourse, SetTest, readable

ROW, MOST_EACH_WAY, FOOT = 17, 12, 50


@dataclass(frozen=True)
class SetsView:
    test: SetTest
    chosen: tuple[str, str] = ("", "")


def _radius(genes: float) -> float:
    return 2 + 5.5 * math.sqrt(min(genes, 500) / 500)


class DotPlot(Figure[SetsView]):
    """Each set's evidence, to the right if it is up and to the left if it is down."""

    set_clicked = Signal(int)

    @property
    def shape(self) -> float:
        return 0.8

    def draw(self, result: SetsView) -> None:
        self._view = result
        self._lines: list[tuple[QRectF, int]] = []
        self._sheet = Strip(None, self._paint)
        self.ci.addItem(self._sheet, row=0, col=0)

    def _paint(self, painter: QPainter, box: QRectF) -> None:
        test, theme = self._view.test, self.theme
        each_way = int(np.clip((box.height() - FOOT) / ROW / 2, 1, MOST_EACH_WAY))
        rows = [*test.leading(True, each_way), *test.leading(False, each_way)[::-1]]
        evidence = -np.log10(np.maximum(test.fdr[rows], 1e-300))
        step = float(10 ** np.floor(np.log10(max(evidence.max(), 2) / 1.5)))
        step *= 2 if evidence.max() > 6 * step else 1
        reach = max(evidence.max(), 2) * 1.12
        left = box.width() * 0.6
        area = QRectF(left, 0, box.width() - left - 4, box.height() - FOOT)
        height = area.height() / len(rows)

        def x_of(value: float) -> float:
            return area.left() + 10 + value / reach * (area.width() - 10)

        self._lines = []
        for place, (row, value) in enumerate(zip(rows, evidence, strict=True)):
            line = QRectF(0, place * height, box.width(), height)
            self._lines.append((line, int(row)))
            if test.key(row) == self._view.chosen and not self.on_paper:
                painter.fillRect(line, colour(theme.tint))
            ink = theme.text if test.called[row] else theme.muted
            name = QRectF(0, line.top(), left - 4, height)
            write(painter, name, readable(test.names[row]), ink, 11, align=RIGHT)
            centre = QPointF(x_of(value), line.center().y())
            painter.setPen(pen(theme.line))
            painter.drawLine(QPointF(x_of(0), centre.y()), centre)
            self._paint_dot(painter, centre, _radius(test.size[row]), test.shift[row] > 0)
        dashed = pen(theme.muted)
        dashed.setStyle(Qt.PenStyle.DashLine)
        painter.setPen(dashed)
        painter.drawLine(QPointF(x := x_of(-math.log10(SET_FDR)), 0), QPointF(x, area.bottom()))
        painter.setPen(pen(theme.muted))
        painter.drawLine(QPointF(x_of(0), area.bottom()), area.bottomRight())
        for tick in np.arange(0, reach, step):
            label = QRectF(x_of(tick) - 20, area.bottom() + 1, 40, 14)
            write(painter, label, f"{tick:g}", theme.muted, 11, align=CENTRE)
        write(
            painter,
            QRectF(left, area.bottom() + 15, area.width(), 15),
            "−log10 FDR",
            theme.text,
            align=CENTRE,
        )
        self._paint_legend(painter, QRectF(4, box.bottom() - 16, box.width(), 16))

    def _paint_dot(self, painter: QPainter, at: QPointF, radius: float, up: bool) -> None:
        """Filled if it is up and open if it is down, for those who cannot tell the colours apart."""
        painter.setPen(pen(WARM if up else COLD, 1.6))
        painter.setBrush(colour(WARM if up else self.theme.paper))
        painter.drawEllipse(at, radius, radius)

    def _paint_legend(self, painter: QPainter, line: QRectF) -> None:
        x = line.left() + 6
        case = self._view.test.groups[1].name
        for text, up in ((f"Up in {case}", True), ("Down", False)):
            self._paint_dot(painter, QPointF(x, line.center().y()), 4, up)
            room = QRectF(x + 9, line.top(), line.width() / 2.6, 16)
            x += 26 + write(painter, room, text, self.theme.text, 11)
        note = f"Size: genes. Dashed: FDR {SET_FDR:g}"
        write(painter, QRectF(x, line.top(), line.right() - x, 16), note, self.theme.muted, 11)

    def _set_at(self, at: QPointF) -> int | None:
        here = self._sheet.mapFromScene(at) if self.result else None
        return (
            next((row for line, row in self._lines if line.contains(here)), None) if here else None
        )

    def describe(self, at: QPointF) -> str:
        if (row := self._set_at(at)) is None:
            return ""
        test = self._view.test
        return f"{test.names[row]}\n{test.size[row]} genes, FDR = {test.fdr[row]:.2g}"

    def grip(self, at: QPointF) -> Drag | None:
        row = self._set_at(at)
        return None if row is None else lambda _: self.set_clicked.emit(row)


class RunningPlot(Figure[SetCourse]):
    @property
    def shape(self) -> float:
        return 0.75

    def draw(self, result: SetCourse) -> None:
        theme = self.theme
        self._course = result
        self.ci.addItem(Strip(36, self._paint_heading), row=0, col=0)
        title = f"Genes, from highest in {result.case} to lowest"
        self.axes = self.add_plot(row=1, col=0, x=title, y="Running enrichment")
        self.axes.axis["left"].setWidth(52)
        # Between its genes the sum falls evenly, and at each it jumps.
        fall = (np.diff(result.places, prepend=-1) - 1) / (result.total - len(result.places))
        before = np.append(0, result.running[:-1]) - fall
        x = np.concatenate([[0], result.places.repeat(2), [result.total]])
        y = np.concatenate([[0], np.column_stack([before, result.running]).ravel(), [0]])
        ink = WARM if y.max() > -y.min() else COLD
        guide(theme, self.axes, HORIZONTAL, theme.muted)
        self.axes.vb.addItem(pg.PlotCurveItem(x, y, pen=theme.pen(ink, 2)))
        low = y.min() - 0.17 * np.ptp(y)
        marks = np.tile([low, low + 0.12 * np.ptp(y)], len(result.places))
        line = theme.pen(theme.text, opacity=0.55)
        self.axes.vb.addItem(
            pg.PlotCurveItem(result.places.repeat(2), marks, connect="pairs", pen=line)
        )
        self.axes.vb.setRange(xRange=(0, result.total), yRange=(low, y.max()), padding=0.03)
        self.ci.addItem(Strip(17, self._paint_leading), row=2, col=0)
        self.ci.layout.setVerticalSpacing(2)

    def _paint_heading(self, painter: QPainter, box: QRectF) -> None:
        line = QRectF(52, 0, box.width() - 52, 19)
        write(painter, line, self._course.name, self.theme.text, 13, bold=True)
        write(painter, line.translated(0, 17), self._course.caption, self.theme.muted, 11)

    def _paint_leading(self, painter: QPainter, box: QRectF) -> None:
        genes = name_list(self._course.leading, max(1, int((box.width() - 150) / 54)))
        write(painter, box.adjusted(6, 0, 0, 0), f"Led by {genes}", self.theme.muted, 11)

    def describe(self, at: QPointF) -> str:
        course = self._course
        i = self.nearest(self.axes, course.places.astype(float), course.running, at)
        return "" if i is None else course.genes[i]
