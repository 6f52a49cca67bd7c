"""Matched samples and covariates, in every analysis."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.linear import LinearModel
from analysis.results import Computation
from analysis.saving import save
from analysis.steps.coexpression import CALLS, SCREEN
from analysis.steps.data import STUDY
from analysis.steps.design import FACTORS, MATCHING
from analysis.steps.genes import AGREEMENT, GENE_TEST
from analysis.steps.network import NETWORK
from analysis.steps.pathway import SUPPORT
from models.coexpression_settings import CallSettings, CurveSettings
from models.design import Comparison, Covariate, covariate_of
from models.errors import InputError
from models.network_settings import EdgeSettings
from models.pathway import Edge, Node, Pathway
from models.project import PairList
from models.samples import Grouping, Sheet
from models.settings import GeneSettings
from tests.benchmarks.measure import project_of
from tests.helpers import OUTSIDE, REFERENCE, loaded, opened

BATCH, AGE = Covariate("batch", False), Covariate("age", True)


@pytest.fixture(scope="module")
def designed():
    project = opened(REFERENCE / "designs.tsv", REFERENCE / "designs_samples.tsv")
    recipe = replace(project.data.inputs[0].recipe, scale="log2")
    return replace(project, dataset=project.data.with_input(0, recipe=recipe))


def described(values, **columns):
    """The groups alternate, unless they are given."""
    project = project_of(values)
    samples = project.data.samples
    columns.setdefault("group", ["ctrl", "case"] * (len(samples) // 2))
    sheet = Sheet(
        {name: dict(zip(samples, map(str, cells), strict=True)) for name, cells in columns.items()}
    )
    return replace(project, sheet=sheet, grouping=Grouping("group", "ctrl", "case"))


@pytest.mark.parametrize(
    ("name", "design", "trend"),
    [
        ("paired", {"paired_by": "patient"}, "off"),
        ("covariates", {"covariates": (BATCH, AGE)}, "off"),
        ("trend", {}, "on"),
        ("everything", {"paired_by": "patient", "covariates": (AGE, BATCH)}, "on"),
    ],
)
def test_p_is_limmas_with_gaps_too(designed, name, design, trend):
    expected = pd.read_csv(REFERENCE / "limma_designs.tsv.gz", sep="\t")[name]
    test = GENE_TEST.run(replace(designed, genes=GeneSettings(trend=trend), **design))
    np.testing.assert_allclose(test.p, expected, rtol=1e-7)


def test_covariates_are_removed_as_limma_removes_them(designed):
    values = STUDY.run(replace(designed, covariates=(BATCH, AGE))).values()
    expected = pd.read_csv(REFERENCE / "limma_designs.tsv.gz", sep="\t")["adjusted_S1_less_S22"]
    np.testing.assert_allclose(values[:, 0] - values[:, -1], expected, atol=1e-8)


@given(st.integers(0, 10**6), st.integers(1, 6), st.integers(0, 3), st.floats(0, 0.5))
def test_the_linear_model_is_least_squares(seed, blocks, slopes, gaps):
    rng = np.random.default_rng(seed)
    codes = np.unique(rng.integers(blocks, size=14), return_inverse=True)[1]
    model = LinearModel(codes, rng.normal(size=(slopes, 14)), (rng.random((1, 14)) < 0.5) * 1.0)
    values = np.where(rng.random((5, 14)) < gaps, np.nan, rng.normal(size=(5, 14)))
    fit = model.fit(values)
    for gene, row in enumerate(values):
        known = ~np.isnan(row)
        x = np.vstack([np.eye(blocks)[codes].T, model.nuisance, model.interest]).T[known]
        slopes_, _, rank, _ = np.linalg.lstsq(x, row[known])
        np.testing.assert_allclose(fit.residuals[gene, known], row[known] - x @ slopes_, atol=1e-7)
        assert fit.freedom[gene] == known.sum() - rank
        if rank > np.linalg.matrix_rank(x[:, :-1]):
            assert fit.effects[gene, 0] == pytest.approx(slopes_[-1], abs=1e-6)
        else:
            assert np.isnan(fit.unscaled[gene])


def with_batches(seed, genes=120, samples=48):
    """Independent genes but for a strong batch effect, and age."""
    rng = np.random.default_rng(seed)
    batch, age = np.arange(samples) // 2 % 4, rng.normal(50, 10, samples).round()
    values = 8 + rng.normal(0, 0.5, (genes, samples)) + rng.normal(size=(genes, 4))[:, batch]
    values += rng.normal(0, 0.03, (genes, 1)) * (age - 50)
    project = described(values, batch=batch, age=age)
    names = project.data.inputs[0].source.ids
    chain = Pathway("", tuple(map(Node, names)), tuple(Edge(*ends, 0) for ends in pairwise(names)))
    return replace(
        project.with_pathway(chain),
        gene_list=names,
        pair_list=PairList("", tuple(pairwise(names))),
        curve=CurveSettings("fitted"),
        calling=CallSettings(min_cod=0),
    )


def found_in(project):
    work = Computation(project)
    support = work.require(SUPPORT)
    return (
        int(work.require(CALLS).patterns.any(axis=0).sum()),
        work.require(NETWORK).size,
        np.mean([support.judge(edge) != 0 for edge in project.pathway.edges]),
    )


def test_a_batch_that_is_allowed_for_gives_no_pair_or_edge():
    pairs, edges, supported = found_in(with_batches(0))
    assert pairs > 30 and edges > 100 and supported > 0.4
    runs = [found_in(replace(with_batches(seed), covariates=(BATCH, AGE))) for seed in range(10)]
    pairs, edges, supported = np.array(runs).T
    assert np.count_nonzero(pairs) <= 2 and np.count_nonzero(edges) <= 1
    assert 0.03 < supported.mean() < 0.07


@pytest.mark.parametrize("method", ["spearman", "cod-b", "predictors"])
def test_nor_does_it_by_the_other_scores(method):
    project = replace(with_batches(1, 50), covariates=(BATCH, AGE), edges=EdgeSettings(method))
    assert NETWORK.run(project).size == 0


def test_shuffles_allow_for_the_freedom_that_covariates_use():
    values = np.random.default_rng(0).normal(8, 1, (1501, 24))
    project = described(values, batch=np.arange(24) // 4)
    listed = PairList("", tuple(pairwise(project.data.inputs[0].source.ids)))
    screen = SCREEN.run(
        replace(project, covariates=(BATCH,), pair_list=listed, curve=CurveSettings("fitted"))
    )
    assert np.mean(screen.p <= 0.05) < 0.065


def test_what_matched_samples_share_makes_no_edges():
    sizes = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        values = 8 + rng.normal(size=(150, 20)).repeat(2, axis=1) + rng.normal(0, 0.3, (150, 40))
        project = described(values, patient=np.arange(40) // 2)
        project = replace(project, gene_list=project.data.inputs[0].source.ids)
        sizes.append([NETWORK.run(replace(project, paired_by=by)).size for by in ("", "patient")])
    plain, matched = np.array(sizes).T
    assert plain.min() > 50 and np.count_nonzero(matched) <= 1


def test_samples_are_exchanged_as_the_design_allows(designed):
    rng = np.random.default_rng(0)
    study = STUDY.run(replace(designed, paired_by="patient"))
    labels, drawn = study.relabelled(rng), study.resampled(rng)
    assert (labels[:10] + labels[10:20] == 1).all() and (labels != study.group_of).any()
    assert (drawn[:10] + 10 == drawn[10:20]).all() and len(set(drawn)) < 22
    study = STUDY.run(replace(designed, covariates=(BATCH,)))
    for codes in (study.strata[study.resampled(rng)], study.shuffled(study.strata[None], rng)[0]):
        assert (codes == study.strata).all()
    assert (
        np.bincount(study.strata, study.relabelled(rng))
        == np.bincount(study.strata, study.group_of)
    ).all()


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"site": list("ABCD") * 3}, "“site” coincides with the groups"),
        ({"one": [1, 2, 2, 3] * 3, "two": list("xyyzxxyyxyyz")}, None),
        (
            {"name": list("aabbccddeeff"), "other": list("abbccddeeffg")},
            "tell ctrl and case apart|no replicates",
        ),
    ],
)
def test_a_covariate_that_coincides_with_the_groups_is_refused(columns, words):
    project = described(np.random.default_rng(0).normal(8, 1, (20, 12)), **columns)
    project = replace(project, covariates=tuple(Covariate(name, False) for name in columns))
    if words is None:
        assert np.isfinite(GENE_TEST.run(project).p).all()
    else:
        with pytest.raises(InputError, match=words):
            NETWORK.run(project)


@pytest.mark.parametrize(
    ("name", "cells", "numeric"),
    [
        ("age", "61 45 70 45", True),
        ("dose", "0,5 1 2 2", True),
        ("day", "1 2 3 1 2 3", False),
        ("batch", "20190412 20190601 20200101", False),
        ("sex", "M F", False),
    ],
)
def test_numbers_that_only_label_are_labels(name, cells, numeric):
    assert covariate_of(name, cells.split()).numeric == numeric


@pytest.mark.parametrize(
    ("pattern", "alike", "pairs"),
    [
        (lambda i, g: f"Liver {('Non-Tumor', 'Tumor')[g]} LCS-{37 * i + 5:03}{'BA'[g]}", 0, 12),
        (lambda i, g: f"TCGA-ZZ-{i:02}AB-{('11', '01')[g]}A-11R-A{g}{i}-07", 0, 12),
        (lambda i, g: f"patient {i + 1} {('before', 'after')[g]}", 0, 12),
        (lambda i, g: f"{('ctrl', 'case')[g]}_{i + 1}", 0, 0),
        (lambda i, g: f"{('N', 'T')[g]}{i + 1}", 1, 12),
        (lambda i, g: f"GSM{1000 + 2 * i + g}", 1, 0),
    ],
)
def test_pairs_are_proposed_from_names_but_not_from_replicate_numbers(pattern, alike, pairs):
    rng = np.random.default_rng(0)
    values = rng.normal(8, 1, (200, 24)) + alike * rng.normal(size=(200, 12)).repeat(2, axis=1)
    project = described(values, title=[pattern(i // 2, i % 2) for i in range(24)])
    assert MATCHING.run(project).pairs == pairs


def test_replicates_that_drift_with_their_numbers_are_no_pairs():
    rng = np.random.default_rng(0)
    drift = rng.normal(size=(200, 1)) * np.linspace(-2, 2, 12).repeat(2)
    titles = [f"{('ctrl', 'case')[i % 2]}_{i // 2 + 1}" for i in range(24)]
    assert not MATCHING.run(described(rng.normal(8, 1, (200, 24)) + drift, title=titles)).pairs


@pytest.mark.outside
def test_the_arthritis_series_is_not_proposed_as_paired():
    assert not MATCHING.run(
        opened(OUTSIDE / "geo/series_matrix/GSE55235_series_matrix.txt.gz")
    ).pairs


def test_pairs_are_proposed_from_a_column(designed):
    matching = MATCHING.run(designed)
    assert (matching.column, matching.pairs) == ("patient", 10)
    assert designed.allowing_for(Covariate("patient", False)).paired_by == "patient"


@pytest.mark.outside
def test_the_liver_series_is_proposed_as_paired():
    project = opened(OUTSIDE / "geo/series_matrix/GSE14520-GPL571_series_matrix.txt.gz")
    assert MATCHING.run(project).pairs == 19


def test_the_batch_explains_the_first_components():
    factors = FACTORS.run(with_batches(0))
    assert factors.columns[0] == "batch" and factors.r2[0, 0] > 0.8
    assert not factors.beyond_chance[factors.columns.index("group")].any()
    assert "“batch”" in factors.finding(["group"])


def test_a_near_copy_of_the_groups_is_no_nuisance_but_a_batch_is():
    rng = np.random.default_rng(0)
    group, batch = np.arange(24) // 12, np.arange(24) % 2
    values = rng.normal(8, 1, (300, 24)) + rng.normal(0, 2, (300, 1)) * group
    mistyped = np.where(np.arange(24) < 2, 1, group)
    columns = {"group": group, "title": mistyped, "batch": batch}
    cells = {name: [("ctrl", "case")[i] for i in own] for name, own in columns.items()}
    factors = FACTORS.run(described(values, **cells))
    assert factors.beyond_chance[factors.columns.index("title")].any()
    assert not factors.nuisance([]) and "more than chance" in factors.of_groups("group", 2)
    shifted = described(values + rng.normal(0, 1, (300, 1)) * batch, **cells)
    assert "“batch”" in FACTORS.run(shifted).nuisance([])
    assert not FACTORS.run(shifted).nuisance(["batch"])
    subtypes = [f"type {own}" for own in 2 * group + batch]
    nested = described(
        values + rng.normal(0, 1, (300, 1)) * batch, group=cells["group"], kind=subtypes
    )
    assert not FACTORS.run(nested).nuisance([])


def test_each_comparison_keeps_its_results_through_a_save(tmp_path):
    values = np.random.default_rng(0).normal(8, 1, (40, 24))
    values[:20, 2::3] += 3
    project = described(values, group=["ctrl", "other", "case"] * 8)
    work = Computation(replace(project, pair_list=PairList("", (("G0", "G1"),))))
    first = work.require(SCREEN)
    work.project = work.project.with_comparison(Comparison("B", Grouping("group", "other", "case")))
    work.require(SCREEN)
    assert work.require(AGREEMENT).r > 0.8 and work.require(AGREEMENT).shared_samples == 8
    save(work.project, work.results, tmp_path / "a.coexpath")
    project, results = loaded(tmp_path / "a.coexpath")
    screens = [
        results.result(SCREEN, replace(project, grouping=c.grouping)) for c in project.comparisons
    ]
    assert [screen.names for screen in screens] == [["ctrl", "case"], ["other", "case"]]
    np.testing.assert_array_equal(screens[0].cod, first.cod)
