"""A pair's samples and both curves, one panel a group. M and k are dragged on it."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPen, QPolygonF

from gui.figures.base import CENTRE, RIGHT, Drag, Figure, Strip, write
from gui.figures.plot_items import Dots, Plot
from gui.figures.smoothing import smoothed
from gui.theme import colour, pen
from models.coexpression_settings import CurveSettings
from models.errors import count
from models.genes import describe_symbol
from models.results.pair import GroupFit, GroupTest, PairCurves, PairFit
from models.results.wording import COD_HELP, R2_HELP, ROBUST_HELP
from models.shortening import short_names

ORDERS = range(2, 9)
TRACK = 168  # pixels
WIDE, NARROW = 380, 220  # panels
INDENT = 52
P_HELP = "The chance of so high a CoD if the genes were unrelated, for this pair alone"


@dataclass(frozen=True)
class PairView:
    curves: PairCurves
    tests: tuple[GroupTest, ...] | None  # None while they are computed
    first_colour: int = 0

    @property
    def fit(self) -> PairFit:
        """The one that is dragged."""
        return self.curves.spline


class Tile(NamedTuple):
    """One number in a panel's heading."""

    name: str
    value: str
    help: str
    share: float  # of the width
    least_width: int = 0  # of a panel that has room for it


class PanelItems(NamedTuple):
    heading: Strip
    note: Strip
    polygon: pg.PlotCurveItem
    fitted: pg.PlotCurveItem
    spline: pg.PlotCurveItem
    controls: Dots


def _dashed(line: QPen) -> QPen:
    line.setDashPattern([3, 2.5])
    return line


def _number(value: float) -> str:
    return "–" if np.isnan(value) else f"{value:.2f}"


def _tiles(view: PairView, index: int, box: QRectF) -> list[tuple[Tile, QRectF]]:
    """Each with its place. The narrower the panel, the fewer of them."""
    curves = view.curves
    fitted, spline = curves.fitted.groups[index], curves.spline.groups[index]
    test = view.tests[index] if view.tests else None
    reverse = f"{curves.fitted.target} as the predictor: CoD"
    tiles = [
        Tile(
            "CoD-B",
            _number(spline.cod),
            f"{COD_HELP}. This is for the published spline.\n{reverse} {_number(spline.reverse_cod)}",
            share=2,
        ),
        Tile(
            "Fitted CoD" if box.width() > NARROW else "Fitted",
            _number(fitted.cod),
            f"{COD_HELP}. This is for {fitted.shape}.\n{reverse} {_number(fitted.reverse_cod)}",
            share=2.6,
        ),
        Tile("Line, R²", _number(fitted.r2), R2_HELP, share=2.2, least_width=260),
        Tile("Robust", _number(test.robust) if test else "…", ROBUST_HELP, 2, least_width=320),
        Tile("P", test.test.text if test else "…", P_HELP, share=2.6, least_width=160),
    ]
    tiles = [tile for tile in tiles if box.width() >= tile.least_width]
    edges = np.cumsum([0, *(tile.share for tile in tiles)])
    edges = box.left() + edges / edges[-1] * box.width()
    boxes = (QRectF(left, 21, right - left, 35) for left, right in pairwise(edges.tolist()))
    return list(zip(tiles, boxes, strict=True))


