"""The pathway canvas: it shows a drawing, and turns the mouse and keys into edits."""

from collections.abc import Collection

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication, QGraphicsView

from gui.figures.base import CENTRE, Strip, write
from gui.graph.gestures import Connect, Move
from gui.graph.items import NodeItem
from gui.graph.legend import Legend
from gui.graph.scene import Drawing, PathwayScene
from gui.graph.zoom_view import ZoomView
from gui.theme import Theme, colour
from models.pathway import Pathway

INNER_RIM = 5  # a drag from this near a gene's border draws an edge
INDENT = 10  # of the legend
FINER_PRINT = 1.35  # names can be so much smaller on paper
PAGE_WIDTH = 720  # in pixels on a screen, to which a printed page is likened
EXTEND = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


class Canvas(ZoomView):
    edited = Signal(str, Pathway)
    level_clicked = Signal(str, int, QPoint)  # the gene, the group, and where on the screen
    menu_wanted = Signal(QPoint)
    gene_wanted = Signal(QPoint)  # in the view
    curve_wanted = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.graph = PathwayScene(theme, self)
        self.setScene(self.graph)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.SmartViewportUpdate)
        self.setDragMode(QGraphicsView.DragMode.RubberBandDrag)
        self._pressed: tuple[NodeItem, QPoint] | None = None
        self._gesture: Connect | Move | None = None
        self._hovered: NodeItem | None = None
        self._legends: dict[tuple[bool, int], Legend] = {}

    @property
    def pathway(self) -> Pathway:
        return self.graph.drawing.pathway

    def show_drawing(self, drawing: Drawing, theme: Theme) -> None:
        shown = self.graph.drawing
        old = shown.pathway
        if drawing.pathway != old:
            self._abandon()
        if drawing != shown or theme != self.graph.theme:
            margin = self.margin(self.transform().m11())
            self.graph.show(drawing, theme)
            self._legends.clear()
            self.viewport().update()
            if self.fitted and margin != self.margin(self.transform().m11()):
                self.fit()
        if old.identity is not drawing.pathway.identity:
            self.graph.clearSelection()
            self.fit()
        elif len(drawing.pathway.nodes) > len(old.nodes):
            newest = self.mapFromScene(self.graph.nodes[drawing.pathway.genes[-1]].pos())
            if self.fitted or not self.viewport().rect().contains(newest):
                self.fit()

    def select(self, genes: Collection[str], edges: Collection[tuple[str, str]] = ()) -> None:
        for gene, node in self.graph.nodes.items():
            node.setSelected(gene in genes)
        for ends, edge in self.graph.edges.items():
            edge.setSelected(ends in edges)

    def _legend(self, zoom: float) -> Legend:
        form = self.graph.shows_cards_at(zoom), self.viewport().width() - 2 * INDENT
        if form not in self._legends:
            self._legends[form] = Legend(self.graph.drawing, self.graph.theme, *form)
        return self._legends[form]

    def content(self) -> QRectF:
        return self.graph.extent

    def margin(self, zoom: float) -> int:
        return self._legend(zoom).height

    def set_zoom(self, zoom: float) -> None:
        super().set_zoom(zoom)
        self.graph.set_zoom(zoom)

    @property
    def shape(self) -> float:
        box = self.content()
        return min(box.height() / max(box.width(), PAGE_WIDTH) + 0.08, 1.3)

    def for_paper(self, theme: Theme, size: QSize) -> QGraphicsView:
        """It keeps its own size, and is scaled to the page."""
        view = QGraphicsView()
        scene = PathwayScene(theme, view, cached=False)
        scene.show(self.graph.drawing, theme)
        view.setScene(scene)
        scale = max(1, scene.extent.width() / PAGE_WIDTH, scene.extent.height() / PAGE_WIDTH)
        scene.set_zoom(min(FINER_PRINT / scale, 1))
        box = scene.itemsBoundingRect()
        legend = Legend(scene.drawing, theme, scene.detailed, PAGE_WIDTH)
        strip = Strip(legend.height, lambda painter, own: legend.paint(painter, own.topLeft()))
        left = box.center().x() - scale * PAGE_WIDTH / 2
        strip.setGeometry(left, box.bottom(), PAGE_WIDTH, legend.height)
        strip.setScale(scale)  # readable under a large map too
        scene.addItem(strip)
        view.setSceneRect(scene.itemsBoundingRect().adjusted(-4, -4, 4, 4))
        return view

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.save()
        painter.resetTransform()
        legend = self._legend(self.transform().m11())
        band = QRectF(self.viewport().rect())
        band.setTop(band.bottom() - legend.height)
        painter.fillRect(band, colour(self.graph.theme.paper, 0.92))
        legend.paint(painter, band.topLeft() + QPointF(INDENT, -1))
        if not self.graph.nodes:
            hint = "Double-click to add a gene, paste a list of genes or edges, or drop a pathway file here."
            box = QRectF(self.viewport().rect())
            write(painter, box, hint, self.graph.theme.muted, size=13, align=CENTRE)
        painter.restore()

    def _abandon(self) -> None:
        if self._gesture:
            self._gesture.abandon()
        self._gesture = self._pressed = None

    def _on_rim(self, node: NodeItem, at: QPoint) -> bool:
        rim = INNER_RIM if node.detailed else 1
        inside = node.scene_box.adjusted(rim, rim, -rim, -rim)
        return not inside.contains(self.mapToScene(at))

    def _hover(self, at: QPoint) -> None:
        node = self.graph.node_at(self.mapToScene(at))
        if node is not self._hovered:
            for item in filter(None, (self._hovered, node)):
                item.hovered = item is node
                item.update()
            self._hovered = node
        if not self._gesture:
            self.viewport().setCursor(self._cursor_over(node, at))

    def _cursor_over(self, node: NodeItem | None, at: QPoint) -> Qt.CursorShape:
        if node is None:
            return Qt.CursorShape.ArrowCursor
        if self._on_rim(node, at):
            return Qt.CursorShape.CrossCursor
        return Qt.CursorShape.OpenHandCursor

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        node = self.graph.node_at(self.mapToScene(at))
        if event.button() == Qt.MouseButton.RightButton or self._gesture:
            return
        if node is None or self.starts_pan(event):
            super().mousePressEvent(event)
        elif event.modifiers() & EXTEND:
            node.setSelected(not node.isSelected())
        else:
            if not node.isSelected():
                self.graph.clearSelection()
                node.setSelected(True)
            self._pressed = node, at

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self._pressed and not self._gesture:
            node, start = self._pressed
            if (at - start).manhattanLength() >= QApplication.startDragDistance() / 2:
                self.fitted = False
                if self._on_rim(node, start):
                    self.graph.clearSelection()
                    self._gesture = Connect(self.graph, node)
                else:
                    self._gesture = Move(self.graph, node, self.mapToScene(start))
        if self._gesture:
            self._gesture.move(self.mapToScene(at))
        else:
            super().mouseMoveEvent(event)
        self._hover(at)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            return
        gesture = self._gesture
        pressed = self._pressed
        self._gesture = self._pressed = None
        if gesture:
            if edit := gesture.finish():
                self.edited.emit(*edit)
        elif pressed:
            node, at = pressed
            self.graph.clearSelection()
            node.setSelected(True)
            for group in range(len(node.look.levels) if node.detailed else 0):
                if node.chip(group).contains(node.mapFromScene(self.mapToScene(at))):
                    self.level_clicked.emit(node.gene, group, event.globalPosition().toPoint())
        else:
            super().mouseReleaseEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self.items(at) and not self.graph.node_at(self.mapToScene(at)):
            self.curve_wanted.emit()
        elif self.items(at) or event.button() != Qt.MouseButton.LeftButton:
            self.mousePressEvent(event)
        else:
            self.gene_wanted.emit(at)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._abandon()
        item = self.itemAt(event.pos())
        if not (item and item.isSelected()):
            self.graph.clearSelection()
        if item:
            item.setSelected(True)
        self.menu_wanted.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._abandon()
            self.graph.clearSelection()
        else:
            event.ignore()
