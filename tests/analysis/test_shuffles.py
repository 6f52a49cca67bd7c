import math

import numpy as np
import pytest
from scipy import stats

from analysis.coexpression.pair import p_shuffle
from analysis.steps.data import PREPARE
from models.coexpression_settings import CurveSettings
from models.monitor import SILENT
from tests import slow

METHODS = [CurveSettings("cod-b"), CurveSettings("fitted")]


def tested(x, y, settings=METHODS[0], seed=0):
    return p_shuffle(np.array([x, y], dtype=float), settings, (seed,), SILENT)


tested.__test__ = False


def noisy_curve(seed, samples, noise, digits=9):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=samples).round(digits)
    return x, (x + 0.3 * x**2 + noise * rng.normal(size=samples)).round(digits)


@pytest.mark.parametrize(
    ("samples", "noise", "digits"),
    [(6, 1, 9), (8, 0.5, 9), (8, 1, 0), (9, 1, 1), (9, 0.02, 9), (10, 0.4, 9)],
)
def test_p_agrees_with_full_enumeration(samples, noise, digits):
    x, y = noisy_curve(samples, samples, noise, digits)
    test, exact = tested(x, y), slow.enumerated_p(x, y)
    assert abs(math.log(test.p / exact)) <= 3 * test.error + 1e-12
    assert samples > 8 or test.error == 0


@pytest.mark.parametrize("seed", range(4))
def test_fitted_p_repeats_the_choice_in_every_order(seed):
    x, y = noisy_curve(seed, 8, 1)
    evidence = slow.fitted_evidence(x, y[np.vstack([np.arange(8), slow.all_orders(8)])])[0]
    assert tested(x, y, METHODS[1]).p == pytest.approx(
        np.mean(evidence[1:] >= evidence[0] - 1e-9), rel=0.01
    )


@pytest.mark.parametrize("settings", METHODS)
@pytest.mark.parametrize("seed", range(3))
def test_the_far_tail_of_tied_data(settings, seed):
    x = np.repeat([1, 0], [20, 40])
    assert 1 / 3 < tested(x, x, settings, seed).p * math.comb(60, 20) < 3


def test_splitting_gives_a_known_tail_within_its_stated_error():
    """With two levels the fitted CoD is a 2 x 2 table, whose tail is hypergeometric."""
    x, y = np.repeat([1, 0], [30, 30]), np.repeat([1, 0, 1, 0], [25, 5, 5, 25])
    exact = 2 * stats.hypergeom.sf(24, 60, 30, 30)
    tests = [tested(x, y, METHODS[1], seed) for seed in range(12)]
    assert all(abs(math.log(test.p / exact)) < 3 * test.error for test in tests)
    assert np.mean([test.p for test in tests]) == pytest.approx(exact, rel=0.3)


@pytest.mark.parametrize("settings", METHODS)
@pytest.mark.parametrize(
    ("samples", "ties", "gaps"), [(8, 0, 0), (20, 1, 0), (40, 0, 1), (79, 1, 1)]
)
def test_unrelated_genes_are_not_called_too_often(leukaemia, settings, samples, ties, gaps):
    rng, values, draws = np.random.default_rng(samples), PREPARE.run(leukaemia).values, 600
    p = []
    for seed in range(draws):
        pair = rng.permuted(values[rng.integers(len(values), size=2)], axis=1)[:, :samples]
        pair[rng.random(pair.shape) < 0.1 * gaps] = np.nan
        p.append(tested(*(pair.round(1) if ties else pair), settings, seed).p)
    for level in (0.05, 0.001):
        assert np.sum(np.array(p) <= level) <= stats.binom.ppf(0.999, draws, level)


def test_p_ignores_the_order_of_the_columns_and_constants_get_1():
    x, y = noisy_curve(0, 30, 1, 1)
    assert tested(x, y).p == tested(x[::-1], y[::-1]).p
    assert tested(x, np.ones(30)).p == 1
