"""The steps before the network: the volcano, the heat map, and the histogram of edge scores."""

import html
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal

from gui.figures.base import REACH, Drag, Figure
from gui.figures.pathway import cell_at, name_ticks
from gui.figures.plot_items import Dots, bars
from gui.graph.items import COOL, WARM
from gui.theme import Theme, colour
from models.arrays import Floats, Ints
from models.results.genes import HeatMap, Selection
from models.results.network import Network

LEAST_P = 1e-300
VERTICAL, HORIZONTAL = 90, 0
COLDEST = "#14705f"


@dataclass(frozen=True)
class VolcanoView:
    selection: Selection
    fold: float
    gene: str
    values: tuple[tuple[float, ...], ...]  # the gene's, in each group


def _guide(theme: Theme, plot: pg.PlotItem, angle: int) -> pg.InfiniteLine:
    dashed = theme.pen(theme.accent, width=1.6)
    dashed.setStyle(Qt.PenStyle.DashLine)
    guide = pg.InfiniteLine(angle=angle, pen=dashed)
    plot.addItem(guide, ignoreBounds=True)
    return guide


def _one_in_each_cell(x: Floats, y: Floats) -> Ints:
    """Most genes sit on top of each other; one in each small cell looks the same and draws faster."""

    def cells(values: Floats) -> Ints:
        return ((values - values.min()) / (np.ptp(values) or 1) * 250).astype(int)

    _, first = np.unique(1000 * cells(x) + cells(y), return_index=True)
    return first


def _jitter(count: int) -> Floats:
    """Places across the middle of a column. Steps of the golden ratio fill it evenly."""
    return 0.44 * (np.arange(count) * 0.618 % 1)


class VolcanoFigure(Figure[VolcanoView]):
    fold_dragged = Signal(float)
    p_dragged = Signal(float)
    gene_clicked = Signal(str)

    def draw(self, result: VolcanoView) -> None:
        theme = self.theme
        test = self._test = result.selection.test
        self.xs = np.nan_to_num(test.fold_change, posinf=0, neginf=0)
        self.ys = -np.log10(np.maximum(np.nan_to_num(test.p, nan=1), LEAST_P))
        title = self.with_hint("Every gene", "Drag the dashed thresholds")
        self.ci.addItem(self.heading(title), row=0, col=0)
        case = test.groups[-1].name
        self.axes = self.add_plot(row=1, col=0, x=f"log2 fold change in {case}", y="−log10 P")
        drawn = _one_in_each_cell(self.xs, self.ys)
        grey = colour(theme.muted, 0.35)
        self.axes.addItem(Dots(self.xs[drawn], self.ys[drawn], size=4, pen=None, brush=grey))
        self._up = Dots(symbol="t1", size=8, pen=None, brush=WARM)
        self._down = Dots(symbol="t", size=8, pen=None, brush=COOL)
        self._ring = Dots(size=16, pen=theme.pen(theme.text, 1.6), brush=None)
        for item in (self._up, self._down, self._ring):
            self.axes.addItem(item)
        self.axes.autoRange(padding=0.05)
        self.guides = [
            _guide(theme, self.axes, angle) for angle in (VERTICAL, VERTICAL, HORIZONTAL)
        ]
        self._groups = self.add_plot(row=1, col=1, y=result.gene or "Click a gene")
        self._groups.setMaximumWidth(280)
        self._groups.getAxis("left").setWidth(56)
        name_ticks(self._groups, "bottom", [group.name for group in test.groups])
        self._dots = [Dots(size=7, pen=None, brush=colour(theme.group(i), 0.65)) for i in range(2)]
        for item in self._dots:
            self._groups.addItem(item)
        self._groups.setXRange(0, 2, padding=0)
        if self.on_paper and not result.gene:
            self.ci.removeItem(self._groups)
        self.adjust(result, result)

    def adjust(self, old: VolcanoView, new: VolcanoView) -> bool:
        if old.selection.test is not new.selection.test:
            return False
        rows = new.selection.rows
        up, down = rows[self.xs[rows] > 0], rows[self.xs[rows] <= 0]
        self._up.setData(self.xs[up], self.ys[up])
        self._down.setData(self.xs[down], self.ys[down])
        p_limit = new.selection.p_limit
        thresholds = (np.log2(new.fold), -np.log2(new.fold), -np.log10(max(LEAST_P, p_limit)))
        for guide, threshold in zip(self.guides, thresholds, strict=True):
            guide.setValue(threshold)
            guide.setVisible(not np.isnan(p_limit))
        picked = [self._test.genes.index(new.gene)] if new.gene else []
        self._ring.setData(self.xs[picked], self.ys[picked])
        self._groups.setLabel("left", html.escape(new.gene or "Click a gene"))
        for group, dots in enumerate(self._dots):
            values: Floats = np.array(new.values[group] if new.values else ())
            values = values[~np.isnan(values)]
            dots.setData(group + 0.28 + _jitter(len(values)), values)
        return True

    def describe(self, at: QPointF) -> str:
        gene = self.nearest(self.axes, self.xs, self.ys, at)
        return "" if gene is None else self._test.genes[gene]

    def grip(self, at: QPointF) -> Drag | None:
        if self.result is None or not self.axes.vb.sceneBoundingRect().contains(at):
            return None
        in_plot = self.axes.vb.mapSceneToView
        pixel_width, pixel_height = self.axes.vb.viewPixelSize()
        fold_guide, _, p_guide = self.guides
        if fold_guide.isVisible():
            if abs(abs(in_plot(at).x()) - fold_guide.value()) < REACH / 2 * pixel_width:
                return lambda to: self.fold_dragged.emit(2 ** min(abs(in_plot(to).x()), 9))
            if abs(in_plot(at).y() - p_guide.value()) < REACH / 2 * pixel_height:
                return lambda to: self.p_dragged.emit(10 ** -min(max(in_plot(to).y(), 0), 300))
        gene = self.nearest(self.axes, self.xs, self.ys, at)
        if gene is None:
            return None
        return lambda _: self.gene_clicked.emit(self._test.genes[gene])


