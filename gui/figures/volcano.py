"""Every gene's change against its evidence, and one comparison's changes against another's."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF, Signal

from gui.figures.base import REACH, Drag, Figure, LegendEntry, Strip, paint_legend
from gui.figures.labels import Labels
from gui.figures.plot_items import HORIZONTAL, VERTICAL, Dots, Plot, guide
from gui.theme import COLD, WARM, colour
from models.arrays import Flags, Floats, Ints
from models.genes import GeneIndex
from models.results.genes import Agreement, GeneTest
from models.settings import GeneSettings
from models.shortening import short_names

LEAST_P = 1e-300
NAMED, MOST_PICKED = 12, 30
CELLS = 220


@dataclass(frozen=True, eq=False)
class Mark:
    """Genes that are drawn alike."""

    name: str
    rows: Ints
    ink: str
    symbol: str

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Mark)
            and self.name == other.name
            and np.array_equal(self.rows, other.rows)
        )


class GeneCloud:
    """A point for each gene, with some marked and some named."""

    def __init__(self, figure: Figure, plot: Plot, x: Floats, y: Floats) -> None:  # type: ignore[type-arg]
        self._theme = figure.theme
        self._plot = plot
        self.x, self.y = x, y
        self.entries: list[LegendEntry] = []
        self._marks: list[Dots] = []
        self._add(np.arange(len(x)), "o", colour(figure.theme.muted, 0.25), size=3.5)
        self._ring = Dots(size=13, pen=figure.theme.pen(figure.theme.text, 1.4), brush=None)
        self._ring.setZValue(2)
        plot.vb.addItem(self._ring, ignoreBounds=True)
        plot.vb.setRange(xRange=(x.min(), x.max()), yRange=(y.min(), y.max()), padding=0.08)
        self.labels = Labels(plot.vb, figure.theme)
        self.legend = Strip(
            18,
            lambda painter, box: paint_legend(
                painter, box.adjusted(44, 0, 0, 0), self.entries, figure.theme.text
            ),
        )

    def _add(self, rows: Ints, symbol: str, brush: object, size: float) -> Dots:
        """Most genes sit on top of each other; one in each small cell looks the same."""
        x, y = (
            ((v[rows] - v.min()) / (np.ptp(v) or 1) * CELLS).astype(int) for v in (self.x, self.y)
        )
        rows = rows[np.unique(1000 * x + y, return_index=True)[1]]
        dots = Dots(self.x[rows], self.y[rows], symbol=symbol, size=size, pen=None, brush=brush)
        self._plot.vb.addItem(dots)
        return dots

    def mark(self, marks: list[Mark]) -> None:
        for dots in self._marks:
            self._plot.vb.removeItem(dots)
        size = 5 if sum(len(mark.rows) for mark in marks) > 400 else 7
        self._marks = [self._add(m.rows, m.symbol, colour(m.ink, 0.7), size) for m in marks]
        self.entries = [(f"{m.name} ({len(m.rows):,})", m.ink, m.symbol) for m in marks]
        self.legend.update()

    def name(self, genes: tuple[str, ...], picked: list[int], leading: Ints) -> None:
        rows = list(dict.fromkeys([*picked, *leading.tolist()]))
        self._ring.setData(self.x[picked], self.y[picked])
        places = np.column_stack([self.x[rows], self.y[rows]])
        sizes = np.where(np.isin(rows, picked), 13.0, 6.0)
        self.labels.name([genes[row] for row in rows], places, sizes, needed=len(rows))


def _picked_rows(genes: tuple[str, ...], picked: frozenset[str]) -> list[int]:
    return [row for row, gene in enumerate(genes) if gene in picked][:MOST_PICKED] if picked else []


def _change_title(test: GeneTest) -> str:
    reference, case = short_names([group.name for group in test.groups], 22)
    return f"{'log2 fold change' if test.has_fold_changes else 't'}, {case} against {reference}"


@dataclass(frozen=True)
class VolcanoView:
    test: GeneTest
    settings: GeneSettings
    picked: frozenset[str] = frozenset()
    marks: tuple[Mark, ...] = ()  # in place of the thresholds
    index: GeneIndex | None = field(default=None, compare=False)


class VolcanoFigure(Figure[VolcanoView]):
    fold_dragged = Signal(float)
    p_dragged = Signal(float)
    gene_clicked = Signal(str)

    @property
    def shape(self) -> float:
        return 0.85

    def draw(self, result: VolcanoView) -> None:
        test = result.test
        self.axes = self.add_plot(row=0, col=0, x=_change_title(test), y="−log10 P")
        x = np.nan_to_num(test.change, posinf=0, neginf=0)
        y = -np.log10(np.maximum(np.nan_to_num(test.p, nan=1), LEAST_P))
        self.cloud = GeneCloud(self, self.axes, x, y)
        self.ci.addItem(self.cloud.legend, row=1, col=0)
        ink = self.theme.muted if self.on_paper else self.theme.accent
        self.guides = [
            guide(self.theme, self.axes, a, ink) for a in (VERTICAL, VERTICAL, HORIZONTAL)
        ]
        self._restyle(None, result)

    def adjust(self, old: VolcanoView, new: VolcanoView) -> bool:
        if old.test is new.test:
            self._restyle(old, new)
        return old.test is new.test

    def _restyle(self, old: VolcanoView | None, view: VolcanoView) -> None:
        test, settings = view.test, view.settings
        passing = test.passing(settings)
        marks = list(view.marks) or [
            Mark("Higher", np.flatnonzero(passing & (test.t > 0)), WARM, "t1"),
            Mark("Lower", np.flatnonzero(passing & (test.t < 0)), COLD, "t"),
        ]
        if old is None or (old.settings, old.marks) != (settings, view.marks):
            self.cloud.mark(marks)
        leading = test.leading(settings, NAMED)
        if view.marks:
            rows = view.marks[0].rows
            leading = rows[np.argsort(test.p[rows], kind="stable")[:NAMED]]
        self.cloud.name(test.genes, _picked_rows(test.genes, view.picked), leading)
        fold = np.log2(settings.fold)
        height = -np.log10(max(LEAST_P, test.p_limit(settings)))
        for line, at in zip(self.guides, (fold, -fold, height), strict=True):
            line.setValue(at)
            line.setVisible(not view.marks and (test.has_fold_changes or line.angle == HORIZONTAL))

    def _gene_at(self, at: QPointF) -> str:
        row = self.nearest(self.axes, self.cloud.x, self.cloud.y, at)
        return "" if row is None or self.result is None else self.result.test.genes[row]

    def describe(self, at: QPointF) -> str:
        gene = self._gene_at(at)
        return (
            self.result.index.describe(gene) if gene and self.result and self.result.index else gene
        )

    def grip(self, at: QPointF) -> Drag | None:
        if self.result is None or not self.axes.vb.sceneBoundingRect().contains(at):
            return None
        in_plot = self.axes.vb.mapSceneToView
        pixel_width, pixel_height = self.axes.vb.viewPixelSize()
        fold, _, p = self.guides
        if fold.isVisible() and abs(abs(in_plot(at).x()) - fold.value()) < REACH / 2 * pixel_width:
            return lambda to: self.fold_dragged.emit(2 ** min(abs(in_plot(to).x()), 9))
        if p.isVisible() and abs(in_plot(at).y() - p.value()) < REACH / 2 * pixel_height:
            return lambda to: self.p_dragged.emit(10 ** -min(max(in_plot(to).y(), 0), 300))
        gene = self._gene_at(at)
        return (lambda to: self.gene_clicked.emit(gene) if to == at else None) if gene else None


@dataclass(frozen=True)
class AgreementView:
    agreement: Agreement
    settings: GeneSettings
    picked: frozenset[str] = frozenset()


class AgreementFigure(Figure[AgreementView]):
    gene_clicked = Signal(str)

    @property
    def shape(self) -> float:
        return 0.95

    def draw(self, result: AgreementView) -> None:
        found = result.agreement
        tests = found.second, found.first
        rows = found.rows[::-1]
        self.axes = self.add_plot(
            row=0, col=0, x=_change_title(tests[0]), y=_change_title(tests[1])
        )
        x, y = (test.change[own] for test, own in zip(tests, rows, strict=True))
        self._genes = tuple(found.first.genes[row] for row in found.rows[0].tolist())
        for angle in (VERTICAL, HORIZONTAL, 45):
            guide(self.theme, self.axes, angle, self.theme.muted)
        self.cloud = GeneCloud(self, self.axes, x, y)
        self.ci.addItem(self.cloud.legend, row=1, col=0)
        in_this, in_other = found.passing(result.settings)
        kinds: list[tuple[str, Flags, str, str]] = [
            ("Only along x", in_other & ~in_this, self.theme.groups[5], "d"),
            ("Only along y", in_this & ~in_other, self.theme.groups[4], "s"),
            ("Passes in both", in_this & in_other, WARM, "o"),
        ]
        self.cloud.mark([Mark(n, np.flatnonzero(own), ink, s) for n, own, ink, s in kinds])
        extremes = [
            np.argsort(-np.abs(v) * (in_this | in_other))[: NAMED // 2] for v in (x + y, x - y)
        ]
        self.cloud.name(
            self._genes, _picked_rows(self._genes, result.picked), np.concatenate(extremes)
        )

    def describe(self, at: QPointF) -> str:
        row = self.nearest(self.axes, self.cloud.x, self.cloud.y, at) if self.result else None
        return "" if row is None else self._genes[row]

    def grip(self, at: QPointF) -> Drag | None:
        gene = self.describe(at)
        return (lambda to: self.gene_clicked.emit(gene) if to == at else None) if gene else None
