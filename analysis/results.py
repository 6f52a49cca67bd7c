"""Steps, the jobs that they make of a project, and the results kept under those jobs."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import Any, Literal, Protocol, TypeForm

from models.design import Design
from models.errors import InputError
from models.monitor import SILENT, Monitor
from models.project import Project

# inline: only puts its inputs together, and is never kept.
# instant: keeps up with a drag, once it has run on the data.
# live: starts when its result is wanted. slow: the same, but it can be cancelled.
# long: waits for Run.
Pace = Literal["inline", "instant", "live", "slow", "long"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Step[R]:
    kind: TypeForm[R]  # of its result
    name: str  # in saved projects
    title: str
    function: str  # named, not imported, so that the window opens without numba or scipy
    inputs: Callable[[Project], Mapping[str, Any]]  # its arguments; a job stands for its result
    pace: Pace = "live"
    version: int = 1  # raise it when the same inputs give other numbers
    subject: Callable[[Project], Hashable] | None = None  # each subject keeps its own result

    def of(self, project: Project, **overruled: Any) -> Job[R]:
        """The job that the project asks of this step, perhaps with some other inputs."""
        if not overruled and self in project.derived:
            return project.derived[self]
        inputs = {**self.inputs(project), **overruled}
        subject = {self.subject(project)} if self.subject else set()
        if any(isinstance(value, Design) for value in inputs.values()) and project.comparison:
            subject.add(project.grouping)  # each kept comparison keeps its own results
        subject = subject.union(*(job.subject for job in inputs.values() if isinstance(job, Job)))
        job = Job(self, inputs, frozenset(subject))
        return job if overruled else project.derived.setdefault(self, job)

    def run(self, project: Project, monitor: Monitor = SILENT) -> R:
        """Compute it afresh, with all that it needs."""
        return Computation(project, monitor=monitor).require(self)


@dataclass(frozen=True)
class Job[R]:
    """A step with its inputs. Equal jobs have equal results, so a job is its result's key."""

    step: Step[R]
    inputs: Mapping[str, Any]
    subject: frozenset[Hashable] = field(compare=False)

    def needs(self) -> Iterator[Job[Any]]:
        """The jobs whose kept results it takes."""
        for value in self.inputs.values():
            if isinstance(value, Job) and value.step.pace == "inline":
                yield from value.needs()
            elif isinstance(value, Job):
                yield value

    def lineage(self) -> Iterator[Job[Any]]:
        """Itself, and every job that it rests on."""
        yield self
        for value in self.inputs.values():
            if isinstance(value, Job):
                yield from value.lineage()

    def compute(self, results: Results, monitor: Monitor = SILENT) -> R:
        """`results` must hold what it needs."""
        arguments = dict(self.inputs)
        for name, value in self.inputs.items():
            if isinstance(value, Job) and value.step.pace == "inline":
                arguments[name] = value.compute(results)
            elif isinstance(value, Job):
                arguments[name] = results.value(value)
        if self.step.pace != "inline":
            arguments["monitor"] = monitor
        result: R = resolve_name(self.step.function)(**arguments)
        return result


@dataclass(frozen=True)
class Outcome:
    job: Job[Any]
    result: Any = None
    problem: InputError | None = None


@dataclass(frozen=True)
class Results:
    """Frozen, so that saving and reporting can work on it while the window moves on."""

    outcomes: Mapping[Step[Any], tuple[Outcome, ...]] = field(default_factory=dict)  # newest last

    def find(self, job: Job[Any]) -> Outcome | None:
        return next((kept for kept in self.outcomes.get(job.step, ()) if kept.job == job), None)

    def value[R](self, job: Job[R]) -> R | None:
        outcome = self.find(job)
        return outcome.result if outcome else None

    def result[R](self, step: Step[R], project: Project) -> R | None:
        """The current result, if there is one."""
        try:
            return self.value(step.of(project))
        except InputError:
            return None

    def latest[R](self, step: Step[R], project: Project) -> R | None:
        """The current result, or else the last one for the same subject, which is out of date."""
        try:
            job = step.of(project)
        except InputError:
            return None
        if (current := self.value(job)) is not None:
            return current
        older = (kept for kept in self.outcomes.get(step, ())[::-1] if kept.result is not None)
        return next((kept.result for kept in older if kept.job.subject == job.subject), None)

    def with_outcome(self, new: Outcome, project: Project) -> Results:
        """It takes the place of its subject's last outcome."""
        step = new.job.step

        def stays(old: Outcome) -> bool:
            if old.job == new.job:
                return False
            if old.job.subject != new.job.subject:
                return True
            # A copy of a pathway, or a comparison that was kept later, must not lose a long run.
            return step.pace == "long" and any(
                self.result(step, view) is old.result is not None for view in project.views()
            )

        kept = filter(stays, self.outcomes.get(step, ()))
        return Results({**self.outcomes, step: (*kept, new)})


class ResultProvider(Protocol):
    """What a picture can be put together from: the window's document, or a `Computation`."""

    project: Project

    def result[R](self, step: Step[R]) -> R | None: ...


@dataclass
class Computation:
    """Computes on the spot whatever its results lack."""

    project: Project
    results: Results = field(default_factory=Results)
    monitor: Monitor = SILENT

    def change(self, **values: Any) -> None:
        self.project = replace(self.project, **values)

    def complete[R](self, job: Job[R]) -> R:
        """The job's result. A problem with it, or with one that it needs, is raised."""
        if (known := self.results.value(job)) is not None:
            return known
        for needed in job.needs():
            self.complete(needed)
        result = job.compute(self.results, self.monitor)
        if job.step.pace != "inline":
            self.keep(job, result)
        return result

    def viewing(self, **view: Any) -> Computation:
        """With something else in view. It starts from these results, and adds none to them."""
        return Computation(replace(self.project, **view), self.results, self.monitor)

    def keep[R](self, job: Job[R], result: R) -> None:
        self.results = self.results.with_outcome(Outcome(job, result), self.project)

    def require[R](self, step: Step[R]) -> R:
        return self.complete(step.of(self.project))

    def result[R](self, step: Step[R]) -> R | None:
        try:
            return self.require(step)
        except InputError:
            return None

    def problem(self, step: Step[Any]) -> str:
        try:
            self.require(step)
        except InputError as error:
            return str(error)
        return ""
