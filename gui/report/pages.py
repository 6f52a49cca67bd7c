"""The report as one HTML file, a PDF and a workbook."""

import base64
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from gui.figures.export import drawn
from gui.report.blocks import Block, blocks_of
from gui.report.markup import PAGE
from gui.report.parts import Listing, Picture, Section
from gui.report.pdf import PdfPages
from models.formats.replacing import write_bytes
from models.formats.tables import write_workbook
from models.formats.xlsx import EXCEL_COLUMNS, EXCEL_ROWS
from models.monitor import SILENT, Monitor
from models.settings import Paper
from models.table import Column, Table, Text


def _fitted(table: Table) -> Table:
    """As much as a sheet of Excel holds."""
    rows = np.arange(min(len(table), EXCEL_ROWS - 1))
    return Table(table.take(rows).columns[:EXCEL_COLUMNS])


def _sheets(blocks: Sequence[Block], listings: Sequence[Listing]) -> dict[str, Table]:
    """The first one lists the others."""
    numbers = {block.part.stem: block.number for block in blocks if isinstance(block.part, Listing)}
    tables = {listing.stem: _fitted(listing.table) for listing in listings}
    contents = (
        Column("sheet", "", Text.of(list(tables))),
        Column("in_the_report", "", Text.of([numbers.get(stem, "") for stem in tables])),
        Column("content", "", Text.of([listing.title for listing in listings])),
        Column("rows", "", np.array([len(table) for table in tables.values()])),
        Column("of", "", np.array([len(listing.table) for listing in listings])),
    )
    return {"contents": Table(contents), **tables}


class Report:
    """`draw` yields between figures, so that the window can answer. `write` may run on any thread."""

    def __init__(self, name: str, sections: Sequence[Section]) -> None:
        self._title = f"Coexpath report: {name}"
        self._blocks = blocks_of(self._title, sections)
        parts = [part for section in sections for part in section.parts]
        self.pictures = [part for part in parts if isinstance(part, Picture)]
        self.listings = [part for part in parts if isinstance(part, Listing)]
        self.svgs: dict[str, Callable[[], bytes]] = {}
        self._pdf = PdfPages(self._title)

    def draw(self) -> Iterator[None]:
        for picture in self.pictures:
            self.svgs[picture.stem] = cache(drawn(picture.figure(), ".svg", picture.paper))
            yield
        yield from self._pdf.draw(self._blocks)

    def _image(self, picture: Picture) -> dict[str, str]:
        return {
            "base64": base64.b64encode(self.svgs[picture.stem]()).decode(),
            "width": f"{picture.paper.width / Paper().width:.0%}",
        }

    def write(self, path: Path, monitor: Monitor = SILENT) -> None:
        """The HTML to this path, and the others beside it."""
        images = {picture.stem: self._image(picture) for picture in self.pictures}
        page = PAGE.render(title=self._title, blocks=self._blocks, images=images)
        write_workbook(_sheets(self._blocks, self.listings), path.with_suffix(".xlsx"), monitor)
        write_bytes(path, page.encode())
        write_bytes(path.with_suffix(".pdf"), self._pdf.content)
