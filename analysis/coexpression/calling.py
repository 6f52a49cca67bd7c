"""Which screened pairs are coexpressed, and which differ between the groups."""

import math

import numpy as np

from analysis.coexpression.scoring import (
    Method,
    informative_cod,
    method_of,
    sample_order,
    standardised_pair,
)
from analysis.kernels import Random, kernel, random_for, uniform
from analysis.parallel import in_parallel
from analysis.stats import fdr
from analysis.study import Study
from models.arrays import Flags, Floats, Ints
from models.coexpression_settings import CallSettings
from models.monitor import Monitor
from models.results.calls import CANDIDATE, DIFFERENTIAL, LINEAR, NONLINEAR, Calls
from models.results.screen import Screen

ENOUGH = 20


@kernel
def _difference(pooled: Floats, labels: Ints, method: Method) -> float:
    x, y = np.empty(len(labels)), np.empty(len(labels))
    difference = 0.0
    for group in range(2):
        n = 0
        for i in range(len(labels)):
            if labels[i] == group:
                x[n] = pooled[0, i]
                y[n] = pooled[1, i]
                n += 1
        difference = informative_cod(x[:n], y[:n], method) - difference
    return abs(difference)


@kernel
def _relabel(
    pooled: Floats,
    labels: Ints,
    members: Ints,
    starts: Ints,
    method: Method,
    bar: float,
    wanted: int,
    most: int,
    random: Random,
) -> tuple[int, int]:
    """`members` lists the samples stratum by stratum, and labels move within a stratum alone."""
    reached = tried = 0
    while reached < wanted and tried < most:
        for stratum in range(len(starts) - 1):
            for i in range(starts[stratum + 1] - 1, starts[stratum], -1):
                j = starts[stratum] + int(uniform(random) * (i + 1 - starts[stratum]))
                labels[members[i]], labels[members[j]] = labels[members[j]], labels[members[i]]
        reached += _difference(pooled, labels, method) >= bar
        tried += 1
    return reached, tried


def difference_p(study: Study, screen: Screen, pair: int, most: int, monitor: Monitor) -> float:
    """Standardise each gene within each group, so that only the relation differs, and relabel."""
    rows = np.array([study.data.index.rows[gene] for gene in screen.pairs[pair]])
    matrices = study.matrices(rows)
    found = (standardised_pair(values) for values in matrices)
    groups = [both * math.sqrt(both.shape[1] - 1) for both in found if both is not None]
    pooled = np.hstack(groups)
    order = np.argsort(pooled[0], kind="stable")
    pooled = np.ascontiguousarray(pooled[:, order])
    labels = np.repeat([0, 1], [both.shape[1] for both in groups])[order]
    own = zip(study.by_group(study.strata[None]), matrices, strict=True)
    strata = np.concatenate([codes[0, sample_order(*values)] for codes, values in own])[order]
    members = np.argsort(strata, kind="stable")
    starts = np.append(np.flatnonzero(np.diff(strata[members], prepend=-1)), len(members))
    method = method_of(screen.settings)
    random = random_for(screen.seed, *screen.pairs[pair], "labels")
    bar = _difference(pooled, labels, method) - 1e-9
    reached = tried = 0
    while reached < ENOUGH and tried < most:
        monitor.check()
        batch = min(most - tried, 1 + 200_000 // len(labels))
        more = _relabel(
            pooled, labels, members, starts, method, bar, ENOUGH - reached, batch, random
        )
        reached += more[0]
        tried += more[1]
    return reached / tried if reached == ENOUGH else (reached + 1) / (tried + 1)


def fisher_z(r: Floats, samples: Ints) -> Floats:
    """For the case's Pearson correlation minus the reference's."""
    z = np.arctanh(np.clip(r, -1 + 1e-15, 1 - 1e-15))
    return (z[1] - z[0]) / np.sqrt((1 / np.maximum(samples - 3, 1)).sum(axis=0))


def _changes_of_cod(
    study: Study, screen: Screen, coexpressed: Flags, settings: CallSettings, monitor: Monitor
) -> tuple[Ints, Floats, Floats]:
    """The calls of Li, Sun and Zhan (2009), and a test of their candidates: its P and FDR."""
    size = len(screen.pairs)
    rise = screen.cod[1] - screen.cod[0]
    stronger = np.where(rise > 0, coexpressed[1], coexpressed[0])
    candidate = stronger & screen.varies.all(axis=0) & (np.abs(rise) > settings.min_difference)
    # Enough relabellings that one pair alone can pass the FDR, within reason.
    most = 10_000 * min(math.ceil(2 * size / settings.alpha / 10_000), 20)
    known = screen.differences_tested
    new = [i for i in np.flatnonzero(candidate).tolist() if (i, most) not in known]
    tested = in_parallel(lambda i: difference_p(study, screen, i, most, monitor), new, monitor)
    for i, p_value in zip(new, tested, strict=True):
        known[i, most] = p_value
    p = np.array([known[i, most] if candidate[i] else 1.0 for i in range(size)])
    adjusted = fdr(p)
    passes = adjusted <= settings.alpha if settings.by.adjusts else True
    calls = np.where(candidate, np.where(passes, DIFFERENTIAL, CANDIDATE), 0)
    return calls, np.where(candidate, p, np.nan), np.where(candidate, adjusted, np.nan)


def call_pairs(study: Study, screen: Screen, settings: CallSettings, monitor: Monitor) -> Calls:
    """Each pair's pattern in each group, and whether it differs between the groups."""
    significant = (screen.fdr if settings.by.adjusts else screen.p) <= settings.alpha
    coexpressed = screen.varies & (screen.cod >= settings.min_cod) & significant
    tests = screen.tests
    bent = tests.bend_fdr <= settings.alpha if tests else screen.r**2 < settings.min_r2
    calls: Ints = np.zeros(len(screen.pairs), int)
    p: Floats = np.full(len(screen.pairs), np.nan)
    adjusted = z = p
    if len(screen.groups) == 2:
        z = fisher_z(screen.r, screen.samples)
        if tests and tests.changes:
            p, adjusted = tests.changes.p, tests.changes.fdr
            calls = np.where(adjusted <= settings.alpha, DIFFERENTIAL, 0)
        else:
            calls, p, adjusted = _changes_of_cod(study, screen, coexpressed, settings, monitor)
    return Calls(
        screen=screen,
        settings=settings,
        patterns=np.where(coexpressed, np.where(bent, NONLINEAR, LINEAR), 0),
        calls=calls,
        p=p,
        fdr=adjusted,
        fisher_z=z,
    )
