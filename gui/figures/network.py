"""The network, with all edges of a sign drawn as one item."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QWheelEvent

from gui.figures.base import Drag, Figure, LegendEntry, Strip, paint_legend
from gui.figures.labels import Labels
from gui.figures.plot_items import Dots
from gui.graph.items import COOL
from gui.theme import WARM, colour
from models.arrays import Floats, Ints
from models.errors import count
from models.genes import describe_symbol
from models.project import Moves
from models.results.network import HUBS, Network, Shape

MOST_DRAWN = 10_000  # edges
MOST_SMOOTH = 1500  # more edges are drawn without antialiasing
CROWD = 500  # so many genes get smaller dots
HEAD = 7  # pixels


@dataclass(frozen=True)
class NetworkView:
    network: Network
    shape: Shape | None  # colours by module where it is given
    picked: frozenset[str]
    moves: Moves


def _segments(starts: Floats, ends: Floats) -> Floats:
    return np.stack([starts, ends], axis=1).reshape(-1, 2).T


def _heads(starts: Floats, ends: Floats, pixel: Floats) -> Floats:
    """Two barbs for each edge, two thirds of the way along, clear of the nodes."""
    way = (ends - starts) / pixel
    along = HEAD * way / np.maximum(np.linalg.norm(way, axis=1, keepdims=True), 1e-9)
    across = along[:, ::-1] * [-0.5, 0.5]
    tips = starts + (ends - starts) * 0.68
    return np.hstack([_segments(tips, tips + (side * across - along) * pixel) for side in (1, -1)])


def _symbol(fold_change: float) -> str:
    if np.isnan(fold_change):
        return "o"
    return "t1" if fold_change > 0 else "t"


class NetworkFigure(Figure[NetworkView]):
    gene_clicked = Signal(str)
    gene_moved = Signal(str, tuple)  # its place in the layout, and its new one
    edge_clicked = Signal(int)

    def draw(self, result: NetworkView) -> None:
        self.axes = self.add_plot(row=0, col=0)
        self.axes.hideAxis("left")
        self.axes.hideAxis("bottom")
        positive = self.theme.pen(self.theme.muted, opacity=0.55)
        negative = self.theme.pen(WARM, opacity=0.8)
        negative.setStyle(Qt.PenStyle.DashLine)
        self._lines = [pg.PlotCurveItem(pen=pen, connect="pairs") for pen in (positive, negative)]
        self._nodes = Dots(pen=self.theme.pen(self.theme.paper))
        self._rings = Dots(pen=self.theme.pen(self.theme.highlight, 2.5), brush=None)
        for item in (*self._lines, self._nodes, self._rings):
            self.axes.addItem(item, ignoreBounds=True)
        self.labels = Labels(self.axes.vb, self.theme)
        self._entries: list[LegendEntry] = []
        self._legend = Strip(18, self._paint_legend)
        self.ci.addItem(self._legend, row=1, col=0)
        self._restyle(result)
        self.axes.vb.sigTransformChanged.connect(self._follow_zoom)
        self.fit()

    def _paint_legend(self, painter: QPainter, box: QRectF) -> None:
        paint_legend(painter, box.adjusted(8, 0, 0, 0), self._entries, self.theme.muted)

    def fit(self) -> None:
        if self.result:
            shown = self.places[self._shown] if len(self._shown) else self.places
            low, high = shown.min(axis=0) - 0.5, shown.max(axis=0) + 0.5
            self.axes.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0.04)

    def adjust(self, old: NetworkView, new: NetworkView) -> bool:
        if old.network.scores is not new.network.scores:
            return False
        self._restyle(new)
        return True

    def _by_module(self, modules: Ints) -> tuple[list[str], list[LegendEntry]]:
        """Each gene's colour, and the legend."""
        palette = [*self.theme.groups[2:6], WARM, "#7b6fd0"]
        inks = [
            palette[module - 1] if module <= len(palette) else self.theme.muted
            for module in modules
        ]
        used = palette[: modules.max()]
        return inks, [(f"module {number}", ink, "o") for number, ink in enumerate(used, 1)]

    def _by_change(self, changes: Floats, case: str) -> tuple[list[str], list[LegendEntry]]:
        """Each gene's colour, and the legend."""
        inks = np.select([changes > 0, changes < 0], [WARM, COOL], self.theme.accent).tolist()
        if np.isnan(changes).all():
            return inks, []
        return inks, [(f"up in {case}", WARM, "t1"), (f"down in {case}", COOL, "t")]

    def _restyle(self, view: NetworkView) -> None:
        network = view.network
        selection = network.scores.selection
        degree = network.degree
        self._view = view
        self._genes = network.genes
        self._shown: Ints = np.flatnonzero(degree)
        self._sizes = (6 + 14 * np.sqrt(degree / max(degree.max(), 4))).round()
        if len(degree) >= CROWD:
            self._sizes *= 0.55
        if view.shape:
            inks, self._entries = self._by_module(view.shape.module)
            symbols = ["o"] * len(self._shown)
        else:
            changes = selection.test.fold_change[selection.rows]
            inks, self._entries = self._by_change(changes, selection.test.groups[-1].name)
            symbols = [_symbol(change) for change in changes[self._shown]]
        brushes = {ink: pg.mkBrush(colour(ink, 0.92)) for ink in set(inks)}
        self._style = {
            "size": self._sizes[self._shown],
            "brush": [brushes[inks[i]] for i in self._shown],
            "symbol": symbols,
        }
        note = "size: edges; dashed: negative"
        if network.size > MOST_DRAWN:
            note += f"; the strongest {MOST_DRAWN:,} edges are drawn"
        self._entries.append((note, self.theme.paper, "o"))
        self._picked = [i for i in self._shown.tolist() if self._genes[i] in view.picked]
        by_degree = self._shown[np.argsort(-degree[self._shown], kind="stable")]
        self._named = list(dict.fromkeys([*self._picked, *by_degree.tolist()]))
        self.places = network.scores.placed(view.moves)
        self._place()
        self._legend.update()

    def _place_edges(self) -> None:
        network = self._view.network
        pixel = np.array(self.axes.vb.viewPixelSize())
        edges = network.edges[:MOST_DRAWN]
        for line, sign in zip(self._lines, (1, -1), strict=True):
            of_sign = edges[network.scores.signs[: len(edges)] == sign]
            starts, ends = self.places[of_sign[:, 0]], self.places[of_sign[:, 1]]
            points = _segments(starts, ends)
            if network.scores.directed:
                points = np.hstack([points, _heads(starts, ends, pixel)])
            line.setData(*points, connect="pairs", antialias=len(edges) < MOST_SMOOTH)

    def _follow_zoom(self) -> None:
        if self._view.network.scores.directed:  # the heads keep their size on the screen
            self._place_edges()

    def _place(self) -> None:
        self._place_edges()
        self._nodes.setData(*self.places[self._shown].T, **self._style)
        ringed = [] if self.on_paper else self._picked
        self._rings.setData(*self.places[ringed].T, size=self._sizes[ringed] + 7)
        self.labels.name(
            names=[self._genes[i] for i in self._named],
            places=self.places[self._named],
            sizes=self._sizes[self._named],
            needed=HUBS + min(len(self._picked), 40),
        )

    def _gene_at(self, at: QPointF) -> int | None:
        x, y = self.places[self._shown].T
        dot = self.nearest(self.axes, x, y, at)
        return None if dot is None else int(self._shown[dot])

    def _edge_at(self, at: QPointF) -> int | None:
        here = self.axes.vb.mapSceneToView(at)
        edges = self._view.network.edges[:MOST_DRAWN]
        start = self.places[edges[:, 0]]
        way = self.places[edges[:, 1]] - start
        squared_length = np.maximum((way**2).sum(axis=1), 1e-12)
        share = (([here.x(), here.y()] - start) * way).sum(axis=1) / squared_length
        closest = start + share.clip(0, 1)[:, None] * way
        return self.nearest(self.axes, closest[:, 0], closest[:, 1], at, reach=4)

    def describe(self, at: QPointF) -> str:
        network = self._view.network
        if (gene := self._gene_at(at)) is not None:
            edges = count(int(network.degree[gene]), "edge")
            return f"{describe_symbol(self._genes[gene])}\n{edges}"
        if (edge := self._edge_at(at)) is not None:
            names = " and ".join(self._genes[i] for i in network.edges[edge])
            return f"{names}: {network.scores.weights[edge]:.2f}\nDouble-click for the curve"
        return ""

    def grip(self, at: QPointF) -> Drag | None:
        if self.result is None:
            return None
        gene = self._gene_at(at)
        if gene is None:
            return partial(self._pan, self.axes.vb.mapSceneToView(at))
        return partial(self._move, gene, at)

    def _pan(self, anchor: QPointF, at: QPointF) -> None:
        self.axes.vb.translateBy(anchor - self.axes.vb.mapSceneToView(at))

    def _move(self, gene: int, start: QPointF, at: QPointF) -> None:
        if at == start:
            self.gene_clicked.emit(self._genes[gene])
        elif (at - start).manhattanLength() > 3:
            here = self.axes.vb.mapSceneToView(at)
            in_layout = self._view.network.scores.places[gene].tolist()
            self.gene_moved.emit(self._genes[gene], (*in_layout, here.x(), here.y()))

    def double_clicked(self, at: QPointF) -> None:
        if self.result and self._gene_at(at) is None and (edge := self._edge_at(at)) is not None:
            self.edge_clicked.emit(edge)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.result:
            around = self.axes.vb.mapSceneToView(self.mapToScene(event.position().toPoint()))
            self.axes.vb.scaleBy([0.9985 ** event.angleDelta().y()] * 2, around)
