"""Everything that a project finds, computed again without a screen."""

import os
from pathlib import Path

from PySide6.QtWidgets import QApplication

from analysis.results import Computation
from analysis.saving import load
from gui.figures.export import drawn
from gui.report.findings import gather
from gui.report.pages import Report
from gui.theme import font
from models.formats.failures import file_errors
from models.formats.replacing import write_bytes
from models.formats.tables import write_table
from models.monitor import Monitor


def write_all(path: Path, folder: Path, monitor: Monitor) -> str:
    """Returns the news of opening the project."""
    opened = load(path, monitor)
    with file_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
    report = Report(path.stem, gather(Computation(opened.project, monitor=monitor), opened.results))
    for listing in report.listings:
        write_table(listing.table, folder / f"{listing.stem}.tsv", monitor)
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = QApplication.instance() or QApplication([])
    QApplication.setFont(font())
    for _ in report.draw():
        app.processEvents()
    for picture in report.pictures:
        write_bytes(folder / f"{picture.stem}.svg", report.svgs[picture.stem]())
        write_bytes(
            folder / f"{picture.stem}.png", drawn(picture.figure(), ".png", picture.paper)()
        )
    report.write(folder / "report.html", monitor)
    return opened.news
