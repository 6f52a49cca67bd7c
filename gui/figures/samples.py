"""The samples side by side: their principal components and the spread of their values."""

from dataclasses import dataclass, replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Signal

from gui.figures.base import VIRIDIS, Drag, Figure
from gui.figures.plot_items import Dots, Plot, bars
from gui.theme import colour
from models.arrays import Floats
from models.profile import extremes
from models.project import Project
from models.results.overview import Overview

SHAPES = ("o", "t1", "s", "d", "t", "p", "star")
MOST_KINDS = 14
BOX_WIDTH = 0.72

Look = tuple[str, str]  # colour and symbol


@dataclass(frozen=True)
class SamplesView:
    overview: Overview
    values: tuple[str, ...]  # each sample's, in the column that colours them
    kinds: tuple[str, ...]  # the values in the order of their colours
    grouped: bool  # whether the first two kinds are the reference and the case
    picked: frozenset[str]

    @staticmethod
    def of(
        overview: Overview, project: Project, column: str = "", picked: frozenset[str] = frozenset()
    ) -> SamplesView:
        """Coloured by a column of the sheet, or else by the groups."""
        grouping = project.grouping.column if project.grouping else ""
        name = column or grouping
        cells = project.sheet.columns.get(name, {})
        values = tuple(cells.get(sample, "") for sample in overview.samples)
        grouped = name == grouping
        kinds = project.group_names() if grouped else sorted(set(values) - {""})
        return SamplesView(
            overview, values=values, kinds=tuple(kinds), grouped=grouped, picked=picked
        )


def _numbers(kinds: tuple[str, ...]) -> list[float]:
    """The values of a column such as age, or none if it is not one."""
    try:
        numbers = [float(kind) for kind in kinds]
    except ValueError:
        return []
    return numbers if len(set(numbers)) > 7 and np.isfinite(numbers).all() else []


