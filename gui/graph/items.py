"""How a pathway's genes and edges look. The items only paint; the canvas handles the mouse."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QPainter,
    QPainterPath,
    QPainterPathStroker,
    QPen,
    QPolygonF,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem

from gui.figures.base import CENTRE, write
from gui.graph.geometry import edge_shape
from gui.theme import LIGHT, WARM, Theme, colour, font, pen
from models.pathway import BOX

HEIGHT = BOX[1]
CHIP = (28, 14)
DISTANT = 0.55  # below this zoom a gene shows its name alone, large
COOL = "#5cc2ad"  # lighter than the theme's COLD, to lie behind text
RIM = 7  # how far beyond a gene's box a drag still starts an edge


@dataclass(frozen=True)
class NodeLook:
    levels: tuple[int, ...] = ()  # one for each group
    edited: tuple[bool, ...] = ()
    pushed: int | None = None  # the level that the selected intervention gives it
    missing: bool = False
    several: bool = False  # the node stands for several genes
    shade: float = 0  # from -1 to 1
    flag: str = ""  # a few words above the gene
    tooltip: str = ""
    dimmed: bool = False
    footprint: bool = False
    on_signs: bool = False


@dataclass(frozen=True)
class EdgeLook:
    judged: int | None = None  # 1 supported, 0 not, -1 contradicted
    strength: float = 0
    tooltip: str = ""
    suggested: bool = False
    dimmed: bool = False


def shaded(value: float) -> QColor:
    return colour(WARM if value > 0 else COOL, 0.75 * min(abs(value), 1))


def paint_level(painter: QPainter, box: QRectF, level: int, ink: str, paper: str) -> None:
    """A level by shape as well as by colour: an up triangle, a dash or a down triangle."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(ink, 1 if level else 0.14))
    painter.drawRoundedRect(box, 4, 4)
    painter.setBrush(colour(paper if level else ink))
    centre = box.center()
    if level:
        corners = ((0, -4 * level), (5, 4 * level), (-5, 4 * level))
        painter.drawPolygon(QPolygonF([centre + QPointF(*corner) for corner in corners]))
    else:
        painter.drawRect(QRectF(centre.x() - 4, centre.y() - 1, 8, 2))


class Bounded(QGraphicsRectItem):
    """Its rectangle only gives its bounds, which Qt can then read without calling Python."""

    def __init__(self) -> None:
        super().__init__()
        self.setPen(Qt.PenStyle.NoPen)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIsSelectable)


