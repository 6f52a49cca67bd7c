"""The simulation's charts: levels by sample, partners, the best pairs, and one push's course."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF

from gui.figures.base import VIRIDIS, Figure
from gui.figures.plot_items import Dots, Plot, bars, thinned
from gui.graph.items import COOL
from gui.theme import WARM, colour
from models.names import short
from models.pathway import LEVEL_NAMES
from models.results.pathway import GAP, Model
from models.results.ranking import Course, Ranking
from models.results.ranking_table import shown_as
from models.shortening import short_names

NAME_HEIGHT = 12
NAMES_WIDTH = 70


def name_ticks(plot: Plot, side: str, names: Sequence[str]) -> None:
    """Of more names than the plot has room for, only every few are written."""
    ticks = [(i + 0.5, short(name)) for i, name in enumerate(names)]
    axis = plot.axis[side]
    axis.setStyle(tickLength=0)

    def fit(box: pg.ViewBox) -> None:
        axis.setTicks([thinned(ticks, max(int(box.height() // NAME_HEIGHT), 1))])

    fit(plot.vb)
    plot.vb.sigResized.connect(fit)


def cell_at(plot: Plot, at: QPointF, shape: tuple[int, ...]) -> tuple[int, int] | None:
    here = plot.vb.mapSceneToView(at)
    if 0 <= here.x() < shape[0] and 0 <= here.y() < shape[1]:
        return int(here.x()), int(here.y())
    return None


class LevelsFigure(Figure[Model]):
    def draw(self, result: Model) -> None:
        theme = self.theme
        self._model = result
        self._plots = []
        inks = (COOL, theme.line, WARM, theme.paper)
        palette = np.array([colour(ink).getRgb() for ink in inks], np.uint8)
        # The names have a column of their own, so that groups of one size are equally wide.
        names = self.add_plot(row=1, col=0)
        names.setFixedWidth(NAMES_WIDTH + 4)
        names.axis["left"].setWidth(NAMES_WIDTH)
        names.vb.setYRange(0, len(result.levels), padding=0)
        name_ticks(names, "left", result.topology.genes)
        for group, name in enumerate(short_names(result.groups, 36)):
            levels = result.levels[:, result.group_of == group].T
            self.ci.addItem(self.heading(name, theme.group(group), indent=0), row=0, col=group + 1)
            plot = self.add_plot(row=1, col=group + 1)
            plot.vb.addItem(pg.ImageItem(palette[levels], levels=(0, 255)))
            plot.vb.setRange(QRectF(0, 0, *levels.shape), padding=0)
            plot.show_axis("left", False)
            self.ci.layout.setColumnStretchFactor(group + 1, len(levels))
            self.ci.layout.setColumnPreferredWidth(group + 1, 1)
            self._plots.append(plot)
        for plot in (names, *self._plots):
            plot.vb.invertY()
            plot.show_axis("bottom", False)
        entries = [(LEVEL_NAMES[level], inks[level + 1], "s") for level in (1, 0, -1)]
        legend = self.legend(entries, indent=NAMES_WIDTH)
        self.ci.addItem(legend, row=2, col=0, colspan=len(result.groups) + 1)

    def describe(self, at: QPointF) -> str:
        model = self._model
        for group, plot in enumerate(self._plots):
            members = np.flatnonzero(model.group_of == group)
            if cell := cell_at(plot, at, (len(members), len(model.levels))):
                member, gene = cell
                sample = members[member]
                level = model.levels[gene, sample]
                name = "missing" if level == GAP else LEVEL_NAMES[level - 1]
                return f"{model.topology.genes[gene]} in {model.samples[sample]}: {name}"
        return ""


@dataclass(frozen=True)
class ChartsView:
    rankings: tuple[Ranking, ...]
    reverse: bool
    passengers: bool
    cutoff: float
    course: Course | None


class ChartsFigure(Figure[ChartsView]):
    def draw(self, result: ChartsView) -> None:
        with_course = result.course is not None or not self.on_paper
        for column in range(3 if with_course else 2):
            self.ci.layout.setColumnPreferredWidth(column, 1)
        self._draw_partners(result)
        self._draw_pairs(result.rankings[1 if result.reverse else 0])
        if with_course:
            self._draw_course(result.course)

    def _draw_partners(self, view: ChartsView) -> None:
        counts = np.array(
            [
                ranking.partnerships(ranking.kept(view.passengers, view.cutoff))
                for ranking in view.rankings
            ]
        )
        top = np.argsort(-counts.sum(axis=0), kind="stable")[:10]
        self.ci.addItem(self.heading("Pairs and triples that each gene is in"), row=0, col=0)
        plot = self.add_plot(row=1, col=0)
        entries = []
        for way, name in enumerate(short_names([r.route.target_name for r in view.rankings], 22)):
            ink = self.theme.group(way)
            y = np.arange(len(top)) + 0.3 + 0.4 * way
            plot.vb.addItem(bars(ink, x0=0, width=counts[way, top], y=y, height=0.38))
            entries.append((f"to {name}", ink, "s"))
        name_ticks(plot, "left", [view.rankings[0].genes[i] for i in top])
        plot.vb.setRange(xRange=(0, max(counts.max(), 1) * 1.08), yRange=(0, len(top)), padding=0)
        plot.vb.invertY()
        self.ci.addItem(self.legend(entries), row=2, col=0)

    def _draw_pairs(self, ranking: Ranking) -> None:
        self._genes = ranking.genes
        whole, self._style = shown_as(ranking)
        self._best = ranking.best_pairs() / whole
        shown = np.where(np.isfinite(self._best), self._best, np.nan)
        low, high = np.fmin.reduce(shown, axis=None), np.fmax.reduce(shown, axis=None)
        rgba = VIRIDIS.map(np.nan_to_num((shown - low) / ((high - low) or 1)))
        rgba[np.isnan(shown), 3] = 0
        self.ci.addItem(self.heading("Best push of each two genes"), row=0, col=1)
        self._pairs = self.add_plot(row=1, col=1, x="The same genes, from left to right")
        self._pairs.vb.addItem(pg.ImageItem(rgba, levels=(0, 255)))
        self._pairs.vb.setRange(QRectF(0, 0, *shown.shape), padding=0)
        self._pairs.vb.invertY()
        name_ticks(self._pairs, "left", ranking.genes)
        self._pairs.axis["bottom"].setStyle(showValues=False, tickLength=0)
        unit = ranking.score.unit
        entries = [
            (f"{low:{self._style}}{unit}", VIRIDIS[0.0].name(), "s"),
            (f"{high:{self._style}}{unit}", VIRIDIS[1.0].name(), "s"),
        ]
        self.ci.addItem(self.legend(entries), row=2, col=1)

    def _draw_course(self, course: Course | None) -> None:
        title = "The selected row, step by step" if course else "Select a row to follow its steps"
        self.ci.addItem(self.heading(title), row=0, col=2)
        if course is None:
            return
        score = course.title if course.exact else f"{course.title} (estimated)"
        plot = self.add_plot(row=1, col=2, x="Step", y=score)
        plot.axis["left"].setWidth(64)
        steps = np.arange(1, course.scores.shape[1] + 1)
        entries = [("pushed", self.theme.accent, "o"), ("no intervention", self.theme.muted, "s")]
        for scores, (_, ink, symbol) in zip(course.scores, entries, strict=True):
            line = pg.PlotCurveItem(steps, scores, pen=self.theme.pen(ink, 2), connect="finite")
            dots = Dots(steps, np.nan_to_num(scores), symbol=symbol, size=7, pen=None, brush=ink)
            plot.vb.addItem(line)
            plot.vb.addItem(dots)
        plot.axis["bottom"].setTicks([[(step, str(step)) for step in steps.tolist()]])
        self.ci.addItem(self.legend(entries), row=2, col=2)

    def describe(self, at: QPointF) -> str:
        cell = cell_at(self._pairs, at, self._best.shape)
        if cell is None:
            return ""
        first, second = (self._genes[i] for i in cell)
        genes = first if first == second else f"{first} with {second}"
        return f"{genes}: {self._best[cell]:{self._style}}"
