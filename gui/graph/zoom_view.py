"""An endless sheet that zooms with the wheel and pans with the middle button or Alt."""

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsView

LEAST_ZOOM, MOST_ZOOM = 0.03, 6.0
MOST_FITTED_ZOOM = 1.25


class ZoomView(QGraphicsView):
    def __init__(self) -> None:
        super().__init__()
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSceneRect(-1e5, -1e5, 2e5, 2e5)
        self.setAcceptDrops(False)  # a dropped file belongs to the window
        self.setMouseTracking(True)
        self.fitted = True  # while so, the view follows its own size
        self._panning: QPoint | None = None

    def content(self) -> QRectF:
        return self.scene().itemsBoundingRect()

    def margin(self, zoom: float) -> int:
        """Pixels at the bottom that a fit leaves free."""
        return 0

    def set_zoom(self, zoom: float) -> None:
        self.setTransform(QTransform.fromScale(zoom, zoom))

    def _fitting_zoom(self) -> float:
        box = self.content().adjusted(-2, -2, 2, 2)
        room = self.viewport().size()
        zoom = min(room.width() / box.width(), room.height() / box.height())
        zoom = min(zoom, (room.height() - self.margin(zoom)) / box.height())
        return min(max(zoom, LEAST_ZOOM), MOST_FITTED_ZOOM)

    def fit(self) -> None:
        zoom = self._fitting_zoom()
        self.set_zoom(zoom)
        centre = self.content().center()
        self.centerOn(centre.x(), centre.y() + self.margin(zoom) / zoom / 2)
        self.fitted = True

    def pan(self, by: QPoint) -> None:
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - by.x())
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() - by.y())
        self.fitted = False

    def zoom(self, factor: float, around: QPoint) -> None:
        anchor = self.mapToScene(around)
        self.set_zoom(min(max(self.transform().m11() * factor, LEAST_ZOOM), MOST_ZOOM))
        self.pan(around - self.mapFromScene(anchor))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.viewport().update()  # the legend stays put, so the old picture cannot just be shifted

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.fitted:
            self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0015 ** event.angleDelta().y(), event.position().toPoint())

    def starts_pan(self, event: QMouseEvent) -> bool:
        alt = event.modifiers() & Qt.KeyboardModifier.AltModifier
        return bool(alt) or event.button() == Qt.MouseButton.MiddleButton

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.starts_pan(event):
            self._panning = event.position().toPoint()
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._panning is None:
            super().mouseMoveEvent(event)
        else:
            self.pan(event.position().toPoint() - self._panning)
            self._panning = event.position().toPoint()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._panning = None
        super().mouseReleaseEvent(event)
