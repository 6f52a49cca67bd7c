"""The histograms of all pairs' scores, and of the genes' degrees."""

import numpy as np
from PySide6.QtCore import QPointF, Signal

from gui.figures.base import Drag, Figure
from gui.figures.plot_items import VERTICAL, bars, guide
from gui.theme import colour
from models.results.network import Network


class CutoffFigure(Figure[Network]):
    dragged = Signal(float)

    def draw(self, result: Network) -> None:
        counts, self._bins = result.scores.histogram
        title = self.with_hint("Score of each pair", "Drag the cutoff")
        self.axes = self.add_plot(row=0, col=0, x=title, y="log10 (pairs + 1)")
        self.axes.show_axis("left", self.on_paper)
        grey = colour(self.theme.muted, 0.55)
        heights = np.log10(counts + 1)
        self.axes.vb.addItem(bars(grey, x0=self._bins[:-1], x1=self._bins[1:], height=heights))
        self.axes.vb.setXRange(0, self._bins[-1], padding=0.03)
        self.guide = guide(self.theme, self.axes, VERTICAL, self.theme.accent)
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
            plot.axis["bottom"].setTickSpacing(1, 1)
        degrees = np.arange(1, len(counts) + 1)
        plot.vb.addItem(bars(self.theme.accent, x=degrees, width=0.8, height=counts))
