from PySide6.QtCore import Qt

from analysis.steps.data import OVERVIEW, PREPARE
from resources import resource
from tests.gui.user import CONTROL, cell
from tests.models import geo_samples as geo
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
    monkeypatch.setattr("gui.workspaces.data.sample_table.ask_text", lambda *_: "NEG")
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
