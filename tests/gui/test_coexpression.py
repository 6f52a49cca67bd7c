from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QToolTip

from analysis.examples import BLADDER
from analysis.steps.coexpression import (
    CALLS,
    CURVES,
    GENE_SCAN,
    GENOME_SCAN,
    PAIR,
    PAIR_TEST,
    SCREEN,
)
from gui.widgets.finding import FindingBar
from models.coexpression_settings import ScanSettings
from tests import slow
from tests.benchmarks.measure import project_of, simulated
from tests.benchmarks.truth.planted import planted
from tests.gui.user import CONTROL, cell
from tests.helpers import bare


def finding(user):
    return user.window.workspaces["Coexpression"].top.findChild(FindingBar).text.text()


def test_new_data_opens_on_its_finding_and_its_best_pair(user):
    user.document.reset(replace(planted(60, 0, each_change=2, each_unchanged=5)[0], pair=("", "")))
    panel, side, below = user.go("Coexpression")
    user.settle()
    assert "change their relation from a to b" in finding(user)
    assert "–".join(user.project.pair) + " (reversed)" in finding(user)
    assert "reversed in b" in side.widget(0).finding.text()
    screen = below.widget(0)
    user.pick(screen.views, "Gallery")
    gallery = screen.gallery
    user.click(user.in_scene(gallery, gallery.box(2).center()))
    assert panel.figure.result.fit.predictor == cell(screen.table, 2)
    below.setCurrentIndex(2)
    genome = below.widget(2)
    user.pick(genome.by.fields["by"], "Rewired")
    user.click(genome.bar.run)
    user.settle()
    assert finding(user) == user.document.result(GENOME_SCAN).finding
    user.pick(genome.views, "By gene")
    user.click_row(genome.table, 3)
    assert cell(genome.table, 3) in user.project.pair


def test_the_plot_explains_its_numbers_and_why_the_cods_disagree(example):
    example.document.look_at(pair=("SHH", "SMO"))
    figure = example.go("Coexpression")[0].figure
    curves = figure.result.curves
    assert not curves.disagreement(0) and "lower because 7 control points" in curves.disagreement(1)
    assert "differ no more than by chance" in finding(example)
    heading = figure._items[0].heading
    example.move(example.in_scene(figure, heading.mapToScene(QPointF(65, 40))))
    assert "share of the target" in QToolTip.text()


def test_dragging_a_control_point_sets_m_in_one_undo_step(example):
    panel, side, _ = example.go("Coexpression")
    group, plot = example.document.result(CURVES).spline.groups[0], panel.figure.plots[0]
    start = example.in_plot(panel.figure, plot, *group.controls[:, 2])
    end = example.in_plot(panel.figure, plot, group.x[20], group.controls[1, 2])
    example.press(start)
    example.move((start + end) / 2)
    example.move(end)
    shown = panel.figure.result  # before the release, and with no turn of the event loop
    assert shown.fit.groups[0].interval == 10
    assert shown.fit.groups[0].cod == pytest.approx(slow.cod_b(group.x, group.y, 10), abs=1e-8)
    assert shown.curves.fitted.groups[0].cod == pytest.approx(slow.fitted_cod(group.x, group.y))
    example.release(end)
    example.settle()
    assert panel.figure.result.tests == example.document.result(PAIR_TEST) is not None
    assert side.widget(0).form.fields["interval"].value() == 10
    example.key(Qt.Key.Key_Z, CONTROL)
    assert example.project.curve.interval == 0
    assert not example.document.undo.canUndo()


def test_k_is_dragged_and_escape_abandons_the_drag(example):
    figure = example.go("Coexpression")[0].figure
    four, two, seven = (
        example.in_scene(figure, figure._footer.mapToScene(figure.stop(k))) for k in (4, 2, 7)
    )
    example.drag(four, two)
    assert figure.result.fit.groups[0].order == 2
    example.press(two)
    example.move(seven)
    assert example.project.curve.order == 7
    example.key(Qt.Key.Key_Escape)
    example.release(seven)
    assert example.project.curve.order == 2


