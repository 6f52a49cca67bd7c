from cli.remarks import remarks
from tests.helpers import read_tsv


def test_targets_come_best_first_with_their_drugs(coexpath, grouped, tmp_path):
    activities = "--out-activities", tmp_path / "a.tsv"
    rows = read_tsv(coexpath("targets", *grouped, "--drugs", "approved", *activities))
    assert list(rows[0])[:4] == ["gene", "activity", "evidence", "drugs"]
    abl = next(row for row in rows[:5] if row["gene"] == "ABL1")
    assert float(abl["activity"]) > 0 and "imatinib" in abl["drugs"]
    assert "hypothesis for the bench" in remarks[-1] and "relabellings" in remarks[-1]
    assert len(read_tsv(tmp_path / "a.tsv")[0]) == 5 + 79
