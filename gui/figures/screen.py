"""Each screened pair's CoD in one group against the other's."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Signal

from gui.figures.base import Drag, Figure
from gui.figures.plot_items import Dots
from gui.theme import colour
from models.arrays import Flags
from models.results.calls import Calls
from models.results.screen import CHANGES
from models.shortening import short_names

ScreenView = tuple[Calls, tuple[str, str]]  # and the pair that is open


class ScreenFigure(Figure[ScreenView]):
    picked = Signal(int)

    def _add_dots(self, pairs: Flags, ink: str, symbol: str, size: int, opacity: float) -> None:
        shown = pairs & ~np.isnan(self.xs)
        x, y = self.xs[shown], self.ys[shown]
        brush = colour(ink, opacity)
        self.axes.vb.addItem(Dots(x, y, symbol=symbol, size=size, pen=None, brush=brush))

    def draw(self, result: ScreenView) -> None:
        calls, _ = result
        theme = self.theme
        screen = self._screen = calls.screen
        two_groups = len(screen.names) == 2
        if two_groups:
            x_title, y_title = (
                f"{screen.settings.title} in {name}" for name in short_names(screen.names, 26)
            )
            points = screen.cod
            gap = 0.0 if screen.tests else calls.settings.min_difference
        else:
            x_title, y_title = "Straight line, R²", screen.settings.title
            points = np.array([screen.r[0] ** 2, screen.cod[0]])
            gap = 0.0
        self.xs, self.ys = np.where(screen.varies.all(axis=0), points, np.nan)
        self.axes = self.add_plot(row=0, col=0, x=x_title, y=y_title)
        self.axes.axis["left"].setWidth(44)
        for x, y in (([0, 1 - gap], [gap, 1]), ([gap, 1], [0, 1 - gap])):
            self.axes.vb.addItem(pg.PlotCurveItem(x, y, pen=theme.pen(theme.muted, opacity=0.4)))
        unchanged = calls.calls == 0
        self._add_dots(~calls.coexpressed & unchanged, theme.muted, "o", size=3, opacity=0.35)
        self._add_dots(calls.coexpressed & unchanged, theme.text, "o", size=5, opacity=0.7)
        entries = [("unchanged" if two_groups else "coexpressed", theme.text, "o")]
        marks = {
            "lost": (theme.group(0), "t"),
            "gained": (theme.group(1), "t1"),
            "reversed": (theme.group(3), "d"),
            "reshaped": (theme.group(2), "s"),
        }
        for code, name in enumerate(CHANGES):
            if (changed := calls.changes == code).any():
                self._add_dots(changed, *marks[name], size=8, opacity=0.8)
                entries.append((name, *marks[name]))
        self._ring = Dots(size=17, pen=theme.pen(theme.text, 1.6), brush=None)
        self.axes.vb.addItem(self._ring)
        self.axes.vb.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.04)
        for line, start in enumerate(range(0, len(entries), 3), 1):
            self.ci.addItem(self.legend(entries[start : start + 3], 13, indent=8), row=line, col=0)
        self.adjust(result, result)

    def adjust(self, old: ScreenView, new: ScreenView) -> bool:
        old_calls, _ = old
        calls, open_pair = new
        if calls is not old_calls:
            return False
        ringed = []
        if not self.on_paper:
            ringed = [i for i, pair in enumerate(self._screen.pairs) if pair == open_pair]
        self._ring.setData(np.nan_to_num(self.xs[ringed]), np.nan_to_num(self.ys[ringed]))
        return True

    def _pair(self, at: QPointF) -> int | None:
        return self.nearest(self.axes, self.xs, self.ys, at) if self.result else None

    def describe(self, at: QPointF) -> str:
        pair = self._pair(at)
        return "" if pair is None else " → ".join(self._screen.pairs[pair])

    def grip(self, at: QPointF) -> Drag | None:
        pair = self._pair(at)
        if pair is None:
            return None
        return lambda _: self.picked.emit(pair)
