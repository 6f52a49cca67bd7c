"""Seeded random use of every visible control. pytest-qt fails the test on any exception."""

import os
import random
from dataclasses import replace
from functools import partial

import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtTest import QSignalSpy
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QGraphicsView,
    QMessageBox,
    QPushButton,
    QTableView,
    QTabWidget,
)

from analysis.results import Computation, Results
from analysis.saving import load, save
from analysis.steps import STEPS
from analysis.steps.coexpression import CURVES
from analysis.steps.data import OVERVIEW
from analysis.steps.network import NETWORK
from analysis.steps.pathway import RANKING, TABLES
from gui.figures.edge_scores import DegreeFigure
from gui.figures.network import NetworkFigure
from gui.figures.pair import PairFigure
from gui.figures.pathway import ChartsFigure, LevelsFigure
from gui.figures.samples import SamplesFigure
from gui.theme import LIGHT
from gui.widgets.gene_field import GeneField
from gui.widgets.panel import ResultPanel
from gui.window import Window
from gui.workspaces.pathway.ranking import RankingPanel
from models.formats.replacing import Stamp
from models.monitor import SILENT
from models.results.scan import Scan
from tests.benchmarks.driver import planted
from tests.helpers import assert_same, finished, small_project
from tests.models import geo_samples as geo
from tests.models.test_pathway_files import KGML

ACTIONS = int(os.environ.get("COEXPATH_RANDOM_ACTIONS", 150))
FIRST_SEED = int(os.environ.get("COEXPATH_RANDOM_SEED", 0))
KINDS = (
    QPushButton,
    QComboBox,
    QDoubleSpinBox,
    QCheckBox,
    QTabWidget,
    QTableView,
    QGraphicsView,
    GeneField,
)


def use(user, widget, rng):
    def somewhere():
        return user.spot(
            widget, QPoint(rng.randrange(widget.width()), rng.randrange(widget.height()))
        )

    if isinstance(widget, QComboBox) and widget.count():
        widget.setCurrentIndex(index := rng.randrange(widget.count()))
        widget.activated.emit(index)
    elif isinstance(widget, QDoubleSpinBox):
        widget.stepBy(rng.choice([-2, -1, 1]))
    elif isinstance(widget, QTabWidget):
        widget.setCurrentIndex(rng.randrange(widget.count()))
    elif isinstance(widget, GeneField):
        widget.chosen.emit(rng.choice(["G3", "g12", "", "<b>", "G1 -> G39", "TP53"]))
    elif isinstance(widget, QGraphicsView | QTableView):
        user.drag(somewhere(), somewhere())
    elif isinstance(widget, QCheckBox) or (isinstance(widget, QPushButton) and not widget.menu()):
        widget.click()


def check_numbers(user, rng):
    """A result that counts as current is what the project gives afresh."""
    document, project = user.document, user.project
    fresh = Computation(project, Results(), SILENT)
    current = [step for step in STEPS if document.results.result(step, project) is not None]
    for step in rng.sample(current, min(3, len(current))):
        held = document.results.result(step, project)
        if isinstance(held, Scan):  # its details fill in later
            assert_same(held.cod, fresh.result(step).cod, 1e-9)
        else:
            assert_same(held, fresh.result(step), 1e-9, step.name)


def check_shown(user):
    """A figure on show is current, and so is a table, unless it is marked."""
    document, project = user.document, user.project
    for kind, step, shown in (
        (PairFigure, CURVES, lambda view: view.curves),
        (NetworkFigure, NETWORK, lambda view: view.network),
        (SamplesFigure, OVERVIEW, lambda view: view.overview),
        (DegreeFigure, NETWORK, lambda view: view),
        (LevelsFigure, TABLES, lambda view: view),
        (ChartsFigure, RANKING, lambda view: view.rankings),
    ):
        if (figure := user.window.findChild(kind)) and figure.isVisible():
            assert_same(shown(figure.result), document.results.result(step, project), 1e-9)
    for panel in user.window.findChildren(ResultPanel):
        if panel.table.view.isVisible() and document.results.result(panel.step, project) is None:
            assert panel.notice.isVisible(), panel.step.name
    ranking = user.window.findChild(RankingPanel)
    if ranking and ranking.table.view.isVisible() and ranking.table.model.rowCount():
        assert ranking.table._subject is document.latest(ranking.step)[project.reverse]


class Disk:
    """Every project file opens whole, and one that counts as saved holds what is shown."""

    def __init__(self, folder):
        self.folder = folder
        self.seen = {}
        self.files = 0

    def new_path(self, suffix):
        self.files += 1
        return self.folder / f"saved {self.files}{suffix}"

    def check(self, document):
        for path in self.folder.glob("*.coexpath"):
            if (stamp := Stamp.of(path)) != self.seen.get(path, (None,))[0]:
                found = load(path)
                assert found.news == ""
                self.seen[path] = stamp, found.project
        # What Save would overwrite is the project that is open, give or take what Undo can undo.
        if document.path and not document.undo.canUndo() and not document.undo.canRedo():
            in_file, shown = self.seen[document.path][1], document.snapshot()[0]
            assert_same(in_file.dataset, shown.dataset)
        if document.path and not document.modified and not document.runner.tasks:
            assert_same(document.viewed(self.seen[document.path][1]), document.snapshot()[0])


def check_opening(user, paths):
    """Opening files never changes the data under a saved project's name, unless it describes it."""
    document = user.document
    user.wait(lambda: not document.runner.find(document._slow_edits))
    user.wait(lambda: not document.runner.find(user.window.files))
    before, path = user.project.dataset, document.path
    user.window.files.open(paths)
    user.wait(lambda: all(task.lane == "long" for task in document.runner.tasks))
    if before and path and document.path == path and paths[0].suffix != ".coexpath":
        assert user.project.data.inputs[0].source.values is before.inputs[0].source.values