def test_dragging_across_the_map_sets_both(example):
    figure = example.go("Coexpression")[1].widget(0).map
    example.drag(
        *(example.in_plot(figure, figure.plots[1], *at) for at in ((1.5, 0.5), (7.5, 3.5)))
    )
    assert (example.project.curve.interval, example.project.curve.order) == (9, 5)
    assert (
        figure.result.choices.cod[1, 7, 3] == example.document.result(CURVES).spline.groups[1].cod
    )


def test_hovering_names_a_sample(example):
    figure = example.go("Coexpression")[0].figure
    group = example.document.result(PAIR).groups[1]
    example.move(example.in_plot(figure, figure.plots[1], group.x[-1], group.y[-1]))
    assert group.samples[-1] in QToolTip.text()


def test_genes_are_typed_in_any_case_and_unknown_ones_are_named(example):
    panel, _, _ = example.go("Coexpression")
    example.type(panel.fields[0], "abl1")
    example.settle()
    assert panel.figure.result.fit.predictor == panel.fields[0].text() == "ABL1"
    example.type(panel.fields[1], "STAT99")
    example.settle()
    assert "no gene “STAT99”. Did you mean STAT" in panel.stack.text.text()


def test_the_screen_is_run_stepped_through_and_called_live(example):
    panel, side, below = example.go("Coexpression")
    screen, results = below.widget(0), side.widget(1)
    example.click(screen.bar.run)
    example.settle()
    assert "0 differential" in results.counts.text()
    assert finding(example) == example.document.result(CALLS).finding
    example.click_row(screen.table, 0)
    example.key(Qt.Key.Key_Down)
    fit = panel.figure.result.curves.fitted
    assert [cell(screen.table, 1, column) for column in (0, 1, 5)] == [
        fit.predictor,
        fit.target,
        f"{fit.groups[0].cod:.2f}",
    ]
    assert not example.document.undo.canUndo()
    figure = results.figure
    highest = int(np.nanargmax(figure.ys))
    example.click(example.in_plot(figure, figure.axes, figure.xs[highest], figure.ys[highest]))
    assert example.project.pair == example.document.result(SCREEN).pairs[highest]
    before = results.counts.text()
    example.type(results.form.fields["min_cod"], "0.3")
    example.settle()
    assert results.counts.text() != before
    example.pick(screen.rows, "Not measured")
    assert screen.table.model.rowCount() == len(example.document.result(SCREEN).unmeasured)
    side.setCurrentIndex(2)
    example.click(side.widget(2).published)
    assert "Out of date" in screen.notice.text()


def test_pasted_pairs_are_screened(example, monkeypatch):
    monkeypatch.setattr(
        "gui.workspaces.coexpression.screen.ask_lines", lambda *_: "figf kdr\nBCR ABL1"
    )
    screen = example.go("Coexpression")[2].widget(0)
    example.pick(screen.lists, "Paste")
    example.click(screen.bar.run)
    example.settle()
    assert example.document.result(SCREEN).pairs == (("VEGFD", "KDR"), ("BCR", "ABL1"))


def test_scans_fill_in_their_p_values_and_open_their_pairs(user):
    user.document.reset(replace(project_of(simulated(150, 30)), scan=ScanSettings(top=40)))
    panel, side, below = user.go("Coexpression")
    side.setCurrentIndex(2)
    user.pick(side.widget(2).scan.fields["rule"], "CoD")
    for tab, step in ((1, GENE_SCAN), (2, GENOME_SCAN)):
        below.setCurrentIndex(tab)
        user.settle()
        if step is GENOME_SCAN:
            user.click(below.currentWidget().bar.run)
            user.settle()
        scan = user.document.result(step)
        assert not np.isnan(scan.adjusted_p + scan.robust).any()
        user.click_row(below.currentWidget().table, 2)
        assert panel.figure.result.curves.fitted.groups[0].cod == pytest.approx(scan.cod[0, 2])


def test_a_pair_is_shown_in_every_group(user):
    user.document.reset(bare(BLADDER))
    panel = user.go("Coexpression")[0]
    user.pick(panel.panels, "Every")
    assert [group.group for group in panel.figure.result.fit.groups] == [
        "Normal",
        "Cancer",
        "Biopsy",
    ]
