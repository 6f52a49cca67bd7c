"""Ways in which work was lost, or something stale was shown."""

import os
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QCheckBox,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QMessageBox,
    QTableView,
    QTabWidget,
)

from analysis.pathway import layout
from analysis.saving import save
from analysis.steps.coexpression import SCREEN
from analysis.steps.pathway import RANKING
from gui.widgets.table_view import TableView
from models.pathway import Node
from tests.gui.user import CONTROL
from tests.helpers import finished, small_project
from tests.models import geo_samples as geo


def table(path, samples, groups=None):
    lines = ["gene\t" + "\t".join(samples)]
    if groups:
        lines.append("state\t" + "\t".join(groups))
    for row in range(30):
        cells = (f"{5 + row / 7 + (row * i % 5) / 9:.3f}" for i in range(len(samples)))
        lines.append("\t".join([f"G{row}", *cells]))
    path.write_text("\n".join(lines) + "\n")
    return path


@pytest.fixture
def saved(user, tmp_path):
    """A project that is open, and saved."""
    save(project := small_project(), finished(project), path := tmp_path / "first.coexpath")
    user.drop(path)
    return path


@pytest.fixture
def slow_arranging(monkeypatch):
    """Arrange waits until this is set."""
    gate, arranged = threading.Event(), layout.arranged
    monkeypatch.setattr(layout, "arranged", lambda pathway: gate.wait(60) and arranged(pathway))
    yield gate
    gate.set()


@pytest.mark.parametrize("other", ["matrix", "series without values"])
def test_other_data_starts_a_new_project(user, saved, tmp_path, monkeypatch, other):
    before, path = saved.read_bytes(), table(tmp_path / "other.tsv", list("ABCDEF"))
    if other != "matrix":
        path.write_text(geo.EMPTY_SERIES)
    monkeypatch.setattr("gui.files.ask_save", lambda *_: tmp_path / "second.coexpath")
    user.drop(path)
    user.key(Qt.Key.Key_S, CONTROL)
    user.settle()
    assert saved.read_bytes() == before
    assert user.document.path.name == "second.coexpath"
    assert not user.project.pathway.nodes


def test_other_data_asks_about_unsaved_work(user, saved, tmp_path, monkeypatch):
    monkeypatch.setattr(QMessageBox, "warning", lambda *_: QMessageBox.StandardButton.Cancel)
    user.document.change("", seed=4)
    user.drop(table(tmp_path / "other.tsv", list("ABCDEF")))
    assert (user.project.seed, user.project.data.inputs[0].source.name) == (4, "small.tsv")


def test_replacing_the_data_keeps_the_rest(user, saved, tmp_path, monkeypatch):
    other = table(tmp_path / "other.tsv", [f"S{i}" for i in range(6)])
    monkeypatch.setattr("gui.files.ask_open", lambda *_: [other])
    user.window.menus.other_data.trigger()
    user.settle()
    assert (user.document.path, user.project.pathway.name) == (saved, "Chain")
    assert (len(user.project.data.samples), user.project.grouping) == (6, None)


UNDO_WHILE_CALLING = """
import threading
from dataclasses import replace
from analysis.coexpression import calling
from analysis.steps.coexpression import CALLS
from analysis.steps.data import PREPARE
from analysis.steps.coexpression import SCREEN
from models.coexpression_settings import CallSettings
from tests.benchmarks.window import new_user
from tests.helpers import small_project
user, entered, gate, real = new_user(), threading.Event(), threading.Event(), calling.difference_p
calling.difference_p = lambda *a: entered.set() or (gate.wait() and real(*a))
document = user.document
document.reset(replace(small_project(), calling=CallSettings(0, 0, 0, 1, "fdr")))
document.change("", dataset=replace(user.project.data, excluded=("S3",)))
user.go("Coexpression")
document.run(SCREEN)
user.wait(entered.is_set)
document.undo.undo()
user.wait(lambda: document.result(PREPARE))
gate.set()
user.settle()
user.window.leave()
"""


def test_undo_while_pairs_are_called_does_not_hang():
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(
        [sys.executable, "-c", UNDO_WHILE_CALLING], check=True, timeout=90, env=environment
    )


def test_a_long_run_is_current_again_after_undo(user, saved):
    user.document.change("", dataset=replace(user.project.data, excluded=("S3",)))
    user.settle()
    assert user.document.result(SCREEN) is None
    user.document.undo.undo()
    assert user.document.result(SCREEN) is not None


def test_samples_keep_their_groups_when_another_file_goes(user, tmp_path, monkeypatch):
    names = [f"S{i}" for i in range(6)]
    user.drop(table(tmp_path / "a.tsv", names, ["normal"] * 4 + ["tumour"] * 2))
    second = table(tmp_path / "b.tsv", names, ["tumour"] * 4 + ["normal"] * 2)
    monkeypatch.setattr("gui.files.ask_open", lambda *_: [second])
    user.window.files.ask_more_data()
    user.settle()
    user.document.change("", dataset=replace(user.project.data, excluded=("S0", "S1 (2)")))
    user.go("Data")[1].remove.click()
    assert user.project.group("tumour").samples == ("S0", "S2", "S3")
    assert user.project.group("normal").samples == ("S4", "S5")


def test_a_gene_added_during_arrange_stays(user, saved, slow_arranging):
    editor = user.go("Pathway")[0]
    editor.commands.arrange()
    editor.commands.add_text("G9")
    slow_arranging.set()
    user.settle()
    assert "G9" in user.project.pathway.genes
    assert len({node.y for node in user.project.pathway.nodes}) == 4


