import random
import threading

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox

from analysis.pathway import interventions
from analysis.steps.pathway import RANKING, STATES
from models.pathway import Edge, Pathway
from tests.gui.user import CONTROL, cell
from tests.helpers import OUTSIDE


def node(user, canvas, gene, offset=(0, -8)):
    return user.in_scene(canvas, canvas.graph.nodes[gene].pos() + QPointF(*offset))


def edges(user):
    return {edge.ends for edge in user.project.pathway.edges}


@pytest.fixture
def endless_run(monkeypatch):
    """Makes a run last until it is cancelled. The events say that it began and that it ended."""
    began, ended = threading.Event(), threading.Event()

    def run(monitor, **_):
        began.set()
        try:
            while not ended.wait(0.002):
                monitor.report(0.5)
        finally:
            ended.set()

    monkeypatch.setattr(interventions, "rank_both_ways", run)
    return began, ended


@pytest.fixture
def published(example):
    side = example.go("Pathway")[1]
    example.click(side.preset)
    side.findChild(QCheckBox).setChecked(True)
    example.settle()
    example.document.mark_saved(example.project, example.document.revision, None)
    return example


def finding_of(user):
    bar = user.window.workspaces["Pathway"].top
    return f"{bar.text.text()} {bar.caution.text()}"


def test_singles_come_unasked_and_a_push_dims_the_rest(example):
    editor, side, below = example.go("Pathway")
    results = below.widget(0)
    assert finding_of(example).startswith("Best push: inhibit ABL1, as imatinib")
    assert cell(results.table, 0) == "ABL1 down" and not example.document.modified
    example.click_row(results.table, 0)
    example.settle()
    nodes = editor.canvas.graph.nodes
    assert nodes["ABL1"].look.pushed == -1 and not nodes["ABL1"].look.dimmed
    assert nodes["BAD"].look.dimmed and nodes["JAK2"].look.footprint
    example.pick(results.sizes, "Two genes")
    assert cell(results.table, 0).startswith("ABL1 down, ")
    assert "its two singles added up" in results.pairs.text()
    example.pick(side.form.fields["allowed"], "Inhibition only")
    example.pick(results.sizes, "One gene")
    example.settle()
    assert all(
        cell(results.table, row).endswith("down") for row in range(results.table.model.rowCount())
    )


def test_draw_move_delete_undo_and_redo(example, published):
    editor, _, _ = example.go("Pathway")
    canvas, before = editor.canvas, example.project
    example.type(editor.gene, "tp53")
    example.settle()
    example.drag(node(example, canvas, "TP53"), node(example, canvas, "MYC"))
    assert ("TP53", "MYC") in edges(example)
    example.drag(node(example, canvas, "MYC", (0, 24)), node(example, canvas, "TP53"))
    assert ("MYC", "TP53") in edges(example)
    rim = node(example, canvas, "BAD", (43, 0))
    example.drag(rim, rim + QPoint(60, 0), node(example, canvas, "BAD"))
    example.settle()
    assert ("BAD", "BAD") in edges(example)
    assert canvas.graph.nodes["BAD"].look.flag == "predicts itself"
    place = canvas.graph.nodes["BAD"].x()
    example.drag(node(example, canvas, "BAD"), node(example, canvas, "BAD", (120, -8)))
    moved = next(n for n in example.project.pathway.nodes if n.gene == "BAD")
    assert moved.x == pytest.approx(place + 120, abs=3)
    example.key(Qt.Key.Key_Delete)
    assert "BAD" not in canvas.graph.nodes
    after = example.project
    for _ in range(6):
        example.key(Qt.Key.Key_Z, CONTROL)
    assert example.project == before
    for _ in range(6):
        example.key(Qt.Key.Key_Y, CONTROL)
    assert example.project == after


def test_escape_abandons_a_move(example):
    canvas = example.go("Pathway")[0].canvas
    start = node(example, canvas, "BAD")
    example.press(start)
    example.move(start + QPoint(90, 0))
    example.key(Qt.Key.Key_Escape)
    example.release(start + QPoint(90, 0))
    assert node(example, canvas, "BAD") == start
    assert not example.document.modified


def test_a_level_is_edited_on_its_node(example):
    canvas = example.go("Pathway")[0].canvas
    item = canvas.graph.nodes["MYC"]
    example.click(example.in_scene(canvas, item.mapToScene(item.chip(1).center())))
    menu = QApplication.activePopupWidget()
    over = next(action for action in menu.actions() if action.text().startswith("High"))
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(over).center())
    example.settle()
    states = example.document.result(STATES)
    assert states.levels[:, states.genes.index("MYC")].tolist() == [0, 1]
    assert item.look.edited == (False, True)


def test_run_ranks_abl1_first_and_a_row_lights_its_genes(example, published):
    editor, side, below = example.go("Pathway")
    results = below.widget(0)
    example.click(side.bar.run)
    example.settle()
    assert results.direction.currentText() == "Towards fusion-free"
    example.pick(results.sizes, "One gene")
    assert cell(results.table, 0).startswith("ABL1 down")
    example.pick(results.sizes, "Two genes")
    assert cell(results.table, 0) == "ABL1 down, BCR up"
    example.click_row(results.table, 0)
    example.settle()
    assert "stays among the best five" in finding_of(example)
    lit = {
        g: n.look.pushed for g, n in editor.canvas.graph.nodes.items() if n.look.pushed is not None
    }
    assert lit == {"ABL1": -1, "BCR": 1}
    example.type(side.more.fields["steps"], "2")
    assert "Out of date" in results.notice.text()
    example.document.undo.undo()
    assert "Out of date" not in results.notice.text()


