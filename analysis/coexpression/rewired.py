"""The search of all pairs for the curves that differ most between the groups.

Matrix products give each group's correlations with the line and the parabola. They bound the
test's statistic, whose variances have a floor. With gaps the test ranks each pair anew, and the
bound allows a wide margin for that.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analysis.coexpression.difference import (
    CLOSEST,
    HANDICAP,
    LEAST_VARIANCE,
    TwoGroups,
    difference_p,
)
from analysis.coexpression.shortlist import ROUNDING
from analysis.kernels import inlined, kernel
from analysis.parallel import chunks
from analysis.study import Study
from models.arrays import Floats, Ints
from models.monitor import Monitor

GAP_MARGIN = (
    5  # a gap moves a correlation by about 1 / samples, and hardly ever by so many times that
)
ONE: Any = np.float32(1)
LIMIT: Any = np.float32(CLOSEST)


@inlined
def _squared_change(
    first: float, second: float, first_margin: float, second_margin: float
) -> float:
    """At least (atanh(second) - atanh(first))², by way of its sinh, which needs no logarithm."""
    change = abs(second - first) + first_margin + second_margin
    far_first, far_second = abs(first) + first_margin, abs(second) + second_margin
    far_first = far_first if far_first < LIMIT else LIMIT
    far_second = far_second if far_second < LIMIT else LIMIT
    return change * change / ((ONE - far_first * far_first) * (ONE - far_second * far_second))


@inlined
def _partial(line: float, bend: float, margin: float) -> tuple[float, float]:
    """The middle and the half-width of the range in which the partial correlation lies."""
    near, far = abs(line) - margin, abs(line) + margin
    near = near if near > 0 else ONE - ONE
    near = near if near < LIMIT else LIMIT
    far = far if far < LIMIT else LIMIT
    least, most = ONE / np.sqrt(ONE - near * near), ONE / np.sqrt(ONE - far * far)
    half = np.float32(0.5)
    return bend * (least + most) * half, abs(bend) * (most - least) * half + margin * most


@kernel
def _bounds(
    first: Floats, second: Floats, own: Floats, others: Floats, weights: Floats, out: Floats
) -> None:
    """Each group has the predictors' lines and then their parabolas, by targets.

    `own` and `others` are the margins of the predictors and of the targets, groups x genes.
    """
    count = len(out)
    of_line, of_bend = weights[0], weights[1]
    for p in range(count):
        line_a, bend_a, line_b, bend_b = first[p], first[count + p], second[p], second[count + p]
        own_a, own_b, others_a, others_b = own[0, p], own[1, p], others[0], others[1]
        row = out[p]
        for t in range(len(row)):
            margin_a, margin_b = own_a + others_a[t], own_b + others_b[t]
            line = of_line * _squared_change(line_a[t], line_b[t], margin_a, margin_b)
            partial_a, wide_a = _partial(line_a[t], bend_a[t], margin_a)
            partial_b, wide_b = _partial(line_b[t], bend_b[t], margin_b)
            bend = of_bend * _squared_change(partial_a, partial_b, wide_a, wide_b)
            extra = bend - np.float32(HANDICAP)
            row[t] = line + (extra if extra > 0 else np.float32(0))


@dataclass(frozen=True, eq=False)
class RewiredSearch:
    both: TwoGroups
    pooled: TwoGroups
    scores: tuple[Floats, ...] = ()  # for each group: (line, parabola) x genes x its samples
    margins: Floats | None = None

    @property
    def study(self) -> Study:
        return self.both.study

    @property
    def size(self) -> int:
        return len(self.both.values)

    @property
    def samples(self) -> int:
        return int(self.both.values.shape[1])

    @property
    def block(self) -> int:
        return int(np.clip(1e9 / self.both.values.size, 4, 64))

    def hope_needed(self, floor: float) -> float:
        return floor

    def candidates(self, predictors: Ints, floor: float, monitor: Monitor) -> tuple[Ints, Floats]:
        assert self.margins is not None
        free = np.bincount(self.both.labels) - self.study.spent
        usual = [(1 / np.maximum(free - lost, 1)).sum() for lost in (3, 4)]
        weights = (1 / LEAST_VARIANCE / np.array(usual)).astype(np.float32)
        own = np.ascontiguousarray(self.margins[:, predictors])
        shapes = [np.concatenate(group[:, predictors]) / group.shape[2] for group in self.scores]
        ids, hopes = [], []
        for part in chunks(self.size, 1024):
            monitor.check()
            first, second = (a @ b[0, part].T for a, b in zip(shapes, self.scores, strict=True))
            bounds = np.empty((len(predictors), part.stop - part.start), np.float32)
            _bounds(first, second, own, self.margins[:, part].copy(), weights, bounds)
            rows, targets = np.divmod(np.flatnonzero(bounds >= floor), bounds.shape[1])
            other = predictors[rows] != targets + part.start
            ids.append((predictors[rows] * self.size + targets + part.start)[other])
            hopes.append(bounds[rows, targets][other])
        return np.concatenate(ids), np.concatenate(hopes)

    def merits(self, predictors: Ints, targets: Ints, floor: float = -np.inf) -> Floats:
        return self.both.statistics(np.column_stack([predictors, targets]))

    def p(self, merits: Floats) -> Floats:
        return difference_p(merits)

    def for_all_pairs(self, monitor: Monitor) -> RewiredSearch:
        scores = self.both.scores(monitor)
        gaps = np.isnan(self.both.values)
        groups = [self.both.labels == group for group in range(2)]
        margins = [GAP_MARGIN * gaps[:, own].mean(axis=1) + ROUNDING / 10 for own in groups]
        return replace(
            self,
            scores=tuple(scores.compress(own, axis=2) for own in groups),
            margins=np.array(margins, np.float32),
        )

    def by_chance(self, predictors: Ints, rng: np.random.Generator) -> RewiredSearch:
        """With the samples relabelled."""
        return RewiredSearch(self.pooled.relabelled(rng), self.pooled)
