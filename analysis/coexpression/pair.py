"""One pair of genes in each group: its curve, its P, and its dependence on M and k."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analysis.coexpression import MIN_SAMPLES, fitted, spline
from analysis.coexpression.difference import TwoGroups
from analysis.coexpression.evidence import Genes, Question, groups_of
from analysis.coexpression.robust import robust_cod
from analysis.coexpression.scoring import (
    sample_order,
    score,
    score_both_ways,
    standardised_pair,
)
from analysis.coexpression.shuffles import ENUMERATE_TAIL, SMALLEST_P, Plain, shuffle_test
from analysis.kernels import random_for
from analysis.stats import p_with_freedom
from analysis.study import Study
from models.arrays import Floats, Ints
from models.coexpression_settings import CurveSettings
from models.errors import InputError, count
from models.monitor import Monitor
from models.results.pair import ChoiceMap, GroupFit, GroupTest, PairCurves, PairFit, ShuffleTest
from models.results.screen import CHANGES
from models.samples import Group

MAP_ORDERS = np.arange(2, 9)
MAP_WIDTH = 24
SHOWN_SHUFFLES = 2000
ONE_PAIR = np.array([[0, 1]])
BY_FORMULA = 0.02  # below this P
QUICK_FLOOR = 1e-10  # where the formula does not apply, P is followed this far


def _rows(study: Study, pair: tuple[str, str]) -> tuple[tuple[str, str], Ints]:
    """The pair's names in the data, and its two rows."""
    data = study.data
    if not all(pair):
        raise InputError("Type a predictor gene and a target gene.")
    rows = [data.index.require(gene) for gene in pair]
    if rows[0] == rows[1]:
        raise InputError(f"{data.genes[rows[0]]} predicts itself perfectly. Choose two genes.")
    names = data.genes[rows[0]], data.genes[rows[1]]
    return names, np.array(rows)


def _fit(group: Group, names: tuple[str, str], values: Floats, settings: CurveSettings) -> GroupFit:
    order = sample_order(*values)
    x, y = values[0, order], values[1, order]
    scores = score_both_ways(values, settings)
    interval, used_order, _ = spline.shape(len(x), settings.interval, settings.order)
    curve: Floats = np.empty((2, 0))
    controls = curve
    shape = problem = ""
    if len(x) < MIN_SAMPLES:
        problem = f"Only {count(len(x), 'sample')} with both genes; a curve needs {MIN_SAMPLES}."
    elif not scores.varies[0]:
        problem = f"{names[int(np.ptp(y) == 0)]} is the same in every sample."
    elif settings.fitted:
        heights, shape = fitted.curve(x, y)
        curve = np.array([x, heights])
    else:
        at = np.union1d(np.linspace(x[0], x[-1], 80), np.quantile(x, np.linspace(0, 1, 100)))
        heights, controls = spline.curve(x, y, settings.interval, settings.order, at)
        curve = np.array([at, heights])
        shape = f"M = {interval}, k = {used_order}"
    cod, reverse = scores.cod.tolist()
    return GroupFit(
        group=group.name,
        samples=tuple(group.samples[i] for i in order),
        x=x,
        y=y,
        curve=curve,
        controls=controls,
        interval=interval,
        order=used_order,
        cod=cod,
        reverse_cod=reverse,
        r2=float(scores.r[0] ** 2),
        shape=shape,
        problem=problem,
    )


def fit_pair(
    study: Study, pair: tuple[str, str], settings: CurveSettings, monitor: Monitor
) -> PairFit:
    """The pair's curve and CoD in each group (CoExMiner, Eq. 1-3)."""
    names, rows = _rows(study, pair)
    groups = zip(study.groups, study.matrices(rows), strict=True)
    fits = (_fit(group, names, values, settings) for group, values in groups)
    return PairFit(*names, tuple(fits), settings)


def both_curves(
    study: Study, fit: PairFit, settings: CurveSettings, monitor: Monitor
) -> PairCurves:
    """The pair by the other method too, with the tests that a screen would make of it."""
    pair = fit.predictor, fit.target
    other_method = "cod-b" if fit.settings.fitted else "fitted"
    other = fit_pair(study, pair, replace(settings, method=other_method), monitor)
    groups = groups_of(study, _rows(study, pair)[1], monitor)

    def p(question: Question) -> Floats:
        return question.p(
            np.concatenate([g.evidence(ONE_PAIR[:, 0], ONE_PAIR[:, 1], question) for g in groups])
        )

    change_p = np.nan
    change = ""
    if len(groups) == 2:
        both = TwoGroups.of(study, np.hstack([group.values for group in groups]), monitor)
        found = both.test(ONE_PAIR)
        change_p = float(found.p[0])
        change = CHANGES[found.changes[0]]
    return PairCurves(
        fitted=fit if fit.settings.fitted else other,
        spline=other if fit.settings.fitted else fit,
        related_p=p(Question.RELATED),
        bend_p=p(Question.BENT),
        change_p=change_p,
        change=change,
    )


