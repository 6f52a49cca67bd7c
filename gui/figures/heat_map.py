"""A clustered heat map with its trees, group bars, names and colour bar."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QImage, QPainter, QPolygonF

from gui.figures.base import CENTRE, RIGHT, Drag, Figure, Strip, write
from gui.theme import COLD, WARM, colour, font, pen
from models.arrays import Floats
from models.results.genes import HeatMap
from models.shortening import short_names

SHADES = pg.ColorMap(None, ["#0b4f43", COLD, "#f7f7f7", WARM, "#6b0f42"])
EXTREME = 3  # standard deviations
TREE, BAR, FOOT = 26, 15, 22
SMALLEST_TEXT = 8
MOST_NAMED_SAMPLES = 24


def _picture(values: Floats, sharp: bool) -> QImage:
    rgba = SHADES.map(np.clip(values / EXTREME / 2 + 0.5, 0, 1))
    for axis in (0, 1) if sharp else ():  # viewers blur a small image
        rgba = rgba.repeat(max(1, 600 // rgba.shape[axis]), axis)
    height, width = rgba.shape[:2]
    return QImage(rgba.tobytes(), width, height, QImage.Format.Format_RGBA8888).copy()


class HeatMapFigure(Figure[HeatMap]):
    gene_clicked = Signal(str)

    @property
    def shape(self) -> float:
        return (
            float(np.clip((12 * len(self.result.genes) + 100) / 410, 0.6, 2.4))
            if self.result
            else 1
        )

    def draw(self, result: HeatMap) -> None:
        self._map = result
        self._cells = _picture(result.values, self.on_paper)
        self._scale = _picture(np.linspace(-EXTREME, EXTREME, 60)[None], self.on_paper)
        self._area = QRectF()
        self._sheet = Strip(None, self._paint)
        self.ci.addItem(self._sheet, row=0, col=0)

    def _paint_tree(self, painter: QPainter, x: Floats, y: Floats) -> None:
        painter.setPen(pen(self.theme.muted, 0.8))
        for fork in np.stack([x, y], axis=-1).tolist():
            painter.drawPolyline(QPolygonF([QPointF(*corner) for corner in fork]))

    def _paint(self, painter: QPainter, box: QRectF) -> None:
        shown, theme = self._map, self.theme
        rows, columns = shown.values.shape
        metrics = QFontMetricsF(font(11))
        below = FOOT
        if columns <= MOST_NAMED_SAMPLES and box.height() > 13 * rows + 150:
            below += int(min(max(map(metrics.horizontalAdvance, shown.samples)), 90)) + 6
        height = box.height() - TREE - BAR - below - 3
        size = int(min(height / rows + 0.8, 11))
        names = max(map(metrics.horizontalAdvance, shown.genes)) if size >= SMALLEST_TEXT else 0
        width = min(box.width() - TREE - min(names, 130) - 8, 70 * columns)
        area = self._area = QRectF(TREE + 2, TREE + BAR + 3, width, height)
        area.translate((box.width() - area.right() - min(names, 130) - 6) / 2, 0)
        across, down = width / columns, height / rows
        painter.drawImage(area, self._cells)
        places, heights = shown.gene_tree
        self._paint_tree(
            painter, area.left() - 2 - heights * (TREE - 2), area.top() + places * down
        )
        places, heights = shown.sample_tree
        self._paint_tree(painter, area.left() + places * across, TREE - heights * (TREE - 2))
        self._paint_groups(painter, across)
        for row, gene in enumerate(shown.genes if names else ()):
            line = QRectF(area.right() + 4, area.top() + (row + 0.5) * down - 8, 134, 16)
            write(painter, line, gene, theme.text, size)
        if below > FOOT:
            painter.save()
            painter.translate(area.bottomLeft())
            painter.rotate(-90)
            for column, sample in enumerate(shown.samples):
                line = QRectF(FOOT - below, column * across, below - FOOT - 4, across)
                write(painter, line, sample, theme.muted, int(min(across, 10)), align=RIGHT)
            painter.restore()
        self._paint_scale(painter, QRectF(area.left(), box.bottom() - 16, width, 16), bool(names))

    def _paint_groups(self, painter: QPainter, across: float) -> None:
        left = self._area.left()
        room = int(min(size for _, size in self._map.groups) * across / 7)
        names = short_names([name for name, _ in self._map.groups], room)
        for i, (name, (_, size)) in enumerate(zip(names, self._map.groups, strict=True)):
            bar = QRectF(left, TREE + 1, size * across, BAR)
            painter.fillRect(bar, colour(self.theme.group(i)))
            write(painter, bar, name, self.theme.paper, 11, bold=True, align=CENTRE)
            if i:
                painter.setPen(pen(self.theme.paper, 2))
                painter.drawLine(bar.topLeft(), QPointF(left, self._area.bottom()))
            left = bar.right()

    def _paint_scale(self, painter: QPainter, line: QRectF, named: bool) -> None:
        ink = self.theme.muted
        write(painter, line, f"−{EXTREME}", ink, 11)
        painter.drawImage(QRectF(line.left() + 19, line.top() + 4, 80, 8), self._scale)
        text = f"+{EXTREME}   SD from each row's mean"
        if not (named or self.on_paper):
            text += ". For the names, show fewer rows or choose Large picture"
        write(
            painter,
            line.adjusted(103, 0, 130, 0),
            text,
            ink,
            11,
            align=Qt.AlignmentFlag.AlignVCenter,
        )

    def _cell(self, at: QPointF) -> tuple[str, str] | None:
        if self.result is None or not self._area.contains(here := self._sheet.mapFromScene(at)):
            return None
        shown, area = self._map, self._area
        row = int((here.y() - area.top()) / (area.height() + 1e-6) * len(shown.genes))
        column = int((here.x() - area.left()) / (area.width() + 1e-6) * len(shown.samples))
        return shown.genes[row], shown.samples[column]

    def describe(self, at: QPointF) -> str:
        return " in ".join(self._cell(at) or ())

    def grip(self, at: QPointF) -> Drag | None:
        cell = self._cell(at)
        return (lambda _: self.gene_clicked.emit(cell[0])) if cell else None
