from dataclasses import replace
from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from analysis.pathway import joins
from analysis.pathway.elimination import Factor, eliminate, for_each_start
from analysis.pathway.orders import plan
from models.monitor import SILENT

STARTS = 12


def random_factors(rng):
    factors = []
    for _ in range(rng.integers(1, 16)):
        scope = tuple(rng.choice(10, rng.integers(5), replace=False).tolist())
        count = rng.choice([1, 2, 5])
        cases = rng.integers(count, size=STARTS) if count > 1 else None
        factors.append(Factor(scope, rng.random((count, *[3] * len(scope))), cases))
    return factors


def by_einsum(factors, start):
    operands = []
    for factor in factors:
        operands += [factor.table[0 if factor.cases is None else factor.cases[start]], factor.scope]
    return np.einsum(*operands, [], optimize="greedy")


@given(seed=st.integers(0, 10**6), annealed=st.booleans(), most=st.sampled_from([20, 3**13]))
def test_any_tree_and_any_parting_give_the_sum_of_products(seed, annealed, most):
    factors = random_factors(np.random.default_rng(seed))
    scopes = [factor.scope for factor in factors]
    planned = replace(plan(scopes), work=joins.WORTH_ANNEALING if annealed else 1)
    tree = joins.for_pushes(scopes, planned, [scope[:1] for scope in scopes])
    with patch("analysis.pathway.elimination.MOST_ENTRIES", most):
        result = eliminate(factors, tree, SILENT)
    np.testing.assert_allclose(
        for_each_start(result, STARTS) * np.exp(result.log),
        [by_einsum(factors, start) for start in range(STARTS)],
        rtol=1e-12,
    )


def test_annealing_joins_the_tables_that_no_push_changes_first():
    scopes = [(0,), (0, 1), (1, 2), (2, 3), (3,)]
    from_the_pushed_end = replace(plan(scopes), order=(0, 1, 2, 3), work=joins.WORTH_ANNEALING)
    tree = joins.for_pushes(scopes, from_the_pushed_end, [tuple(range(40)), (), (), (), ()])
    assert 0 in tree.joins[-1][:2]