class PairFigure(Figure[PairView]):
    interval_dragged = Signal(int)
    order_dragged = Signal(int)

    def draw(self, result: PairView) -> None:
        fit = result.fit
        theme = self.theme
        self._view = result
        self.plots: list[Plot] = []
        self._items: list[PanelItems] = []
        all_x = np.concatenate([group.x for group in fit.groups])
        all_y = np.concatenate([group.y for group in fit.groups])
        across = len(fit.groups) if len(fit.groups) < 5 else (len(fit.groups) + 1) // 2
        for i, group in enumerate(fit.groups):
            ink = theme.group(result.first_colour + i)
            line, place = divmod(i, across)
            heading = Strip(56, partial(self._paint_heading, i))
            self.ci.addItem(heading, row=2 * line, col=place)
            plot = self.add_plot(row=2 * line + 1, col=place, x=fit.predictor, y=fit.target)
            plot.axis["left"].setWidth(INDENT)
            self.ci.layout.setColumnPreferredWidth(place, 1)
            if len(all_x):
                plot.vb.setRange(
                    xRange=(all_x.min(), all_x.max()),
                    yRange=(all_y.min(), all_y.max() + 0.05 * np.ptp(all_y)),  # room for a note
                    padding=0.06,
                )
            size = 8 if len(all_x) < 200 else 5
            for other in fit.groups:
                if other is not group:
                    faint = colour(theme.muted, 0.16)
                    plot.vb.addItem(Dots(other.x, other.y, size=size - 3, pen=None, brush=faint))
            plot.vb.addItem(Dots(group.x, group.y, size=size, pen=None, brush=colour(ink, 0.55)))
            polygon = pg.PlotCurveItem(pen=theme.pen(theme.muted, opacity=0.45))
            curve = pg.PlotCurveItem(pen=theme.pen(ink, 2.6))
            curve.setSegmentedLineMode("off")
            controls = Dots(symbol="s", size=9, pen=theme.pen(ink, 1.6), brush=colour(theme.paper))
            fitted = pg.PlotCurveItem(pen=_dashed(theme.pen(theme.text, 1.8, opacity=0.85)))
            fitted.setSegmentedLineMode("off")
            for item in (polygon, curve, fitted, controls):
                plot.vb.addItem(item)
            note = Strip(None, partial(self._paint_note, i))
            note.setParentItem(plot.vb)
            note.setZValue(10)
            plot.vb.sigResized.connect(lambda box, note=note: note.resize(box.width(), 15))
            self.plots.append(plot)
            self._items.append(
                PanelItems(
                    heading=heading,
                    note=note,
                    polygon=polygon,
                    fitted=fitted,
                    spline=curve,
                    controls=controls,
                )
            )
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
        curves = view.curves
        for spline, fitted, items in zip(
            curves.spline.groups, curves.fitted.groups, self._items, strict=True
        ):
            items.polygon.setData(*spline.controls)
            items.spline.setData(*spline.curve)
            items.controls.setData(*spline.controls)
            items.fitted.setData(*smoothed(fitted.curve))
            items.heading.update()
            items.note.update()
        self._footer.update()

    def _paint_heading(self, index: int, painter: QPainter, box: QRectF) -> None:
        theme = self.theme
        group = self._view.fit.groups[index]
        box = box.adjusted(INDENT, 0, 0, 0)
        top = QRectF(box.left(), 0, box.width(), 20)
        facts = count(len(group.x), "sample")
        if box.width() < 200:
            facts = f"N = {len(group.x)}"
        elif not group.problem:
            facts += f" · {group.shape}"
        facts_box = top.adjusted(box.width() / 3, 0, 0, 0)
        facts_width = write(painter, facts_box, facts, theme.muted, align=RIGHT)
        name_box = top.adjusted(0, 0, -facts_width - 8, 0)
        ink = theme.group(self._view.first_colour + index)
        name = short_names([each.group for each in self._view.fit.groups], 28)[index]
        write(painter, name_box, name, ink, size=15, bold=True)
        if group.problem:
            write(painter, top.translated(0, 30), group.problem, theme.text)
            return
        size = 16 if box.width() > WIDE else 13
        for i, (tile, place) in enumerate(_tiles(self._view, index, box)):
            write(painter, place.adjusted(0, 0, -4, -20), tile.name, theme.muted, size=11)
            write(painter, place.adjusted(0, 14, 0, 0), tile.value, theme.text, size, bold=i < 2)

    def _paint_note(self, index: int, painter: QPainter, box: QRectF) -> None:
        if note := self._view.curves.disagreement(index):
            if box.width() < WIDE:
                note = "CoD-B differs by its control points."
            painter.fillRect(box.adjusted(1, 0, 0, 0), colour(self.theme.warning, 0.85))
            write(painter, box.adjusted(6, 0, 0, 0), note, self.theme.text, size=11)

    def stop(self, order: int) -> QPointF:
        """Where this k lies on the slider, in the footer."""
        share = (min(order, ORDERS[-1]) - ORDERS[0]) / (len(ORDERS) - 1)
        return QPointF(self._footer.rect().right() - 14 - TRACK * (1 - share), 15)

    def _paint_footer(self, painter: QPainter, box: QRectF) -> None:
        self._paint_key(painter, box)
        if not self.on_paper:
            self._paint_slider(painter)

    def _key(self) -> list[tuple[str, str]]:
        """Each symbol and its meaning."""
        control = "Control point" if self.on_paper else "Control point: drag it sideways to set M"
        return [("o", "Sample"), ("--", "Fitted curve"), ("-", "CoD-B's spline"), ("s", control)]

    def _paint_key(self, painter: QPainter, box: QRectF) -> None:
        theme = self.theme
        x = box.left() + 58
        right = box.right() if self.on_paper else box.right() - (TRACK + 125)
        for symbol, name in self._key():
            painter.setPen(pen(theme.muted, 2.4 if symbol == "-" else 1.5))
            painter.setBrush(colour(theme.paper if symbol == "s" else theme.muted))
            if symbol == "--":
                painter.setPen(_dashed(pen(theme.text, 1.6)))
            if symbol in ("-", "--"):
                painter.drawPolyline(QPolygonF([QPointF(x - 9, 15), QPointF(x + 6, 15)]))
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
        write(painter, QRectF(start.x() - 102, 0, 84, 30), "Smoothing, k", theme.text, align=RIGHT)
        painter.setPen(pen(theme.line, 4))
        painter.drawLine(start, end)
        painter.setPen(pen(theme.accent, 4))
        painter.drawLine(start, knob)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(theme.accent))
        painter.drawEllipse(knob, 10, 10)
        on_knob = QRectF(knob.x() - 12, 5, 24, 20)
        write(painter, on_knob, str(order), theme.paper, bold=True, align=CENTRE)

    def _panel(self, at: QPointF) -> tuple[Plot, GroupFit] | None:
        for plot, group in zip(self.plots, self._view.fit.groups, strict=True):
            if plot.vb.sceneBoundingRect().contains(at):
                return plot, group
        return None

    def _on_slider(self, at: QPointF) -> bool:
        track = QRectF(self.stop(ORDERS[0]), self.stop(ORDERS[-1])).adjusted(-14, -14, 14, 14)
        return track.contains(self._footer.mapFromScene(at))

    def describe(self, at: QPointF) -> str:
        fit = self._view.fit
        if self._on_slider(at):
            return CurveSettings.specs()["order"].help
        for index, (plot, items) in enumerate(zip(self.plots, self._items, strict=True)):
            box = items.heading.rect().adjusted(INDENT, 0, 0, 0)
            for tile, place in _tiles(self._view, index, box):
                if place.contains(items.heading.mapFromScene(at)):
                    return tile.help
            for side, gene in (("bottom", fit.predictor), ("left", fit.target)):
                axis = plot.axis[side]
                if axis.mapRectToScene(axis.rect()).contains(at):
                    return describe_symbol(gene)
        if panel := self._panel(at):
            plot, group = panel
            if (i := self.nearest(plot, group.x, group.y, at)) is not None:
                return f"{group.samples[i]}\n{fit.predictor} {group.x[i]:.4g}\n{fit.target} {group.y[i]:.4g}"
        return ""

    def grip(self, at: QPointF) -> Drag | None:
        if self.result is None:
            return None
        if self._on_slider(at):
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
        self, plot: Plot, group: GroupFit, point: int, start: QPointF, at: QPointF
    ) -> None:
        """Choose the M that puts this control point nearest to the pointer."""
        if at != start:
            intervals = np.arange(2, max(3, len(group.x) // (point + 1) + 1))
            x = plot.vb.mapSceneToView(at).x()
            distances = np.abs(group.x[intervals * point] - x)
            self.interval_dragged.emit(int(intervals[distances.argmin()]))
