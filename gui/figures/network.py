"""The network, with all edges of a sign drawn as one item."""

import textwrap
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols as SYMBOLS
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPen, QWheelEvent

from gui.figures.base import Drag, Figure, LegendEntry, Strip, paint_legend, write
from gui.figures.labels import Labels
from gui.figures.plot_items import Dots
from gui.graph.items import COOL
from gui.theme import WARM, colour, pen
from models.arrays import Floats, Ints
from models.errors import count
from models.genes import describe_symbol
from models.project import Moves
from models.results.annotation import Annotation
from models.results.network import Network
from models.shortening import short_names

MOST_DRAWN = 10_000  # edges
MOST_SMOOTH = 1500  # more edges are drawn without antialiasing
CROWD = 500  # so many genes get smaller dots
HEAD = 7  # pixels
KEY_WIDTH = 215


@dataclass(frozen=True)
class NetworkView:
    network: Network
    annotation: Annotation | None  # it may lag behind while the cutoff is dragged
    picked: frozenset[str]
    moves: Moves
    by_module: bool = True  # or coloured by fold change


def _segments(starts: Floats, ends: Floats) -> Floats:
    return np.stack([starts, ends], axis=1).reshape(-1, 2).T


def _heads(starts: Floats, ends: Floats, pixel: Floats) -> Floats:
    """Two barbs for each edge, two thirds of the way along, clear of the nodes."""
    way = (ends - starts) / pixel
    along = HEAD * way / np.maximum(np.linalg.norm(way, axis=1, keepdims=True), 1e-9)
    across = along[:, ::-1] * [-0.5, 0.5]
    tips = starts + (ends - starts) * 0.68
    return np.hstack([_segments(tips, tips + (side * across - along) * pixel) for side in (1, -1)])


