"""F-tests of a pair that many samples must carry: is it related, and is it curved?

Each test is made twice, on the target as measured and with its extremes pulled in, and the weaker
counts. The first is exact for normal noise, and the second cannot be won by a few samples.
Evidence is -ln P of the better shape, before P pays for the choice.
"""

import math
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from analysis.coexpression import MIN_SAMPLES, fitted
from analysis.coexpression.scoring import standardise
from analysis.kernels import inlined, kernel, uncounted
from analysis.parallel import chunks, in_parallel
from analysis.stats import within_groups
from analysis.study import Study
from models.arrays import Flags, Floats, Ints
from models.monitor import Monitor

EXTREME = 0.05  # the share of the samples that is pulled in at each end
SILENT = 0.2  # a gene with one value in more than this share of the samples
LEAST_BEND = 0.02  # of the target's variance; in thousands of samples nothing is quite straight
IN_THE_BASIS = 1e-9  # a line with less of its own adds nothing to the curves
RELATED, BENT, BENT_IN_RANKS = range(3)


class Question(IntEnum):
    RELATED = RELATED
    BENT = BENT  # the curve beats the line, which is tamed along with the target
    BENT_IN_RANKS = BENT_IN_RANKS  # or which is then a line in the ranks, as a scan can bound it

    def p(self, evidence: Floats) -> Floats:
        """Bonferroni's bound for the choice of shape, in which the spline counts half."""
        shapes = 2.5 if self is Question.RELATED else 1.5
        return np.clip(shapes * np.exp(-evidence), 1e-300, 1)


