"""The CoDs of shuffled targets, and where the real one lies."""

import numpy as np
import pyqtgraph as pg

from gui.figures.base import Figure
from gui.figures.plot_items import bars
from gui.theme import colour
from models.results.pair import GroupTest

ShufflesView = tuple[tuple[GroupTest, ...], int]  # the tests, and the first one's colour


class ShufflesFigure(Figure[ShufflesView]):
    def draw(self, result: ShufflesView) -> None:
        tests, first_colour = result
        shown = [(group, test) for group, test in enumerate(tests) if len(test.shuffled)]
        lows = [min(float(np.quantile(test.shuffled, 0.01)), test.observed) for _, test in shown]
        bins = np.linspace(min([*lows, 0]) - 0.02, 1.02, 46)
        for line, (group, test) in enumerate(shown):
            ink = self.theme.group(first_colour + group)
            is_last = line == len(shown) - 1
            title = f"P {test.test.text} ({test.test.precision})"
            if self.on_paper:
                title = f"{test.group}: {title}"
            self.ci.addItem(self.heading(title, ink, indent=6), row=2 * line, col=0)
            axis_title = "CoD of shuffles, and the real one" if is_last else ""
            plot = self.add_plot(row=2 * line + 1, col=0, x=axis_title)
            plot.show_axis("left", False)
            plot.show_axis("bottom", is_last)
            plot.axis["bottom"].setHeight(38 if is_last else None)
            plot.vb.setFixedHeight(30)
            counts, _ = np.histogram(test.shuffled, bins)
            grey = colour(self.theme.muted, 0.55)
            plot.vb.addItem(bars(grey, x0=bins[:-1], x1=bins[1:], height=counts / counts.max()))
            plot.vb.addItem(
                pg.PlotCurveItem([test.observed] * 2, [0, 1], pen=self.theme.pen(ink, 2.5))
            )
            plot.vb.setRange(xRange=bins[[0, -1]], yRange=(0, 1), padding=0)
        self.ci.layout.setVerticalSpacing(2)
        if not self.on_paper:
            self.setFixedHeight(54 * len(shown) + 50)
