"""A figure as PNG, SVG or PDF. It needs no window."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Protocol

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView

from gui.figures.svg import portable
from gui.theme import LIGHT, Theme
from models.settings import Paper

FIGURE_KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF drawing"}
MM = 25.4  # an inch
DPI = 96  # of vector devices; lines and lettering are sized for it
TEXT_PIXELS = 12  # the lettering's size in a figure's own units


class Exportable(Protocol):
    @property
    def shape(self) -> float: ...

    def for_paper(self, theme: Theme, size: QSize) -> QGraphicsView:
        """A fresh copy in this theme, laid out and without handles."""


def _size(paper: Paper) -> QSize:
    return (QSizeF(paper.width, paper.height) * (72 / MM * TEXT_PIXELS / paper.text)).toSize()


def paint_figure(figure: Exportable, paper: Paper, painter: QPainter, box: QRectF) -> None:
    """Fill the box, which is in the device's own units and has the paper's shape."""
    size = _size(paper)
    view = figure.for_paper(replace(LIGHT, pixel_ratio=box.width() / size.width()), size)
    source = view.sceneRect()
    target = QRectF(QPointF(), source.size().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
    target.moveCenter(box.center())
    hints = QPainter.RenderHint
    painter.setRenderHints(
        hints.Antialiasing | hints.TextAntialiasing | hints.LosslessImageRendering
    )
    painter.fillRect(box, Qt.GlobalColor.white)
    view.scene().render(painter, target, source)


def _paint(figure: Exportable, paper: Paper, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        paint_figure(figure, paper, painter, QRectF(0, 0, device.width(), device.height()))


def figure_image(figure: Exportable, paper: Paper) -> QImage:
    size = (QSizeF(paper.width, paper.height) * (paper.dpi / MM)).toSize()
    image = QImage(size, QImage.Format.Format_RGB32)
    _paint(figure, paper, image)
    image.setDotsPerMeterX(round(paper.dpi / MM * 1000))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def _filled(write: Callable[[QBuffer], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def _png(image: QImage) -> bytes:
    return _filled(lambda buffer: image.save(buffer, "PNG", 80))  # type: ignore[call-overload]


def _svg(figure: Exportable, paper: Paper, buffer: QBuffer) -> None:
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # 1.2 Tiny cannot clip
    svg.setOutputDevice(buffer)
    svg.setResolution(DPI)
    svg.setSize(_size(paper))
    svg.setViewBox(QRectF(QPointF(), _size(paper)))
    _paint(figure, paper, svg)


def _pdf(figure: Exportable, paper: Paper, buffer: QBuffer) -> None:
    pdf = QPdfWriter(buffer)
    size = QSizeF(paper.width, paper.height)
    pdf.setResolution(DPI)
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    pdf.setPageSize(QPageSize(size, QPageSize.Unit.Millimeter, "", exact))
    pdf.setPageMargins(QMarginsF())
    _paint(figure, paper, pdf)


def drawn(figure: Exportable, suffix: str, paper: Paper) -> Callable[[], bytes]:
    """Draw it, which only the GUI thread may. What is returned finishes the file on any thread."""
    match suffix.lower():
        case ".png":
            return partial(_png, figure_image(figure, paper))
        case ".svg":
            svg = _filled(partial(_svg, figure, paper))
            return partial(portable, svg, width=paper.width, height=paper.height)
        case ".pdf":
            pdf = _filled(partial(_pdf, figure, paper))
            return lambda: pdf
    raise ValueError(f"A figure is saved as {', '.join(FIGURE_KINDS)}, not as “{suffix}”.")
