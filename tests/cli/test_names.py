import pytest

from tests.helpers import REFERENCE, read_tsv

FAULTS = REFERENCE / "faults"


def test_genes_that_share_their_id_with_an_antisense_gene_stay(coexpath, tmp_path):
    coexpath(
        "inspect",
        FAULTS / "ensembl_mcl1.tsv",
        "--samples-in",
        "columns",
        "--out",
        tmp_path / "m.tsv",
    )
    genes = [row["gene"] for row in read_tsv(tmp_path / "m.tsv")]
    assert genes == ["MCL1", "RUNX1", "STAT3", "BAX", "MYC", "TP53"]


@pytest.mark.parametrize(
    ("sheet", "case"), [("sheet_across.csv", "ko"), ("sheet_null.tsv", "null")]
)
def test_these_sheets_give_the_groups_of_a_plain_one(coexpath, tmp_path, sheet, case):
    plain = tmp_path / "plain.csv"
    plain.write_text(
        "sample,group\n" + "".join(f"S{i},{case if i > 3 else 'wt'}\n" for i in range(8))
    )
    command = ("genes", FAULTS / "counts.tsv", "--groups", "wt", case, "--samples")
    assert coexpath(*command, FAULTS / sheet) == coexpath(*command, plain)


def test_a_clinical_table_matches_by_patient(coexpath):
    sheet = ("--samples", FAULTS / "tcga_clinical.tsv", "--groups", "I", "II")
    assert "Groups: II (4) against I (4)" in coexpath("inspect", FAULTS / "tcga.tsv", *sheet)


def test_a_cls_file_that_tools_read_differently_needs_its_reading_named(coexpath):
    command = ("inspect", FAULTS / "classes.gct", "--samples", FAULTS / "one_first.cls")
    command += ("--groups", "normal", "tumor")
    assert "--group-by “class, as in GSEA”" in coexpath(*command, status=2)
    assert "tumor (3) against normal (3)" in coexpath(*command, "--group-by", "class, as in GSEA")
