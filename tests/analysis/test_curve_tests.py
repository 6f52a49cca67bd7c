"""The tests of a pair's curve: related, bent, and changed between the groups."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from analysis.coexpression.chance import checked_fdr, hypothesis_weights
from analysis.coexpression.controls import mismatch
from analysis.coexpression.difference import HANDICAP, TwoGroups, difference_p
from analysis.coexpression.evidence import Question, groups_of
from analysis.steps.coexpression import CALLS, CURVES, PAIR_TEST, SCREEN
from analysis.steps.data import STUDY
from models.coexpression_settings import CurveSettings
from models.design import Covariate
from models.monitor import SILENT
from models.results.screen import CHANGES
from models.samples import Sheet
from tests.benchmarks.measure import project_of
from tests.benchmarks.truth.cohorts import cohort
from tests.benchmarks.truth.pairs import lung
from tests.benchmarks.truth.planted import UNCHANGED, planted
from tests.helpers import small_project


def f_test(y, simple, rich):
    """ln P of least squares on the columns of `rich` against those of `simple`, and their gain."""
    errors = [np.sum((y - a @ np.linalg.lstsq(a, y)[0]) ** 2) for a in (simple, rich)]
    ranks = [np.linalg.matrix_rank(a, 1e-7) for a in (simple, rich)]
    more, left = ranks[1] - ranks[0], len(y) - ranks[1]
    f = (errors[0] - errors[1]) / more / (errors[1] / left)
    return stats.f.logsf(f, more, left), (errors[0] - errors[1]) / len(y) / y.var()


def winsorised(values):
    ordered = np.sort(values[~np.isnan(values)])
    pulled = int(np.ceil(len(ordered) / 20))
    return np.clip(values, ordered[pulled], ordered[-1 - pulled])


@given(st.integers(0, 10**6), st.integers(16, 60), st.sampled_from([0, 0.1]))
def test_evidence_is_the_weaker_of_two_f_tests(seed, samples, gaps):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=samples)
    y = x + rng.normal() * x**2 + rng.normal(size=samples)
    y[: int(gaps * samples)] = np.nan
    kept = ~np.isnan(y)
    u = ((stats.rankdata(x) - 0.5) / samples)[kept]
    basis = np.column_stack(
        [np.vander(u, 3, True), np.maximum(u[:, None] - [0.25, 0.5, 0.75], 0) ** 2]
    )
    shapes = [(basis[:, :2], 0), (basis[:, :3], 0), (basis, np.log(2))]
    related, bent = [], []
    for line, target in ((x[kept], y[kept]), (winsorised(x)[kept], winsorised(y)[kept])):
        related.append(max(-f_test(target, basis[:, :1], a)[0] - cost for a, cost in shapes))
        straight = np.vander(line, 2)
        tests = [(*f_test(target, straight, np.hstack([a, straight])), c) for a, c in shapes[1:]]
        bent.append(max([0, *(-log_p - cost for log_p, gain, cost in tests if gain >= 0.02)]))
    (genes,) = groups_of(STUDY.run(project_of(np.array([x, y]))), None, SILENT)
    for question, expected in ((Question.RELATED, related), (Question.BENT, bent)):
        found = genes.evidence(np.array([0]), np.array([1]), question)
        assert found[0] == pytest.approx(min(expected), abs=1e-5)


def differences(project, values=None):
    study = STUDY.run(project)
    values = study.values() if values is None else values
    return TwoGroups.of(study, values, SILENT).test(np.arange(len(values)).reshape(-1, 2))


def test_the_line_is_the_correlation_of_normal_scores_whatever_the_scale():
    project, _ = planted(25, 0, each_change=2, each_unchanged=2)
    values = STUDY.run(project).values()
    values[0, 3] = np.nan
    found = differences(project, values)
    x, y = np.delete(values[:2, :25], 3, axis=1)
    scores = stats.norm.ppf(stats.rankdata([x, y], axis=1) / 25)
    assert found.line[0, 0] == pytest.approx(np.corrcoef(scores)[0, 1], abs=1e-5)
    assert found.samples[:, 0].tolist() == [24, 25]
    values[:, 25:] = np.exp(values[:, 25:])
    np.testing.assert_allclose(differences(project, values).p, found.p)


def test_p_pays_for_the_choice_between_two_tests():
    line, bend = np.random.default_rng(0).normal(size=(2, 400_000)) ** 2
    p = difference_p(np.maximum(line, line + bend - HANDICAP))
    assert [np.mean(p <= level) / level for level in (0.5, 0.05, 0.002)] == pytest.approx(
        [1, 1, 1], abs=0.1
    )


@pytest.mark.parametrize(("samples", "shared"), [(12, 0), (20, 0), (60, 0), (20, 0.3), (40, 0.7)])
def test_no_kind_of_unchanged_pair_is_called_too_often(samples, shared):
    project, kinds = planted(samples, 1, shared, each_change=0, each_unchanged=2000)
    p = differences(project).p
    assert max(np.mean(p[kinds == kind] <= 0.05) for kind in UNCHANGED) <= 0.065


def test_matched_samples_that_oppose_each_other_are_allowed_for():
    """Each patient's product of the two genes turns over, which doubles the variance of the change."""
    project, _ = planted(60, 0, 0.5, each_change=0, each_unchanged=500)
    values = np.tile(np.random.default_rng(0).normal(size=(4000, 60)), 2)
    values[1::2, 60:] *= -1
    matched, apart = (
        differences(replace(project, paired_by=by), values).p for by in ("patient", "")
    )
    assert np.mean(apart <= 0.05) > 0.15 and np.mean(matched <= 0.05) < 0.09


