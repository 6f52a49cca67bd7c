"""The open project, its results and the selection. Docks meet here and nowhere else."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from enum import Enum, StrEnum, auto
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from analysis.results import Computation, Results, Step
from gui.editing import SlowEdit, SlowEdits
from gui.scheduler import Scheduler, task_id
from gui.tasks import Runner, Task
from gui.theme import Theme
from models.errors import InputError
from models.monitor import Monitor
from models.project import VIEW, Project

REST_MS = 90  # how long a drag must rest before slower results catch up


class Topic(Enum):
    """What a message is about. The next success of that kind clears it."""

    EDIT = auto()
    SAVE = auto()
    EXPORT = auto()
    AUTOSAVE = auto()
    NEWS = auto()  # what opening a project had to change


class Place(StrEnum):
    """The workspaces, in the order of the work."""

    DATA = "Data"
    GENES = "Genes"
    COEXPRESSION = "Coexpression"
    NETWORK = "Network"
    TARGETS = "Targets"
    PATHWAY = "Pathway"


class Swap(QUndoCommand):
    def __init__(self, label: str, show: Callable[[Project], None], old: Project, new: Project):
        super().__init__(label)
        self._show = show
        self._old, self._new = old, new

    def undo(self) -> None:
        self._show(self._old)

    def redo(self) -> None:
        self._show(self._new)


class Document(QObject):
    changed = Signal()
    replaced = Signal()  # another project is about to be shown
    reported = Signal(Topic, str)  # an empty text settles the topic
    said = Signal(str)
    workspace_wanted = Signal(str)
    pathway_wanted = Signal()  # rather than the library

    def __init__(self, theme: Theme, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = self._committed = self._saved = Project()
        self.path: Path | None = None
        self.theme = theme
        self.picked: frozenset[str] = frozenset()  # the selected samples
        self.genes: frozenset[str] = frozenset()  # the selected genes
        self.undo = QUndoStack(self)
        self.undo.setUndoLimit(200)
        self.runner = Runner(self)
        self.revision = self._saved_revision = 0  # counts the long runs, which are work to lose
        self._moving = QTimer(self, singleShot=True, interval=REST_MS)
        self._moving.timeout.connect(self.changed)
        self.scheduler = Scheduler(self.runner, lambda: self.project, self._moving.isActive)
        self.scheduler.changed.connect(self.changed)
        self.scheduler.run_finished.connect(self.mark_unsaved)
        self._slow_edits = SlowEdits(self.runner, self.snapshot)
        self.undo.indexChanged.connect(lambda: self.report(Topic.EDIT))

    @property
    def results(self) -> Results:
        return self.scheduler.results

    def report(self, topic: Topic, problem: object = "") -> None:
        self.reported.emit(topic, str(problem))

    @property
    def name(self) -> str:
        if self.path:
            return self.path.stem
        dataset = self.project.dataset
        stem = dataset.inputs[0].source.name.partition(".")[0] if dataset else ""
        return stem or "project"

    @property
    def modified(self) -> bool:
        return self.revision != self._saved_revision or self._committed != self.viewed(self._saved)

    def _show(self, project: Project) -> None:
        self.project = self._committed = project
        self._moving.stop()
        self.changed.emit()

    def viewed(self, project: Project) -> Project:
        """The project with what the user is looking at now."""
        view = {name: getattr(self.project, name) for name in VIEW}
        same = all(getattr(project, name) == value for name, value in view.items())
        return project if same else replace(project, **view)

    def _restore(self, project: Project) -> None:
        project = self.viewed(project)
        if project.pushes and project.pathway.identity is not self.project.pathway.identity:
            project = replace(project, pushes=())  # they would dim a pathway that they were not for
        self._show(project)

    def look_at(self, **view: Any) -> None:
        self._show(replace(self._committed, **view))

    def reset(
        self,
        project: Project,
        path: Path | None = None,
        results: Results | None = None,
        workspace: Place | None = None,
    ) -> None:
        """Start on another project. Edits that are still waiting will apply to it."""
        self.replaced.emit()
        self.runner.cancel_all("live", "long")
        self.scheduler.reset(results or Results())
        self._saved_revision = self.revision = self.revision + 1
        self._saved = self.project = self._committed = project
        self.path = path
        self.picked = self.genes = frozenset()
        self.undo.clear()
        for topic in set(Topic) - {Topic.AUTOSAVE}:
            self.report(topic)
        if workspace:  # first, so that no other is drawn only to be hidden
            self.workspace_wanted.emit(workspace)
        self._show(project)
        self._slow_edits.go_on()

    def drop_slow_edits(self) -> None:
        self._slow_edits.clear()

    def close(self) -> None:
        self.runner.close()
        self.undo.blockSignals(True)  # it would announce its own destruction to widgets long gone

    def snapshot(self) -> tuple[Project, Results]:
        """The work as it stands, without a drag that is under way."""
        return self._committed, self.results

    def mark_saved(self, project: Project, revision: int, path: Path) -> None:
        if revision >= self._saved_revision:  # or another project has been opened meanwhile
            self._saved = project
            self._saved_revision = revision
            self.path = path
            self.changed.emit()

    def mark_unsaved(self) -> None:
        self.revision += 1
        self.changed.emit()

    def edit(self, label: str, project: Project) -> None:
        """Make one undo step, from the project as it was before any preview."""
        if project == self._committed:
            self.abandon()
        else:
            self.undo.push(Swap(label, self._restore, self._committed, project))

    def change(self, label: str, **values: Any) -> None:
        self.edit(label, replace(self.project, **values))

    def preview(self, project: Project) -> None:
        if project != self.project:
            self.project = project
            self._moving.start()
            self.changed.emit()

    def abandon(self) -> None:
        self._show(self._committed)

    def pick(self, samples: frozenset[str]) -> None:
        if samples != self.picked:
            self.picked = samples
            self.changed.emit()

    def pick_genes(self, genes: frozenset[str]) -> None:
        self.genes = genes
        self.report(Topic.EDIT)
        self.changed.emit()

    def show_gene(self, gene: str, picked: frozenset[str] | None = None) -> None:
        self.genes = picked or frozenset([gene])
        self.report(Topic.EDIT)
        self.look_at(gene=gene)

    def show_pair(self, pair: tuple[str, ...]) -> None:
        self.look_at(pair=pair)
        self.workspace_wanted.emit(Place.COEXPRESSION)

    def attempt(self, label: str, work: Callable[[Project], Project]) -> None:
        """A quick edit that may be refused."""
        try:
            self.edit(label, work(self.project))
        except InputError as error:
            self.report(Topic.EDIT, error)

    def _to_pathway(self, label: str, function: str, *arguments: Any, **options: Any) -> None:
        """Edit with a function of analysis.library, and show the pathway that it leaves in view."""

        def work(known: Computation) -> Project:
            return resolve_name(f"analysis.library.{function}")(known, *arguments, **options)

        def show() -> None:
            self.pathway_wanted.emit()
            self.workspace_wanted.emit(Place.PATHWAY)

        self.edit_later(label, work, show)

    def send_to_pathway(self, genes: Sequence[str]) -> None:
        self._to_pathway("Send to the pathway", "known:with_genes", genes)

    def open_from_library(self, id: str, keeping: Sequence[str] = ()) -> None:
        """The genes in `keeping` stand for their families."""
        self._to_pathway(f"Open {id}", "opening:with_library_pathway", id, keeping=keeping)

    def build_around(self, gene: str) -> None:
        self._to_pathway(f"Build a pathway around {gene}", "known:with_pathway_around", gene)

    def later[R](
        self, title: str, work: Callable[[Computation], R], apply: Callable[[R], None]
    ) -> None:
        """Work something out off the GUI thread, and apply it to the project that it was for."""
        self.report(Topic.EDIT)
        self._slow_edits.add(SlowEdit(title, work, apply, partial(self.report, Topic.EDIT)))

    def edit_later(
        self,
        label: str,
        work: Callable[[Computation], Project],
        then: Callable[[], None] = lambda: None,
    ) -> None:
        """An edit that takes time. If it fails, nothing changes."""

        def apply(project: Project) -> None:
            self.edit(label, self.viewed(project))
            then()

        self.later(label, work, apply)

    def start[R](
        self, id: Hashable, title: str, work: Callable[[Monitor], R], done: Callable[[R], None]
    ) -> None:
        """Work that changes nothing in the project."""
        failed = partial(self.report, Topic.EDIT)
        task = Task(id=id, title=title, work=work, done=done, failed=failed, stoppable=True)
        self.runner.submit(task)

    def write(
        self,
        path: Path,
        work: Callable[[Monitor], None],
        then: Callable[[], None] = lambda: None,
        topic: Topic = Topic.EXPORT,
    ) -> None:
        def done(_: None) -> None:
            self.report(topic)
            self.said.emit(f"Saved {path.name}")
            then()

        failed = partial(self.report, topic)
        title = f"Saving {path.name}"
        self.runner.submit(Task(title=title, lane="saving", work=work, done=done, failed=failed))

    def _outcome(self, step: Step[Any]) -> tuple[Any, InputError | None]:
        try:
            outcome = self.scheduler.advance(step.of(self.project))
        except InputError as error:  # there is no data
            return None, error
        return (outcome.result, outcome.problem) if outcome else (None, None)

    def result[R](self, step: Step[R]) -> R | None:
        """The result for the project as it is now. A live step that lacks one is started."""
        return self._outcome(step)[0]

    def error(self, step: Step[Any]) -> InputError | None:
        """Why the step, or one that it needs, has no result."""
        return self._outcome(step)[1]

    def problem(self, step: Step[Any]) -> str:
        return str(self.error(step) or "")

    def latest[R](self, step: Step[R]) -> R | None:
        return self.results.latest(step, self.project)

    def refine[R](self, step: Step[R], old: R, new: R) -> None:
        """Replace a result with a fuller one for the same inputs."""
        for outcome in self.results.outcomes.get(step, ()):
            if outcome.result is old:
                self.scheduler.keep(replace(outcome, result=new))
                self.changed.emit()

    def task(self, step: Step[Any]) -> Task | None:
        """The one that is computing this step, for the pathway in view."""
        try:
            return self.runner.find(task_id(step.of(self.project)))
        except InputError:
            return None

    def run(self, step: Step[Any], asked: bool = True) -> None:
        try:
            self.scheduler.run(step.of(self.project), asked)
        except InputError as error:
            self.report(Topic.EDIT, error)
