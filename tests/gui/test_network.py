from itertools import combinations

import numpy as np
from PySide6.QtCore import QPoint

from analysis.steps.network import EDGE_SCORES, NETWORK
from gui.theme import LIGHT
from models.network_settings import EdgeSettings
from tests.gui.user import cell


def test_the_cutoff_is_dragged_and_the_layout_holds_still(example):
    picture, side, _ = example.go("Network")
    before, places = example.document.result(NETWORK), picture.network.places.copy()
    example.drag(*(example.in_plot(side.histogram, side.histogram.axes, x, 2) for x in (0.5, 0.7)))
    assert 0 < picture.network.result.network.size < before.size
    np.testing.assert_array_equal(picture.network.places, places)
    assert "by chance" in side.funnel.text()


def test_a_hub_and_its_neighbours_go_to_a_pathway(example):
    picture, _, below = example.go("Network")
    for tab in (1, 2, 3, 4, 0):
        below.setCurrentIndex(tab)
        example.settle()
        assert below.currentWidget().table.model.rowCount() > (2 if tab == 1 else 20)
    hubs = below.widget(0).table
    example.click_row(hubs, 0)
    example.click(picture.grow)
    example.click(picture.send)
    example.settle()
    pathway = example.project.pathway
    assert (example.window.current, len(pathway.nodes)) == ("Pathway", int(cell(hubs, 0, 1)) + 1)
    assert pathway.edges
    assert all(edge.suggested for edge in pathway.edges)
    assert "cannot test" in example.window.workspaces["Pathway"].side[1].verdict.text()


def test_a_dragged_gene_stays_where_it_was_put_and_hubs_are_named_apart(example):
    figure = example.go("Network")[0].network
    network = example.document.result(NETWORK)
    hub = int(network.degree.argmax())
    start = example.in_plot(figure, figure.axes, *figure.places[hub])
    example.drag(start, start + QPoint(-60, 40))
    assert list(example.project.moves) == [network.genes[hub]]
    np.testing.assert_array_equal(figure.for_paper(LIGHT, figure.size()).places, figure.places)
    names, boxes = zip(*figure.labels.placed(), strict=True)
    assert {network.genes[i] for i in network.hubs()} <= set(names)
    assert example.window.workspaces["Network"].top.text.text() == figure.result.annotation.finding
    assert not any(a.intersects(b) for a, b in combinations(boxes, 2))
    example.document.undo.undo()
    np.testing.assert_array_equal(figure.places, network.scores.places)


def test_cancelled_edges_wait_to_be_asked_for(example):
    picture, runner = example.go("Network")[0], example.document.runner
    example.document.change("", edges=EdgeSettings("predictors"))
    runner.stop(example.document.task(EDGE_SCORES))
    example.settle()
    assert example.document.result(NETWORK) is None
    example.click(picture.stack.button)
    example.settle()
    assert example.document.result(NETWORK).scores.directed
