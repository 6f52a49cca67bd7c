"""The report as one HTML file and as a PDF, from the same markup."""

import base64
import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import (
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextDocument,
)

from gui.figures.base import CENTRE, write
from gui.figures.export import DPI, MM, drawn, paint_figure
from gui.report.findings import Section
from gui.report.parts import Listing, Part, Picture
from gui.theme import LIGHT, font
from models.formats.replacing import write_bytes
from models.settings import Paper
from models.table import Column, Table, Text
from resources import resource

GAP = 14
MOST_LETTERS = 160


class Block(NamedTuple):
    """A part, with the headings that stand right above it."""

    part: Part
    title: str  # the report's, above its first part
    heading: str  # a section's, above its first part


def _columns(table: Table, without: tuple[str, ...]) -> list[Column]:
    return [
        column for column in table.columns if column.label and not column.name.startswith(without)
    ]


def _side(column: Column) -> str:
    return "left" if isinstance(column.values, Text) else "right"


def _shortened(cell: str) -> str:
    return cell if len(cell) <= MOST_LETTERS else cell[:MOST_LETTERS] + "…"


def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(resource("report")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.globals.update(columns_of=_columns)
    templates.filters.update(side=_side, shortened=_shortened, thousands="{:,}".format)
    templates.tests.update(
        listing=lambda part: isinstance(part, Listing),
        picture=lambda part: isinstance(part, Picture),
    )
    return templates


TEMPLATES = _templates()
PAGE = TEMPLATES.get_template("page.html")
PARTS: Any = TEMPLATES.get_template("parts.html").module  # its macros, as functions


def _pixels(picture: Picture) -> QSizeF:
    return QSizeF(picture.paper.width, picture.paper.height) * (DPI / MM)


@cache
def _print_style() -> str:
    sheets = (resource(f"report/{name}.css") for name in ("common", "print"))
    return "".join(sheet.read_text("utf-8") for sheet in sheets)


def _typeset(markup: str, width: float) -> QTextDocument:
    text = QTextDocument()
    text.setDefaultFont(font(12))
    text.setDefaultStyleSheet(_print_style())
    text.setUseDesignMetrics(True)
    text.setDocumentMargin(0)
    text.setHtml(f"<body>{markup.strip()}</body>")
    text.setTextWidth(width)
    return text


def _paint_text(painter: QPainter, text: QTextDocument, y: float) -> None:
    painter.save()
    painter.translate(0, y)
    text.drawContents(painter)
    painter.restore()


class Report:
    """`draw` yields between figures, so that the window can answer. `write` may run on any thread."""

    def __init__(self, name: str, sections: Sequence[Section]) -> None:
        self._title = f"Coexpath report: {name}"
        self._sections = sections
        parts = [part for section in sections for part in section.parts]
        self.pictures = [part for part in parts if isinstance(part, Picture)]
        self.listings = [part for part in parts if isinstance(part, Listing)]
        self.svgs: dict[str, Callable[[], bytes]] = {}
        self._pdf = b""

    def draw(self) -> Iterator[None]:
        for picture in self.pictures:
            self.svgs[picture.stem] = cache(drawn(picture.figure(), ".svg", picture.paper))
            yield
        yield from self._draw_pdf()

    def _blocks(self) -> Iterator[Block]:
        title = self._title
        for section in self._sections:
            heading = section.title
            for part in section.parts:
                if part:
                    yield Block(part, title=title, heading=heading)
                    title = heading = ""

    def _draw_pdf(self) -> Iterator[None]:
        """Qt's own page breaks would part a heading from its text, and cut tables."""
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        pdf = QPdfWriter(buffer)
        pdf.setTitle(self._title)
        pdf.setResolution(DPI)
        pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        pdf.setPageMargins(QMarginsF(14, 16, 14, 8), QPageLayout.Unit.Millimeter)
        width, height = pdf.width(), pdf.height() - 36
        footer = QRectF(0, height + 18, width, 16)
        page = 0
        y = math.inf  # so that the first part opens a page
        with QPainter(pdf) as painter:
            for block in self._blocks():
                yield
                part = block.part
                headings = _typeset(PARTS.headings(block), width)
                text = _typeset(PARTS.text(part), width)
                box = _pixels(part) if isinstance(part, Picture) else QSizeF(0, 0)
                gap = 0 if isinstance(part, str) else GAP
                top = 0.0
                if block.heading:
                    gap += GAP
                    top = headings.size().height() + GAP / 2
                needed = top + box.height() + text.size().height()
                y += gap
                if y + needed > height:
                    if page:
                        pdf.newPage()
                    page += 1
                    y = 0
                    write(painter, footer, str(page), LIGHT.muted, size=10, align=CENTRE)
                if isinstance(part, Picture):
                    place = QRectF(QPointF(0, y + top), box)
                    paint_figure(part.figure(), part.paper, painter, place)
                _paint_text(painter, headings, y)
                _paint_text(painter, text, y + top + box.height())
                y += needed + GAP / 2
        self._pdf = bytes(buffer.data().data())

    def _image(self, picture: Picture) -> dict[str, str]:
        return {
            "base64": base64.b64encode(self.svgs[picture.stem]()).decode(),
            "width": f"{picture.paper.width / Paper().width:.0%}",
        }

    def write(self, path: Path) -> None:
        """The HTML to this path, and the PDF beside it."""
        images = {picture.stem: self._image(picture) for picture in self.pictures}
        page = PAGE.render(title=self._title, blocks=self._blocks(), images=images)
        write_bytes(path, page.encode())
        write_bytes(path.with_suffix(".pdf"), self._pdf)
