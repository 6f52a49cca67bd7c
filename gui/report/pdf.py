"""The report on A4 pages. Qt's own page breaks would part a heading from its text, and cut tables."""

import math
from collections.abc import Iterator, Sequence
from functools import cache

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument, QTextOption

from gui.figures.base import CENTRE, write
from gui.figures.export import DPI, MM, paint_figure
from gui.report.blocks import Block
from gui.report.markup import PARTS
from gui.report.parts import Picture
from gui.theme import LIGHT, font
from resources import resource

GAP = 14


@cache
def _print_style() -> str:
    sheets = (resource(f"report/{name}.css") for name in ("common", "print"))
    return "".join(sheet.read_text("utf-8") for sheet in sheets)


class Typeset:
    """No word is broken: what is then too large for the page is made smaller."""

    def __init__(self, markup: str, page: QSizeF) -> None:
        self._text = text = QTextDocument()
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WordWrap)
        text.setDefaultTextOption(option)
        text.setDefaultFont(font(12))
        text.setDefaultStyleSheet(_print_style())
        text.setUseDesignMetrics(True)
        text.setDocumentMargin(0)
        text.setHtml(f"<body>{markup.strip()}</body>")
        text.setTextWidth(page.width())
        size = text.size()
        self._scale = min(1, page.width() / size.width(), page.height() / max(size.height(), 1))
        self.height = size.height() * self._scale

    def paint(self, painter: QPainter, y: float) -> None:
        painter.save()
        painter.translate(0, y)
        painter.scale(self._scale, self._scale)
        self._text.drawContents(painter)
        painter.restore()


def _picture_size(block: Block) -> QSizeF:
    if not isinstance(block.part, Picture):
        return QSizeF(0, 0)
    return QSizeF(block.part.paper.width, block.part.paper.height) * (DPI / MM)


class PdfPages:
    def __init__(self, title: str) -> None:
        self._title = title
        self.content = b""

    def _writer(self, buffer: QBuffer) -> QPdfWriter:
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        pdf = QPdfWriter(buffer)
        pdf.setTitle(self._title)
        pdf.setResolution(DPI)
        pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        pdf.setPageMargins(QMarginsF(14, 16, 14, 8), QPageLayout.Unit.Millimeter)
        return pdf

    def draw(self, blocks: Sequence[Block]) -> Iterator[None]:
        buffer = QBuffer()
        pdf = self._writer(buffer)
        room = QSizeF(pdf.width(), pdf.height() - 36)
        footer = QRectF(0, room.height() + 18, room.width(), 16)
        page = 0
        y = math.inf  # so that the first part opens a page
        with QPainter(pdf) as painter:
            for block in blocks:
                yield
                headings = Typeset(PARTS.headings(block), room)
                text = Typeset(PARTS.text(block), room)
                box = _picture_size(block)
                top = headings.height + GAP / 2 if block.heading else 0
                needed = top + box.height() + text.height
                if block.heading:
                    y += GAP
                if block.number:
                    y += GAP
                if block.new_page or y + needed > room.height():
                    if page:
                        pdf.newPage()
                        yield  # packing a page takes as long as drawing it
                    page += 1
                    y = 0
                    write(painter, footer, str(page), LIGHT.muted, size=10, align=CENTRE)
                if isinstance(block.part, Picture):
                    place = QRectF(QPointF(0, y + top), box)
                    paint_figure(block.part.figure(), block.part.paper, painter, place)
                headings.paint(painter, y)
                text.paint(painter, y + top + box.height())
                y += needed + GAP / 2
        self.content = bytes(buffer.data().data())
