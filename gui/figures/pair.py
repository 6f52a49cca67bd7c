"""A pair's samples and curve, one panel a group. M and k are dragged on it."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPolygonF

from gui.figures.base import CENTRE, RIGHT, Drag, Figure, Strip, write
from gui.figures.plot_items import Dots
from gui.theme import colour, pen
from models.errors import count
from models.genes import describe_symbol
from models.results.pair import GroupFit, GroupTest, PairFit

ORDERS = range(2, 9)
TRACK = 168  # pixels
WIDE = 380  # from this width on, a panel's heading names the genes


@dataclass(frozen=True)
class PairView:
    fit: PairFit
    tests: tuple[GroupTest, ...] | None  # None while they are computed
    first_colour: int = 0


class Tile(NamedTuple):
    """One number in a panel's heading."""

    name: str
    value: str
    share: float  # of the width


def _number(value: float) -> str:
    return "–" if np.isnan(value) else f"{value:.2f}"


def _tiles(fit: PairFit, group: GroupFit, test: GroupTest | None, width: float) -> list[Tile]:
    """The narrower the panel, the fewer of them."""
    title = fit.settings.title
    cod, reverse_cod = _number(group.cod), _number(group.reverse_cod)
    if width > WIDE:
        tiles = [
            Tile(f"{title} {fit.predictor} → {fit.target}", cod, share=4),
            Tile(f"{fit.target} → {fit.predictor}", reverse_cod, share=2.9),
        ]
    elif width > 220:
        tiles = [Tile(title, cod, share=3), Tile("Reverse", reverse_cod, share=2.4)]
    else:
        tiles = [Tile(title, cod, share=2)]
    if width > 260:
        tiles.append(Tile("Robust", _number(test.robust) if test else "…", share=1.5))
    if width > 190:
        tiles.append(Tile("R²", _number(group.r2), share=1.5))
    tiles.append(Tile("P shuffle", test.test.text if test else "…", share=2.3))
    return tiles