@kernel
def _tame(values: Floats, ordered: Floats, tamed: Floats, ties: Ints) -> None:
    for gene in range(len(values)):
        row = ordered[gene]
        present = run = 0
        while present < len(row) and not np.isnan(row[present]):
            run = run + 1 if present and row[present] == row[present - 1] else 1
            ties[gene] = max(ties[gene], run)
            present += 1
        if not present:
            tamed[gene] = np.nan
            continue
        pulled = min(math.ceil(EXTREME * present), max(present - 1, 0) // 2)
        low, high = row[pulled], row[present - 1 - pulled]
        for i in range(len(row)):
            value = values[gene, i]
            tamed[gene, i] = low if value < low else high if value > high else value


@dataclass(frozen=True, eq=False, kw_only=True)
class Genes:
    """Some genes in one group."""

    values: Floats
    predictors: Floats  # the same, unless they are shuffled
    tamed: Floats
    silent: Flags
    spent: float  # degrees of freedom, on covariates
    repetition: float  # how many samples are worth one, where subjects have several

    def take(self, rows: Ints) -> Genes:
        if len(rows) == len(self.values) and (np.diff(rows) > 0).all():
            return self
        values = self.values[rows]
        return replace(
            self, values=values, predictors=values, tamed=self.tamed[rows], silent=self.silent[rows]
        )

    def worth(self, samples: int) -> float:
        """How many independent samples so many are."""
        return (samples - self.spent) / self.repetition

    def evidence(
        self, predictors: Ints, targets: Ints, question: Question, floor: float = -np.inf
    ) -> Floats:
        """NaN for a pair with too few samples, and 0 where a gene is constant in them.

        What lies below the floor may be given as 0 too.
        """
        distinct, order_rows = np.unique(predictors, return_inverse=True)
        return _test_pairs(
            predictors=self.predictors,
            values=self.values,
            tamed=self.tamed,
            pairs=np.stack([predictors, targets, order_rows], axis=1, dtype=np.int64),
            orders=np.argsort(self.predictors[distinct]),
            question=int(question),
            spent=self.spent,
            repetition=self.repetition,
            floor=float(floor),
        )

    def p(self, pairs: Ints, question: Question, monitor: Monitor) -> Floats:
        parts = chunks(len(pairs), 200_000 // self.values.shape[1]) or [slice(0)]
        found = in_parallel(
            lambda part: self.evidence(pairs[part, 0], pairs[part, 1], question), parts, monitor
        )
        return question.p(np.concatenate(list(found)))


def _genes(values: Floats, spent: float, repetition: float, monitor: Monitor) -> Genes:
    values = np.require(values, np.float64, ["C", "W"])
    tamed = np.empty_like(values)
    ties = np.zeros(len(values), np.int64)
    for part in chunks(len(values), 2**20 // max(values.shape[1], 1)):
        monitor.check()
        _tame(values[part], np.sort(values[part]), tamed[part], ties[part])
    present = np.count_nonzero(~np.isnan(values), axis=1)
    # In a small group, two or three rounded values may be equal by chance.
    silent = (ties > np.maximum(SILENT * present, 3)) | (present - ties < 3)
    return Genes(
        values=values,
        predictors=values,
        tamed=tamed,
        silent=silent,
        spent=spent,
        repetition=repetition,
    )


def groups_of(study: Study, rows: Ints | None, monitor: Monitor) -> list[Genes]:
    """These genes, or all, in each of the study's groups."""
    matrices = study.matrices(rows)
    repetition = 1.0
    if len(matrices) == 1 and study.design.subjects:  # both groups together
        repetition += float(np.mean(study.likeness(within_groups(matrices)) ** 2))
    groups = zip(matrices, study.spent.tolist(), strict=True)
    return [_genes(values, spent, repetition, monitor) for values, spent in groups]


@inlined
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@uncounted
def _related(rows: Floats, y: Floats, samples: float) -> float:
    best = r2 = 0.0
    shape = 0
    for d in range(5):
        r2 += _dot(rows[d], y) ** 2
        if d + 1 == fitted.ENDS[shape]:
            if samples - 1 - (d + 1) >= 2:
                best = max(best, fitted.evidence(r2, shape, d + 1, samples))
            shape += 1
    return best


@uncounted
def _bent(rows: Floats, line: Floats, y: Floats, samples: float) -> float:
    """The F-test of what a parabola, or a spline, adds to a line of length 1."""
    shared = _dot(line, y)
    straight = shared**2
    own = 1.0  # the part of the line that the curves lack; `shared` becomes its overlap with y
    best = r2 = 0.0
    shape = 1
    for d in range(5):
        with_y, with_line = _dot(rows[d], y), _dot(rows[d], line)
        r2 += with_y**2
        shared -= with_y * with_line
        own -= with_line**2
        if d + 1 == fitted.ENDS[shape]:
            gain = r2 - straight
            freedom = d
            if own > IN_THE_BASIS:
                gain += shared**2 / own
                freedom += 1
            if gain >= LEAST_BEND and samples - 2 - freedom >= 2:
                found = fitted.evidence(gain / (1 - straight), shape, freedom, samples - 1)
                best = max(best, found)
            shape += 1
    return best


@kernel
def _test_pairs(
    predictors: Floats,
    values: Floats,
    tamed: Floats,
    pairs: Ints,
    orders: Ints,
    question: int,
    spent: float,
    repetition: float,
    floor: float,
) -> Floats:
    """`pairs` has the predictor's row, the target's, and the predictor's row of `orders`.

    A predictor is ranked among all the samples that it has, whatever the target lacks.
    """
    out = np.zeros(len(pairs))
    room = np.empty((6, values.shape[1]))
    places: Floats = np.empty(0)
    whole_rows: Floats = np.empty((0, 0))
    for row in range(len(pairs)):
        predictor, target, order = pairs[row, 0], pairs[row, 1], orders[pairs[row, 2]]
        if row == 0 or predictor != pairs[row - 1, 0]:
            places = fitted.places_in_order(predictors[predictor], order)
            whole_rows = fitted.basis_at(places)
        n = 0
        for rank in range(len(places)):
            i = order[rank]
            if not np.isnan(values[target, i]):
                room[0, n], room[1, n] = predictors[predictor, i], tamed[predictor, i]
                room[2, n], room[3, n] = values[target, i], tamed[target, i]
                room[4, n] = places[rank]
                n += 1
        x, tamed_x, y, tamed_y = room[0, :n], room[1, :n], room[2, :n], room[3, :n]
        if n < MIN_SAMPLES:
            out[row] = np.nan
            continue
        if x[0] == x[-1] or not standardise(y):
            continue
        rows = whole_rows if n == len(places) else fitted.basis_at(room[4, :n])
        samples = (n - spent) / repetition
        if question == RELATED:
            measured = _related(rows, y, samples)
            if measured >= floor and standardise(tamed_y):
                out[row] = min(measured, _related(rows, tamed_y, samples))
        elif standardise(x) and (question == BENT_IN_RANKS or standardise(tamed_x)):
            measured = _bent(rows, x, y, samples)
            if measured >= floor and standardise(tamed_y):
                line = rows[0] if question == BENT_IN_RANKS else tamed_x
                out[row] = min(measured, _bent(rows, line, tamed_y, samples))
    return out
