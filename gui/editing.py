"""Edits that take time, such as opening a file or arranging a pathway."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

from analysis.results import Computation, Results
from gui.tasks import Runner, Task
from models.errors import InputError
from models.monitor import Monitor
from models.project import VIEW, Project


@dataclass(frozen=True)
class SlowEdit:
    title: str
    work: Callable[[Computation], Any]
    apply: Callable[[Any], None]
    failed: Callable[[InputError], None]


def _same_work(first: Project, second: Project) -> bool:
    names = (item.name for item in fields(Project) if item.name not in VIEW)
    same = all(getattr(first, name) == getattr(second, name) for name in names)
    return same and first.pathway.identity is second.pathway.identity


class SlowEdits:
    """They run one after the other, each on the project as the last one left it.

    If the user has changed the project meanwhile, the edit is worked out again, so neither is lost.
    """

    def __init__(self, runner: Runner, snapshot: Callable[[], tuple[Project, Results]]) -> None:
        self._runner = runner
        self._snapshot = snapshot
        self._waiting: deque[SlowEdit] = deque()
        self._applying = False

    def add(self, edit: SlowEdit) -> None:
        self._waiting.append(edit)
        self.go_on()

    def clear(self) -> None:
        self._waiting.clear()
        self._runner.cancel(self)

    def go_on(self) -> None:
        if self._applying or self._runner.find(self) or not self._waiting:
            return
        edit = self._waiting[0]
        base, results = self._snapshot()

        def work(monitor: Monitor) -> Any:
            return edit.work(Computation(base, results, monitor))

        def end(conclude: Callable[[], None], redo_if_changed: bool = True) -> None:
            if not redo_if_changed or _same_work(base, self._snapshot()[0]):
                self._waiting.popleft()
                self._applying = True  # it may ask the user something
                try:
                    conclude()
                finally:
                    self._applying = False
            self.go_on()

        self._runner.submit(
            Task(
                id=self,
                title=edit.title,
                work=work,
                done=lambda result: end(lambda: edit.apply(result)),
                failed=lambda problem: end(lambda: edit.failed(problem), redo_if_changed=False),
                stoppable=True,
                stopped=lambda: end(lambda: None, redo_if_changed=False),
            )
        )