def test_cancel_stops_a_run(example, published, endless_run):
    _, side, _ = example.go("Pathway")
    example.click(side.bar.run)
    example.wait(endless_run[0].is_set)
    example.click(side.bar.progress.cancel)
    example.wait(endless_run[1].is_set)
    assert example.document.result(RANKING) is None
    assert side.bar.run.isVisible()


def test_closing_during_a_run_stops_it_and_waits(example, published, endless_run):
    example.click(example.go("Pathway")[1].bar.run)
    example.wait(endless_run[0].is_set)
    example.window.close()
    assert endless_run[1].is_set()
    assert not example.window.isVisible()


def test_a_new_pathway_is_typed_pasted_and_reshaped_by_keys(example):
    editor = example.go("Pathway")[0]
    canvas, first = editor.canvas, example.project.pathway
    editor._new(Pathway())
    example.settle()
    example.double_click(canvas.viewport())
    QTest.keyClicks(editor.spot_field, "tp53")
    example.key(Qt.Key.Key_Return)
    assert example.project.pathway.genes == ("TP53",)
    assert not editor.spot_field.isVisible()
    QApplication.clipboard().setText("tp53 -> mdm2 -| tp53\ntp53->figf")
    example.key(Qt.Key.Key_V, CONTROL)
    example.settle()
    assert edges(example) == {("TP53", "MDM2"), ("MDM2", "TP53"), ("TP53", "VEGFD")}
    example.click(
        example.in_scene(canvas, canvas.graph.edges["TP53", "VEGFD"].path.pointAtPercent(0.9))
    )
    example.key(Qt.Key.Key_R)
    example.key(Qt.Key.Key_I)
    assert Edge("VEGFD", "TP53", -1) in example.project.pathway.edges
    example.drag(
        example.spot(canvas.viewport(), QPoint(3, 3)),
        example.spot(canvas.viewport(), canvas.viewport().rect().bottomRight() - QPoint(3, 3)),
    )
    example.key(Qt.Key.Key_C, CONTROL)
    assert "MDM2 -| TP53" in QApplication.clipboard().text()
    assert example.project.pathways[0] == first


def test_an_edge_shows_its_support_and_opens_its_curve(example):
    canvas = example.go("Pathway")[0].canvas
    edge = canvas.graph.edges["AKT1", "BAD"]
    assert "within the groups: r =" in edge.toolTip()
    example.double_click(example.in_scene(canvas, edge.path.pointAtPercent(0.5)))
    assert (example.window.current, example.project.pair) == ("Coexpression", ("AKT1", "BAD"))


@pytest.mark.outside
@pytest.mark.parametrize("name", ["kgml/hsa05220.xml", "gpml/WP3640.gpml"])
def test_a_dropped_map_runs_in_two_clicks(example, name):
    example.drop(OUTSIDE / "pathways" / name)
    workspace = example.window.workspaces[example.window.current]
    example.click(workspace.centre.fit_bar.bypass)
    example.settle()
    example.click(workspace.side[1].bar.run)
    example.settle()
    assert example.document.result(RANKING)


def test_random_edits_undo_to_the_start_and_redo_to_the_end(example):
    editor, rng = example.go("Pathway")[0], random.Random(0)
    commands, start = editor.commands, example.project
    actions = [
        *commands.for_edges[1:],
        *(a for a in commands.for_genes if "Suggest" not in a.text()),
        commands.delete,
        commands.always[1],
    ]
    for _ in range(120):
        pathway = example.project.pathway
        editor.canvas.select(
            [g for g in pathway.genes if rng.random() < 0.3],
            [e.ends for e in pathway.edges if rng.random() < 0.3],
        )
        rng.choice(actions).trigger()
        if len(example.project.pathway.nodes) < 4:
            commands.add_text("ABL1 -> BCR -| MYC -- JAK2 -> BAD, AKT1")
    end, stack = example.project, example.document.undo
    stack.setIndex(0)
    assert example.project == start
    assert set(editor.canvas.graph.edges) == edges(example)
    stack.setIndex(stack.count())
    assert example.project == end != start


def test_every_tab_shows_the_model(example, published):
    _, side, below = example.go("Pathway")
    example.pick(side.more.fields["score"], "Recovery")
    example.click(side.bar.run)
    example.settle()
    example.pick(below.widget(0).sizes, "Any size")
    example.click_row(below.widget(0).table, 0)
    for tab in range(1, 5):
        below.setCurrentIndex(tab)
        example.settle()
    example.click(below.currentWidget().bar.run)
    example.settle()
    assert below.widget(1).figure.result.course.shifts["ABL1"] < -0.5
    assert below.widget(2).figure.result.levels.shape == (10, 79)
    assert below.widget(3).table.model.rowCount() == 3
    assert below.widget(4).summary.text().endswith("agree.")
