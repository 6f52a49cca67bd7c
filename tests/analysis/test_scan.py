from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from analysis.coexpression.details import with_details
from analysis.coexpression.scoring import score
from analysis.coexpression.tiles import Targets, searchable
from analysis.steps.coexpression import GENE_SCAN, GENOME_SCAN
from analysis.steps.data import STUDY
from models.coexpression_settings import CurveSettings, ScanSettings
from models.monitor import SILENT
from models.samples import Grouping, Sheet
from tests import slow
from tests.benchmarks.measure import project_of, simulated

GENES, SAMPLES = 300, 48


@cache
def awkward():
    """Ties, gaps, constant genes, genes with one odd sample, and a gene twice."""
    rng, values = np.random.default_rng(3), simulated(GENES, SAMPLES)
    values[10:60] = values[10:60].round()
    values[40:110][rng.random((70, SAMPLES)) < 0.08] = np.nan
    values[:4], values[2:4, 30] = 7, 9
    values[4], values[5, 30] = values[200], 25
    values[6, 30], values[7, 30] = np.nan, 31
    project = project_of(values)
    sheet = Sheet({"g": {sample: "ab"[i >= 20] for i, sample in enumerate(project.data.samples)}})
    return values, replace(project, sheet=sheet, grouping=Grouping("g", "a", "b"))


def every_pair(values, curve):
    """Pair by pair, through the float64 path that test_cod_b.py checks against the literal method."""
    found = score(values, *np.divmod(np.arange(GENES**2), GENES), curve)
    off = [
        np.sum(c) - c.max()
        for row in values
        for c in [np.unique(row[~np.isnan(row)], return_counts=True)[1]]
    ]
    usable = np.array(off) >= 3
    ranked = found.varies & (np.outer(usable, usable) & ~np.eye(GENES, dtype=bool)).ravel()
    return np.where(ranked, found.cod, np.nan), found.r**2


@pytest.mark.parametrize(
    "curve",
    [
        CurveSettings("cod-b"),
        CurveSettings("fitted"),
        CurveSettings("cod-b", 3, 2),
        CurveSettings("cod-b", 2, 6),
    ],
)
@pytest.mark.parametrize("by", ["cod", "nonlinear", "difference"])
@pytest.mark.parametrize("top", [40, 3000])
def test_the_best_rows_are_those_of_brute_force(curve, by, top):
    values, project = awkward()
    cod, r2 = every_pair(values[:, 20:], curve)
    merit = (
        abs(cod - every_pair(values[:, :20], curve)[0])
        if by == "difference"
        else cod - r2 * (by == "nonlinear")
    )
    scan = GENOME_SCAN.run(
        replace(project, curve=curve, scan=ScanSettings(by, top=top, rule="cod"))
    )
    ids = scan.pairs @ [GENES, 1]
    assert len(set(ids)) == top
    np.testing.assert_allclose(np.sort(-merit[ids]), np.sort(-merit)[:top], atol=1e-10)
    np.testing.assert_allclose(scan.cod[-1], cod[ids], atol=1e-10)
    assert (np.diff(scan.robust if by == "nonlinear" else merit[ids]) <= 1e-10).all()
    assert scan.skipped >= 4


@pytest.mark.parametrize(
    ("method", "literal"), [("cod-b", slow.cod_b), ("fitted", slow.fitted_cod)]
)
@pytest.mark.parametrize("role", ["predictor", "target"])
def test_one_gene_against_all(method, literal, role):
    values, project = awkward()
    settings = ScanSettings(within="both", role=role, rule="cod")
    scan = GENE_SCAN.run(
        replace(project, scanned_gene="g45", curve=CurveSettings(method), scan=settings)
    )
    assert (scan.pairs[:, int(role == "target")] == 45).all()
    assert (scan.searched, scan.skipped) == (GENES - 5, 4)
    assert scan.cod[0, :60] == pytest.approx(
        [literal(*values[pair]) for pair in scan.pairs[:60]], abs=1e-8
    )


def test_details_are_adjusted_for_the_search_and_small_groups_are_told():
    project = awkward()[1]
    scan = GENOME_SCAN.run(
        replace(project, curve=CurveSettings("fitted"), scan=ScanSettings(top=5000, rule="cod"))
    )
    scan = with_details(STUDY.run(project), scan, np.array([0, 4999]), SILENT)
    assert scan.adjusted_p[[0, 4999]].tolist() == [0.001, 1]
    assert np.isnan(scan.adjusted_p[1:-1]).all()
    assert "no pair can be significant" not in scan.summary
    small = project_of(simulated(GENES, 8)).with_pairs_preset(True)
    assert "no pair can be significant" in GENOME_SCAN.run(small).summary


@given(
    seed=st.integers(0, 10**6),
    samples=st.integers(8, 150),
    gaps=st.sampled_from([0, 0.02, 0.2]),
    digits=st.sampled_from([0, 1, 9]),
    curve=st.sampled_from([(0, 4), (0, 4), (2, 2), (3, 7), (40, 3)]),
)
def test_the_bounds_on_cod_b_hold_with_gaps_ties_and_outliers(seed, samples, gaps, digits, curve):
    rng = np.random.default_rng(seed)
    values = 3 * rng.normal(size=samples) + rng.random((40, 1)) * rng.standard_t(2, (40, samples))
    values = values.round(digits)
    values[rng.random(values.shape) < gaps] = np.nan
    values = values[searchable(values, SILENT)]
    assume(len(values) > 1)
    values = values[np.argsort(np.isnan(values).sum(axis=1))]
    settings = CurveSettings("cod-b", *curve)
    targets = Targets(values, 0, settings, SILENT)
    genes = np.arange(len(values))
    pairs = np.divmod(np.arange(len(genes) ** 2), len(genes))
    exact = score(values, *pairs, settings)
    cod = exact.cod[exact.varies]
    low, high = targets.bounds(genes, 0, "difference", SILENT)
    assert (low.ravel()[exact.varies] <= cod + 1e-5).all()
    assert (np.maximum(high, 0).ravel()[exact.varies] >= cod - 1e-5).all()
    reaches = exact.varies & (exact.cod > 0.8001)
    assert (targets.bounds(genes, 0.8, "cod", SILENT)[1].ravel()[reaches] >= 0.8).all()
    assert targets.may_reach(*pairs, 0.8)[reaches].all()
