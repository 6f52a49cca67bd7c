import pytest

from models.formats.expression.annotation import read_annotation
from tests.helpers import REFERENCE


@pytest.mark.parametrize(
    ("name", "genes"),
    [
        ("genename.soft", ["TP53", "MYC", "ATP1A1"]),
        ("brainarray.soft", ["TP53", "MYC", "EGFR"]),
        ("orf.soft", ["TP53", "MYC", "EGFR"]),
        ("clariom.soft", ["TP53", "TP53", "TP53"]),
    ],
)
def test_symbols_are_found_under_any_heading(name, genes):
    assert list(read_annotation(REFERENCE / "faults" / name).symbols.values()) == genes


@pytest.mark.parametrize(
    ("text", "genes"),
    [
        ("ID\tGB_ACC\np1\tNM_000546.5\np2\tNM_002467\np3\t\n", ["TP53", "MYC", ""]),
        ("probe,start,Entrez ID\np1,7157,22059\np2,4609,17869\n", ["Trp53", "Myc"]),
        ("ID\tGENE\tENSEMBL_ID\np1\t1\tENSG00000141510\np2\t2\tENSG00000136997\n", ["TP53", "MYC"]),
        (
            "ID\tDefinition\np1\tMus musculus transformation related protein 53 (Trp53), mRNA.\n",
            ["Trp53"],
        ),
        ("# made by us\nID\tAssociated Gene Name\nFBgn1\tAct5C\n", ["Act5C"]),
        ("Symbol\tProbe\nTP53\tp1\n", ["TP53"]),
    ],
)
def test_a_plain_table_gives_symbols_ids_or_descriptions(tmp_path, text, genes):
    (tmp_path / "table").write_text(text)
    assert list(read_annotation(tmp_path / "table").symbols.values()) == genes
