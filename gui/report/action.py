"""Writing the report from the window."""

from collections.abc import Iterator
from functools import partial
from pkgutil import resolve_name
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from analysis.results import Computation
from gui.document import Document, Topic
from gui.tasks import Task
from gui.widgets.basic import ask_save, confirmed
from models.monitor import Monitor


def ask_report(document: Document, window: QWidget) -> None:
    kinds = {".html": "Web page, with a PDF beside it", ".pdf": "PDF, with a web page beside it"}
    chosen = ask_save(window, "Write the report", f"{document.name} report", kinds)
    if chosen is None:
        return
    path = chosen if chosen.suffix.lower() == ".html" else chosen.with_suffix(".html")
    other = path if path != chosen else path.with_suffix(".pdf")
    question = f"A {other.suffix} file of that name is there too. Replace it?"
    if other.exists() and not confirmed(window, question, QMessageBox.StandardButton.Yes):
        return
    project, results = document.snapshot()
    name = document.name

    def gather(monitor: Monitor) -> Any:
        work = Computation(project, results, monitor.quiet())
        sections = resolve_name("gui.report.findings:Findings")(work, results).gather()
        return resolve_name("gui.report.pages:Report")(name, sections)

    def draw(report: Any, turns: Iterator[None]) -> None:
        if next(turns, True):
            done = f"Wrote {path.name} and {path.stem}.pdf in {path.parent}"
            document.write(path, lambda _: report.write(path), lambda: document.said.emit(done))
        else:
            document.said.emit("Drawing the report…")
            QTimer.singleShot(0, window, lambda: draw(report, turns))

    document.runner.submit(
        Task(
            title="Gathering the report",
            lane="long",
            work=gather,
            done=lambda report: draw(report, report.draw()),
            failed=partial(document.report, Topic.EXPORT),
            stoppable=True,
        )
    )
