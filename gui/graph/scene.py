"""A pathway's items, kept in step with the pathway itself."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF
from PySide6.QtWidgets import QGraphicsScene

from gui.graph.geometry import HEAD, clear_bend, room_to_grow
from gui.graph.items import (
    HEIGHT,
    NAME,
    RIM,
    TAG_HEIGHT,
    EdgeItem,
    EdgeLook,
    NodeItem,
    NodeLook,
)
from gui.theme import Theme, colour
from gui.widgets.basic import tip
from models.arrays import Floats
from models.pathway import BOX, Pathway

FEW_EDGES = 100  # with fewer, a moved gene may also push other genes' edges aside
FEW_GENES = 16
ROOMY = 1.6  # the factor by which a typical card could grow
CARDS_FROM = 0.64  # the zoom from which genes are cards
CROWDED_CARDS_FROM = 1.3  # the same where they would leave the edges no room
LEGIBLE = 12  # pixels on the screen, for a tag's letters
TAG_STEP = 1.08  # tags grow by steps, so that not every turn of the wheel moves every edge


@dataclass(frozen=True)
class Drawing:
    pathway: Pathway = field(default_factory=Pathway)
    groups: tuple[str, ...] = ()
    looks: Mapping[str, NodeLook] = field(default_factory=dict)
    edges: Mapping[tuple[str, str], EdgeLook] = field(default_factory=dict)
    scale: tuple[str, float] | None = None  # what the shades mean, and the value of the deepest

    @cached_property
    def crowded(self) -> bool:
        cards = np.array([(n.x, n.y, BOX[0] / 2, BOX[1] / 2) for n in self.pathway.nodes])
        return len(cards) > FEW_GENES and bool(np.median(room_to_grow(cards)) < ROOMY)

    @cached_property
    def lit(self) -> frozenset[tuple[str, str]]:
        """The edges that stand out, because all else is dimmed."""
        if not any(look.dimmed for looks in (self.looks, self.edges) for look in looks.values()):
            return frozenset()
        return frozenset(ends for ends, look in self.edges.items() if not look.dimmed)


class PathwayScene(QGraphicsScene):
    def __init__(self, theme: Theme, parent: QObject, cached: bool = True) -> None:
        super().__init__(parent)
        self.theme = theme
        self.drawing = Drawing()
        self._cached = cached
        self._zoom = 1.0
        self.detailed = True
        self.nodes: dict[str, NodeItem] = {}
        self.edges: dict[tuple[str, str], EdgeItem] = {}
        # An index costs more to keep up during a drag than it saves at this size.
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)

    def show(self, drawing: Drawing, theme: Theme) -> None:
        old = self.drawing.pathway
        self.drawing = drawing
        self.theme = theme
        self.setBackgroundBrush(colour(theme.paper))
        if (old.nodes, old.edges) != (drawing.pathway.nodes, drawing.pathway.edges):
            self.rebuild(old)
        self._restyle_all()

    def _look_of(self, gene: str) -> NodeLook:
        """A tag has no room for levels, so it shows their change unless it is shaded otherwise."""
        look = self.drawing.looks.get(gene, NodeLook())
        if self.detailed or self.drawing.scale or not look.levels:
            return look
        return replace(look, shade=0.6 * (look.levels[-1] - look.levels[0]))

    def _restyle_all(self) -> None:
        for gene, node in self.nodes.items():
            self._restyle(node, self._look_of(gene))
        for ends, edge in self.edges.items():
            self._restyle(edge, self.drawing.edges.get(ends, EdgeLook()))
            edge.light(ends in self.drawing.lit)

    def _restyle(self, item: Any, look: NodeLook | EdgeLook) -> None:
        if (item.theme, item.look) != (self.theme, look):
            item.restyle(look, self.theme)
            item.setToolTip(tip(look.tooltip))
            item.update()

    @property
    def extent(self) -> QRectF:
        """What the genes take as cards, with room for their flags. No zoom changes it."""
        box = QRectF()
        letter = 18 if self.drawing.crowded else 9  # a tag may be twice as wide as a card
        for node in self.drawing.pathway.nodes:
            half = max(BOX[0], letter * min(len(node.gene), 15)) / 2 + 12
            box |= QRectF(node.x - half, node.y - HEIGHT / 2 - 17, 2 * half, HEIGHT + 27)
        return box

    def shows_cards_at(self, zoom: float) -> bool:
        return zoom >= (CROWDED_CARDS_FROM if self.drawing.crowded else CARDS_FROM)

    def set_zoom(self, zoom: float) -> None:
        """From afar, genes become tags whose names keep their size, as far as there is room."""
        self._zoom = zoom
        was_detailed = self.detailed
        resized = self._resize()
        if self.detailed != was_detailed:
            self._restyle_all()
            self._bend(self.edges)
        self.reroute(resized)

    def _resize(self) -> set[str]:
        """Give each gene its form at this zoom, and return those that changed."""
        self.detailed = self.shows_cards_at(self._zoom)
        nodes = list(self.nodes.values())
        scales = np.ones(len(nodes))
        if nodes and not self.detailed:
            wanted = TAG_STEP ** round(math.log(LEGIBLE / NAME / self._zoom, TAG_STEP))
            tags = np.array([(n.x(), n.y(), n.tag_width / 2, TAG_HEIGHT / 2) for n in nodes])
            scales = np.minimum(np.maximum(room_to_grow(tags), 1), wanted)
        resized = set()
        for node, scale in zip(nodes, scales.tolist(), strict=True):
            if (node.detailed, node.scale()) != (self.detailed, scale):
                node.set_form(self.detailed, scale)
                resized.add(node.gene)
        return resized

    def _bend(self, edges: Collection[tuple[str, str]]) -> None:
        index = {gene: i for i, gene in enumerate(self.nodes)}
        boxes: Floats = np.array([(n.x(), n.y(), *n.reach) for n in self.nodes.values()])
        for source, target in edges:
            opposed = (target, source) in self.edges
            bend = clear_bend(boxes, index[source], index[target], opposed)
            self.edges[source, target].bend = bend

    def rebuild(self, old: Pathway) -> None:
        """Give every gene and edge its item and its place. Items that stay keep their selection."""
        pathway = self.drawing.pathway
        by_ends = {edge.ends: edge for edge in pathway.edges}
        touched = {node.gene for node in set(pathway.nodes).difference(old.nodes)}
        touched.update(gene for edge in set(pathway.edges) ^ set(old.edges) for gene in edge.ends)
        for gene in self.nodes.keys() - set(pathway.genes):
            self.removeItem(self.nodes.pop(gene))
        for ends in self.edges.keys() - by_ends.keys():
            self.removeItem(self.edges.pop(ends))
        for node in pathway.nodes:
            if node.gene not in self.nodes:
                self.nodes[node.gene] = NodeItem(node.gene, self.theme, self._cached)
                self.addItem(self.nodes[node.gene])
            self.nodes[node.gene].setPos(node.x, node.y)
        touched |= self._resize()
        for ends, drawn in by_ends.items():
            if ends not in self.edges:
                self.edges[ends] = EdgeItem(self.theme)
                self.addItem(self.edges[ends])
            self.edges[ends].sign = drawn.sign
            self.edges[ends].directed = drawn.directed
        if len(by_ends) < FEW_EDGES:
            touched.update(self.nodes)
        self._bend([ends for ends in by_ends if not touched.isdisjoint(ends)])
        self.reroute(touched)

    def reroute(self, genes: Collection[str], but: Collection[tuple[str, str]] = ()) -> None:
        for (source, target), edge in self.edges.items():
            if (source in genes or target in genes) and (source, target) not in but:
                end = self.nodes[target]
                edge.head_size = HEAD if end.detailed else 0.8 * HEAD * min(end.scale(), 2)
                edge.join(self.nodes[source].scene_box, end.scene_box)

    def node_at(self, at: QPointF, but: Collection[str] = ()) -> NodeItem | None:
        x, y = at.x(), at.y()
        for node in reversed(self.nodes.values()):  # the last is drawn on top
            if (
                abs(node.y() - y) <= node.reach[1] + RIM
                and abs(node.x() - x) <= node.reach[0] + RIM
                and node.gene not in but
            ):
                return node
        return None

    @property
    def selection(self) -> tuple[list[str], list[tuple[str, str]]]:
        genes = [gene for gene, node in self.nodes.items() if node.isSelected()]
        return genes, [ends for ends, edge in self.edges.items() if edge.isSelected()]
