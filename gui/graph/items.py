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
from gui.graph.geometry import HEAD, edge_shape
from gui.theme import COLD, LIGHT, WARM, Theme, colour, font, pen
from models.pathway import BOX

HEIGHT = BOX[1]
CHIP = (28, 14)
NAME = 13  # the size of a name's letters, in a tag or where a card has no room for larger ones
LARGE_NAME = 15
TAG_HEIGHT = 20
COOL = "#5cc2ad"  # lighter than the theme's COLD, to lie behind text
RIM = 7  # how far beyond a gene's box a drag still starts an edge
DIM_GENE, DIM_EDGE = 0.5, 0.18  # opacities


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
    dimmed: bool = False  # the selected push does not act through it
    footprint: bool = False  # its level rests on a footprint
    on_signs: bool = False  # its table rests on the drawn signs rather than on data


@dataclass(frozen=True)
class EdgeLook:
    judged: int | None = None  # 1 supported, 0 not, -1 contradicted
    strength: float = 0
    tooltip: str = ""
    suggested: bool = False
    dimmed: bool = False  # while any gene or edge is, the other edges stand out


def shaded(theme: Theme, value: float) -> QColor:
    cool = COOL if theme.paper == LIGHT.paper else COLD
    return colour(WARM if value > 0 else cool, 0.66 * min(abs(value), 1))


def paint_footprint(painter: QPainter, at: QPointF, theme: Theme) -> None:
    painter.setPen(pen(theme.paper, 1))
    painter.setBrush(colour(theme.accent))
    painter.drawEllipse(at, 3.4, 3.4)


def paint_on_signs(painter: QPainter, at: QPointF, theme: Theme) -> None:
    painter.setPen(pen(theme.muted, 1))
    painter.setBrush(colour(theme.paper))
    painter.drawRect(QRectF(at.x() - 2.4, at.y() - 2.4, 4.8, 4.8))


