"""A pathway's items, kept in step with the pathway itself."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsScene

from gui.figures.base import RIGHT, write
from gui.graph.geometry import clear_bend
from gui.graph.items import (
    HEIGHT,
    RIM,
    EdgeItem,
    EdgeLook,
    NodeItem,
    NodeLook,
    edge_pen,
    paint_level,
    shaded,
)
from gui.theme import Theme, colour
from gui.widgets.basic import tip
from models.pathway import LEVEL_NAMES, Pathway

LEGEND_WIDTH = 150
FEW_EDGES = 100  # with fewer, a moved gene may also push other genes' edges aside
JUDGEMENTS = {1: "supported by data", 0: "not supported", -1: "opposite in data"}


@dataclass(frozen=True)
class Drawing:
    pathway: Pathway = field(default_factory=Pathway)
    groups: tuple[str, ...] = ()
    looks: Mapping[str, NodeLook] = field(default_factory=dict)
    edges: Mapping[tuple[str, str], EdgeLook] = field(default_factory=dict)
    scale: tuple[str, float] | None = None  # what the shades mean, and the value of the deepest


class PathwayScene(QGraphicsScene):
    def __init__(self, theme: Theme, parent: QObject, cached: bool = True) -> None:
        super().__init__(parent)
        self.theme = theme
        self.drawing = Drawing()
        self._cached = cached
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
        for gene, node in self.nodes.items():
            self._restyle(node, drawing.looks.get(gene, NodeLook()))
        for ends, edge in self.edges.items():
            self._restyle(edge, drawing.edges.get(ends, EdgeLook()))

    def _restyle(self, item: Any, look: NodeLook | EdgeLook) -> None:
        if (item.theme, item.look) != (self.theme, look):
            item.theme = self.theme
            item.look = look
            item.setToolTip(tip(look.tooltip))
            item.update()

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
        index = {gene: i for i, gene in enumerate(self.nodes)}
        boxes = np.array(
            [
                (item.x(), item.y(), item.box.right(), item.box.bottom())
                for item in self.nodes.values()
            ]
        )
        everything = len(by_ends) < FEW_EDGES
        for (source, target), drawn in by_ends.items():
            if (source, target) not in self.edges:
                self.edges[source, target] = EdgeItem(self.theme)
                self.addItem(self.edges[source, target])
            if everything or source in touched or target in touched:
                edge = self.edges[source, target]
                edge.sign = drawn.sign
                edge.directed = drawn.directed
                opposed = (target, source) in by_ends
                edge.bend = clear_bend(boxes, index[source], index[target], opposed)
        self.reroute(self.nodes if everything else touched)

    def reroute(self, genes: Collection[str], but: Collection[tuple[str, str]] = ()) -> None:
        for (source, target), edge in self.edges.items():
            if (source in genes or target in genes) and (source, target) not in but:
                edge.join(self.nodes[source].scene_box, self.nodes[target].scene_box)

    def node_at(self, at: QPointF, but: Collection[str] = ()) -> NodeItem | None:
        x, y = at.x(), at.y()
        for node in reversed(self.nodes.values()):  # the last is drawn on top
            if (
                abs(node.y() - y) <= HEIGHT / 2 + RIM
                and abs(node.x() - x) <= node.box.right() + RIM
                and node.gene not in but
            ):
                return node
        return None

    @property
    def selection(self) -> tuple[list[str], list[tuple[str, str]]]:
        genes = [gene for gene, node in self.nodes.items() if node.isSelected()]
        return genes, [ends for ends, edge in self.edges.items() if edge.isSelected()]

    def paint_legend(self, painter: QPainter, corner: QPointF) -> None:
        theme = self.theme
        if not (self.drawing.groups and self.nodes):
            return
        left, top = corner.x(), corner.y()

        def explain(top: float, name: str, ink: str, bold: bool = False) -> None:
            write(painter, QRectF(left + 33, top, LEGEND_WIDTH - 36, 15), name, ink, bold=bold)

        for group, name in enumerate(self.drawing.groups):
            painter.fillRect(QRectF(left, top + 3, 26, 9), colour(theme.group(group)))
            explain(top, name, theme.group(group), bold=True)
            top += 21
        top += 8
        for level in (1, 0, -1):
            chip = QRectF(left, top, 26, 15)
            paint_level(painter, chip, level, ink=theme.muted, paper=theme.paper)
            explain(top, LEVEL_NAMES[level], theme.muted)
            top += 21
        top += 8
        for judged, name in JUDGEMENTS.items():
            _, line = edge_pen(theme, EdgeLook(judged=judged, strength=0.4))
            painter.setPen(line)
            painter.drawLine(QPointF(left, top + 7), QPointF(left + 26, top + 7))
            explain(top, name, theme.muted)
            top += 19
        if self.drawing.scale:
            title, deepest = self.drawing.scale
            self._paint_scale(painter, QPointF(left, top), title, deepest)

    def _paint_scale(self, painter: QPainter, corner: QPointF, title: str, deepest: float) -> None:
        left, top = corner.x(), corner.y()
        ink = self.theme.muted
        write(painter, QRectF(left, top + 6, LEGEND_WIDTH, 15), title, ink)
        for step in range(12):
            painter.fillRect(QRectF(left + 10 * step, top + 24, 10, 9), shaded((step - 5.5) / 5.5))
        ends = QRectF(left, top + 35, 120, 14)
        write(painter, ends, f"−{deepest:.2g}", ink, size=11)
        write(painter, ends, f"+{deepest:.2g}", ink, size=11, align=RIGHT)