def test_arrange_suggest_and_open_all_take_effect(user, saved, tmp_path, slow_arranging):
    user.document.send_to_pathway(["G9"])
    editor = user.go("Pathway")[0]
    (other := tmp_path / "other.tsv").write_text("ligand\treceptor\nG5\tG6\n")
    editor.commands.arrange()
    editor.canvas.select(["G9"])
    editor.commands._suggest()
    user.window.files.open([other])
    slow_arranging.set()
    user.settle()
    assert len({node.y for node in user.project.pathway.nodes}) == 4
    assert any(edge.suggested for edge in user.project.pathway.edges)
    assert user.project.pair_list.pairs == (("G5", "G6"),)


def test_arrange_stays_with_its_pathway(user, saved, slow_arranging):
    user.document.edit("", user.project.with_new_pathway(user.project.pathway))
    user.go("Pathway")[0].commands.arrange()
    user.document.change("", active_pathway=0)
    slow_arranging.set()
    user.settle()
    assert [len({node.y for node in way.nodes}) for way in user.project.pathways] == [1, 4]


def test_a_moved_node_keeps_its_other_genes(user, saved):
    pathway = user.project.pathway
    family = Node("G0", 0, 0, ("G0", "G7"))
    pathway = replace(pathway, nodes=(family, *pathway.nodes[1:]))
    user.document.edit("", user.project.with_pathway(pathway))
    editor = user.go("Pathway")[0]
    start = user.in_scene(editor.canvas, editor.canvas.graph.nodes["G0"].pos())
    user.drag(start, start + type(start)(10, 70))
    editor.commands.arrange()
    user.settle()
    assert user.document.undo.count() == 3
    assert user.project.pathway.nodes[0].options == ("G0", "G7")


def every_page(user):
    for name in user.window.workspaces:
        user.go(name)
        for pages in user.window.findChildren(QTabWidget):
            for index in range(pages.count() if pages.isVisible() else 0):
                pages.setCurrentIndex(index)
                user.settle()
                yield


def view_state(user):
    """All that the controls of every page show."""
    readers = {
        QLineEdit: QLineEdit.text,
        QComboBox: QComboBox.currentIndex,
        QCheckBox: QCheckBox.isChecked,
        QTableView: lambda view: (
            view.model().rowCount(),
            len(view.selectionModel().selectedRows()),
            view.horizontalHeader().sortIndicatorSection(),
        ),
        QAbstractScrollArea: lambda area: (
            isinstance(area, QGraphicsView) or area.verticalScrollBar().value()
        ),
        QGraphicsView: lambda view: len(view.scene().selectedItems()),
    }
    state = [pages.currentIndex() for pages in user.window.findChildren(QTabWidget)]
    for _ in every_page(user):
        for kind, read in readers.items():
            state += [read(w) for w in user.window.findChildren(kind) if w.isVisible()]
    return state


def test_nothing_of_the_view_survives_new(user, saved, monkeypatch):
    monkeypatch.setattr(QMessageBox, "warning", lambda *_: QMessageBox.StandardButton.Discard)
    fresh = view_state(user)
    for _ in every_page(user):
        for shown in filter(TableView.isVisible, user.window.findChildren(TableView)):
            shown.header.setSortIndicator(0, Qt.SortOrder.DescendingOrder)
            shown.view.selectRow(1)
            shown.search.setText("1")
            shown.view.verticalScrollBar().setValue(3)
    editor, _, below = user.go("Pathway")
    editor.canvas.select(["G1"])
    editor.colouring.setCurrentIndex(1)
    below.widget(0).passengers.setChecked(True)
    below.widget(0).cutoff_field.setText("0.5")
    user.key(Qt.Key.Key_N, CONTROL)
    user.drop(saved)
    assert view_state(user) == fresh


def test_a_second_pathway_shows_nothing_of_the_first(user, saved):
    user.document.edit("", user.project.with_pathway_preset(True))
    _, side, below = user.go("Pathway")
    ranking, finding = below.widget(0), user.window.workspaces["Pathway"].top.text
    user.click(side.bar.run)
    user.settle()
    first = finding.text()
    user.document.edit("", user.project.with_new_pathway(user.project.pathway.without(["G3"])))
    user.settle()
    assert finding.text().startswith("Press Run") and not ranking.table.view.isVisible()
    user.click(side.bar.run)
    user.settle()
    assert finding.text() != first and ranking.table.view.isVisible()
    user.document.change("", active_pathway=0)
    user.settle()
    assert finding.text() == first
    assert ranking.table.view.isVisible()


def test_a_copy_keeps_the_ranking_when_its_original_moves_on(user, saved):
    original = user.project.pathway
    user.document.edit("", user.project.with_new_pathway(original))
    user.document.change("", active_pathway=0)
    user.document.edit("", user.project.with_pathway(original.without(["G3"])))
    user.document.run(RANKING)
    user.settle()
    user.document.change("", active_pathway=1)
    assert len(user.document.result(RANKING)[0].genes) == 4


def test_a_save_error_goes_once_saving_works(user, tmp_path, monkeypatch):
    user.document.reset(small_project())
    for path, fails in ((tmp_path / "no" / "a.coexpath", True), (tmp_path / "a.coexpath", False)):
        monkeypatch.setattr("gui.files.ask_save", lambda *_, path=path: path)
        user.window.files.save(ask=True)
        user.settle()
        assert user.window.banner.problems.isVisible() == fails
