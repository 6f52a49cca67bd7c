"""Drags on the canvas. Each previews on the items alone, and ends as one edit or as none."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtWidgets import QGraphicsItem

from gui.graph.geometry import APART
from gui.graph.items import EdgeItem, NodeItem
from gui.graph.scene import PathwayScene
from models.pathway import Edge, Pathway

Edit = tuple[str, Pathway]


class Connect:
    """Draws an edge from a gene to the pointer. Out and back to the same gene makes a loop."""

    def __init__(self, scene: PathwayScene, source: NodeItem) -> None:
        self.scene = scene
        self.source = source
        self.target: NodeItem | None = None
        self._has_left = False
        self._preview = EdgeItem(scene.theme)
        scene.addItem(self._preview)
        self._preview.setSelected(True)

    def move(self, at: QPointF) -> None:
        target = self.scene.node_at(at)
        if target is not self.source:
            self._has_left = True
        self.target = target if self._has_left else None
        opposed = target and (target.gene, self.source.gene) in self.scene.edges
        self._preview.bend = APART if opposed else 0
        end = self.target.scene_box if self.target else QRectF(at, at)
        self._preview.join(self.source.scene_box, end)
        self._preview.setVisible(self._has_left)

    def finish(self) -> Edit | None:
        self.abandon()
        if self.target is None:
            return None
        edge = Edge(self.source.gene, self.target.gene)
        known = self.scene.edges.get(edge.ends)
        if known and known.directed:
            return None
        connected = self.scene.drawing.pathway.with_edges([edge])
        return f"Connect {edge.source} to {edge.target}", connected

    def abandon(self) -> None:
        self.scene.removeItem(self._preview)


class Move:
    """Moves the selected genes. A single gene that is dropped on another is connected to it."""

    def __init__(self, scene: PathwayScene, grabbed: NodeItem, at: QPointF) -> None:
        self.scene = scene
        self._grabbed = grabbed
        self._origin = at
        genes, _ = scene.selection
        self._homes = {gene: scene.nodes[gene].pos() for gene in genes}
        self._connect: Connect | None = None
        # An edge between two moving genes keeps its shape, so it is carried along as a picture.
        self._carried = {
            ends: edge for ends, edge in scene.edges.items() if self._homes.keys() >= set(ends)
        }
        for edge in self._carried.values():
            edge.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def _put_down(self) -> None:
        for edge in self._carried.values():
            edge.setCacheMode(QGraphicsItem.CacheMode.NoCache)
            edge.setPos(0, 0)
        self.scene.reroute(self._homes)

    def _shift(self, by: QPointF) -> None:
        for gene, home in self._homes.items():
            self.scene.nodes[gene].setPos(home + by)
        for edge in self._carried.values():
            edge.setPos(by)
        self.scene.reroute(self._homes, but=self._carried)

    def move(self, at: QPointF) -> None:
        over = self.scene.node_at(at, but=self._homes) if len(self._homes) == 1 else None
        if over and over.scene_box.contains(at):
            self._shift(QPointF())
            self._connect = self._connect or Connect(self.scene, self._grabbed)
            self._connect.move(at)
            return
        if self._connect:
            self._connect.abandon()
            self._connect = None
        self._shift(at - self._origin)

    def finish(self) -> Edit | None:
        self._put_down()
        if self._connect:
            return self._connect.finish()
        nodes = [self.scene.nodes[gene] for gene in self._homes]
        places = {node.gene: (node.x(), node.y()) for node in nodes}
        return "Move", self.scene.drawing.pathway.moved(places)

    def abandon(self) -> None:
        if self._connect:
            self._connect.abandon()
        self._shift(QPointF())
        self._put_down()
