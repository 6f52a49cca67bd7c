"""Progress and Cancel: for one long step in its dock, and for all work in the status bar."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from analysis.results import Step
from gui.document import Document
from gui.tasks import Runner, Task
from gui.widgets.basic import button, label, row, tip
from gui.widgets.panel import Panel
from models.errors import duration


class TaskProgress(QWidget):
    """Follows whichever task `pick` gives, and hides while there is none."""

    def __init__(
        self, runner: Runner, pick: Callable[[], Task | None], named: bool = False
    ) -> None:
        super().__init__()
        self._runner = runner
        self._pick = pick
        self._named = named
        self.text = label(role="muted")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setMinimumWidth(50)
        if named:
            self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self.cancel = button("Cancel", lambda: runner.stop(pick()), "link" if named else "")
        self.setLayout(row(self.text, self.bar, self.cancel, spacing=10))
        self._clock = QTimer(self, interval=100)
        self._clock.timeout.connect(self.follow)
        runner.changed.connect(self.follow)
        self.hide()

    def follow(self) -> None:
        parent = self.parentWidget()
        task = self._pick() if parent and parent.isVisible() else None
        self.setVisible(task is not None)
        if not self._runner.tasks:
            self._clock.stop()
        elif not self._clock.isActive():
            self._clock.start()
        if task:
            left = task.seconds_left
            words = [
                f"{task.title}…" if self._named else "",
                f"{duration(left)} left" if left else "",
            ]
            self.text.setText(" ".join(filter(None, words)))
            self.bar.setMaximum(1000 if task.progress else 0)
            self.bar.setValue(int(1000 * task.progress))
            self.cancel.setVisible(task.stoppable)


def status_progress(runner: Runner) -> TaskProgress:
    def pick() -> Task | None:
        slow = [task for task in runner.tasks if time.monotonic() - task.started > 0.3]
        return max(slow, key=lambda task: task.stoppable, default=None)

    return TaskProgress(runner, pick, named=True)


class RunBar(Panel):
    """A long step's Run button, which gives way to its progress."""

    def __init__(self, document: Document, step: Step[Any], name: str) -> None:
        super().__init__(document)
        self._step = step
        self.run = button(name, lambda: document.run(step), "primary")
        self.progress = TaskProgress(document.runner, lambda: document.task(step))
        self.progress.setMinimumWidth(220)
        self.setLayout(row(self.run, self.progress))
        document.runner.changed.connect(self.refresh)

    def refresh(self) -> None:
        if self.isVisible():
            self.run.setVisible(self.document.task(self._step) is None)
            self.progress.follow()

    def needs(self, reason: str) -> None:
        """Disable Run for this reason, or enable it if there is none."""
        self.run.setEnabled(not reason)
        self.run.setToolTip(tip(reason))
