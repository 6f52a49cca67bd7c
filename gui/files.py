"""Opening and saving, for menus, buttons and dropped files alike."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMessageBox, QWidget

from analysis.examples import Example
from analysis.results import Computation
from analysis.saving import Opened, load, save
from gui.document import Document, Place, Topic
from gui.widgets.basic import ask_folder, ask_open, ask_save
from models.expression import Choices
from models.formats.replacing import Stamp
from models.monitor import Monitor
from models.project import SUFFIX, Project
lazy from models.formats.pathway import write_pathway

MOST_RECENT = 6
# Where a change to each part of the project shows.
PLACE_OF = {
    "dataset": Place.DATA,
    "sheet": Place.DATA,
    "pathways": Place.PATHWAY,
    "pair_list": Place.COEXPRESSION,
    "gene_sets": Place.GENES,
    "gene_list": Place.NETWORK,
}


def _opener(name: str) -> Any:
    return resolve_name(f"analysis.opening.{name}")


def recent_projects() -> list[Path]:
    names = QSettings().value("recent", [], list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def _remember(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_projects()])
    QSettings().setValue("recent", [str(path) for path in paths][:MOST_RECENT])


class Files:
    """Readers are imported by the work that needs them, off the GUI thread."""

    def __init__(self, document: Document, window: QWidget) -> None:
        self._document = document
        self._window = window
        self._places: dict[str, list[Path]] = {}  # what each data set was read from
        self._stamps: dict[Path, Stamp] = {}  # of projects, as they were last read or written

    def unless_unsaved(self, go_on: Callable[[], object]) -> None:
        """Go on once the user's changes are saved or given up."""
        buttons = QMessageBox.StandardButton
        answer = buttons.Discard
        if self._document.modified:
            answer = QMessageBox.warning(
                self._window,
                "Coexpath",
                "Save the changes to this project first?",
                buttons.Save | buttons.Discard | buttons.Cancel,
                buttons.Save,
            )
        if answer == buttons.Save:
            self.save(then=go_on)
        elif answer == buttons.Discard:
            go_on()

    def open_saved(
        self,
        path: Path,
        *,
        saves_there: bool = False,
        place: Place | None = None,
        then: Callable[[], None] = lambda: None,
    ) -> None:
        document = self._document

        def work(monitor: Monitor) -> tuple[Stamp, Opened]:
            return Stamp.of(path), load(path, monitor)

        def show(stamp: Stamp, opened: Opened) -> None:
            self._stamps[path] = stamp
            document.drop_slow_edits()
            document.reset(opened.project, path if saves_there else None, opened.results, place)
            document.report(Topic.NEWS, opened.news)
            for job in opened.pending:
                document.scheduler.run(job)
            then()

        def start() -> None:
            before = document.snapshot()[0], document.revision

            def done(found: tuple[Stamp, Opened]) -> None:
                now = document.snapshot()[0], document.revision
                if now == (document.viewed(before[0]), before[1]):
                    show(*found)
                else:  # there is new work to ask about
                    self.unless_unsaved(start)

            document.report(Topic.EDIT)
            document.start(self, f"Opening {path.name}", work, done)

        self.unless_unsaved(start)

    def new(self) -> None:
        def start_anew() -> None:
            self._document.drop_slow_edits()
            self._document.reset(Project())

        self.unless_unsaved(start_anew)

    def open_example(self, example: Example) -> None:
        self.open_saved(example.path, place=Place(example.workspace))

    def _show_opened(self, paths: list[Path], project: Project) -> None:
        """Make the edit, and show the workspace that it changed."""
        document = self._document
        before = document.project
        known = [item.source for item in before.dataset.inputs] if before.dataset else []
        for item in project.dataset.inputs if project.dataset else ():
            name = item.source.name
            own = [path for path in paths if path.name == name]
            if item.source not in known and (own or len(paths) > 1 or name not in self._places):
                self._places[name] = own or paths
        document.edit(f"Open {paths[0].name}", document.viewed(project))
        for field, place in PLACE_OF.items():
            if getattr(project, field) != getattr(before, field):
                document.workspace_wanted.emit(place)
                break

    def _add(self, paths: list[Path], opener: Callable[[Computation, Path], Project]) -> None:
        def one_by_one(known: Computation, paths: list[Path]) -> Project:
            for path in paths:
                known.project = opener(known, path)
            return known.project

        self._add_together(paths, one_by_one)

    def _ask(self, question: str, opener: str) -> None:
        """Open files with a function of analysis.opening."""
        self._add(
            ask_open(self._window, question),
            lambda known, path: _opener(opener)(known.project, path, known.monitor),
        )

    def _add_together(
        self, paths: list[Path], opener: Callable[[Computation, list[Path]], Project]
    ) -> None:
        if paths:
            show = partial(self._show_opened, paths)
            self._document.later(
                f"Opening {paths[0].name}", lambda known: opener(known, paths), show
            )

    def _ask_data(self, question: str, opener: str) -> None:
        self._add_together(
            ask_open(self._window, question),
            lambda known, paths: _opener(opener)(known.project, paths, known.monitor),
        )

    def open(self, paths: list[Path]) -> None:
        """Files of any kind. Other expression data starts a new project."""

        def work(known: Computation) -> Any:
            return _opener("dropped:open_files")(known.project, paths, known.monitor, known.results)

        def start_anew(project: Project) -> None:
            self._document.reset(Project())
            self._show_opened(paths, project)

        def apply(dropped: Any) -> None:
            if dropped.anew:
                self.unless_unsaved(partial(start_anew, dropped.project))
            else:
                self._show_opened(paths, dropped.project)

        if projects := [path for path in paths if path.suffix.lower() == SUFFIX]:
            self.open_saved(projects[0], saves_there=True, then=partial(_remember, projects[0]))
        elif paths:
            self._document.later(f"Opening {paths[0].name}", work, apply)

    def ask_open(self) -> None:
        self.open(ask_open(self._window, "Open expression files or a project"))

    def ask_folder(self) -> None:
        self.open(ask_folder(self._window, "Open a folder with one file a sample"))

    def ask_other_data(self) -> None:
        self._ask_data("Replace this project's data", "data:with_files")

    def ask_sheet(self) -> None:
        self._ask("Open a sample sheet", "sheets:with_sheet")

    def ask_platform(self) -> None:
        self._ask("Open a platform file", "lists:with_annotation")

    def ask_more_data(self) -> None:
        self._ask_data("Add a data set", "data:with_more_files")

    def ask_pairs(self) -> None:
        self._ask("Open a list of pairs", "lists:with_pairs")

    def ask_gene_sets(self) -> None:
        self._ask("Open a GMT file", "lists:with_gene_sets")

    def ask_regulons(self) -> None:
        self._ask("Open your own regulons", "lists:with_regulons")

    def ask_reference(self) -> None:
        self._ask("Open a reference network", "lists:with_reference")

    def ask_pathway(self) -> None:
        def opener(known: Computation, path: Path) -> Project:
            return _opener("pathways:with_pathway")(
                known.project, path, known.monitor, known.results
            )

        self._add(ask_open(self._window, "Open a pathway"), opener)

    def read_again(self, index: int, choices: Choices) -> None:
        """Read an input's file another way. A project does not store where its files lay."""
        source = self._document.project.data.inputs[index].source

        def opener(known: Computation, paths: list[Path]) -> Project:
            sources = [item.source for item in known.project.data.inputs]
            if source not in sources:  # it has been removed meanwhile
                return known.project
            place = sources.index(source)
            return _opener("data:read_again")(known.project, paths, known.monitor, choices, place)

        paths = self._places.get(source.name, [])
        if not (paths and all(path.exists() for path in paths)):
            paths = ask_open(self._window, f"Find {source.name}")
        self._add_together(paths, opener)

    def export_pathway(self) -> None:
        pathway = self._document.project.pathway
        if path := ask_save(
            self._window,
            "Export the pathway",
            pathway.name,
            {".tsv": "Edge list", ".graphml": "GraphML, with positions", ".sif": "SIF"},
        ):
            self._document.write(path, lambda _: write_pathway(pathway, path))

    def save(self, ask: bool = False, then: Callable[[], object] = lambda: None) -> None:
        document = self._document
        path = document.path
        if ask or path is None:
            path = ask_save(
                self._window, "Save the project", document.name, {SUFFIX: "Coexpath project"}
            )
        if path is None:
            return
        project, results = document.snapshot()
        revision = document.revision
        agreed = ask or document.path is None  # the dialog has asked before replacing a file

        def work(_: Monitor) -> None:
            stamp = None if agreed else self._stamps.get(path)
            self._stamps[path] = save(project, results, path, stamp)

        def saved() -> None:
            _remember(path)
            document.mark_saved(project, revision, path)
            if not document.modified:
                then()

        document.write(path, work, saved, Topic.SAVE)
