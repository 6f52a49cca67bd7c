"""Asking for the reference, full names on hover, and mouse data in every workspace."""

import pytest
from PySide6.QtCore import QPointF, Qt

from analysis.steps.coexpression import SCREEN
from analysis.steps.data import PREPARE
from analysis.steps.network import VALIDATION
from analysis.steps.pathway import STATES
from gui.graph.drawing import drawing_of
from models.samples import Grouping
from tests.helpers import OUTSIDE, REFERENCE

FAULTS = REFERENCE / "faults"


def answer(user, chooser, start):
    user.click(next(b for b in chooser.answers if b.isVisible() and b.text().startswith(start)))
    user.settle()


def test_the_reference_is_asked_for_where_no_word_tells(user):
    user.drop(FAULTS / "tcga.tsv", FAULTS / "tcga_clinical.tsv")
    chooser = user.go("Data")[1].groups
    assert not chooser.asking.isVisible()
    user.pick(chooser.column, "stage")
    assert (user.project.grouping, chooser.column.currentText()) == (None, "stage")
    answer(user, chooser, "I (4)")
    assert user.project.grouping == Grouping("stage", "I", "II")
    assert not chooser.asking.isVisible()


def test_a_doubtful_cls_file_takes_one_click(user):
    user.drop(FAULTS / "classes.gct", FAULTS / "one_first.cls")
    chooser = user.go("Data")[1].groups
    assert chooser.question.text() == "Which class is sample a in?"
    answer(user, chooser, "It is tumor")
    assert user.project.design.groups[1].samples == ("a", "b", "c")


def test_a_gene_has_its_full_name_wherever_it_is_hovered(example):
    below = example.go("Data")[2]
    below.setCurrentIndex(1)
    example.settle()
    model = below.currentWidget().table.model
    row = example.document.result(PREPARE).genes.index("MYC")
    assert "MYC proto-oncogene" in model.data(model.index(row, 0), Qt.ItemDataRole.ToolTipRole)
    example.document.look_at(pair=("SHH", "SMO"))
    figure = example.go("Coexpression")[0].figure
    axis = figure.plots[0].axis["bottom"]
    assert figure.describe(axis.mapToScene(axis.rect().center())).startswith("SHH: sonic hedgehog")
    example.go("Pathway")
    looks = drawing_of(example.document, 0).looks
    assert looks["BCR"].tooltip.startswith("BCR: BCR activator of RhoGEF and GTPase")


@pytest.mark.outside
def test_a_mouse_series_goes_from_its_two_files_to_a_pathway(user):
    user.drop(
        OUTSIDE / "geo/series_matrix/GSE60450_series_matrix.txt",
        OUTSIDE / "tables/GSE60450_Lactation-GenewiseCounts.txt",
    )
    answer(user, user.go("Data")[1].groups, "basal")
    data = user.document.result(PREPARE)
    assert (data.species, {"Krt5", "Csn2", "Trp53"} <= set(data.genes)) == ("mouse", True)

    def result(step):
        user.wait(lambda: user.document.result(step) or user.document.problem(step))
        return user.document.result(step)

    user.click(user.go("Coexpression")[2].widget(0).bar.run)
    assert ("Wnt4", "Fzd2") in result(SCREEN).pairs
    assert len(result(VALIDATION).enrichment) > 50
    figure = user.go("Network")[0].network
    hub = figure.result.network.degree.argmax()
    at = figure.axes.vb.mapViewToScene(QPointF(*figure.places[hub]))
    assert "(human " in figure.describe(at)
    user.drop(OUTSIDE / "pathways/gpml/WP179.gpml")
    assert "Trp53" in user.project.pathway.genes
    assert result(STATES).measured.mean() > 0.85
