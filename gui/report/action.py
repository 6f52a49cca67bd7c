"""Writing the report from the window."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from analysis.results import Computation
from gui.document import Document, Topic
from gui.tasks import Task
from gui.widgets.basic import ask_save, confirmed
from models.monitor import Monitor
lazy from gui.report.findings import gather
lazy from gui.report.pages import Report


def ask_report(document: Document, window: QWidget) -> None:
    kinds = {
        ".html": "Web page, with a PDF and a workbook",
        ".pdf": "PDF, with a web page and a workbook",
    }
    chosen = ask_save(window, "Write the report", f"{document.name} report", kinds)
    if chosen is None:
        return
    path = chosen if chosen.suffix.lower() == ".html" else chosen.with_suffix(".html")
    files = path, path.with_suffix(".pdf"), path.with_suffix(".xlsx")
    if there := [file.name for file in files if file != chosen and file.exists()]:
        question = f"The report comes in three files. Replace {' and '.join(there)} too?"
        if not confirmed(window, question, QMessageBox.StandardButton.Yes):
            return
    project, results = document.snapshot()
    name = document.name

    def collect(monitor: Monitor) -> Report:
        work = Computation(project, results, monitor.quiet())
        sections = gather(work, results)
        return Report(name, sections)

    def draw(report: Report, turns: Iterator[None]) -> None:
        if next(turns, True):
            done = f"Wrote {path.name}, with its PDF and workbook, in {path.parent}"
            document.write(path, partial(report.write, path), lambda: document.said.emit(done))
        else:
            document.said.emit("Drawing the report…")
            # With no delay at all, the next figure could come before the mouse and the screen.
            QTimer.singleShot(1, window, lambda: draw(report, turns))

    document.runner.submit(
        Task(
            title="Gathering the report",
            lane="long",
            work=collect,
            done=lambda report: draw(report, report.draw()),
            failed=partial(document.report, Topic.EXPORT),
            stoppable=True,
        )
    )
