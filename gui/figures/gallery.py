"""The leading pairs as small curves. A click opens one."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent

from gui.figures.base import RIGHT, Drag, Figure, Strip, write
from gui.figures.smoothing import smoothed
from gui.theme import colour, pen
from models.arrays import Floats
from models.genes import describe_symbol
from models.results.pair import Gallery, Thumbnail
from models.shortening import short_names

GalleryView = tuple[Gallery, tuple[str, str], int]  # the pair that is open, and the first colour
WIDTH, HEIGHT = 190, 120  # of a thumbnail, at least
TITLE = 17
KEY = 18
ON_PAPER = 12  # thumbnails


class GalleryFigure(Figure[GalleryView]):
    picked = Signal(tuple)

    def draw(self, result: GalleryView) -> None:
        gallery, _, first_colour = result
        self.ci.setContentsMargins(2, 2, 2, 2)
        self.ci.layout.setVerticalSpacing(0)
        self._sheet = Strip(None, self._paint)
        self.ci.addItem(self._sheet, row=0, col=0)
        names = enumerate(short_names(gallery.groups, 40), first_colour)
        entries = [(name, self.theme.group(i), "o") for i, name in names]
        self.ci.addItem(self.legend(entries, height=KEY, indent=6), row=1, col=0)

    def adjust(self, old: GalleryView, new: GalleryView) -> bool:
        self._sheet.update()
        return old[0] is new[0] and old[2] == new[2]

    def _thumbnails(self) -> tuple[Thumbnail, ...]:
        return (
            self.result[0].thumbnails[: ON_PAPER if self.on_paper else None] if self.result else ()
        )

    def _grid(self) -> tuple[int, int]:
        across = max(1, self.width() // WIDTH)
        return across, max(1, math.ceil(len(self._thumbnails()) / across))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if getattr(self, "result", None) and not self.on_paper:
            self.setFixedHeight(self._grid()[1] * HEIGHT + KEY + 4)
        super().resizeEvent(event)

    def box(self, index: int) -> QRectF:
        across, down = self._grid()
        width, height = self._sheet.size().width() / across, self._sheet.size().height() / down
        line, place = divmod(index, across)
        return QRectF(place * width, line * height, width, height).adjusted(2, 2, -2, -2)

    def _paint_group(self, painter: QPainter, box: QRectF, points: Floats, ink: str) -> None:
        """Each group has its own scales, as only the shape is compared."""
        x, y, heights = points
        if len(x) < 2:
            return
        curve_x, curve_y = smoothed(np.array([x, heights]))

        def placed(xs: Floats, ys: Floats) -> object:
            across = (xs - x[0]) / (np.ptp(x) or 1)
            up = np.clip((ys - y.min()) / (np.ptp(y) or 1), 0, 1)
            return pg.functions.arrayToQPolygonF(
                box.left() + across * box.width(), box.bottom() - up * box.height()
            )

        painter.setPen(pen(ink, 3, 0.45))
        painter.drawPoints(placed(x, y))  # type: ignore[call-overload]
        if not np.isnan(heights[0]):
            painter.setPen(pen(ink, 1.8))
            painter.drawPolyline(placed(curve_x, curve_y))  # type: ignore[call-overload]

    def _paint(self, painter: QPainter, sheet: QRectF) -> None:
        assert self.result is not None
        theme = self.theme
        _, open_pair, first_colour = self.result
        in_view = self.mapToScene(self.viewport().visibleRegion().boundingRect()).boundingRect()
        for index, thumbnail in enumerate(self._thumbnails()):
            box = self.box(index)
            if not (self.on_paper or box.intersects(in_view)):
                continue
            is_open = thumbnail.pair == open_pair and not self.on_paper
            painter.setPen(pen(theme.accent if is_open else theme.line))
            painter.setBrush(colour(theme.tint, 0.5) if is_open else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, 4, 4)
            title = QRectF(box.left() + 6, box.top() + 1, box.width() - 12, TITLE)
            used = write(painter, title, thumbnail.caption, theme.muted, size=10, align=RIGHT)
            names = "–".join(thumbnail.pair)
            write(painter, title.adjusted(0, 0, -used - 4, 0), names, theme.text, 11, bold=True)
            room = box.adjusted(2, TITLE + 4, -2, -6)
            width = room.width() / len(thumbnail.points)
            for group, points in enumerate(thumbnail.points):
                own = QRectF(room.left() + group * width + 6, room.top(), width - 12, room.height())
                self._paint_group(painter, own, points, theme.group(first_colour + group))

    def _at(self, at: QPointF) -> Thumbnail | None:
        for index, thumbnail in enumerate(self._thumbnails()):
            if self.box(index).contains(self._sheet.mapFromScene(at)):
                return thumbnail
        return None

    def describe(self, at: QPointF) -> str:
        if (thumbnail := self._at(at)) is None:
            return ""
        across, up = map(describe_symbol, thumbnail.pair)
        return f"Across: {across}\nUp: {up}"

    def grip(self, at: QPointF) -> Drag | None:
        if (thumbnail := self._at(at)) is None:
            return None
        return lambda _: self.picked.emit(thumbnail.pair)
