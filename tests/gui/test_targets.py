from PySide6.QtWidgets import QPushButton

from analysis.steps.targets import TARGETS
from tests.gui.user import cell


def drugs_in(side):
    return [side.drugs.topLevelItem(i).text(0) for i in range(side.drugs.topLevelItemCount())]


def test_filters_lead_to_a_drug_and_a_row_shows_why(example):
    pictures, side, below = example.go("Targets")
    table = below.widget(0).table
    example.pick(side.filters.fields["action"], "Inhibit")
    example.pick(side.filters.fields["drugs"], "An approved drug")
    example.settle()
    genes = [cell(table, row, 1) for row in range(5)]
    assert pictures.page.activity.result.gene == genes[0]
    example.click_row(table, genes.index("ABL1"))
    example.settle()
    assert "imatinib" in drugs_in(side) and side.drugs_of.text() == "Drugs that inhibit ABL1"
    assert pictures.page.activity.result.gene == "ABL1"
    assert "more active in BCR/ABL" in side.why.text()


def test_a_target_without_a_drug_offers_those_upstream(example):
    pictures, side, _ = example.go("Targets")
    example.type(side.search, "nfkb1")
    example.settle()
    example.type(side.search, "jun")
    example.settle()
    assert "just upstream" in side.drugs_of.text() and "it" in drugs_in(side)[0]
    assert pictures.page.volcano.cloud.entries[0][0].startswith("Move as if JUN were more active")


def test_own_regulons_are_added_and_removed(example, tmp_path, monkeypatch):
    _, side, _ = example.go("Targets")
    up = example.document.result(TARGETS)
    rising = [g for g, z in zip(up.genes, up.z[2], strict=True) if z > 2][:40]
    path = tmp_path / "mine.csv"
    path.write_text("tf,target\n" + "".join(f"MINE,{gene}\n" for gene in rising))
    monkeypatch.setattr("gui.files.ask_open", lambda *_: [path])
    example.click(side.add)
    example.settle()
    assert example.document.result(TARGETS).genes[0] == "MINE"
    example.click(next(b for b in side.findChildren(QPushButton) if b.text() == "Remove"))
    assert example.project.regulons is None