class NodeItem(Bounded):
    def __init__(self, gene: str, theme: Theme, cached: bool) -> None:
        super().__init__()
        self.gene = gene
        self.theme = theme
        self.look = NodeLook()
        self.hovered = False
        self._text_width = QFontMetrics(font(13, bold=True)).horizontalAdvance(gene)
        width = min(max(self._text_width + 14, BOX[0]), 140)
        self.box = QRectF(-width / 2, -HEIGHT / 2, width, HEIGHT)
        self.setRect(self.box.adjusted(-18, -20, 18, RIM + 1))
        self.setZValue(1)
        if cached:
            self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    @property
    def scene_box(self) -> QRectF:
        return self.box.translated(self.pos())

    def chip(self, group: int) -> QRectF:
        left = (CHIP[0] + 4) * (group - len(self.look.levels) / 2) + 2
        return QRectF(left, HEIGHT / 2 - CHIP[1] - 4, *CHIP)

    def shape(self) -> QPainterPath:
        path = QPainterPath()
        path.addRect(self.box.adjusted(-RIM, -RIM, RIM, RIM))
        return path

    def paint(self, painter: QPainter, *_: Any) -> None:
        theme = self.theme
        look = self.look
        box = self.box
        self._paint_box(painter)
        ink = theme.muted if look.missing else theme.text
        on_screen = self.cacheMode() != QGraphicsItem.CacheMode.NoCache
        if on_screen and painter.worldTransform().m11() < DISTANT:
            fitting = int(13 * (box.width() - 6) / max(self._text_width, 1))
            size = min(max(fitting, 13), 26)
            wider = box.adjusted(-8, 0, 8, 0)
            write(painter, wider, self.gene, ink, size=size, bold=True, align=CENTRE)
            return
        name_box = box.adjusted(2, 1, -2, -18) if look.levels or look.missing else box
        write(painter, name_box, self.gene, ink, size=13, bold=True, align=CENTRE)
        if look.missing:
            below = box.adjusted(0, 20, 0, -3)
            write(painter, below, "not in data", theme.muted, size=10, align=CENTRE)
        self._paint_levels(painter)
        if look.flag:
            self._paint_flag(painter)
        if self.hovered:
            self._paint_handles(painter)

    def _paint_box(self, painter: QPainter) -> None:
        theme = self.theme
        look = self.look
        box = self.box
        if look.pushed is not None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(theme.highlight))
            painter.drawRoundedRect(box.adjusted(-5, -5, 5, 5), 13, 13)
        if self.isSelected():
            outline = pen(theme.accent, width=2.2)
        else:
            outline = pen(theme.accent if self.hovered else theme.muted, width=1.1)
        if look.missing:
            outline.setStyle(Qt.PenStyle.DashLine)
        painter.setPen(outline)
        painter.setBrush(colour(theme.window if look.missing else theme.paper))
        if look.several:  # a stack of cards
            painter.drawRoundedRect(box.translated(4, 4), 8, 8)
        painter.drawRoundedRect(box, 8, 8)
        if look.shade:
            painter.setBrush(shaded(look.shade))
            painter.drawRoundedRect(box, 8, 8)

    def _paint_levels(self, painter: QPainter) -> None:
        theme = self.theme
        for group, level in enumerate(self.look.levels):
            chip = self.chip(group)
            paint_level(painter, chip, level, ink=theme.group(group), paper=theme.paper)
            if self.look.edited[group]:
                painter.setPen(pen(theme.text, 1.3))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(chip, 4, 4)

    def _paint_handles(self, painter: QPainter) -> None:
        box = self.box
        painter.setPen(pen(self.theme.paper, 1.5))
        painter.setBrush(colour(self.theme.accent))
        for x, y in ((0, box.top()), (0, box.bottom()), (box.left(), 0), (box.right(), 0)):
            painter.drawEllipse(QPointF(x, y), 4.5, 4.5)

    def _paint_flag(self, painter: QPainter) -> None:
        pushed = self.look.pushed is not None
        text_width = QFontMetrics(font(10, bold=pushed)).horizontalAdvance(self.look.flag)
        width = min(text_width + 12, self.box.width() + 20)
        flag = QRectF(self.box.left() - 5, self.box.top() - 13, width, 15)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(self.theme.highlight if pushed else self.theme.warning))
        painter.drawRoundedRect(flag, 7, 7)
        ink = LIGHT.text if pushed else self.theme.text  # the highlight is bright in both themes
        write(painter, flag, self.look.flag, ink, size=10, bold=pushed, align=CENTRE)


class EdgeItem(Bounded):
    def __init__(self, theme: Theme, sign: int = 1) -> None:
        super().__init__()
        self.theme = theme
        self.sign = sign
        self.bend = 0.0
        self.directed = True
        self.look = EdgeLook()
        self.path = QPainterPath()
        self._head = QPolygonF()
        self._outline: QPainterPath | None = None

    def join(self, source: QRectF, target: QRectF) -> None:
        self.update()
        sign = self.sign if self.directed else None
        self.path, self._head = edge_shape(source, target, self.bend, sign)
        self._outline = None
        self.setRect(self.path.boundingRect().adjusted(-14, -14, 14, 14))

    def shape(self) -> QPainterPath:
        if self._outline is None:
            stroker = QPainterPathStroker()
            stroker.setWidth(14)
            self._outline = stroker.createStroke(self.path)
        return self._outline

    def paint(self, painter: QPainter, *_: Any) -> None:
        ink, line = edge_pen(
            self.theme, self.look, directed=self.directed, selected=self.isSelected()
        )
        line.setWidthF(max(line.widthF(), 0.9 / painter.worldTransform().m11()))
        painter.strokePath(self.path, line)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(ink))
        painter.drawPolygon(self._head)


def edge_pen(
    theme: Theme, look: EdgeLook, directed: bool = True, selected: bool = False
) -> tuple[str, QPen]:
    """Width grows with the data's support; a contradicted edge is dashed as well as coloured."""
    ink = theme.muted
    width = 1.1
    if look.judged:
        ink = theme.text if look.judged == 1 else WARM
        width += 3 * look.strength
    if selected:
        ink = theme.accent
        width += 1
    line = pen(ink, width, opacity=0.6 if look.judged == 0 else 0.9)
    if look.suggested:
        line.setStyle(Qt.PenStyle.DashDotLine)
    elif not directed:
        line.setStyle(Qt.PenStyle.DotLine)
    elif look.judged == -1:
        line.setStyle(Qt.PenStyle.DashLine)
    return ink, line