class PairFigure(Figure[PairView]):
    interval_dragged = Signal(int)
    order_dragged = Signal(int)

    def draw(self, result: PairView) -> None:
        fit = result.fit
        theme = self.theme
        self._view = result
        self.plots: list[pg.PlotItem] = []
        self._items: list[tuple[Strip, pg.PlotCurveItem, pg.PlotCurveItem, Dots]] = []
        all_x = np.concatenate([group.x for group in fit.groups])
        all_y = np.concatenate([group.y for group in fit.groups])
        across = len(fit.groups) if len(fit.groups) < 5 else (len(fit.groups) + 1) // 2
        for i, group in enumerate(fit.groups):
            ink = theme.group(result.first_colour + i)
            line, place = divmod(i, across)
            heading = Strip(62, partial(self._paint_heading, i))
            self.ci.addItem(heading, row=2 * line, col=place)
            plot = self.add_plot(row=2 * line + 1, col=place, x=fit.predictor, y=fit.target)
            plot.getAxis("left").setWidth(52)
            self.ci.layout.setColumnPreferredWidth(place, 1)
            if len(all_x):
                plot.setRange(
                    xRange=(all_x.min(), all_x.max()),
                    yRange=(all_y.min(), all_y.max()),
                    padding=0.06,
                )
            size = 8 if len(all_x) < 200 else 5
            for other in fit.groups:
                if other is not group:
                    faint = colour(theme.muted, 0.16)
                    plot.addItem(Dots(other.x, other.y, size=size - 3, pen=None, brush=faint))
            plot.addItem(Dots(group.x, group.y, size=size, pen=None, brush=colour(ink, 0.55)))
            polygon = pg.PlotCurveItem(pen=theme.pen(theme.muted, opacity=0.45))
            curve = pg.PlotCurveItem(pen=theme.pen(ink, 2.6))
            curve.setSegmentedLineMode("off")
            controls = Dots(symbol="s", size=9, pen=theme.pen(ink, 1.6), brush=colour(theme.paper))
            for item in (polygon, curve, controls):
                plot.addItem(item)
            self.plots.append(plot)
            self._items.append((heading, polygon, curve, controls))
        self._footer = Strip(30, self._paint_footer)
        self.ci.addItem(self._footer, row=2 * line + 2, col=0, colspan=across)
        self._place(result)

    def adjust(self, old: PairView, new: PairView) -> bool:
        def points(fit: PairFit) -> object:
            groups = [(group.group, group.x.tobytes(), group.y.tobytes()) for group in fit.groups]
            return fit.predictor, fit.target, groups

        if points(old.fit) != points(new.fit):
            return False
        self._place(new)
        return True

    def _place(self, view: PairView) -> None:
        self._view = view
        for group, (heading, polygon, curve, controls) in zip(
            view.fit.groups, self._items, strict=True
        ):
            polygon.setData(*group.controls)
            curve.setData(*group.curve)
            controls.setData(*group.controls)
            heading.update()
        self._footer.update()

    def _paint_heading(self, index: int, painter: QPainter, box: QRectF) -> None:
        theme = self.theme
        group = self._view.fit.groups[index]
        box = box.adjusted(52, 0, 0, 0)
        top = QRectF(box.left(), 0, box.width(), 22)
        facts = count(len(group.x), "sample")
        if box.width() < 200:
            facts = f"N = {len(group.x)}"
        elif not group.problem:
            facts += f" · {group.shape}"
        facts_box = top.adjusted(box.width() / 3, 0, 0, 0)
        facts_width = write(painter, facts_box, facts, theme.muted, align=RIGHT)
        name_box = top.adjusted(0, 0, -facts_width - 8, 0)
        ink = theme.group(self._view.first_colour + index)
        write(painter, name_box, group.group, ink, size=15, bold=True)
        if group.problem:
            write(painter, top.translated(0, 30), group.problem, theme.text)
        else:
            test = self._view.tests[index] if self._view.tests else None
            self._paint_tiles(painter, box, _tiles(self._view.fit, group, test, box.width()))

    def _paint_tiles(self, painter: QPainter, box: QRectF, tiles: list[Tile]) -> None:
        all_shares = sum(tile.share for tile in tiles)
        size = 16 if box.width() > WIDE else 13
        left = box.left()
        for i, tile in enumerate(tiles):
            width = tile.share / all_shares * box.width()
            write(painter, QRectF(left, 25, width - 4, 15), tile.name, self.theme.muted, size=11)
            value_box = QRectF(left, 40, width, 22)
            write(painter, value_box, tile.value, self.theme.text, size=size, bold=i == 0)
            left += width

    def stop(self, order: int) -> QPointF:
        """Where this k lies on the slider, in the footer."""
        share = (min(order, ORDERS[-1]) - ORDERS[0]) / (len(ORDERS) - 1)
        return QPointF(self._footer.rect().right() - 14 - TRACK * (1 - share), 15)

    def _paint_footer(self, painter: QPainter, box: QRectF) -> None:
        self._paint_key(painter, box)
        if not (self.on_paper or self._view.fit.settings.fitted):
            self._paint_slider(painter)

    def _key(self) -> list[tuple[str, str]]:
        """Each symbol and its meaning."""
        if self._view.fit.settings.fitted:
            return [("o", "Sample"), ("-", "Fitted curve")]
        control = "Control point" if self.on_paper else "Control point: drag it sideways to set M"
        return [("o", "Sample"), ("-", "B-spline"), ("s", control)]

    def _paint_key(self, painter: QPainter, box: QRectF) -> None:
        theme = self.theme
        x = box.left() + 58
        right = box.right() if self.on_paper else box.right() - (TRACK + 110)
        for symbol, name in self._key():
            painter.setPen(pen(theme.muted, 2.4 if symbol == "-" else 1.5))
            painter.setBrush(colour(theme.paper if symbol == "s" else theme.muted))
            if symbol == "-":
                painter.drawPolyline(QPolygonF([QPointF(x - 7, 15), QPointF(x + 5, 15)]))
            elif symbol == "o":
                painter.drawEllipse(QPointF(x, 15), 3, 3)
            else:
                painter.drawRect(QRectF(x - 4, 11, 8, 8))
            x += 36 + write(painter, QRectF(x + 11, 0, right - x, 30), name, theme.muted)

    def _paint_slider(self, painter: QPainter) -> None:
        theme = self.theme
        order = self._view.fit.settings.order
        start, end = self.stop(ORDERS[0]), self.stop(ORDERS[-1])
        knob = self.stop(order)
        write(painter, QRectF(start.x() - 80, 0, 62, 30), "Order k", theme.text, align=RIGHT)
        painter.setPen(pen(theme.line, 4))
        painter.drawLine(start, end)
        painter.setPen(pen(theme.accent, 4))
        painter.drawLine(start, knob)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(theme.accent))
        painter.drawEllipse(knob, 10, 10)
        on_knob = QRectF(knob.x() - 12, 5, 24, 20)
        write(painter, on_knob, str(order), theme.paper, bold=True, align=CENTRE)

    def _panel(self, at: QPointF) -> tuple[pg.PlotItem, GroupFit] | None:
        for plot, group in zip(self.plots, self._view.fit.groups, strict=True):
            if plot.vb.sceneBoundingRect().contains(at):
                return plot, group
        return None

    def describe(self, at: QPointF) -> str:
        fit = self._view.fit
        for plot in self.plots:
            for side, gene in (("bottom", fit.predictor), ("left", fit.target)):
                axis = plot.getAxis(side)
                if axis.mapRectToScene(axis.rect()).contains(at):
                    return describe_symbol(gene)
        if panel := self._panel(at):
            plot, group = panel
            if (i := self.nearest(plot, group.x, group.y, at)) is not None:
                return f"{group.samples[i]}\n{fit.predictor} {group.x[i]:.4g}\n{fit.target} {group.y[i]:.4g}"
        return ""

    def grip(self, at: QPointF) -> Drag | None:
        if self.result is None or self.result.fit.settings.fitted:
            return None
        track = QRectF(self.stop(ORDERS[0]), self.stop(ORDERS[-1])).adjusted(-14, -14, 14, 14)
        if track.contains(self._footer.mapFromScene(at)):
            return self._drag_order
        if panel := self._panel(at):
            plot, group = panel
            # The two ends are always the first and the last sample, so they stay.
            inner = self.nearest(plot, group.controls[0, 1:-1], group.controls[1, 1:-1], at)
            if inner is not None:
                return partial(self._drag_interval, plot, group, inner + 1, at)
        return None

    def _drag_order(self, at: QPointF) -> None:
        x = self._footer.mapFromScene(at).x()
        self.order_dragged.emit(min(ORDERS, key=lambda order: abs(self.stop(order).x() - x)))

    def _drag_interval(
        self, plot: pg.PlotItem, group: GroupFit, point: int, start: QPointF, at: QPointF
    ) -> None:
        """Choose the M that puts this control point nearest to the pointer."""
        if at != start:
            intervals = np.arange(2, max(3, len(group.x) // (point + 1) + 1))
            x = plot.vb.mapSceneToView(at).x()
            distances = np.abs(group.x[intervals * point] - x)
            self.interval_dragged.emit(int(intervals[distances.argmin()]))
