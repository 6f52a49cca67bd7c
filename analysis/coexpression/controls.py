"""A screen's tests of the curves themselves, with their controls: relabelled and mismatched."""

import math

import numpy as np

from analysis.coexpression.chance import checked_fdr, hypothesis_weights
from analysis.coexpression.difference import TwoGroups, difference_p
from analysis.coexpression.evidence import Genes, Question
from analysis.coexpression.scoring import score_many
from analysis.kernels import random_for
from analysis.parallel import in_parallel
from analysis.stats import fdr
from analysis.study import Study
from models.arrays import Floats, Ints
from models.coexpression_settings import PUBLISHED_CURVE, CurveSettings
from models.monitor import Monitor
from models.results.screen import Changes, CurveTests, Mismatched

# Each control is repeated until it has seen about so many samples of pairs, within these limits.
RELABELLING_EFFORT, RELABELLINGS = 5e6, (10, 200)
MISMATCHING_EFFORT, MISMATCHINGS = 1.5e6, (3, 20)
CLEARLY_CHANGED = 0.01  # as a plain FDR


def _repeats(effort: float, limits: tuple[int, int], pairs: Ints, study: Study) -> int:
    return int(np.clip(effort / (len(pairs) * len(study.group_of)), *limits))


def _changes(both: TwoGroups, pairs: Ints, rng: np.random.Generator, monitor: Monitor) -> Changes:
    found = both.test(pairs, monitor.part(0, 0.1))
    p = found.p
    # A gained or lost relation is half as strong in both groups together, unlike most others.
    error = 1 / math.sqrt(len(both.labels))
    weights = hypothesis_weights(p, found.strength, width=error / 2)
    # Two curves that differ give a mixture once relabelled, which says nothing of the other pairs.
    unchanged = np.flatnonzero(fdr(p) > CLEARLY_CHANGED)
    pooled = both.pooled(rng, monitor.quiet())
    rounds = _repeats(RELABELLING_EFFORT, RELABELLINGS, pairs, both.study)
    others = [pooled.relabelled(rng) for _ in range(rounds)]
    by_chance = in_parallel(
        lambda other: other.statistics(pairs[unchanged]), others, monitor.part(0.1, 1)
    )
    shuffled = difference_p(np.array(list(by_chance))) / weights[unchanged]
    tests = int(np.count_nonzero(~np.isnan(p)))
    return Changes(
        p=p,
        fdr=checked_fdr(p / weights, tests=tests, shuffled=shuffled.ravel(), rounds=rounds),
        kinds=found.changes,
    )


def mismatch(pairs: Ints, lists: int, rng: np.random.Generator) -> Ints:
    """The same predictors and targets, each as often, paired at random but never as listed."""
    predictors = np.tile(pairs[:, 0], lists)
    targets = rng.permuted(np.tile(pairs[:, 1], (lists, 1)), axis=1).ravel()
    size = pairs.max() + 1
    listed = np.concatenate([pairs @ [size, 1], pairs @ [1, size]])
    new = (predictors != targets) & ~np.isin(predictors * size + targets, listed)
    mixed = np.column_stack([predictors, targets])[new]
    return mixed[np.argsort(mixed[:, 0], kind="stable")]


def curve_tests(
    study: Study,
    groups: list[Genes],
    pairs: Ints,
    settings: CurveSettings,
    seed: int,
    monitor: Monitor,
) -> CurveTests:
    """`pairs` are rows of each group's genes."""
    rng = np.random.default_rng(random_for(seed, "controls"))
    quiet = monitor.quiet()

    def cods(listed: Ints, curve: CurveSettings) -> Floats:
        scores = (score_many(g.values, listed[:, 0], listed[:, 1], curve, quiet) for g in groups)
        return np.array([np.where(group.varies, group.cod, np.nan) for group in scores])

    mixed = mismatch(pairs, _repeats(MISMATCHING_EFFORT, MISMATCHINGS, pairs, study), rng)
    changes = None
    mixed_change_p = np.full(len(mixed), np.nan)
    if len(groups) == 2:
        both = TwoGroups.of(study, np.hstack([group.values for group in groups]), quiet)
        changes = _changes(both, pairs, rng, monitor.part(0, 0.6))
        mixed_change_p = both.test(mixed, monitor.part(0.6, 0.8)).p
    bend_p = np.array([group.p(pairs, Question.BENT, quiet) for group in groups])
    return CurveTests(
        cod_b=cods(pairs, PUBLISHED_CURVE),
        bend_p=bend_p,
        bend_fdr=np.array([fdr(row) for row in bend_p]),
        changes=changes,
        mismatched=Mismatched(
            cod=cods(mixed, settings),
            p=np.array([group.p(mixed, Question.RELATED, quiet) for group in groups]),
            change_p=mixed_change_p,
        ),
    )