def check_groups(project):
    """The tables below name their samples alike, and each value tells its sample's true state."""
    for item, names in zip(project.data.inputs, project.data.sample_names, strict=True):
        if item.source.name.startswith("twin") and not item.source.samples_in_rows:
            states = [project.sheet.columns.get("truth", {}).get(name) for name in names]
            told = list(zip(states, item.source.values[0] > 9, strict=True))
            high, low = ({s for s, is_high in told if is_high == side} for side in (True, False))
            # A group may have been renamed.
            assert not (high & low or high & {"low", None} or low & {"high", None})


def write_twins(folder, rng):
    for name in ("twin a", "twin b"):
        high = rng.sample([True, False] * 7, 14)
        lines = [
            ["gene", *(f"S{i}" for i in range(14))],
            ["truth", *("high" if h else "low" for h in high)],
            *([f"G{g}", *(f"{7 + 4 * h + rng.random():.2f}" for h in high)] for g in range(40)),
        ]
        (folder / name).write_text("".join("\t".join(line) + "\n" for line in lines))
        yield folder / name


def interrupt(user, rng):
    """Start a task of any kind, and edit or undo before it ends."""
    window, document = user.window, user.document
    commands = window.workspaces["Pathway"].centre.commands
    commands._canvas.select(rng.sample(user.project.pathway.genes or [""], 1))
    starts = [commands.arrange, commands._suggest, window.files.ask_more_data, window.files.save]
    starts += [window.files.ask_other_data, window.menus.report.trigger, window.autosave.keep]
    rng.choice([*starts, *(partial(document.run, step) for step in rng.sample(STEPS, 7))])()
    luck = rng.random()
    if luck < 0.4:
        document.undo.undo()
    elif luck < 0.7 and user.project.dataset:
        excluded = (rng.choice(user.project.data.all_samples),)
        document.change("", dataset=replace(user.project.data, excluded=excluded))
    elif not document.runner.find(window.files):
        document.send_to_pathway([gene := f"G{rng.randrange(40)}"])
        replaced = QSignalSpy(document.replaced)
        user.wait(lambda: not document.runner.find(document._slow_edits))
        if not replaced.count():  # or a drop has started another project
            assert any(gene in pathway.genes for pathway in user.project.pathways)


@pytest.mark.parametrize("seed", range(2))
def test_random_use(user, seed, tmp_path, monkeypatch):
    rng, disk = random.Random(seed + FIRST_SEED), Disk(tmp_path)
    files = list(write_twins(tmp_path, rng)) * 2
    for i, text in enumerate(
        (geo.SERIES, geo.EMPTY_SERIES, geo.FAMILY, KGML, "G1 -> G2\nG2 -> G1\n", "junk")
    ):
        files.append(tmp_path / f"file{i}")
        files[-1].write_text(text)
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.exec", lambda _: 0)

    def ask_open(_, question):
        """As a sheet, one twin would rightly overwrite the other's states."""
        return [rng.choice([f for f in files if "sheet" not in question or "twin" not in f.name])]

    monkeypatch.setattr("gui.files.ask_open", ask_open)
    for name in ("getItem", "getMultiLineText", "getText"):
        monkeypatch.setattr(
            f"PySide6.QtWidgets.QInputDialog.{name}",
            lambda *_, **__: (rng.choice(["a", "S1", "G1 G2"]), True),
        )
    answers = [QMessageBox.StandardButton[name] for name in ("Discard", "Save", "Cancel")]
    monkeypatch.setattr(QMessageBox, "warning", lambda *_: rng.choice(answers))
    for module in ("files", "report.action", "widgets.figure_button", "widgets.table_view"):
        monkeypatch.setattr(
            f"gui.{module}.ask_save", lambda *a: disk.new_path(rng.choice(list(a[-1])))
        )
    save(small := small_project(), finished(small), tmp_path / "out.coexpath")
    files.append(tmp_path / "out.coexpath")
    project = planted(seed, 1, 12)[1]
    for number in range(ACTIONS):
        luck, document = rng.random(), user.document
        if number % 75 == 0:
            document.reset(project)
        elif luck < 0.008:  # whatever is running
            document.run(rng.choice([step for step in STEPS if step.pace == "long"]))
            user.window.leave()
            user.window.deleteLater()
            user.__init__(Window(LIGHT))
            user.window.show()
            user.window.files.open(files[-1:])
            user.settle()
        elif luck < 0.08:
            rng.choice(user.window.tabs.actions()).trigger()
        elif luck < 0.15:
            rng.choice([document.undo.undo, document.undo.undo, document.undo.redo])()
        elif luck < 0.17:
            check_opening(user, [rng.choice(files)])
        elif luck < 0.18:
            user.window.files.ask_open()
        elif luck < 0.25:
            interrupt(user, rng)
        elif luck < 0.27 and user.project.dataset and len(user.project.data.inputs) > 1:
            side = user.go("Data")[1]
            side.inputs.setCurrentIndex(rng.randrange(side.inputs.count()))
            side.remove.click()
        elif luck < 0.35:
            user.wait(lambda: all(task.lane == "long" for task in user.document.runner.tasks))
            check_numbers(user, rng)
        else:
            kind = rng.choice(KINDS)
            if found := [
                w
                for w in user.window.findChildren(kind)
                if w.isVisible() and w.isEnabled() and w.height()
            ]:
                use(user, rng.choice(found), rng)
        while popup := QApplication.activePopupWidget():
            popup.close()
        if dialog := QApplication.activeModalWidget():
            rng.choice(dialog.findChildren(QPushButton)).click()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        check_shown(user)
        disk.check(user.document)
        if user.project.dataset:
            check_groups(user.project)
