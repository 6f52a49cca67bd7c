"""Small files of each kind that labs have, through the commands. Their changes are planted."""

import numpy as np
import pytest

from cli.dispatch import run
from tests.helpers import REFERENCE, read_tsv

FAULTS = REFERENCE / "faults"
GROUPS = ("--groups", "ctrl", "case")
TISSUES = ("--groups", "normal", "tumor")


@pytest.fixture
def genes(coexpath):
    def call(name, *options):
        rows = read_tsv(coexpath("genes", FAULTS / name, *(options or GROUPS)))
        return {row["gene"].lower(): row for row in rows}

    return call


def changes(genes, numbers):
    return np.array([float(genes[f"g{number}"]["log2_fold_change"]) for number in numbers])


def significant(genes):
    return [name for name, row in genes.items() if float(row["fdr"]) <= 0.05]


@pytest.mark.parametrize(
    ("name", "options", "planted"),
    [
        ("log2_proteins.tsv", GROUPS, {range(30): 2}),
        ("one_typo.tsv", GROUPS, {range(30): 2}),
        ("ct.tsv", (*GROUPS, "--scale", "ct"), {range(10): 2}),
        ("ct_low.tsv", (*GROUPS, "--scale", "ct"), {range(10): 2}),
        ("relative_qpcr.tsv", GROUPS, {range(10): -2, range(10, 20): 2}),
        ("ratios.tsv", GROUPS, {range(20): -1, range(20, 40): 1}),
        ("ratio.soft", TISSUES, {range(9): 1}),
        ("small_fpkm.tsv", GROUPS, {range(30): 1}),
        ("log10.soft", TISSUES, {range(9): 1}),
        ("zeros_for_missing.tsv", GROUPS, {range(30): 2}),
        ("minus999.tsv", GROUPS, {range(30): 2}),
        ("sample_offsets.tsv", GROUPS, {range(100): 2, range(100, 300): 0}),
        ("grand_total.tsv", GROUPS, {range(30): 2}),
        ("group_means.tsv", GROUPS, {range(30): 2}),
    ],
)
def test_the_planted_changes_come_back(genes, name, options, planted):
    found = genes(name, *options)
    for numbers, change in planted.items():
        assert changes(found, numbers).mean() == pytest.approx(change, abs=0.1)
        assert np.abs(changes(found, numbers) - change).max() < 0.8


@pytest.mark.parametrize(
    ("name", "ends"), [("ratios_series.txt", (-2, 2)), ("log10_series.txt", (0, 2))]
)
def test_the_changes_in_series_come_back(genes, name, ends):
    found = np.sort([float(row["log2_fold_change"]) for row in genes(name).values()])
    assert found[-10] == pytest.approx(ends[1], abs=0.15)
    assert found[9] == pytest.approx(ends[0], abs=0.5 if not ends[0] else 0.15)


@pytest.mark.parametrize(
    ("name", "fewest", "most"),
    [
        ("fractional_counts.tsv", 20, 24),
        ("zeros_for_missing.tsv", 30, 34),
        ("group_means.tsv", 30, 34),
        ("repeated_samples.tsv", 0, 0),
    ],
)
def test_the_number_of_significant_genes(genes, name, fewest, most):
    assert fewest <= len(significant(genes(name))) <= most