def _key_pen(ink: str, kind: str) -> QPen:
    line = pen(ink, 4 if kind == "wide" else 1.2)
    if kind == "dashed":
        line.setStyle(Qt.PenStyle.DashLine)
    return line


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
        self.axes.show_axis("left", False)
        self.axes.show_axis("bottom", False)
        positive = self.theme.pen(self.theme.muted, opacity=0.55)
        negative = self.theme.pen(WARM, opacity=0.8)
        negative.setStyle(Qt.PenStyle.DashLine)
        self._lines = [pg.PlotCurveItem(pen=pen, connect="pairs") for pen in (positive, negative)]
        self._known = pg.PlotCurveItem(pen=self.theme.pen(self.theme.highlight, 5), connect="pairs")
        self._nodes = Dots(pen=self.theme.pen(self.theme.paper))
        self._rings = Dots(pen=self.theme.pen(self.theme.highlight, 2.5), brush=None)
        for item in (self._known, *self._lines, self._nodes, self._rings):
            self.axes.vb.addItem(item, ignoreBounds=True)
        self.labels = Labels(self.axes.vb, self.theme)
        self._entries: list[LegendEntry] = []
        self._legend = Strip(None, self._paint_legend)
        self._legend.setMinimumWidth(KEY_WIDTH)
        self._legend.setMaximumWidth(KEY_WIDTH)
        self.ci.addItem(self._legend, row=0, col=1)
        self._restyle(result)
        self.axes.vb.sigTransformChanged.connect(self._follow_zoom)
        self.fit()

    def _paint_legend(self, painter: QPainter, box: QRectF) -> None:
        """One entry under the other. A module's name may take two lines."""
        top = box.top() + 4
        for name, ink, symbol in self._entries:
            line = QRectF(box.left() + 4, top, box.width(), 16)
            if symbol in SYMBOLS:
                paint_legend(painter, line, [("", ink, symbol)], ink)
            elif symbol:
                painter.setPen(_key_pen(ink, symbol))
                painter.drawLine(QPointF(line.left(), top + 8), QPointF(line.left() + 10, top + 8))
            for part in textwrap.wrap(name, 32, max_lines=2, placeholder="…"):
                write(
                    painter,
                    QRectF(line.left() + 15, top, box.width() - 15, 15),
                    part,
                    self.theme.text,
                    11,
                )
                top += 13
            top += 4

    def fit(self) -> None:
        if self.result:
            shown = self.places[self._shown] if len(self._shown) else self.places
            low, high = shown.min(axis=0) - 0.5, shown.max(axis=0) + 0.5
            self.axes.vb.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0.04)

    def adjust(self, old: NetworkView, new: NetworkView) -> bool:
        if old.network.scores is not new.network.scores:
            return False
        self._restyle(new)
        return True

    def _by_module(self, known: Annotation) -> tuple[list[str], list[LegendEntry]]:
        """Each gene's colour, and the legend."""
        palette = [*self.theme.groups[2:6], "#7b6fd0", "#a5642e"][: len(known.modules)]
        grey = self.theme.groups[-1]
        inks = [palette[m - 1] if 0 < m <= len(palette) else grey for m in known.shape.module]
        named = zip(known.modules, palette, strict=False)
        return inks, [(module.name, ink, "o") for module, ink in named]

    def _key(self, view: NetworkView, changes: Floats, coloured: bool) -> list[LegendEntry]:
        """Of the shapes and the lines."""
        network = view.network
        muted = self.theme.muted
        entries = []
        if not np.isnan(changes).all():
            case = short_names([g.name for g in network.scores.selection.test.groups], 36)[-1]
            entries.append((f"Up in {case}", WARM if coloured else muted, "t1"))
            entries.append((f"Down in {case}", COOL if coloured else muted, "t"))
        if (network.scores.signs[: network.size] < 0).any():
            entries.append(("One rises as the other falls", WARM, "dashed"))
        if len(self._known_edges):
            entries.append(("Known from earlier studies", self.theme.highlight, "wide"))
        entries.append(("Larger: more edges. Bold: hubs", "", ""))
        if network.size > MOST_DRAWN:
            entries.append((f"The strongest {MOST_DRAWN:,} edges are drawn", "", ""))
        return entries

    def _restyle(self, view: NetworkView) -> None:
        network = view.network
        selection = network.scores.selection
        degree = network.degree
        self._view = view
        self._genes = network.genes
        self._shown: Ints = np.flatnonzero(degree)
        self._sizes = (6 + 14 * np.sqrt(degree / degree.max(initial=4))).round()
        if len(degree) >= CROWD:
            self._sizes *= 0.55
        known = view.annotation
        self._known_edges = np.flatnonzero(known.is_known[: network.size] if known else [])
        changes = selection.test.fold_change[selection.rows]
        if known and view.by_module and known.modules:
            inks, modules = self._by_module(known)
        else:
            inks = np.select([changes > 0, changes < 0], [WARM, COOL], self.theme.accent).tolist()
            modules = []
        self._entries = modules + self._key(view, changes, coloured=not modules)
        symbols = [_symbol(change) for change in changes[self._shown]]
        brushes = {ink: pg.mkBrush(colour(ink, 0.92)) for ink in set(inks)}
        self._style = {
            "size": self._sizes[self._shown],
            "brush": [brushes[inks[i]] for i in self._shown],
            "symbol": symbols,
        }
        self._picked = [i for i in self._shown.tolist() if self._genes[i] in view.picked]
        needed = dict.fromkeys([*network.hubs().tolist(), *self._picked[:40]])
        self._needed = len(needed)
        self._named = list(dict.fromkeys([*needed, *self._picked, *network.ranked().tolist()]))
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
        ends = self.places[network.edges[self._known_edges]]
        self._known.setData(*_segments(ends[:, 0], ends[:, 1]), connect="pairs")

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
            needed=self._needed,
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

    def _module_of(self, gene: int) -> str:
        known = self._view.annotation
        if known is None or not 0 < known.shape.module[gene] <= len(known.modules):
            return ""
        return f"\nModule: {known.modules[known.shape.module[gene] - 1].name}"

    def describe(self, at: QPointF) -> str:
        network = self._view.network
        if (gene := self._gene_at(at)) is not None:
            edges = count(int(network.degree[gene]), "edge")
            return f"{describe_symbol(self._genes[gene])}\n{edges}{self._module_of(gene)}"
        if (edge := self._edge_at(at)) is not None:
            names = " and ".join(self._genes[i] for i in network.edges[edge])
            known = ""
            if self._view.annotation and edge in self._known_edges:
                known = f", known from {self._view.annotation.known[edge]}"
            return f"{names}: {network.scores.weights[edge]:.2f}{known}\nDouble-click for the curve"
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
