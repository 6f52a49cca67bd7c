from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from analysis.steps.coexpression import CALLS, PAIR_TEST, SCREEN
from models.coexpression_settings import CallSettings, CurveSettings
from models.project import PairList
from models.samples import Grouping, Sheet
from tests.benchmarks.measure import project_of
from tests.helpers import rows_of


@pytest.fixture(scope="module")
def planted():
    """Pair 0 is gained and linear, 1 lost and curved, 2 shared; 3 has a constant target."""
    rng = np.random.default_rng(0)
    values, case = rng.normal(size=(40, 100)), np.arange(100) >= 50
    values[1] = np.where(case, values[0] + values[1] / 8, values[1])
    values[2] = rng.uniform(-2, 2, 100)
    values[3] = np.where(case, values[3], values[2] ** 2 + values[3] / 8)
    values[5] = values[4] + values[5] / 8 + 5 * case
    values[7, case] = 1
    project = project_of(values)
    pairs = (
        *((f"G{i}", f"g{i + 1}") for i in range(0, 40, 2)),
        ("G1", "g1"),
        ("G1", "NOPE"),
        ("g0", "G1"),
    )
    sheet = Sheet({"g": {s: "ab"[int(c)] for s, c in zip(project.data.samples, case, strict=True)}})
    return values, replace(
        project, sheet=sheet, grouping=Grouping("g", "a", "b"), pair_list=PairList("", pairs)
    )


@pytest.mark.parametrize("method", ["cod-b", "fitted"])
@pytest.mark.parametrize("rule", ["curves", "fdr"])
def test_planted_pairs_are_called(planted, method, rule):
    calling = CallSettings(rule=rule, alpha=0.01)
    calls = CALLS.run(replace(planted[1], curve=CurveSettings(method), calling=calling))
    found = [
        (r["pattern_reference"], r["pattern_case"], r["change"], r["call"])
        for r in rows_of(calls.table())
    ]
    assert found[:3] == [
        ("none", "linear", "gained", "differential"),
        ("nonlinear", "none", "lost", "differential"),
        ("linear", "linear", "", "none"),
    ]
    assert set(found[3:]) == {("none", "none", "", "none")}
    assert "2 change their relation from a to b" in calls.finding
    assert (
        calls.screen.coverage
        == "20 pairs measured; 1 not in the data; 1 of a gene with itself dropped."
    )


def test_fdr_and_fishers_z_match_scipy(planted):
    values, project = planted
    calls = CALLS.run(project)
    np.testing.assert_allclose(
        calls.screen.fdr[0], stats.false_discovery_control(calls.screen.p[0])
    )
    r = [stats.pearsonr(*values[:2, part]).statistic for part in (slice(50), slice(50, None))]
    assert calls.fisher_z[0] == pytest.approx(np.diff(np.arctanh(r))[0] / np.sqrt(2 / 47))


def test_the_table_and_the_pair_view_give_one_p_on_any_number_of_threads(planted, monkeypatch):
    screen = SCREEN.run(planted[1])
    assert [group.test.p for group in PAIR_TEST.run(planted[1])] == screen.p[:, 0].tolist()
    monkeypatch.setattr(
        "analysis.coexpression.screen.in_parallel",
        lambda work, items, _: [*map(work, items[::-1])][::-1],
    )
    np.testing.assert_array_equal(SCREEN.run(planted[1]).p, screen.p)


def test_the_leukaemia_screen_as_published(leukaemia):
    calls = CALLS.run(leukaemia.with_pairs_preset(True))
    assert calls.screen.self_pairs == 21
    assert np.bincount(calls.calls, minlength=3)[1:].tolist() == [0, 7]
    assert "does not allow for chance: 0 pass a test" in calls.finding
