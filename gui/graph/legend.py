"""The line under a pathway that explains its marks. It has only those that are in the picture."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetrics, QPainter

from gui.figures.base import write
from gui.graph.items import (
    EdgeLook,
    paint_footprint,
    paint_level,
    paint_line,
    paint_on_signs,
    shaded,
)
from gui.graph.scene import Drawing
from gui.theme import Theme, colour, font
from models.pathway import LEVEL_NAMES

LINE = 18
TEXT = 11
WIDEST_TEXT = 260
JUDGEMENTS = {1: "supported by data", 0: "not supported", -1: "opposite in data"}


@dataclass(frozen=True)
class Entry:
    text: str
    paint: Callable[[QPainter, QRectF], None]
    sample: float = 20  # the width of what it paints

    @property
    def text_width(self) -> float:
        return min(QFontMetrics(font(TEXT)).horizontalAdvance(self.text) + 2, WIDEST_TEXT)


def _swatch(painter: QPainter, box: QRectF, ink: str) -> None:
    painter.fillRect(box.adjusted(0, 2, 0, -2), colour(ink))


def _ramp(painter: QPainter, box: QRectF, theme: Theme, values: tuple[float, ...]) -> None:
    width = box.width() / len(values)
    for i, value in enumerate(values):
        step = QRectF(box.left() + i * width, box.top() + 1, width, box.height() - 2)
        painter.fillRect(step, shaded(theme, value))


def _stroke(painter: QPainter, box: QRectF, theme: Theme, look: EdgeLook, lit: bool) -> None:
    middle = QPointF(0, box.height() / 2)
    paint_line(painter, box.topLeft() + middle, box.topRight() + middle, theme, look, lit)


def _colour_entries(drawing: Drawing, theme: Theme, detailed: bool) -> Iterator[Entry]:
    ramp = partial(_ramp, theme=theme)
    if drawing.scale:
        title, deepest = drawing.scale
        values = (-1, -0.6, -0.25, 0.25, 0.6, 1)
        yield Entry(f"{title}: −{deepest:.2g} to +{deepest:.2g}", partial(ramp, values=values), 42)
    elif not detailed and len(drawing.groups) > 1:
        yield Entry(f"higher in {drawing.groups[-1]}", partial(ramp, values=(1,)), 14)
        yield Entry("lower", partial(ramp, values=(-1,)), 14)
    if detailed:
        for group, name in enumerate(drawing.groups):
            yield Entry(name, partial(_swatch, ink=theme.group(group)), 14)
        for level in (1, 0, -1):
            chip = partial(paint_level, level=level, ink=theme.muted, paper=theme.paper)
            yield Entry(LEVEL_NAMES[level], chip)


def _entries(drawing: Drawing, theme: Theme, detailed: bool) -> Iterator[Entry]:
    if not (drawing.groups and drawing.pathway.nodes):
        return
    yield from _colour_entries(drawing, theme, detailed)
    stroke = partial(_stroke, theme=theme)
    if drawing.lit:
        yield Entry("the push's paths", partial(stroke, look=EdgeLook(), lit=True))
    used = {look.judged for look in drawing.edges.values()}
    for judged, name in JUDGEMENTS.items():
        if judged in used:
            yield Entry(name, partial(stroke, look=EdgeLook(judged, strength=0.4), lit=False))
    looks = drawing.looks.values()
    if any(look.footprint for look in looks):
        yield Entry("level by footprint", lambda p, box: paint_footprint(p, box.center(), theme), 8)
    if any(look.on_signs for look in looks):
        yield Entry("table by signs", lambda p, box: paint_on_signs(p, box.center(), theme), 8)


class Legend:
    """Its entries flow into as many lines as the width makes necessary."""

    def __init__(self, drawing: Drawing, theme: Theme, detailed: bool, width: float) -> None:
        self._theme = theme
        self._placed: list[tuple[Entry, QPointF]] = []
        left, top = 0.0, 0
        for entry in _entries(drawing, theme, detailed):
            own = entry.sample + 5 + entry.text_width
            if left and left + own > width:
                left, top = 0, top + LINE
            self._placed.append((entry, QPointF(left, top)))
            left += own + 12
        self.height = top + LINE if self._placed else 0

    def paint(self, painter: QPainter, corner: QPointF) -> None:
        for entry, offset in self._placed:
            at = corner + offset
            entry.paint(painter, QRectF(at.x(), at.y() + 2, entry.sample, LINE - 4))
            words = QRectF(at.x() + entry.sample + 5, at.y(), entry.text_width, LINE)
            write(painter, words, entry.text, self._theme.muted, size=TEXT)
