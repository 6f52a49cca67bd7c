import pytest

from cli.remarks import remarks
from resources import resource
from tests.helpers import REFERENCE, read_tsv
from tests.models.geo_samples import SERIES

PATHWAY = ["--pathway", resource("examples/bcr_abl_pathway.tsv"), "--score", "reach"]


def test_pairs_gives_the_reference_cods(coexpath, grouped, tmp_path):
    (tmp_path / "pairs.txt").write_text("shh\tsmo\nNOPE\tSMO\n")
    (row,) = read_tsv(
        coexpath(
            "pairs", *grouped, "--pairs", tmp_path / "pairs.txt", "--interval", 3, "--order", 3
        )
    )
    assert (row["predictor"], row["target"]) == ("SHH", "SMO")
    assert float(row["cod_reference"]) == pytest.approx(0.511077488, abs=1e-8)
    assert float(row["cod_case"]) == pytest.approx(0.282493153, abs=1e-8)
    assert (row["pattern_reference"], row["pattern_case"]) == ("linear", "none")


def test_intervene_writes_the_reference_ranking(coexpath, grouped, tmp_path):
    coexpath("intervene", *grouped, *PATHWAY, "--published", "--out", tmp_path / "out.tsv")
    got, expected = (
        {row["intervention"]: float(row["probability"]) for row in read_tsv(path)}
        for path in (tmp_path / "out.tsv", REFERENCE / "bcr_abl_to_neg.tsv")
    )
    assert got == pytest.approx(expected, rel=1e-8, abs=0)


def test_reverse_equals_the_states_spelled_out(coexpath, grouped):
    states = read_tsv(REFERENCE / "bcr_abl_states.tsv")
    start, target = (",".join(f"{r['gene']}={r[g]}" for r in states) for g in ("NEG", "BCR/ABL"))
    published = "intervene", *grouped, *PATHWAY, "--published"
    spelled = coexpath(*published, "--start", start, "--target", target)
    assert spelled == coexpath(*published, "--reverse")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["pairs", "--groups", "NEG", "Healthy"],
            "no group “Healthy”. The choices are: BCR/ABL, NEG",
        ),
        (["pairs", "--group-by", "stage", "--groups", "B", "B1"], "a curve needs 6"),
        (["pairs", "--interval", "1"], "Interval M must lie between 2"),
        (["pairs", "--pairs", "absent.tsv"], "absent.tsv: No such file"),
        (["intervene", *PATHWAY], "Name two groups"),
        (
            ["intervene", *PATHWAY, "--start", "ABL1=2", "--target", "BCR=1"],
            "“ABL1=2” is not a gene and its level",
        ),
    ],
)
def test_bad_input_gets_one_message_and_status_2(coexpath, data, arguments, message):
    said = coexpath(arguments[0], *data, *arguments[1:], status=2)
    assert message in said
    assert said.count("\n") == 1


def test_out_never_replaces_an_input(coexpath, tmp_path):
    (path := tmp_path / "data.tsv").write_text("precious")
    assert "is an input" in coexpath("pairs", path, "--out", path, status=2)
    assert path.read_text() == "precious"


def test_inspect_says_what_was_read_and_writes_the_matrix(coexpath, tmp_path):
    (tmp_path / "series").write_text(SERIES)
    said = coexpath(
        "inspect",
        tmp_path / "series",
        "--groups",
        "Non-Tumor",
        "Tumor",
        "--out",
        tmp_path / "out.tsv",
    )
    assert "2 rows × 3 samples" in said
    assert "Tumor (2) against Non-Tumor (1)" in said
    assert (
        tmp_path / "out.tsv"
    ).read_text() == "gene\tGSM1\tGSM2\tGSM3\nDDR1\t6.5\t7.25\tNA\nRFC2\t3.0\t4.0\t5.0\n"


