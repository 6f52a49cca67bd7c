"""What all plots share: their style, their mouse handling and their copy for paper."""

import html
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols as SYMBOLS
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QTransform, QWheelEvent
from PySide6.QtWidgets import QApplication, QGraphicsWidget, QSizePolicy, QToolTip

from gui.figures.plot_items import Axis, Dots, PaperAxis, Plot, sharpen
from gui.theme import Theme, colour, font
from gui.widgets.basic import tip
from models.arrays import Floats

Drag = Callable[[QPointF], None]
LegendEntry = tuple[str, str, str]  # name, colour and symbol
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
VIRIDIS = pg.ColorMap(None, ["#440154", "#3b528b", "#21918c", "#5ec962", "#fde725"])
REACH = 10  # pixels within which the pointer counts as on a point

pg.setConfigOptions(antialias=True)


def write(
    painter: QPainter,
    box: QRectF,
    text: str,
    ink: str,
    size: int = 12,
    bold: bool = False,
    align: Qt.AlignmentFlag = LEFT,
) -> float:
    """Draw one line of plain text, shortened to fit, and return its width."""
    painter.setFont(font(size, bold))
    painter.setPen(colour(ink))
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(box.width()))
    painter.drawText(box, align, text)
    return painter.fontMetrics().horizontalAdvance(text)


class Strip(QGraphicsWidget):
    """A band in a figure's grid that a function paints. Without a height it takes all the room."""

    def __init__(self, height: float | None, painted: Callable[[QPainter, QRectF], object]) -> None:
        super().__init__()
        self._painted = painted
        self.setMinimumSize(0, height or 0)
        if height:
            self.setMaximumHeight(height)
        expanding = QSizePolicy.Policy.Expanding
        self.setSizePolicy(expanding, QSizePolicy.Policy.Fixed if height else expanding)

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._painted(painter, self.rect())


def paint_legend(painter: QPainter, box: QRectF, entries: Sequence[LegendEntry], text: str) -> None:
    """One line of entries, each shortened to its share of the room if need be."""
    x = box.left()
    for i, (name, ink, symbol) in enumerate(entries):
        sharing = len(entries) - i
        if len(entries) < 4:  # of so few, any may take half of what is left
            sharing = min(sharing, 2)
        room = (box.right() - x) / sharing
        to_place = QTransform().translate(x + 5, box.center().y()).scale(9, 9)
        painter.fillPath(to_place.map(SYMBOLS[symbol]), colour(ink))
        x += 28 + write(painter, QRectF(x + 14, box.top(), room - 18, box.height()), name, text)