def paint_level(painter: QPainter, box: QRectF, level: int, ink: str, paper: str) -> None:
    """A level by shape as well as by colour: an up triangle, a dash or a down triangle."""
    painter.setPen(Qt.PenStyle.NoPen)
    for fill in (colour(paper), colour(ink, 1 if level else 0.14)):  # a shade must not tint it
        painter.setBrush(fill)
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
    """A card with the gene's levels or, from afar, a tag with its name alone."""

    def __init__(self, gene: str, theme: Theme, cached: bool) -> None:
        super().__init__()
        self.gene = gene
        self.theme = theme
        self.look = NodeLook()
        self.hovered = False
        self.detailed = True
        self._text_width = QFontMetrics(font(NAME, bold=True)).horizontalAdvance(gene)
        self.tag_width = min(max(self._text_width + 11, 36), 140)
        self.set_form(detailed=True, scale=1)
        self.setZValue(1)
        if cached:
            self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def set_form(self, detailed: bool, scale: float) -> None:
        self.detailed = detailed
        width = max(self.tag_width, BOX[0]) if detailed else self.tag_width
        height = HEIGHT if detailed else TAG_HEIGHT
        self.box = QRectF(-width / 2, -height / 2, width, height)
        self.reach = width / 2 * scale, height / 2 * scale  # from its centre, in the scene
        self.setRect(self.box.adjusted(-24, -20, 24, RIM + 1))
        self.setScale(scale)
        self.update()

    def restyle(self, look: NodeLook, theme: Theme) -> None:
        self.look = look
        self.theme = theme
        self.setOpacity(DIM_GENE if look.dimmed else 1)
        self.setZValue(0.25 if look.dimmed else 1)

    @property
    def scene_box(self) -> QRectF:
        return self.mapRectToScene(self.box)

    def chip(self, group: int) -> QRectF:
        left = (CHIP[0] + 4) * (group - len(self.look.levels) / 2) + 2
        return QRectF(left, HEIGHT / 2 - CHIP[1] - 4, *CHIP)

    def shape(self) -> QPainterPath:
        rim = RIM / self.scale()
        path = QPainterPath()
        path.addRect(self.box.adjusted(-rim, -rim, rim, rim))
        return path

    def paint(self, painter: QPainter, *_: Any) -> None:
        theme = self.theme
        look = self.look
        box = self.box
        self._paint_box(painter)
        ink = theme.muted if look.missing else theme.text
        if self.detailed:
            self._paint_card(painter, ink)
        else:
            write(painter, box, self.gene, ink, size=NAME, bold=True, align=CENTRE)
        if look.footprint:
            paint_footprint(painter, box.topRight() + QPointF(-1.5, 1.5), theme)
        if look.on_signs:
            paint_on_signs(painter, box.bottomLeft() + QPointF(1, -1), theme)
        if look.flag and (self.detailed or look.pushed is not None):
            self._paint_flag(painter)
        if self.hovered:
            self._paint_handles(painter)

    def _paint_card(self, painter: QPainter, ink: str) -> None:
        look = self.look
        box = self.box
        name_box = box.adjusted(2, 1, -2, -18) if look.levels or look.missing else box
        size = min(max(int(NAME * (box.width() - 11) / max(self._text_width, 1)), NAME), LARGE_NAME)
        write(painter, name_box, self.gene, ink, size=size, bold=True, align=CENTRE)
        if look.missing:
            below = box.adjusted(0, 20, 0, -3)
            write(painter, below, "not in data", self.theme.muted, size=10, align=CENTRE)
        self._paint_levels(painter)

    def _paint_box(self, painter: QPainter) -> None:
        theme = self.theme
        look = self.look
        box = self.box
        radius, behind = (8, 4.0) if self.detailed else (5, 2.5)
        if look.pushed is not None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(theme.highlight))
            painter.drawRoundedRect(box.adjusted(-5, -5, 5, 5), radius + 5, radius + 5)
        if self.isSelected():
            outline = pen(theme.accent, width=2.2)
        else:
            outline = pen(theme.accent if self.hovered else theme.muted, width=1.1)
        if look.missing:
            outline.setStyle(Qt.PenStyle.DashLine)
        painter.setPen(outline)
        painter.setBrush(colour(theme.window if look.missing else theme.paper))
        if look.several:  # a stack of cards
            painter.drawRoundedRect(box.translated(behind, behind), radius, radius)
        painter.drawRoundedRect(box, radius, radius)
        if look.shade:
            painter.setBrush(shaded(theme, look.shade))
            painter.drawRoundedRect(box, radius, radius)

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
        width = min(text_width + 12, self.box.width() + 46)
        left = min(self.box.left() - 5, -width / 2)
        flag = QRectF(left, self.box.top() - 14, width, 15)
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
        self.lit = False
        self.head_size = HEAD
        self.path = QPainterPath()
        self._head = QPolygonF()
        self._outline: QPainterPath | None = None

    def restyle(self, look: EdgeLook, theme: Theme) -> None:
        self.look = look
        self.theme = theme
        self.setOpacity(DIM_EDGE if look.dimmed else 1)

    def light(self, lit: bool) -> None:
        if lit != self.lit:
            self.lit = lit
            self.setZValue(0.5 if lit else 0)  # above the dimmed genes
            self.update()

    def join(self, source: QRectF, target: QRectF) -> None:
        self.update()
        sign = self.sign if self.directed else None
        self.path, self._head = edge_shape(source, target, self.bend, sign, self.head_size)
        self._outline = None
        self.setRect(self.path.boundingRect().adjusted(-14, -14, 14, 14))

    def shape(self) -> QPainterPath:
        if self._outline is None:
            stroker = QPainterPathStroker()
            stroker.setWidth(14)
            self._outline = stroker.createStroke(self.path)
        return self._outline

    def paint(self, painter: QPainter, *_: Any) -> None:
        ink, line = edge_pen(self.theme, self.look, self.directed, self.isSelected(), self.lit)
        line.setWidthF(max(line.widthF(), 0.9 / painter.worldTransform().m11()))
        _stroke(painter, self.path, line, self.theme, self.lit)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(ink))
        painter.drawPolygon(self._head)


def _stroke(painter: QPainter, path: QPainterPath, line: QPen, theme: Theme, lit: bool) -> None:
    if lit:
        painter.strokePath(path, pen(theme.highlight, line.widthF() + 5, opacity=0.6))
    painter.strokePath(path, line)


def paint_line(
    painter: QPainter, start: QPointF, end: QPointF, theme: Theme, look: EdgeLook, lit: bool
) -> None:
    """A sample of an edge."""
    path = QPainterPath(start)
    path.lineTo(end)
    _stroke(painter, path, edge_pen(theme, look, lit=lit)[1], theme, lit)


def edge_pen(
    theme: Theme, look: EdgeLook, directed: bool = True, selected: bool = False, lit: bool = False
) -> tuple[str, QPen]:
    """Width grows with the data's support; a contradicted edge is dashed as well as coloured."""
    ink = theme.text if lit else theme.muted
    width = 1.1
    if look.judged:
        ink = theme.text if look.judged == 1 else WARM
        width += 1.8 * look.strength
    if selected:
        ink = theme.accent
        width += 1
    line = pen(ink, width, opacity=0.6 if look.judged == 0 and not lit else 0.9)
    if look.suggested:
        line.setStyle(Qt.PenStyle.DashDotLine)
    elif not directed:
        line.setStyle(Qt.PenStyle.DotLine)
    elif look.judged == -1:
        line.setStyle(Qt.PenStyle.DashLine)
    return ink, line