def test_the_freedom_that_covariates_use_is_allowed_for():
    project, _ = planted(24, 0, each_change=0, each_unchanged=500)
    batches = Sheet({"batch": {name: str(i % 8) for i, name in enumerate(project.data.samples)}})
    project = replace(
        project, sheet=project.sheet.merged(batches), covariates=(Covariate("batch", False),)
    )
    assert np.mean(differences(project).p <= 0.05) < 0.065


def test_planted_changes_are_found_and_named():
    project, kinds = planted(100, 0, each_unchanged=75)
    calls = CALLS.run(project)
    changed = ~np.isin(kinds, UNCHANGED)
    assert calls.differential[changed].sum() >= 95 and calls.differential[~changed].sum() <= 8
    for kind, name in (
        ("line to none", "lost"),
        ("line to falling", "reversed"),
        ("none to U", "gained"),
        ("line to U", "reshaped"),
        ("bell to none", "lost"),
    ):
        assert np.sum(calls.changes[kinds == kind] == CHANGES.index(name)) >= 17, kind
    straight, bent = (calls.patterns[:, kinds == kind] for kind in ("line", "U"))
    assert np.mean(straight == 2) < 0.03 and np.mean(bent[bent > 0] == 2) > 0.95
    assert "does better than mismatched" in calls.finding


def test_the_formula_for_small_p_is_near_the_shuffles_and_on_their_safe_side():
    project, _ = planted(16, 0, each_change=0, each_unchanged=12)
    quick = SCREEN.run(project)
    slow = SCREEN.run(replace(project, curve=CurveSettings(tail="shuffles")))
    by_formula = np.isnan(quick.p_error)
    ratios = np.log10(quick.p / slow.p)
    assert by_formula.sum() > 30 and not ratios[~by_formula].any()
    assert 0 < np.median(ratios[by_formula]) < 1 and ratios.min() > -1


def test_the_fdr_is_benjamini_and_hochbergs_unless_shuffles_give_more():
    rng = np.random.default_rng(0)
    p = np.append(rng.random(400), rng.random(100) / 500)
    plain = checked_fdr(p, tests=500, shuffled=np.empty(0), rounds=1)
    np.testing.assert_allclose(plain, stats.false_discovery_control(p))
    inflated = rng.random(50_000) / 5
    checked = checked_fdr(p, tests=500, shuffled=inflated, rounds=100)
    assert np.median(checked[400:] / plain[400:]) == pytest.approx(5, rel=0.2)


def test_no_test_raises_its_own_weight():
    rng = np.random.default_rng(0)
    covariate = rng.random(1000)
    p = np.where(abs(covariate - 0.5) < 0.05, 1e-4, 0.5)
    weights = hypothesis_weights(p, covariate, 0.03)
    assert weights.mean() == pytest.approx(1) and weights[p < 0.5].mean() > 5
    lone = int(covariate.argmax())
    p[lone] = 1e-9
    assert hypothesis_weights(p, covariate, 0.03)[lone] <= weights[lone]


def test_mismatched_pairs_are_never_listed_ones():
    pairs = np.array([(a, b) for a in range(6) for b in range(3, 9) if a != b and (a + b) % 2])
    mixed = set(map(tuple, mismatch(pairs, 20, np.random.default_rng(0)).tolist()))
    assert mixed == {(a, b) for a in range(6) for b in range(3, 9) if a != b and not (a + b) % 2}


def test_the_leukaemia_list_is_no_better_than_mismatched(leukaemia):
    finding = CALLS.run(leukaemia).finding
    assert "none changes" in finding and "no better than mismatched" in finding
    assert "about 80 samples a group" in finding


@pytest.mark.outside
def test_real_cohorts():
    assert "no better than mismatched" in cohort("prostate_singh2002").require(CALLS).finding
    assert lung().require(CALLS).differential.sum() >= 50


def test_a_pair_is_drawn_in_the_one_group_that_has_samples():
    project = small_project()
    project = replace(
        project, dataset=replace(project.data, excluded=project.design.groups[1].samples)
    )
    reference, case = CURVES.run(project).fitted.groups
    assert case.problem and not reference.problem
    assert PAIR_TEST.run(project)[0] is not None