class Figure[R](pg.GraphicsLayoutWidget):
    """Subclasses `draw` a result, and may name what the pointer is on and let it be dragged."""

    released = Signal()
    abandoned = Signal()

    def __init__(self, theme: Theme, on_paper: bool = False) -> None:
        super().__init__()
        self.theme = theme
        self.on_paper = on_paper
        self.result: R | None = None
        self.stale = False
        self._drag: Drag | None = None
        self.setBackground(theme.paper)
        self.ci.setContentsMargins(6, 6, 12, 4)

    def draw(self, result: R) -> None:
        raise NotImplementedError

    def adjust(self, old: R, new: R) -> bool:
        """Update the items in place, if that is possible and faster than drawing anew."""
        return False

    def describe(self, at: QPointF) -> str:
        return ""

    def grip(self, at: QPointF) -> Drag | None:
        """What a press here starts. It is called with the press, and with each move after it."""
        return None

    def double_clicked(self, at: QPointF) -> None:
        pass

    def show_result(self, result: R, theme: Theme | None = None) -> None:
        old = self.result
        same_theme = theme in (None, self.theme)
        if same_theme and result == old:
            return
        self.result = result
        self.theme = theme or self.theme
        if not (same_theme and old is not None and self.adjust(old, result)):
            self.setBackground(self.theme.paper)
            self.ci.clear()
            for column in range(self.ci.layout.columnCount()):
                self.ci.layout.setColumnPreferredWidth(column, 0)
            self.draw(result)
            self.resizeEvent(None)  # the grid shrank to its headings while it was being filled

    @property
    def shape(self) -> float:
        """Its height over its width, as a start for its copy on paper."""
        return min(max(self.height() / self.width(), 0.5), 1)

    def set_stale(self, stale: bool) -> None:
        self.stale = stale
        self.ci.setOpacity(0.3 if stale else 1)
        for action in self.actions():  # on paper it would look current
            action.setEnabled(not stale)

    def for_paper(self, theme: Theme, size: QSize) -> Figure[R]:
        copy = type(self)(theme, on_paper=True)
        copy.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        copy.resize(size)
        if self.result is not None:
            copy.show_result(self.result)
        for item in copy.scene().items():
            if isinstance(item, Dots):
                item.zoom = theme.pixel_ratio
            elif isinstance(item, pg.ImageItem):
                sharpen(item)
            elif isinstance(item, pg.GraphicsItem):
                item.setExportMode(True, {"antialias": True})
        copy.show()
        for _ in range(2):  # the axes find their size only once they have been painted
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            copy.grab()
        copy.hide()
        return copy

    def heading(self, text: str, ink: str = "", indent: int = 48) -> Strip:
        ink = ink or self.theme.text

        def paint(painter: QPainter, box: QRectF) -> None:
            write(painter, box.adjusted(indent, 0, 0, 0), text, ink, bold=True)

        return Strip(17, paint)

    def legend(self, entries: Sequence[LegendEntry], height: int = 16, indent: int = 48) -> Strip:
        def paint(painter: QPainter, box: QRectF) -> None:
            paint_legend(painter, box.adjusted(indent, 0, 0, 0), entries, self.theme.text)

        return Strip(height, paint)

    def with_hint(self, title: str, hint: str) -> str:
        """The title and, on the screen alone, what the mouse can do."""
        return title if self.on_paper else f"{title}. {hint}"

    def add_plot(self, row: int, col: int, x: str = "", y: str = "", **span: int) -> Plot:
        plot = Plot(PaperAxis if self.on_paper else Axis)
        for side, title in (("bottom", x), ("left", y)):
            axis = plot.axis[side]
            axis.setPen(self.theme.pen(self.theme.muted, opacity=0.7))
            axis.setTextPen(self.theme.pen(self.theme.muted))
            axis.setStyle(tickFont=font(11), tickLength=4, maxTickLevel=0, tickTextOffset=4)
            axis.setTickDensity(1.3)
            axis.label.setFont(font(12))
            if title:
                axis.setLabel(html.escape(title), color=self.theme.text)
        self.ci.addItem(plot, row, col, **span)
        return plot

    @staticmethod
    def nearest(plot: Plot, x: Floats, y: Floats, at: QPointF, reach: int = REACH) -> int | None:
        """The index of the point under the pointer."""
        if not len(x):
            return None
        here = plot.vb.mapSceneToView(at)
        pixel_width, pixel_height = plot.vb.viewPixelSize()
        distance = np.hypot((x - here.x()) / pixel_width, (y - here.y()) / pixel_height)
        distance = np.nan_to_num(distance, nan=np.inf)
        return int(distance.argmin()) if distance.min() <= reach else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            at = self.mapToScene(event.position().toPoint())
            self._drag = self.grip(at)
            if self._drag:
                QToolTip.hideText()
                self._drag(at)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        self.double_clicked(self.mapToScene(event.position().toPoint()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = self.mapToScene(event.position().toPoint())
        if self._drag:
            self._drag(at)
        elif self.result is not None:
            if self.grip(at):
                self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
            else:
                self.viewport().setCursor(Qt.CursorShape.ArrowCursor)
            QToolTip.showText(event.globalPosition().toPoint(), tip(self.describe(at)), self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.button() == Qt.MouseButton.LeftButton:
            self._drag = None
            self.released.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._drag and event.key() == Qt.Key.Key_Escape:
            self._drag = None
            self.abandoned.emit()
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the dock around the figure scrolls