def test_scan_lists_one_genes_partners_and_the_best_pairs(coexpath, grouped):
    rows = read_tsv(coexpath("scan", *grouped, "--gene", "shh", "--within", "reference"))
    assert next(float(r["cod_b"]) for r in rows if r["target"] == "SMO") == pytest.approx(
        0.638051036, abs=1e-8
    )
    best = read_tsv(coexpath("scan", *grouped, "--top", 3, "--method", "fitted", "--p-values"))
    assert [float(row["adjusted_p"]) for row in best] == [0.001] * 3
    (first,) = read_tsv(
        coexpath("scan", *grouped, "--gene", best[0]["predictor"], "--top", 1, "--method", "fitted")
    )
    assert (first["target"], first["cod"]) == (best[0]["target"], best[0]["cod"])


def test_the_published_scan_ranks_by_cod_b(coexpath, grouped):
    rows = read_tsv(
        coexpath("scan", *grouped, "--gene", "shh", "--within", "reference", "--published")
    )
    cods = {row["target"]: float(row["cod"]) for row in rows}
    assert cods["SMO"] == pytest.approx(0.638051036, abs=1e-8)
    assert list(cods.values()) == sorted(cods.values(), reverse=True)
    assert "fdr" not in rows[0]


def test_a_pair_is_not_buried_by_other_genes_gaps(coexpath):
    rows = read_tsv(coexpath("scan", REFERENCE / "faults/scan_gappy.tsv", "--top", 2000))
    assert {rows[0]["predictor"], rows[0]["target"], rows[0]["samples"]} == {"g0", "g1", "24"}


def test_no_straight_line_is_nonlinear(coexpath):
    faults = REFERENCE / "faults"
    said = coexpath("pairs", faults / "straight_lines.tsv", "--pairs", faults / "pairs100.tsv")
    assert {row["pattern"] for row in read_tsv(said)} == {"linear", "none"}


def test_markers_limits_recovery_and_the_steady_state(coexpath, grouped):
    common = [*grouped, *PATHWAY[:2], "--published"]
    rows = read_tsv(
        coexpath(
            "intervene",
            *common,
            "--score",
            "recovery",
            "--target",
            "stat1=1",
            "--push",
            "JAK2,ABL1=down",
        )
    )
    assert len(rows) == 9
    assert float(rows[0]["recovery"]) == float(rows[0]["downstream"]) > 0
    for row in read_tsv(coexpath("steady", *common)):
        assert sum(float(row[name]) for name in ("under", "equal", "over")) == pytest.approx(1)


def test_three_samples_a_group_name_the_top_of_the_changed_chain(coexpath):
    data = REFERENCE / "faults/three_a_group.tsv", "--groups", "ctrl", "case"
    rows = read_tsv(coexpath("intervene", *data, "--pathway", REFERENCE / "faults/chain.txt"))
    assert next(r for r in rows if "," not in r["intervention"])["levels"] == "1 ⇒ −1 ⇒ −1"
    assert any(remark.startswith("Best push: inhibit g0") for remark in remarks)


def test_a_large_pathway_is_searched_and_its_estimate_is_printed(coexpath):
    data = REFERENCE / "faults/clean.tsv", "--groups", "ctrl", "case"
    rows = read_tsv(coexpath("intervene", *data, "--pathway", REFERENCE / "faults/fifty_genes.tsv"))
    assert len(rows) < 1500 and {row["intervention"].count(",") for row in rows} == {0, 1, 2}
    assert any("searched interventions, exact: about" in remark for remark in remarks)


def test_pathway_converts(coexpath, tmp_path):
    coexpath("pathway", PATHWAY[1], "--out", tmp_path / "p.sif")
    assert coexpath("pathway", tmp_path / "p.sif") == PATHWAY[1].read_text()


def test_genes_and_network(coexpath, grouped, data):
    assert (
        min(read_tsv(coexpath("genes", *grouped)), key=lambda row: float(row["p"]))["gene"]
        == "ABL1"
    )
    weights = [
        float(row["weight"])
        for row in read_tsv(coexpath("network", *data, "--top", 30, "--method", "spearman"))
    ]
    assert weights == sorted(weights, reverse=True)
    assert len(weights) == 30
