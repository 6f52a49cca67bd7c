"""A file's numbers as they were read, for choosing their scale."""

import numpy as np

from gui.figures.base import Figure
from gui.figures.plot_items import Dots, bars
from gui.theme import colour
from models.profile import Profile


class ScaleFigure(Figure[Profile]):
    def draw(self, result: Profile) -> None:
        titles = (
            "The values as read",
            "Noise rises with the level of amounts, but not of logarithms",
        )
        for column, title in enumerate(titles):
            self.ci.addItem(self.heading(title), row=0, col=column)
            self.ci.layout.setColumnPreferredWidth(column, 1)
        ink = colour(self.theme.groups[2], 0.75)
        heights, edges = np.histogram(result.signal, 50, (result.at(0.002), result.at(0.998)))
        histogram = self.add_plot(row=1, col=0, x="Value", y="Cells")
        histogram.vb.addItem(bars(ink, x0=edges[:-1], x1=edges[1:], height=heights))
        scatter = self.add_plot(row=1, col=1, x="A gene's median", y="Its SD")
        known = ~np.isnan(result.levels + result.noises)
        size = 7 if known.sum() < 400 else 4
        scatter.vb.addItem(
            Dots(result.levels[known], result.noises[known], size=size, pen=None, brush=ink)
        )
        scatter.vb.setYRange(0, result.noises[known].max(initial=1e-9), padding=0.05)
        for plot in (histogram, scatter):
            plot.axis["left"].setWidth(48)
