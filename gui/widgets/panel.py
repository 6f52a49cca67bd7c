"""The base of every dock's content, and the prompt that stands in for an empty one."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLayout, QStackedWidget, QWidget

from analysis.results import Step
from gui.document import Document
from gui.figures.base import Figure
from gui.widgets.basic import STRETCH, Notice, button, column, holding, label, literal, row
from gui.widgets.table_view import TableView

OUT_OF_DATE = "Out of date: the data or the settings have changed since. Run it again."


def commit_on_release(document: Document, figure: Figure[Any], label: str) -> None:
    """What a drag previewed becomes one undo step, unless Esc abandons it."""
    figure.released.connect(lambda: document.edit(label, document.project))
    figure.abandoned.connect(document.abandon)


class Panel(QWidget):
    """Shows the document while it is visible, so that hidden workspaces compute nothing."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        document.changed.connect(self.follow)

    def refresh(self) -> None:
        raise NotImplementedError

    def forget(self) -> None:
        """Drop what is remembered of this project, beyond the state of the usual controls."""

    def follow(self) -> None:
        if self.isVisible() and not self.document.signalsBlocked():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if not self.document.signalsBlocked():
            self.refresh()


def folded(title: str, content: QLayout) -> QWidget:
    """Settings that few need, one click away."""
    body = holding(content)
    body.hide()
    toggle = QCheckBox(title)
    toggle.setProperty("role", "fold")
    toggle.toggled.connect(body.setVisible)
    return holding(column(toggle, body))


class Prompted(QStackedWidget):
    """Some content or, where there is none yet, the next step and its button."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self._action: Callable[[], object] = lambda: None
        self.text = label(role="muted", wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.button = button("", lambda: self._action(), "primary")
        layout = column(
            STRETCH, self.text, row(STRETCH, self.button, STRETCH), STRETCH, margin=12, spacing=10
        )
        self.addWidget(content)
        self.addWidget(holding(layout, "paper"))

    def prompt(
        self, text: str, name: str = "", action: Callable[[], object] = lambda: None
    ) -> None:
        self.text.setText(text)
        self.button.setText(literal(name))
        self.button.setVisible(bool(name))
        self._action = action
        self.setCurrentIndex(1)

    def reveal(self) -> None:
        self.setCurrentIndex(0)


class ResultPanel(Panel):
    """A step's table under its tools. It prompts while there is no result, and marks a stale one."""

    def __init__(self, document: Document, step: Step[Any], stem: str, *tools: QWidget) -> None:
        super().__init__(document)
        self.step = step
        self.table = TableView(document, stem, *tools)
        self.stack = Prompted(self.table.view)
        self.notice = Notice()
        self.table.layout().addWidget(self.notice)  # type: ignore[union-attr]
        self.table.layout().addWidget(self.stack)  # type: ignore[union-attr]
        self.setLayout(column(self.table))
        self._waiting = False
        document.runner.changed.connect(self._follow_run)

    def _wait(self) -> None:
        self._waiting = True
        self.stack.prompt(f"{self.step.title}…")

    def _follow_run(self) -> None:
        if self.isVisible() and self.stack.currentIndex() and self.document.task(self.step):
            self._wait()
        elif self._waiting:
            QTimer.singleShot(0, self, self.follow)

    def showing(self, invitation: str, warning: str = "") -> bool:
        """Whether there is a result to show, current or not."""
        document = self.document
        current = document.result(self.step)
        problem = document.problem(self.step)
        shown = bool(current or (self.step.pace == "long" and document.latest(self.step)))
        self._waiting = False
        self.table.set_filled(shown)
        if shown:
            self.notice.say(warning if current else problem or OUT_OF_DATE)
            self.stack.reveal()
            return True
        self.notice.say()
        if document.task(self.step):
            self._wait()
        else:
            self.stack.prompt(problem or invitation)
        return False