class SamplesFigure(Figure[SamplesView]):
    picked = Signal(str)

    def _looks(self, view: SamplesView) -> tuple[dict[str, Look], list[str]]:
        """Each kind's colour and symbol, and the kinds that the legend names."""
        if numbers := _numbers(view.kinds):
            shares = (np.array(numbers) - min(numbers)) / np.ptp(numbers)
            looks = {
                kind: (VIRIDIS[0.9 * share].name(), "o")
                for kind, share in zip(view.kinds, shares, strict=True)
            }
            ordered = [view.kinds[i] for i in np.argsort(numbers)]
            return looks, [ordered[round(i * (len(ordered) - 1) / 4)] for i in range(5)]
        # The first two colours belong to the two groups alone.
        inks = self.theme.groups if view.grouped else self.theme.groups[2:]
        kinds = view.kinds[:MOST_KINDS]
        # The second round of shapes starts one further on, so that no look comes twice.
        looks = {
            kind: (inks[i % len(inks)], SHAPES[(i + i // len(SHAPES)) % len(SHAPES)])
            for i, kind in enumerate(kinds)
        }
        return looks, list(kinds)

    def _add_plots(self, overview: Overview) -> None:
        titles = [f"Principal components of the {overview.genes:,} most variable genes"]
        if overview.before is None:
            titles += ["Each sample's values"]
            widths = [1, 1]
        else:
            titles += ["Before normalising", "After"]
            widths = [2, 1, 1]
        for column in range(3):
            self.ci.layout.setColumnStretchFactor(column, [*widths, 0][column])
        for column, title in enumerate(titles):
            self.ci.addItem(self.heading(title), row=0, col=column)
            self.ci.layout.setColumnPreferredWidth(column, widths[column])
        pc1, pc2 = (
            f"PC{i + 1} ({share:.0%} of the variance)" for i, share in enumerate(overview.shares)
        )
        self.pca = self.add_plot(row=1, col=0, x=pc1, y=pc2)
        samples = "Samples (whiskers: 5th to 95th percentile)"
        if overview.before is None:
            self.boxes = self.add_plot(row=1, col=1, x=samples, y=overview.unit)
            self._box_plots = [(self.boxes, overview.boxes)]
        else:
            before = self.add_plot(row=1, col=1, x="Samples", y=overview.unit)
            self.boxes = self.add_plot(row=1, col=2, x="Whiskers: 5% to 95%")
            self._box_plots = [(before, overview.before), (self.boxes, overview.boxes)]

    def _draw_samples(self, overview: Overview, sample_looks: list[Look]) -> None:
        size = 9 if len(sample_looks) < 300 else 5
        for ink, symbol in dict.fromkeys(sample_looks):
            alike = np.flatnonzero([look == (ink, symbol) for look in sample_looks])
            pc1, pc2 = overview.scores[alike].T
            self.pca.vb.addItem(
                Dots(pc1, pc2, symbol=symbol, size=size, pen=None, brush=colour(ink, 0.75))
            )

    def _draw_boxes(self, plot: Plot, boxes: Floats, sample_looks: list[Look]) -> None:
        for ink in dict.fromkeys(ink for ink, _ in sample_looks):
            alike = np.flatnonzero([own == ink for own, _ in sample_looks])
            x = self._place[alike]
            quantiles = np.nan_to_num(boxes[alike])
            whiskers = quantiles[:, [0, 4]].ravel()
            faint = self.theme.pen(ink, opacity=0.6)
            plot.vb.addItem(pg.PlotCurveItem(x.repeat(2), whiskers, connect="pairs", pen=faint))
            plot.vb.addItem(
                bars(colour(ink, 0.8), x=x, y0=quantiles[:, 1], y1=quantiles[:, 3], width=BOX_WIDTH)
            )
        sides = (self._place[:, None] + [-BOX_WIDTH / 2, BOX_WIDTH / 2]).ravel()
        strong = self.theme.pen(self.theme.text, 1.4)
        plot.vb.addItem(pg.PlotCurveItem(sides, boxes[:, 2].repeat(2), connect="pairs", pen=strong))
        plot.axis["bottom"].setTicks([[]])
        plot.axis["left"].setWidth(48)
        # By the values alone: a thick pen, as on paper, would widen the range.
        shown = extremes(np.vstack([own for _, own in self._box_plots]))
        plot.vb.setRange(xRange=(-0.5, len(boxes) - 0.5), yRange=shown, padding=0.04)

    def draw(self, result: SamplesView) -> None:
        overview = result.overview
        theme = self.theme
        self._view = result
        self._add_plots(overview)
        rank = {kind: i for i, kind in enumerate(result.kinds)}
        ranks = [rank.get(value, len(rank)) for value in result.values]
        self._order = np.argsort(ranks, kind="stable")
        self._place = np.argsort(self._order).astype(float)
        looks, listed = self._looks(result)
        plain = (theme.muted, "o")
        sample_looks = [looks.get(value, plain) for value in result.values]
        self._draw_samples(overview, sample_looks)
        for plot, boxes in self._box_plots:
            self._draw_boxes(plot, boxes, sample_looks)
        self._rings = []
        for plot in (self.pca, self.boxes):
            rings = Dots(size=18, pen=theme.pen(theme.text, 1.8), brush=None)
            plot.vb.addItem(rings, ignoreBounds=True)
            plot.axis["left"].setWidth(48)
            self._rings.append(rings)
        self.pca.vb.autoRange(padding=0.05)
        entries = [(kind, *looks[kind]) for kind in listed]
        if listed and plain in sample_looks:
            entries.append(("other or not given", *plain))
        self.ci.addItem(
            self.legend(entries, height=20), row=2, col=0, colspan=1 + len(self._box_plots)
        )
        self.adjust(result, result)

    def adjust(self, old: SamplesView, new: SamplesView) -> bool:
        if replace(old, picked=new.picked) != new:
            return False
        picked = frozenset() if self.on_paper else new.picked
        ringed = np.flatnonzero([name in picked for name in new.overview.samples])
        in_pca, in_boxes = self._rings
        in_pca.setData(*new.overview.scores[ringed].T)
        in_boxes.setData(self._place[ringed], new.overview.boxes[ringed, 2])
        return True

    def _sample(self, at: QPointF) -> int | None:
        if self.result is None:
            return None
        for plot, _ in self._box_plots:
            if plot.vb.sceneBoundingRect().contains(at):
                place = round(plot.vb.mapSceneToView(at).x())
                return int(self._order[place]) if 0 <= place < len(self._order) else None
        scores = self._view.overview.scores
        return self.nearest(self.pca, scores[:, 0], scores[:, 1], at)

    def describe(self, at: QPointF) -> str:
        sample = self._sample(at)
        if sample is None:
            return ""
        return f"{self._view.overview.samples[sample]}\n{self._view.values[sample]}".strip()

    def grip(self, at: QPointF) -> Drag | None:
        sample = self._sample(at)
        if sample is None:
            return None
        return lambda _: self.picked.emit(self._view.overview.samples[sample])
