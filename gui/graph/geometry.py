"""The shapes of edges: their curves, their heads and their way around other genes."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPolygonF

from models.arrays import Floats

HEAD = 10.0
APART = 22.0  # the bend that parts two opposite edges
GAP = 3.0
STRAY = 30  # above or below all genes, where a fitted view ends
CROWD = 25  # with more genes near an edge, no bend is clear


def _unit(vector: QPointF) -> QPointF:
    length = math.hypot(vector.x(), vector.y())
    return vector / length if length else QPointF(1, 0)


def _normal(unit: QPointF) -> QPointF:
    return QPointF(-unit.y(), unit.x())


def _leave(box: QRectF, towards: QPointF) -> QPointF:
    """Where the line from the box's centre to a point crosses its border."""
    way = _unit(towards - box.center())
    reach = max(abs(way.x()) / (box.width() / 2 + GAP), abs(way.y()) / (box.height() / 2 + GAP))
    return box.center() + way / reach


def head(tip: QPointF, behind: QPointF, sign: int, size: float = HEAD) -> QPolygonF:
    """An arrow for activation, a bar for inhibition, and a diamond where the sign is unknown."""
    along = _unit(tip - behind) * size
    across = _normal(along)
    corners: dict[int, list[tuple[float, float]]] = {
        1: [(0, 0), (1, 0.45), (1, -0.45)],
        -1: [(0, 0.75), (0.28, 0.75), (0.28, -0.75), (0, -0.75)],
        0: [(0, 0), (0.6, 0.42), (1.2, 0), (0.6, -0.42)],
    }
    return QPolygonF([tip - along * back + across * side for back, side in corners[sign]])


def edge_shape(
    source: QRectF, target: QRectF, bend: float, sign: int | None, size: float = HEAD
) -> tuple[QPainterPath, QPolygonF]:
    if source == target:  # a loop at the gene's upper right corner
        start = source.topRight() + QPointF(-20, -GAP)
        tip = source.topRight() + QPointF(GAP, 13)
        controls = [start + QPointF(4, -34), tip + QPointF(40, -10)]
    else:
        line = QLineF(source.center(), target.center())
        middle = line.center() + _normal(_unit(line.p2() - line.p1())) * bend
        start, tip = _leave(source, middle), _leave(target, middle)
        if not bend:
            middle = (start + tip) / 2
        controls = [start + (middle - start) * (2 / 3), tip + (middle - tip) * (2 / 3)]
    path = QPainterPath(start)
    if sign is None:  # no direction, so no head
        path.cubicTo(controls[0], controls[1], tip)
        return path, QPolygonF()
    under_head = 2 if sign < 0 else size - 1
    path.cubicTo(controls[0], controls[1], tip - _unit(tip - controls[1]) * under_head)
    return path, head(tip, behind=controls[1], sign=sign, size=size)


def clear_bend(boxes: Floats, source: int, target: int, opposed: bool) -> float:
    """The least bend that hits the fewest genes. Boxes are rows of x, y, half width, half height."""
    bends = np.array([APART, 60, 100] if opposed else [0, 25, -25, 45, -45, 80, -80, 120, -120])
    start, end = boxes[source, :2], boxes[target, :2]
    way = end - start
    normal = np.array([-way[1], way[0]]) / max(float(np.hypot(*way)), 1e-9)
    from_middle = np.abs(boxes[:, :2] - (start + end) / 2)
    near = (from_middle < np.abs(way) / 2 + boxes[:, 2:] + 60).all(axis=1)
    others = boxes[[i for i in np.flatnonzero(near).tolist() if i not in (source, target)]]
    if not len(others) or len(others) > CROWD:
        return float(bends[0])
    t = np.linspace(0.05, 0.95, 20)[:, None]
    points = start + t * way + 2 * t * (1 - t) * bends[:, None, None] * normal
    # bends x points x other genes
    inside = (np.abs(points[:, :, None] - others[:, :2]) < others[:, 2:] + 4).all(axis=3)
    heights = points[:, :, 1]
    strays = (heights < boxes[:, 1].min() - STRAY) | (heights > boxes[:, 1].max() + STRAY)
    return float(bends[np.argmin(2 * inside.any(axis=1).sum(axis=1) + strays.any(axis=1))])


def room_to_grow(boxes: Floats) -> Floats:
    """The factor by which each box may grow before it meets another that grows alike."""
    apart = np.abs(boxes[:, None, :2] - boxes[:, :2])
    factors = (apart / (boxes[:, None, 2:] + boxes[:, 2:] + 2 * GAP)).max(axis=2)
    np.fill_diagonal(factors, np.inf)
    return factors.min(axis=1, initial=np.inf)
