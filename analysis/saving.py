"""A project with its results, to a file and back."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from analysis.results import Computation, Job, Outcome, Results, Step
from analysis.steps import STEPS
from analysis.steps.data import STUDY
from models.errors import InputError
from models.formats.replacing import Stamp
from models.monitor import SILENT, Monitor
from models.project import Project
lazy from models.formats.project import Saved, load_project, save_project

KINDS = {step.name: step.kind for step in STEPS}
VERSIONS = {step.name: step.version for step in (STUDY, *STEPS)}


@dataclass(frozen=True)
class Opened:
    project: Project
    results: Results
    changed: tuple[Step[Any], ...]  # computed again, with other numbers than the file's
    unreadable: tuple[Step[Any], ...]  # computed again, with nothing to compare them with
    pending: tuple[Job[Any], ...]  # long runs that must be run again

    @property
    def news(self) -> str:
        """What is not as the file had it. Nothing, for most files."""
        kinds = (
            ("Computed again, with other numbers than before", self.changed),
            ("Unreadable in the file, and computed again", self.unreadable),
            ("Out of date until run again", [job.step for job in self.pending]),
        )
        lines = [f"{what}: {_titles(steps)}." for what, steps in kinds if steps]
        if self.changed or self.pending:
            lines.insert(0, "A method or a setting has changed since this project was saved.")
        return " ".join(lines)


def _titles(steps: Iterable[Step[Any]]) -> str:
    return "; ".join(step.title.lower() for step in dict.fromkeys(steps))


def save(project: Project, results: Results, path: Path, stamp: Stamp | None = None) -> Stamp:
    """Results that are out of date are left out: nothing in the project would explain them."""
    found: dict[tuple[str, int], Saved] = {}
    views = list(project.views())
    for step in STEPS:
        for view in views:
            if (result := results.result(step, view)) is not None:
                found.setdefault((step.name, id(result)), Saved.of(step.name, view, result))
    return save_project(project, path, list(found.values()), KINDS, VERSIONS, stamp)


def same_numbers(old: Any, new: Any) -> bool:
    """Whether two results agree but for rounding. Their wording is marked `compare=False`."""
    if is_dataclass(old):
        names = [item.name for item in fields(old) if item.compare]
        return all(same_numbers(getattr(old, name), getattr(new, name)) for name in names)
    if isinstance(old, np.ndarray | float):
        same_shape = np.shape(old) == np.shape(new)
        return same_shape and np.allclose(old, new, rtol=1e-9, atol=1e-12, equal_nan=True)
    if isinstance(old, tuple | list):
        return len(old) == len(new) and all(map(same_numbers, old, new, strict=False))
    return bool(old == new)


def load(path: Path, monitor: Monitor = SILENT) -> Opened:
    """A saved result is taken as it is only if its inputs, and all methods behind it, are today's.

    Any other is computed again. Where that gives the same numbers, what rests on it stays too.
    """
    contents = load_project(path, KINDS)
    project = contents.project
    steps = {step.name: step for step in STEPS}
    work = Computation(project, monitor=monitor)
    confirmed: list[Job[Any]] = []
    changed = []
    unreadable = []
    pending = []

    def method_holds(job: Job[Any]) -> bool:
        return contents.versions.get(job.step.name, 1) == job.step.version or job in confirmed

    def waits_for_a_run(job: Job[Any]) -> bool:
        long = [earlier for earlier in job.lineage() if earlier.step.pace == "long"]
        return any(work.results.value(earlier) is None for earlier in long)

    for saved in contents.results:
        step = steps[saved.step]
        try:
            # What was the project's own comparison is so still, though the file was edited.
            own = saved.grouping == contents.computed_for.grouping
            job = step.of(
                (replace(saved, grouping=project.grouping) if own else saved).view(project)
            )
            inputs_hold = job == step.of(saved.view(contents.computed_for))
        except InputError:  # its pathway or its data is gone
            continue
        if saved.value is not None and inputs_hold and all(map(method_holds, job.lineage())):
            work.keep(job, saved.value)
        elif waits_for_a_run(job):
            if step.pace == "long":
                pending.append(job)
            # No job equals one without inputs, so the result is only ever shown as out of date.
            outdated = Outcome(replace(job, inputs={}), saved.value)
            work.results = work.results.with_outcome(outdated, project)
        else:
            try:
                result = work.complete(job)
            except InputError:  # its workspace will say why
                result = None
            if saved.value is None:
                unreadable.append(step)
            elif result is not None and same_numbers(saved.value, result):
                confirmed.append(job)
            else:
                changed.append(step)
    return Opened(project, work.results, tuple(changed), tuple(unreadable), tuple(pending))
