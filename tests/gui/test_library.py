from dataclasses import replace
from itertools import combinations

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from analysis.results import Computation
from analysis.steps.data import PREPARE
from analysis.steps.library import SHELF
from gui.graph.items import NAME, EdgeLook, NodeLook
from gui.graph.scene import Drawing
from gui.theme import LIGHT
from models.formats.library import library
from models.pathway import CIRCULAR, SOURCES, Edge, Node, Pathway
from models.samples import Grouping
from tests.analysis.test_library import drawn, planted
from tests.gui.user import cell


@pytest.fixture(scope="module")
def ranked(leukaemia):
    work = Computation(replace(leukaemia, pathways=(Pathway(),), pushes=()))
    work.require(SHELF)
    return work


@pytest.fixture
def reader(user, ranked):
    """Someone with data and no pathway."""
    user.document.reset(ranked.project, results=ranked.results)
    return user


def test_the_library_is_searched_opened_and_returned_to(reader):
    editor = reader.go("Pathway")[0]
    shelf = editor.library
    assert shelf.isVisible() and not shelf.back.isVisible()
    assert cell(shelf.table, 0, 1) == reader.document.result(SHELF).ids[0]
    QTest.keyClicks(shelf.search, "cycle cdc6")
    found = {cell(shelf.table, row, 1) for row in range(shelf.table.model.rowCount())}
    assert "WP179" in found
    assert all("CDC6" in library()[id].genes for id in found)
    first = cell(shelf.table, 0, 1)
    reader.click_row(shelf.table, 0)
    reader.settle()
    assert editor.canvas.isVisible() and first in reader.project.pathway.name
    assert not editor.fit_bar.ready.isVisible()
    reader.click(editor.to_library)
    reader.click(shelf.back)
    assert editor.canvas.isVisible()
    reader.click(editor.to_library)
    reader.click_row(shelf.table, 0)
    reader.settle()
    assert editor.canvas.isVisible() and len(reader.project.pathways) == 1
    reader.document.undo.undo()
    assert shelf.isVisible()
    reader.click(shelf.draw)
    assert editor.canvas.isVisible() and not reader.project.pathway.nodes


def test_a_target_opens_or_builds_its_pathway(reader):
    reader.document.look_at(target="RELA")
    onward = reader.go("Targets")[1].onward
    reader.click(reader.spot(onward.links[0], QPoint(20, 10)))
    reader.settle()
    assert reader.window.current == "Pathway"
    assert any(edge.source == "RELA" for edge in reader.project.pathway.edges)
    reader.document.look_at(pushes=(("RELA", -1),))
    reader.go("Targets")
    reader.click(onward.build)
    reader.settle()
    assert (reader.window.current, reader.project.pathway.name) == ("Pathway", "Around RELA")
    assert not reader.project.pushes


def test_a_gene_set_opens_its_pathway(reader):
    reader.document.change("", sets=replace(reader.project.sets, collection="wikipathways"))
    reader.document.look_at(gene_set=("wikipathways", "Cell cycle (WP179)"))
    below = reader.go("Genes")[2]
    below.setCurrentIndex(1)
    reader.settle()
    reader.click(below.currentWidget().open)
    reader.settle()
    assert (reader.window.current, reader.project.pathway.name) == ("Pathway", "Cell cycle (WP179)")


def test_a_file_is_readied_and_its_families_follow_the_comparison(user, tmp_path):
    project = planted([f"G{i}" for i in range(60)], {"G2": 3}).project
    source = project.data.inputs[0].source
    values = source.values.copy()
    values[3, 1::2] += 3
    project = replace(
        project, dataset=project.data.with_input(0, source=replace(source, values=values))
    )
    other = {f"S{i}": "xy"[i % 2] for i in range(12)}
    sheet = replace(project.sheet, columns={**project.sheet.columns, "other": other})
    user.document.reset(replace(project, sheet=sheet))
    text = drawn([["G1", "G2", "G3"], ["lipid"], ["G9"], ["G10"]], [(0, 1), (1, 2)])
    (tmp_path / "map.gpml").write_text(text)
    user.drop(tmp_path / "map.gpml")
    bar = user.window.workspaces["Pathway"].centre.fit_bar
    user.click(bar.ready)
    user.settle()
    assert user.project.pathway.genes == ("G2", "G9") and not bar.text.isVisible()
    user.document.change("", grouping=Grouping("other", "x", "y"))
    user.settle()
    user.click(bar.choose)
    user.settle()
    assert user.project.pathway.genes == ("G3", "G9") and not bar.text.isVisible()


def test_names_and_colours_show_from_afar_and_a_push_stands_out(example):
    canvas = example.go("Pathway")[0].canvas
    pathway = library()["WP179"].pathway()
    lit = pathway.edges[0].ends
    looks = {g: NodeLook((-1, 1), (False, False), dimmed=g not in lit) for g in pathway.genes}
    edges = {edge.ends: EdgeLook(dimmed=edge.ends != lit) for edge in pathway.edges}
    canvas.show_drawing(Drawing(pathway, ("a", "b"), looks, edges), LIGHT)
    nodes = canvas.graph.nodes.values()
    assert all(NAME * node.scale() * canvas.transform().m11() > 9 for node in nodes)
    assert all(node.look.shade > 0 for node in nodes)
    assert not any(a.scene_box.intersects(b.scene_box) for a, b in combinations(nodes, 2))
    shown = canvas.mapToScene(canvas.viewport().rect()).boundingRect()
    assert all(shown.contains(node.scene_box) for node in nodes)
    assert [ends for ends, edge in canvas.graph.edges.items() if edge.lit] == [lit]
    assert {node.gene for node in nodes if node.opacity() == 1} == set(lit)
    canvas.zoom(3, QPoint())
    assert all(node.detailed and node.look.shade == 0 for node in nodes)


def test_dismissing_the_notes_keeps_what_the_methods_must_say(reader):
    pathway = drawn_with_strays(reader.document.result(PREPARE).genes)
    reader.document.edit("", reader.document.project.with_new_pathway(pathway))
    bar = reader.go("Pathway")[0].fit_bar
    reader.settle()
    reader.click(bar.dismiss)
    reader.settle()
    assert reader.document.project.pathway.notes == (SOURCES, CIRCULAR)
    assert not bar.dismiss.isVisible()


def drawn_with_strays(genes):
    nodes = tuple(Node(gene, 200.0 * i, 0.0) for i, gene in enumerate(genes[:15]))
    return Pathway("", nodes, (Edge(*genes[:2]),), notes=(SOURCES, "Merged.", CIRCULAR))
