"""The one way in which work leaves the GUI thread."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, Literal

from PySide6.QtCore import QObject, QThread, Signal

from models.errors import NO_MEMORY, Cancelled, InputError
from models.monitor import Monitor

LaneName = Literal["live", "long", "saving", "warming"]
# The second live thread keeps the window answering while the first has something slow.
THREADS = ("live", "live", "long", "saving", "warming")


@dataclass(eq=False, kw_only=True)
class Task:
    id: Hashable = field(default_factory=object)  # it gives way to a newer task of this id
    title: str
    lane: LaneName = "live"
    work: Callable[[Monitor], Any]
    done: Callable[[Any], None]
    failed: Callable[[InputError], None]
    key: object = None  # the inputs that it works on
    stoppable: bool = False  # whether the user is offered Cancel
    stopped: Callable[[], None] = lambda: None  # called if they take it
    cancelled: bool = False
    progress: float = 0.0
    started: float = field(default_factory=time.monotonic)
    _first_report: tuple[float, float] | None = None

    def report(self, fraction: float) -> None:
        self.progress = fraction
        self._first_report = self._first_report or (time.monotonic(), fraction)

    @property
    def seconds_left(self) -> float | None:
        """By the pace since the first report, which leaves the setting up out."""
        since, base = self._first_report or (0, 1)
        elapsed = time.monotonic() - since
        if self.progress <= base or elapsed < 0.7:
            return None
        return elapsed * (1 - self.progress) / (self.progress - base)


class Lane(QThread):
    ended = Signal(object)  # (task, result, error)

    def __init__(self, queue: SimpleQueue[Task | None]) -> None:
        super().__init__()
        self.queue = queue
        self.setStackSize(16 * 2**20)  # numba's compiler recurses deeper than macOS allows

    def _attempt(self, task: Task) -> None:
        monitor = Monitor(task.report, lambda: task.cancelled)
        try:
            monitor.check()
            self.ended.emit((task, task.work(monitor), None))
        except Exception as error:
            self.ended.emit((task, None, error))

    def run(self) -> None:
        while task := self.queue.get():
            self._attempt(task)
            del task  # or its data would stay in memory until the next one comes


class Runner(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tasks: list[Task] = []
        self._queues = {name: SimpleQueue[Task | None]() for name in THREADS}
        self._lanes = [Lane(self._queues[name]) for name in THREADS]
        for lane in self._lanes:
            lane.ended.connect(self._ended)
            lane.start()

    def find(self, id: Hashable) -> Task | None:
        return next((task for task in self.tasks if task.id == id), None)

    def submit(self, task: Task) -> None:
        self.cancel(task.id)
        self.tasks.append(task)
        self._queues[task.lane].put(task)
        self.changed.emit()

    def cancel(self, id: Hashable) -> None:
        if task := self.find(id):
            task.cancelled = True
            self.tasks.remove(task)
            self.changed.emit()

    def stop(self, task: Task | None) -> None:
        """Cancel at the user's wish."""
        if task in self.tasks and task:
            self.cancel(task.id)
            task.stopped()

    def cancel_all(self, *lanes: LaneName) -> None:
        for task in list(self.tasks):
            if task.lane in lanes:
                self.cancel(task.id)

    def close(self) -> None:
        self.cancel_all("live", "long", "warming")
        for lane in self._lanes:
            lane.queue.put(None)
        for lane in self._lanes:
            lane.wait()

    def _ended(self, outcome: tuple[Task, Any, Exception | None]) -> None:
        task, result, error = outcome
        if task.cancelled:
            return
        self.tasks.remove(task)
        self.changed.emit()
        if error is None:
            task.done(result)
        elif isinstance(error, InputError):
            task.failed(error.with_traceback(None))  # which would keep its data alive
        elif isinstance(error, MemoryError):
            task.failed(InputError(f"{task.title} {NO_MEMORY}"))
        elif not isinstance(error, Cancelled):
            task.failed(InputError(f"{task.title} failed through a fault in Coexpath: {error!r}"))
            raise error
