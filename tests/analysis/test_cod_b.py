from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.coexpression import spline
from analysis.coexpression.robust import robust_cod
from analysis.coexpression.scoring import score_both_ways
from models.coexpression_settings import CurveSettings
from resources import resource
from tests import slow
from tests.helpers import REFERENCE, read_tsv


@cache
def bundled(name):
    import pandas as pd

    matrix = pd.read_csv(resource(f"examples/{name}.tsv.gz"), sep="\t", index_col=0)
    sheet = pd.read_csv(resource(f"examples/{name}_samples.tsv"), sep="\t", dtype=str)
    return {group: matrix[rows["sample"]] for group, rows in sheet.groupby("group")}


def cod(x, y, interval=0, order=4, method="cod-b"):
    return score_both_ways(np.array([x, y]), CurveSettings(method, interval, order)).cod[0]


@pytest.mark.parametrize("shuffled", [False, True])
def test_reference_values(shuffled):
    cases = read_tsv(REFERENCE / "cod_b.tsv")
    assert len(cases) == 96
    for case in cases:
        values = bundled(case["data"])[case["group"]].loc[[case["predictor"], case["target"]]]
        values = values.to_numpy()
        x, y = np.random.default_rng(1).permutation(values, axis=1) if shuffled else values
        shape = int(case["interval"]), int(case["order"])
        assert cod(x, y, *shape) == pytest.approx(float(case["cod"]), abs=1e-8)
        found = score_both_ways(np.array([x, y]), CurveSettings("cod-b", *shape))
        assert found.unclipped[0] == pytest.approx(float(case["unclipped"]), abs=1e-8)


@given(st.integers(0, 2**32), st.integers(3, 70), st.integers(2, 30), st.integers(2, 14))
def test_agrees_with_the_literal_method_on_ties_gaps_and_outliers(seed, samples, interval, order):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=samples).round(rng.integers(0, 4))
    x = np.maximum(x, rng.choice([-9, 0]))
    y = (np.sin(2 * x) + rng.normal(size=samples) / 4).round(rng.integers(0, 4))
    x[0] *= rng.choice([1, 1e6])
    x[rng.random(samples) < rng.choice([0, 0.2])] = np.nan
    y[rng.random(samples) < rng.choice([0, 0.2])] = np.nan
    assert cod(x, y, method="fitted") == pytest.approx(slow.fitted_cod(x, y), abs=1e-8, nan_ok=True)
    expected = slow.cod_b(x, y, interval, order)
    assert cod(x, y, interval, order) == pytest.approx(expected, abs=1e-8, nan_ok=True)
    assert cod(x * 1e-9, y * 1e9 + 5, interval, order) == pytest.approx(
        expected, abs=1e-8, nan_ok=True
    )


def test_constant_genes():
    flat, rising = np.full(12, 0.1), np.arange(12.0)
    assert cod(flat, rising) == 0
    assert cod(rising, flat) == 1
    assert not score_both_ways(np.array([rising, flat]), CurveSettings("cod-b")).varies[0]


def test_interval_and_order_are_lowered_to_fit_the_group():
    assert spline.shape(42, 0, 4) == (6, 4, 8)
    assert spline.shape(8, 50, 4) == (8, 2, 2)


@given(
    st.integers(0, 2**32),
    st.integers(7, 50),
    st.sampled_from([0, 2, 5]),
    st.sampled_from(["cod-b", "fitted"]),
)
def test_robust_cod_is_the_least_without_any_one_sample(seed, samples, interval, method):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=samples).round(rng.integers(1, 4))
    y = x + rng.normal(size=samples) / 6
    kept = [np.arange(samples) != out for out in range(samples + 1)]
    expected = min(cod(x[rest], y[rest], interval, 4, method) for rest in kept)
    assert robust_cod(np.array([x, y]), CurveSettings(method, interval)) == pytest.approx(
        expected, abs=1e-9
    )


@pytest.mark.parametrize("seed", range(12))
def test_the_fitted_robust_cod_holds_on_heavy_ties_and_in_large_groups(seed):
    rng = np.random.default_rng(seed)
    samples = (9, 30, 150)[seed % 3]
    x = np.maximum(rng.normal(size=samples), seed % 2 - 1).round(seed // 4)
    y = x ** (1 + seed % 2) + rng.normal(size=samples) / 3
    kept = [np.arange(samples) != out for out in range(samples + 1)]
    expected = min(cod(x[rest], y[rest], method="fitted") for rest in kept)
    assert robust_cod(np.array([x, y]), CurveSettings()) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("method", ["cod-b", "fitted"])
def test_a_pair_that_rests_on_one_sample_has_no_robust_cod(method):
    spike = np.eye(12)[0]
    assert cod(spike, spike) == pytest.approx(1)
    assert robust_cod(np.array([spike, spike]), CurveSettings(method)) == 0
