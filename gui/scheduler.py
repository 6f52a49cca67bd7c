"""The window's results: which are known, and starting those that are wanted."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from analysis.results import Computation, Job, Outcome, Results, Step
from gui.tasks import Runner, Task
from models.errors import InputError, Stopped
from models.monitor import Monitor
from models.project import Project

WARM_UP = object()  # the id of the task that loads the libraries


def task_id(job: Job[Any]) -> Hashable:
    return job.step, job.subject


class Scheduler(QObject):
    changed = Signal()
    run_finished = Signal()  # a long run that the user asked for, and would not want to lose

    def __init__(
        self, runner: Runner, project: Callable[[], Project], dragging: Callable[[], bool]
    ) -> None:
        super().__init__(runner)
        self.results = Results()
        self._runner = runner
        self._project = project
        self._dragging = dragging
        self._warm: set[Step[Any]] = set()  # the steps that have run on this project

    def reset(self, results: Results) -> None:
        self.results = results
        self._warm.clear()

    def keep(self, outcome: Outcome) -> None:
        self.results = self.results.with_outcome(outcome, self._project())

    def _may_run_here(self, step: Step[Any]) -> bool:
        """Only a step that is known not to wait for the compiler may hold the window."""
        settled = self._dragging() or not self._runner.find(WARM_UP)
        return step.pace == "instant" and settled and step in self._warm

    def advance(self, job: Job[Any]) -> Outcome | None:
        """The job's outcome, or None for now. It starts what is missing, except for long runs."""
        if job.step.pace == "long":
            return self.results.find(job)
        for needed in job.needs():
            earlier = self.advance(needed)
            if earlier is None or earlier.problem:
                self._runner.cancel(task_id(job))
                return earlier and replace(earlier, job=job)
        outcome = self.results.find(job)
        if outcome is None and self._may_run_here(job.step):
            with suppress(InputError):  # the runner will meet the problem too, and keep it
                self.keep(outcome := Outcome(job, job.compute(self.results)))
        if outcome is None and not self._dragging():
            self.run(job)
        else:
            self._runner.cancel(task_id(job))
        return outcome

    def run(self, job: Job[Any], asked: bool = True) -> None:
        step = job.step
        running = self._runner.find(task_id(job))
        long_needs = [
            need for need in job.lineage() if need.step.pace == "long" and need is not job
        ]
        if (running and running.key == job) or any(
            self.results.value(need) is None for need in long_needs
        ):
            return
        known = Computation(self._project(), self.results)

        def work(monitor: Monitor) -> Any:
            known.monitor = monitor.quiet()
            for needed in job.needs():  # Run may be pressed before they are ready
                known.complete(needed)
            return job.compute(known.results, monitor)

        def done(result: Any) -> None:
            self.keep(Outcome(job, result))
            self._warm.add(step)
            if step.pace == "long" and asked and not long_needs:
                self.run_finished.emit()
            self.changed.emit()

        def failed(problem: InputError) -> None:
            self.keep(Outcome(job, problem=problem))
            self.changed.emit()

        task = Task(
            id=task_id(job),
            title=step.title,
            lane="long" if step.pace == "long" else "live",
            work=work,
            done=done,
            failed=failed,
            key=job,
            stoppable=step.pace in ("slow", "long"),
        )
        if step.pace == "slow":  # it would start again by itself
            task.stopped = lambda: failed(Stopped("You cancelled this step."))
        self._runner.submit(task)