def p_shuffle(
    pair: Floats,
    settings: CurveSettings,
    item: tuple[object, ...],
    monitor: Monitor,
    *,
    spent: float = 0,
    floor: float = SMALLEST_P,
) -> ShuffleTest:
    """The test of two rows in one group. `item` is the seed and the two names.

    Shuffles know nothing of the degrees of freedom `spent` on covariates, so P is raised for them.
    """
    both = standardised_pair(pair)
    if both is None:
        return ShuffleTest(1.0 if len(sample_order(*pair)) >= MIN_SAMPLES else np.nan, 0.0)
    x, y = both
    freedom = len(x) - 2
    if spent and floor > SMALLEST_P and freedom > spent:
        floor = max(p_with_freedom(floor, freedom - spent, instead=freedom), SMALLEST_P)
    if settings.fitted:
        rows = fitted.basis(x)
        test = shuffle_test(
            rows.T.copy(), fitted.Choice(rows), y, random_for(*item), monitor, floor
        )
    else:
        features = np.hstack(spline.explained_form(x, settings.interval, settings.order))
        test = shuffle_test(features, Plain(), y, random_for(*item), monitor, floor)
    return replace(test, p=p_with_freedom(test.p, freedom, freedom - spent)) if spent else test


def pair_tests(
    group: Genes,
    pairs: Ints,
    names: Sequence[tuple[str, str]],
    settings: CurveSettings,
    seed: int,
    monitor: Monitor,
) -> list[ShuffleTest]:
    """P_shuffle of some pairs in one group.

    A small P takes very many shuffles, so the F-test stands in where it can be trusted: with more
    samples than can be enumerated, and without many ties.
    """
    formula = np.full(len(pairs), np.nan)
    if settings.quick:
        samples = np.count_nonzero(~np.isnan(group.values[pairs].sum(axis=1)), axis=1)
        trusted = (samples > ENUMERATE_TAIL) & ~group.silent[pairs].any(axis=1)
        found = group.evidence(pairs[trusted, 0], pairs[trusted, 1], Question.RELATED)
        formula[trusted] = Question.RELATED.p(found)
    floor = QUICK_FLOOR if settings.quick else SMALLEST_P
    tests = []
    for rows, name, p in zip(pairs, names, formula.tolist(), strict=True):
        if p < BY_FORMULA:
            tests.append(ShuffleTest(p, error=np.nan))
        else:
            values, item = group.values[rows], (seed, *name)
            tests.append(p_shuffle(values, settings, item, monitor, spent=group.spent, floor=floor))
    return tests


def shuffle_pair(
    study: Study, pair: tuple[str, str], settings: CurveSettings, seed: int, monitor: Monitor
) -> tuple[GroupTest, ...]:
    """CoExMiner's P_shuffle in each group, with some shuffled CoDs to draw."""
    names, pair_rows = _rows(study, pair)
    tests = []
    for group, genes in zip(study.groups, groups_of(study, pair_rows, monitor), strict=True):
        values = genes.values
        cods: Floats = np.full(1, np.nan)
        if (both := standardised_pair(values)) is not None:
            rng = np.random.default_rng(random_for(seed, *names))
            rows = np.vstack([both, rng.permuted(np.tile(both[1], (SHOWN_SHUFFLES, 1)), axis=1)])
            targets = np.arange(1, len(rows))
            cods = score(rows, np.zeros_like(targets), targets, settings).unclipped
        (test,) = pair_tests(genes, ONE_PAIR, [names], settings, seed, monitor)
        tests.append(
            GroupTest(group.name, test, float(cods[0]), cods[1:], robust_cod(values, settings))
        )
    return tuple(tests)


def map_choices(study: Study, pair: tuple[str, str], monitor: Monitor) -> ChoiceMap:
    """CoD-B over a grid of M and k, which shows whether it hangs on their choice."""
    values = study.matrices(_rows(study, pair)[1])
    widest = max(3, max(len(group.samples) for group in study.groups) // 2)
    intervals = np.arange(2, widest + 1)
    if len(intervals) > MAP_WIDTH:
        intervals = np.unique(np.geomspace(2, widest, MAP_WIDTH + 6).round().astype(int))
    cod = np.empty((len(values), len(intervals), len(MAP_ORDERS)))
    for group, i, k in np.ndindex(cod.shape):
        monitor.check()
        settings = CurveSettings("cod-b", interval=int(intervals[i]), order=int(MAP_ORDERS[k]))
        cod[group, i, k] = score(values[group], np.array([0]), np.array([1]), settings).cod[0]
    return ChoiceMap(tuple(group.name for group in study.groups), intervals, MAP_ORDERS, cod)
