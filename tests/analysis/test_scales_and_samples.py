"""A change that is planted in a table comes back on every scale, or the scale is asked for."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analysis.preparation.counts import expressed_in_a_group
from analysis.preparation.recipe import prepare
from analysis.steps.data import OVERVIEW, PREPARE
from models.expression import Dataset, Input, Source
from models.project import Project
from models.recipe import Recipe
from models.samples import Grouping, Sheet
from models.scales import ScaleUnknown
from tests.helpers import REFERENCE, opened


def counts(logs, rng):
    depths = rng.uniform(0.4, 2.5, logs.shape[1])
    return rng.poisson(2 ** (logs + 1) * depths).astype(float)


def ratios(logs, rng):
    return 2 ** (logs - logs[:, : logs.shape[1] // 2].mean(axis=1, keepdims=True))


# From log2 values around 8: the numbers, their scale, what the file must say, and gaps' stand-ins.
# Nothing in the numbers tells natural logs, or log10 of ratios, from log2.
FORMS = {
    "log2": (lambda x, _: x, "log2", "", ["NA", "-999", "0"]),
    "log2 proteins": (lambda x, _: x + 19, "log2", "", ["NaN", "0"]),
    "log2 ratios": (lambda x, r: np.log2(ratios(x, r)), "log2", "", ["", "-666"]),
    "log10": (lambda x, _: x * np.log10(2), "log10", "", ["NA"]),
    "log10 proteins": (lambda x, _: (x + 16) * np.log10(2), "log10", "", ["NA", "0"]),
    "log10 ratios": (lambda x, r: np.log10(ratios(x, r)), "log10", "log10 ratios", ["null"]),
    "ln": (lambda x, _: x * np.log(2), "ln", "natural log of the signal", ["NA"]),
    "intensities": (lambda x, _: 2**x, "take-log", "", ["NA", "-999"]),
    "proteins": (lambda x, _: (2 ** (x + 17)).round(), "take-log", "", ["0"]),
    "small FPKM": (lambda x, _: 2 ** (x - 8), "take-log", "", ["NA"]),
    "tiny amounts": (lambda x, _: 2 ** (x - 17), "take-log", "", ["NA"]),
    "ratios": (ratios, "ratios", "", ["NA", "0"]),
    "Ct": (lambda x, _: 34 - x, "ct", "", ["Undetermined", "40", "NA"]),
    "counts": (counts, "counts", "", []),
    "estimated counts": (
        lambda x, r: counts(x, r) * r.uniform(0.9, 1.1, (len(x), 1)),
        "counts",
        "",
        [],
    ),
}


def with_odd_columns(table, rng):
    samples = table.copy()
    half = samples.shape[1] // 2
    odd = {
        "Grand Total": samples.sum(axis=1),
        "Gesamt": samples.sum(axis=1),
        "overall": samples.mean(axis=1),
        "ctrl avg": samples.iloc[:, :half].mean(axis=1),
        "StDev": samples.std(axis=1),
        "Entrez ID": rng.permutation(len(table)) * 13 + 1,
        "bp": rng.integers(300, 9000, len(table)),
        "where": rng.choice(["1", "2", "17", "X", "MT"], len(table)),
    }
    for name in rng.choice(list(odd), rng.integers(0, 4), replace=False):
        table.insert(int(rng.choice([0, table.shape[1]])), name, odd[name])
    return table


def planted_table(form, rng):
    """Its text, and each gene's true change."""
    convert, _, statement, stand_ins = FORMS[form]
    sizes = {"Ct": [48, 96], "estimated counts": [300, 700]}  # a panel is not normalised
    genes = int(rng.choice(sizes.get(form, [60, 300, 700])))
    size = int(rng.choice([4, 6, 10]))
    logs = rng.normal(8, rng.uniform(1.5, 2.2), (genes, 1)).clip(3, 15)
    logs = logs + rng.normal(0, rng.uniform(0.15, 0.4), (genes, 2 * size))
    truth = np.zeros(genes)
    truth[: genes // 12] = rng.choice([-2, -1, 1, 2])
    logs[:, size:] += truth[:, None]
    if genes >= 300 and rng.random() < 0.4:
        logs += rng.normal(0, 0.6, 2 * size)
    names = [f"{group}_{i}" for group in ("ctrl", "case") for i in range(size)]
    table = pd.DataFrame(convert(logs, rng), [f"g{i}" for i in range(genes)], names)
    gap = rng.choice(stand_ins) if stand_ins else ""
    table = table.mask(rng.random(table.shape) < (rng.choice([0, 0.04]) if stand_ins else 0))
    text = with_odd_columns(table, rng).to_csv(
        sep="\t", na_rep=gap, float_format="%.6g", index_label="gene"
    )
    return f"# {statement}\n{text}", truth, size


@pytest.mark.parametrize("form", FORMS)
def test_a_planted_change_is_recovered_or_the_scale_is_asked_for(form, tmp_path, rounds=8):
    for seed in range(rounds):
        text, truth, size = planted_table(form, np.random.default_rng([seed, *form.encode()]))
        (tmp_path / "table.tsv").write_text(text)
        dataset = opened(tmp_path / "table.tsv").data
        assert len(dataset.samples) == 2 * size, seed
        try:
            data = prepare(dataset)
        except ScaleUnknown as question:
            assert form not in ("log2", "log2 ratios", "intensities", "proteins", "counts"), seed
            assert FORMS[form][1] in question.scales, seed
            data = prepare(dataset.with_input(0, recipe=Recipe(scale=FORMS[form][1])))
        values = np.ma.masked_invalid(data.values)
        found = values[:, size:].mean(axis=1) - values[:, :size].mean(axis=1)
        true = truth[[int(gene[1:]) for gene in data.genes]]
        assert found[true != 0].mean() == pytest.approx(truth[0], abs=0.4), seed
        assert abs(found[true == 0].mean()) < 0.15, seed
        assert np.abs(found - true).max() < 1.5, seed


def matrix(genes=600, samples=12, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(8, 1.8, (genes, 1)) + rng.normal(0, 0.3, (genes, samples))


def dataset_of(values, ids=None, **recipe):
    ids = ids or [f"g{i}" for i in range(len(values))]
    samples = tuple(f"s{i}" for i in range(values.shape[1]))
    return Dataset((Input(Source("x", tuple(ids), samples, values.copy()), Recipe(**recipe)),))


def test_z_scores_are_known_by_their_exact_means_and_sds():
    values = matrix()
    values -= values.mean(axis=1, keepdims=True)
    assert prepare(dataset_of(values)).has_fold_changes
    assert not prepare(dataset_of((values / values.std(axis=1)[:, None]).round(3))).has_fold_changes


@pytest.mark.parametrize("base", [2, np.e, 10])
def test_the_base_of_logged_counts_is_found(base):
    reads = np.random.default_rng(0).poisson(2 ** (matrix() - 3))
    data = prepare(dataset_of((np.log1p(reads) / np.log(base)).round(4)))
    np.testing.assert_allclose(data.values, np.log2(reads + 1), atol=1e-3)


def test_a_stand_in_among_its_like_is_a_value():
    values = (2 ** matrix() - 110).round()
    values[0, :3] = -99
    assert not np.isnan(prepare(dataset_of(values)).values).any()


def test_many_lost_decimal_points_do_not_change_the_scale():
    values = matrix()
    slipped = np.random.default_rng(1).random(values.shape) < 0.03
    data = prepare(dataset_of(np.where(slipped, values * 1000, values)))
    np.testing.assert_array_equal(data.values, np.where(slipped, np.nan, values))


def test_shifted_samples_are_brought_back_whatever_a_third_of_the_genes_do():
    values = matrix()
    values[:200, 6:] += 2
    shifts = np.random.default_rng(1).normal(0, 0.5, 12)
    project = Project(dataset_of(values + shifts))
    left = (PREPARE.run(project).values - values).mean(axis=0)
    assert np.ptp(left) < 0.1
    overview = OVERVIEW.run(project)
    np.testing.assert_allclose(overview.before[:, 2], np.median(values + shifts, axis=0))


@pytest.mark.parametrize(("genes", "changed"), [(600, 0), (600, 200), (600, 450), (80, 80)])
def test_level_samples_and_panels_stay_untouched(genes, changed):
    values = matrix(genes)
    values[:changed, 6:] += 2
    data = prepare(dataset_of(values))
    np.testing.assert_array_equal(data.values, values)
    assert data.before is None


def test_genes_that_are_not_seen_stay_equal_when_samples_are_scaled():
    amounts = 2 ** matrix() * np.linspace(1, 4, 12)
    amounts[:60] = np.linspace(0, 3, 60)[:, None].round(0) * np.linspace(1, 4, 12) * 1.01
    data = prepare(dataset_of(amounts, scale="take-log"))
    assert np.ptp(data.values[0]) == 0
    assert np.ptp(data.values[60:].mean(axis=0)) < 0.15


def test_samples_of_other_spreads_get_the_same_quantiles():
    values = (matrix(2000) - 4) * np.linspace(0.7, 1.3, 12) + 4
    assert np.ptp(np.sort(prepare(dataset_of(values)).values, axis=0), axis=1).max() < 1e-9


def test_the_user_can_force_medians_or_quantiles():
    values = matrix(50) + np.arange(12)
    medians = np.median(prepare(dataset_of(values, normalise="median")).values, axis=0)
    np.testing.assert_allclose(medians, np.median(values, axis=0).mean())
    ordered = np.sort(prepare(dataset_of(values, normalise="quantile")).values, axis=0)
    np.testing.assert_allclose(ordered[:, 3], np.sort(values, axis=0).mean(axis=1))


def test_a_failed_sample_is_pointed_out_and_a_small_different_group_is_not():
    rng = np.random.default_rng(2)
    values = matrix(samples=20)
    values[:, :2] += rng.normal(0, 2, (600, 1)) + rng.normal(0, 0.6, (600, 2))  # another tissue
    assert prepare(dataset_of(values)).failed == ()
    values[:, 7] = rng.permutation(values[:, 7])
    values[30:, 9] = np.nan
    data = prepare(dataset_of(values))
    assert (data.failed, len(data.samples)) == (("s7", "s9"), 20)


def test_control_probes_are_left_out_unless_they_are_wanted():
    ids = ["AFFX-BioB-5_at", "ERCC-00002", "ERCC1", "NEG_A(0)", "NEGR1", "POSTN", "RCN1", "MYC"]
    values = matrix(8)
    assert prepare(dataset_of(values, ids)).genes == ("ERCC1", "NEGR1", "POSTN", "RCN1", "MYC")
    assert len(prepare(dataset_of(values, ids, controls="keep")).genes) == 8


def test_the_filter_is_edgers():
    reads = pd.read_csv(REFERENCE / "counts.tsv", sep="\t", index_col=0).to_numpy(float)
    reads = np.hstack([reads, (reads / 3).round(), (reads / 7).round(), reads * 2])
    for size, kept in pd.read_csv(REFERENCE / "edger_filter.tsv", sep="\t").items():
        found = expressed_in_a_group(reads, reads.sum(axis=0), 10, int(size))
        np.testing.assert_array_equal(found, kept.astype(bool))


def test_groups_bear_on_the_preparation_of_counts_alone():
    sheet = Sheet({"kind": {f"s{i}": "aaaaabbbbbcc"[i] for i in range(12)}})

    def jobs(values):
        project = Project(dataset_of(values), sheet=sheet)
        return PREPARE.of(project), PREPARE.of(
            replace(project, grouping=Grouping("kind", "a", "b"))
        )

    assert jobs((2 ** matrix()).round())[1].inputs["smallest_group"] == 2
    for values in (matrix(), 2 ** matrix()):
        ungrouped, grouped = jobs(values)
        assert ungrouped == grouped