@pytest.mark.parametrize("name", ["ct.tsv", "ct_low.tsv", "linear_centred.tsv"])
def test_a_command_asks_for_a_scale_that_the_data_cannot_tell(coexpath, name):
    assert "--scale" in coexpath("genes", FAULTS / name, *GROUPS, status=2)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("z_scores.txt", "Scale (z-scores)"),
        ("small_fpkm.tsv", "Took log2(x + 0.01)"),
        ("fractional_counts.tsv", "Scale (counts)"),
        ("missing_666.gct", "-666 is a gap (1 cell)"),
        ("missing_666.gct", "As analysed: 4 genes"),
        ("repeated_samples.tsv", "300 rows × 6 samples"),
        ("group_means.tsv", "300 rows × 8 samples"),
        ("count_and_fpkm.tsv", "counts: 300 rows × 6 samples"),
        ("row_means.tsv", "60 rows × 24 samples"),
        ("total_counts.tsv", "60 rows × 24 samples"),
        ("id_column.csv", "600 rows × 8 samples"),
        ("provider_table.xls", "600 rows × 8 samples"),
        ("htseq_rows.tsv", "600 rows"),
        ("htseq_old.tsv", "300 rows"),
    ],
)
def test_what_is_read(coexpath, name, said):
    assert said in coexpath("inspect", FAULTS / name)


def test_z_scores_give_no_fold_change(genes):
    assert {row.get("log2_fold_change", "NA") for row in genes("z_scores.txt").values()} == {"NA"}


def test_one_samples_file_asks_for_the_others(coexpath):
    assert "one sample, from GDC" in coexpath("inspect", FAULTS / "gdc_star.tsv", status=2)


@pytest.mark.parametrize("name", ["sample_offsets.tsv", "one_bad_sample.tsv"])
def test_independent_genes_get_no_edges(capsys, name):
    run(["network", str(FAULTS / name), *GROUPS])
    printed = capsys.readouterr()
    assert "As analysed" in printed.err or "No " in printed.err
    assert not read_tsv(printed.out)


def test_a_gene_of_a_small_group_stays(genes):
    options = ("--samples", FAULTS / "small_group_samples.tsv", "--groups", "ctl", "case")
    assert "marker" in significant(genes("small_group.tsv", *options))
    assert "marker" not in genes("small_group.tsv", *options, "--gene-filter", "tenth")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("one_typo.tsv", "678.8 for g150 in ctrl_4"),
        ("one_bad_sample.tsv", "case_9 looks failed"),
        ("grand_total.tsv", "left out: Grand Total"),
        ("sample_offsets.tsv", "Brought to one level"),
    ],
)
def test_a_command_says_what_it_decided(capsys, name, said):
    assert run(["genes", str(FAULTS / name), *GROUPS]) == 0
    assert said in capsys.readouterr().err


def test_the_options_overrule_the_reading(coexpath):
    def said(name, *options):
        return coexpath("inspect", FAULTS / name, *options)

    roles = ("--column", "sample", "rowMeans", "--column", "ignore", "S0", "S1")
    assert "× 23 samples" in said("row_means.tsv", *roles)
    assert "× 24 samples" in said("repeated_samples.tsv", "--repeats", "keep")
    assert "Scale (take-log)" in said("count_and_fpkm.tsv", "--measure", "fpkm")
    assert "log2(x + 1)" in said("small_fpkm.tsv", "--offset", "1")
    assert "No gaps" in said("zeros_for_missing.tsv", "--zeros", "values")
    assert "Not normalised" in said("sample_offsets.tsv", "--normalise", "none")
    wrong = ("inspect", FAULTS / "row_means.tsv", "--column", "ignore", "S99")
    assert "no column “S99”" in coexpath(*wrong, status=2)


def test_several_files_are_one_matrix_and_none_is_overwritten(coexpath, tmp_path):
    paths = [tmp_path / f"{name}.counts.txt" for name in ("a", "b", "c")]
    for depth, path in enumerate(paths, 1):
        path.write_text("".join(f"G{i}\t{depth * (20 + i * i)}\n" for i in range(30)))
    assert "30 genes × 3 samples" in coexpath("inspect", *paths)
    assert "is an input" in coexpath("inspect", *paths, "--out", paths[1], status=2)


def test_a_table_is_not_written_under_the_name_of_another_format(coexpath, tmp_path):
    out = tmp_path / "x.xls"
    assert "Use .xlsx" in coexpath("inspect", FAULTS / "row_means.tsv", "--out", out, status=2)
    assert not out.exists()
