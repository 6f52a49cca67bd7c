from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from analysis.steps.data import OVERVIEW, PREPARE
from analysis.steps.genes import GENE_TEST
from resources import resource
from tests.gui.user import CONTROL, LEFT, cell
from tests.helpers import REFERENCE, small_project
from tests.models import geo_samples as geo
from tests.models.test_sample_files import files_of, folder
from tests.models.test_tables_as_saved import CELLS, workbook


def test_a_matrix_and_its_sheet_are_dropped_together(user):
    user.drop(resource("examples/bladder_samples.tsv"), resource("examples/bladder.tsv.gz"))
    _, side, below = user.go("Data")
    assert "12,556 genes × 57 samples" in side.result.text()
    assert (side.groups.reference.currentText(), side.groups.case.currentText()) == (
        "Normal (8)",
        "Cancer (40)",
    )
    user.pick(side.groups.case, "Biopsy")
    assert [len(group.samples) for group in user.project.design.groups] == [8, 9]
    below.setCurrentIndex(1)
    assert cell(below.currentWidget().table, 0, 1) == "6.364"


def test_an_outlier_is_clicked_and_excluded(example):
    panel, side, _ = example.go("Data")
    example.pick(panel.colouring, "age")
    overview = example.document.result(OVERVIEW)
    outlier = overview.scores[:, 0].argmax()
    example.click(example.in_plot(panel.figure, panel.figure.pca, *overview.scores[outlier]))
    example.click(panel.exclude.button)
    example.settle()
    assert example.project.data.excluded == (overview.samples[outlier],)
    assert "78 samples" in side.result.text()
    example.key(Qt.Key.Key_Z, CONTROL)
    example.settle()
    assert "79 samples" in side.result.text()


def test_selected_rows_are_put_in_a_group(example, monkeypatch):
    monkeypatch.setattr("gui.workspaces.data.sample_table.ask_text", lambda *_: "fusion-free")
    samples = example.go("Data")[2].currentWidget()
    example.click_row(samples.table, 0)
    example.click_row(samples.table, 2, CONTROL)
    example.click(samples.assign)
    assert [len(group.samples) for group in example.project.design.groups] == [44, 35]
    assert cell(samples.table, 0) == "01005"


def test_the_sheet_and_the_scale_can_be_changed(user, tmp_path):
    (tmp_path / "book.xlsx").write_bytes(workbook(All=CELLS, Few=CELLS[:3]))
    user.drop(tmp_path / "book.xlsx")
    side = user.go("Data")[1]
    user.pick(side.parts, "Few")
    assert user.document.result(PREPARE).genes == ("TP53", "ABL1")
    user.pick(side.forms["scale"].fields["scale"], "Take log2")
    assert "logged twice" in side.warnings.text()


def test_an_empty_series_asks_for_its_counts(user, tmp_path):
    (tmp_path / "series.txt").write_text(geo.EMPTY_SERIES)
    user.drop(tmp_path / "series.txt")
    assert "GSE1_counts.txt.gz" in user.go("Data")[0].stack.text.text()


def test_an_unclear_scale_is_asked_for_before_any_result(user):
    user.drop(REFERENCE / "faults/ct.tsv")
    assert "Choose the scale in the Data workspace" in user.document.problem(GENE_TEST)
    panel, side, _ = user.go("Data")
    assert list(panel.question.answers) == ["ct", "log2"]
    user.click(panel.question.answers["ct"])
    user.settle()
    assert "qPCR cycles" in side.scaling.text()
    assert panel.figure.isVisible() and not panel.question.isVisible()
    user.key(Qt.Key.Key_Z, CONTROL)
    user.settle()
    assert panel.question.isVisible() and user.window.width() == 1366


def test_a_failed_sample_is_pointed_out_and_excluded_by_a_click(user):
    user.drop(REFERENCE / "faults/one_bad_sample.tsv")
    panel = user.go("Data")[0]
    assert (user.project.data.excluded, panel.failed.text.isVisible()) == ((), True)
    user.click(panel.failed.exclude)
    user.settle()
    assert (user.project.data.excluded, panel.failed.text.isVisible()) == (("case_9",), False)


def test_a_columns_role_is_changed_and_the_recipe_stays(user):
    user.drop(REFERENCE / "faults/row_means.tsv")
    side = user.go("Data")[1]
    user.pick(side.forms["normalise"].fields["normalise"], "By medians")
    user.click(side.columns)
    dialog = QApplication.activeModalWidget()
    QTest.keyClicks(dialog.filter, "means")
    dialog.list.selectAll()
    QTest.mouseClick(dialog.assign["sample"], LEFT)
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    user.settle()
    assert user.project.data.samples[-2:] == ("S23", "rowMeans")
    assert user.document.result(OVERVIEW).before.shape == (25, 5)


def test_files_of_one_sample_each_are_dropped_and_read_from_another_strand(user, tmp_path):
    user.drop(*folder(files_of("STAR, forward"), tmp_path / "run").iterdir())
    side = user.go("Data")[1]
    assert side.measures.currentText() == "forward strand counts"
    user.pick(side.measures, "unstranded")
    assert "unstranded counts: 40 rows × 3 samples" in side.summary.text()


def test_long_group_names_are_told_apart_and_can_be_renamed(user, monkeypatch):
    start = "Trizol isolation of total RNA from "
    project = small_project(groups=(f"{start}normal tissue", f"{start}tumour tissue"))
    edited = project.pathway.with_level(project.grouping.case, "G0", 0)
    user.document.reset(project.with_pathway(edited))
    chooser = user.go("Data")[1].groups
    assert (chooser.reference.currentText(), chooser.case.currentText()) == (
        "normal (12)",
        "tumour (12)",
    )
    monkeypatch.setattr(
        "gui.workspaces.data.groups.ask_text", lambda *asked: asked[3][0].split()[-2]
    )
    user.click(chooser.rename)
    project = user.project
    assert project.design.comparison == "tumour (12) against normal (12)"
    assert project.comparisons[0].grouping.reference == project.pathway.edits[0].group == "tumour"
