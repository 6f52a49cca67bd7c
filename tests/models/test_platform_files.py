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