class HeatMapFigure(Figure[HeatMap]):
    def draw(self, result: HeatMap) -> None:
        self._map = result
        self.axes = self.add_plot(row=0, col=0)
        shades = pg.ColorMap(None, [COLDEST, COOL, "#f7f7f7", "#e08bb6", WARM])
        rgba = shades.map(np.clip(result.values.T / 5 + 0.5, 0, 1))
        self.axes.addItem(pg.ImageItem(rgba, levels=(0, 255)))
        self.axes.setRange(QRectF(0, 0, *result.values.T.shape), padding=0)
        self.axes.invertY()
        name_ticks(self.axes, "left", result.genes)
        ends = np.cumsum([size for _, size in result.groups]).tolist()
        middles = [
            (end - size / 2, name) for end, (name, size) in zip(ends, result.groups, strict=True)
        ]
        self.axes.getAxis("bottom").setTicks([middles])
        border = pg.InfiniteLine(ends[0], pen=self.theme.pen(self.theme.text, 2))
        self.axes.addItem(border, ignoreBounds=True)
        entries = [("2.5 SD above the gene's mean", WARM, "s"), ("2.5 SD below", COLDEST, "s")]
        self.ci.addItem(self.legend(entries, indent=60), row=1, col=0)

    def describe(self, at: QPointF) -> str:
        cell = cell_at(self.axes, at, self._map.values.T.shape)
        if cell is None:
            return ""
        sample, gene = cell
        return f"{self._map.genes[gene]} in {self._map.samples[sample]}"


class CutoffFigure(Figure[Network]):
    dragged = Signal(float)

    def draw(self, result: Network) -> None:
        counts, self._bins = result.scores.histogram
        title = self.with_hint("Score of each pair", "Drag the cutoff")
        self.axes = self.add_plot(row=0, col=0, x=title, y="log10 (pairs + 1)")
        self.axes.showAxis("left", self.on_paper)
        grey = colour(self.theme.muted, 0.55)
        heights = np.log10(counts + 1)
        self.axes.addItem(bars(grey, x0=self._bins[:-1], x1=self._bins[1:], height=heights))
        self.axes.setXRange(0, self._bins[-1], padding=0.03)
        self.guide = _guide(self.theme, self.axes, VERTICAL)
        self.guide.setValue(result.cutoff)

    def adjust(self, old: Network, new: Network) -> bool:
        self.guide.setValue(new.cutoff)
        return old.scores is new.scores

    def grip(self, at: QPointF) -> Drag | None:
        def drag(to: QPointF) -> None:
            cutoff = self.axes.vb.mapSceneToView(to).x()
            self.dragged.emit(float(np.clip(cutoff, 1e-4, min(self._bins[-1], 1))))

        return drag if self.result else None


class DegreeFigure(Figure[Network]):
    def draw(self, result: Network) -> None:
        counts = np.bincount(result.degree, minlength=2)[1:]
        plot = self.add_plot(row=0, col=0, x="Edges of a gene", y="Genes")
        if len(counts) < 8:  # or there would be ticks between the whole numbers
            plot.getAxis("bottom").setTickSpacing(1, 1)
        degrees = np.arange(1, len(counts) + 1)
        plot.addItem(bars(self.theme.accent, x=degrees, width=0.8, height=counts))
