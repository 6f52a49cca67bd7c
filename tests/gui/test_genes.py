from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from analysis.steps.genes import GENE_TEST, SET_TEST
from gui.widgets.finding import MatchingOffer
from gui.workspaces.data.design import DesignForm
from models.shortening import short_names
from tests.analysis.test_design import described
from tests.gui.user import cell


def test_the_volcano_marks_all_that_pass_and_a_click_shows_the_gene(example):
    pictures, _, below = example.go("Genes")
    volcano, test = pictures.page.volcano, example.document.result(GENE_TEST)
    passing = (test.fdr <= 0.05) & (np.abs(test.fold_change) >= np.log2(1.5))
    assert volcano.cloud.entries[0][0] == f"Higher ({np.sum(passing & (test.t > 0))})"
    labels = volcano.cloud.labels.placed()
    assert labels[0][0] == "ABL1" and len(labels) == 12
    assert not any(a.intersects(b) for (_, a), (_, b) in combinations(labels, 2))
    row = int(test.fold_change.argmax())
    example.click(
        example.in_plot(volcano, volcano.axes, test.fold_change[row], -np.log10(test.p[row]))
    )
    example.settle()
    table = below.widget(0).table
    assert (
        pictures.page.gene.result.gene
        == test.genes[row]
        == cell(table, table.view.currentIndex().row())
    )


def test_dragging_a_threshold_is_one_step(example):
    volcano = example.go("Genes")[0].page.volcano
    start, end = (example.in_plot(volcano, volcano.axes, x, 9) for x in (np.log2(1.5), 1))
    example.drag(start, end)
    assert example.project.genes.fold == pytest.approx(2, abs=0.03)
    assert example.document.undo.count() == 1


def test_a_set_is_chosen_in_its_plot_or_its_table(example):
    pictures, _, below = example.go("Genes")
    below.setCurrentIndex(1)
    example.settle()
    page, test = pictures.page, example.document.result(SET_TEST)
    line, row = page.dots._lines[2]
    example.click(example.in_scene(page.dots, page.dots._sheet.mapToScene(QPointF(line.center()))))
    example.settle()
    assert example.project.gene_set == test.key(row) and below.widget(1).table.chosen == row
    example.click_row(below.widget(1).table, 0)
    example.settle()
    assert (
        len(page.running.result.genes)
        == test.size[example.document.result(SET_TEST).row_of(example.project.gene_set)]
    )


@pytest.fixture
def three_groups(user):
    values = np.random.default_rng(0).normal(8, 0.4, (60, 24))
    values[:20, 2::3] += 2
    columns = {
        "patient": np.arange(24) // 3,
        "site": list("ABC") * 8,
        "age": np.arange(24) * 7 % 23 + 40,
    }
    user.document.reset(described(values, group=["ctrl", "other", "case"] * 8, **columns))
    user.settle()
    return user


def test_matching_is_offered_confirmed_and_edited(three_groups):
    user = three_groups
    user.go("Data")[2].setCurrentIndex(2)
    user.click(user.window.workspaces["Data"].top.findChild(MatchingOffer).accept)
    assert user.project.design.allowances == "in 8 matched pairs"
    user.click(user.window.findChild(DesignForm).edit)
    dialog = QApplication.activeModalWidget()
    dialog.table.item(0, 2).setText("")
    dialog.accept()
    assert user.project.design.allowances == "in 7 matched pairs"
    assert len(user.go("Genes")[0].page.gene.result.matched) == 7


def test_a_covariate_is_allowed_for_or_refused_with_the_reason(three_groups):
    user = three_groups
    user.go("Data")[2].setCurrentIndex(2)
    form = user.window.findChild(DesignForm)
    for text in ("age, as a number", "site, as labels"):
        form._list_columns()
        next(action for action in form._menu.actions() if action.text() == text).trigger()
    assert [item.column for item in user.project.covariates] == ["age"]
    assert "“site” coincides with the groups" in form.notice.text()


def test_a_second_comparison_is_drawn_against_the_first(three_groups):
    user = three_groups
    pictures = user.go("Genes")[0]
    pictures.setCurrentIndex(3)
    user.settle()
    user.click(pictures.page.stack.button)
    QApplication.activeModalWidget().add.click()
    user.settle()
    assert user.window.comparison.box.currentText() == "case against other"
    assert pictures.page.scatter.cloud.entries[-1][0] == "Passes in both (20)"
    user.pick(user.window.comparison.box, "case against ctrl")
    assert user.project.grouping == replace(user.project.grouping, reference="ctrl")


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Liver Tumor Tissue", "Liver Non-Tumor Tissue"], ["Tumor", "Non-Tumor"]),
        (["treated_with_10_uM_for_a_day", "treated_with_50_uM_for_a_day"], None),
    ],
)
def test_group_names_are_never_cut_until_they_look_alike(names, expected):
    assert short_names(names, 10) == (expected or names)
