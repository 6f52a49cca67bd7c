"""The search of all pairs for the most evidence of a relation, or of a curve.

It bounds the test of the tamed target, in three stages of rising cost:

1. 32 targets at once are summed over bins of the predictor's order. The basis is nearly constant
   within a bin, so these sums give its overlaps but for a slack that is known for each predictor.
2. The overlaps themselves, in float32. A target's gaps can raise an explained share by no more
   than the leverage of the samples that are lost.
3. The test, in float64.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from analysis.coexpression import fitted
from analysis.coexpression.evidence import Genes, Question
from analysis.coexpression.lanes import WIDTH, aligned, less_product, load, plus, spread, store
from analysis.coexpression.shortlist import ROUNDING
from analysis.coexpression.targets import Targets
from analysis.kernels import inlined, kernel
from analysis.study import Study
from models.arrays import Floats, Ints
from models.monitor import Monitor

LEAST_BAR = 1e-6
LEAST_LEFT = 0.02  # of a target's sum of squares, or of the basis; with less, float32 cannot judge


class Predictors(NamedTuple):
    """A block of them, as the kernel takes it."""

    orders: Ints  # with the gaps last
    sizes: Ints  # the samples that each has
    bases: Floats  # predictors x 5 x samples, in the targets' order of the samples
    leverages: Floats
    ends: Ints  # of the bins
    binned: Floats  # predictors x bins x 5: the basis' mean in each bin, weighted
    slacks: Floats


@kernel
def _prepare(values: Floats, weights: Floats, out: Predictors) -> None:
    bins = out.ends.shape[1]
    for p in range(len(values)):
        order = out.orders[p]
        rows = fitted.basis_at(fitted.places_in_order(values[p], order))
        n = out.sizes[p] = rows.shape[1]
        for rank in range(n):
            leverage = 1 / n
            for d in range(5):
                out.bases[p, d, order[rank]] = rows[d, rank]
                leverage += rows[d, rank] ** 2
            out.leverages[p, order[rank]] = leverage
        start = 0
        for b in range(bins):  # narrower at the ends, where the basis is steep
            share = (b + 1) / bins
            stop = out.ends[p, b] = round(n * (share - 0.075 * math.sin(2 * math.pi * share)))
            for d in range(5):
                mean = 0.0
                for rank in range(start, stop):
                    mean += rows[d, rank] / (stop - start)
                for rank in range(start, stop):
                    rows[d, rank] -= mean
                out.binned[p, b, d] = mean * weights[d]
            start = stop
        # Of what the bins miss, the Gram matrix's Frobenius norm bounds the greatest eigenvalue.
        norm = 0.0
        for d in range(5):
            for e in range(d + 1):
                product = 0.0
                for rank in range(n):
                    product += rows[d, rank] * rows[e, rank]
                norm += (1 if d == e else 2) * (product * weights[d] * weights[e]) ** 2
        out.slacks[p] = norm**0.25 + ROUNDING * weights.max()


@inlined
def _binned_squares(tile: Floats, order: Ints, ends: Ints, binned: Floats, out: Floats) -> None:
    """Minus the squared length of each target's weighted overlaps."""
    z0 = z1 = z2 = z3 = z4 = spread(0)
    rank = 0
    for b in range(len(ends)):
        total = spread(0)
        while rank < ends[b]:
            total = plus(total, load(tile, order[rank]))
            rank += 1
        z0 = less_product(z0, spread(binned[b, 0]), total)
        z1 = less_product(z1, spread(binned[b, 1]), total)
        z2 = less_product(z2, spread(binned[b, 2]), total)
        z3 = less_product(z3, spread(binned[b, 3]), total)
        z4 = less_product(z4, spread(binned[b, 4]), total)
    squares = less_product(less_product(spread(0), z0, z0), z1, z1)
    store(out, 0, less_product(less_product(less_product(squares, z2, z2), z3, z3), z4, z4))


@inlined
def _hope(
    basis: Floats, y: Floats, kept: float, mean_part: float, left: float, bent: bool, bars: Floats
) -> float:
    """A bound on the share that the spline explains, or -1 if no shape can reach its bar.

    `kept` is the target's sum of squares in the predictor's samples, and `mean_part` how much of
    that is their mean's. `left` is 1 less the leverage of the target's gaps.
    """
    if min(kept, left) < LEAST_LEFT:
        return 1.0
    z0 = z1 = z2 = z3 = z4 = np.float32(0)
    for i in range(len(y)):
        z0 += basis[0, i] * y[i]
        z1 += basis[1, i] * y[i]
        z2 += basis[2, i] * y[i]
        z3 += basis[3, i] * y[i]
        z4 += basis[4, i] * y[i]
    line = (float(z0 * z0) + mean_part + ROUNDING / 4) / left
    parabola = line + float(z1 * z1) / left
    curved = parabola + float(z2 * z2 + z3 * z3 + z4 * z4) / left
    given = float(z0 * z0) if bent else 0.0
    total = kept - given
    if total < LEAST_LEFT:
        return 1.0
    reaches = parabola - given >= bars[1] * total or curved - given >= bars[2] * total
    return (curved - given) / total if reaches or line - given >= bars[0] * total else -1.0


@kernel
def _candidates(
    targets: Targets, block: Predictors, bent: bool, bars: Floats, room: Floats, hopes: Floats
) -> Ints:
    """The places of the hopeful pairs among predictors x targets. `hopes` gets as many."""
    places = np.empty(len(hopes), np.int64)
    found = 0
    size = len(targets.flat)
    most_weight = np.float32(1 / min(bars[0], bars[1], bars[2]))
    gain = most_weight if bent else np.float32(0)  # how much of a line a gap can turn into a curve
    one, zero = np.float32(1), np.float32(0)
    squares, margin, kept, mean_part, left = room[0], room[1], room[2], room[3], room[4]
    for t in range(len(targets.tiles)):  # outermost, so that a tile stays in the cache
        tile = targets.tiles[t]
        gaps = targets.gaps[targets.gap_starts[t] : targets.gap_starts[t + 1]]
        for p in range(len(block.sizes)):
            order, n = block.orders[p], block.sizes[p]
            _binned_squares(tile, order, block.ends[p], block.binned[p], room)
            for lane in range(WIDTH):
                kept[lane] = left[lane] = one
                mean_part[lane] = zero
            for rank in range(n, len(order)):
                lost = tile[order[rank]]
                for lane in range(WIDTH):
                    kept[lane] -= lost[lane] * lost[lane]
                    mean_part[lane] += lost[lane]
            for gap in range(len(gaps)):
                left[gaps[gap, 1]] -= block.leverages[p, gaps[gap, 0]]
            slack = block.slacks[p]
            share = np.float32(1 / n)
            hopeful = 0
            for lane in range(WIDTH):
                mean_part[lane] *= mean_part[lane] * share
                reach = np.sqrt(-squares[lane]) + slack
                reach = reach * reach + mean_part[lane] * most_weight
                margin[lane] = reach * (one + gain * (one - left[lane])) - kept[lane] * left[lane]
                hopeful += margin[lane] >= 0
            if not hopeful:
                continue
            for lane in range(min(WIDTH, size - t * WIDTH)):
                if margin[lane] >= 0:
                    y = targets.flat[t * WIDTH + lane]
                    hope = _hope(
                        block.bases[p], y, kept[lane], mean_part[lane], left[lane], bent, bars
                    )
                    if hope >= 0:
                        places[found] = p * size + t * WIDTH + lane
                        hopes[found] = hope
                        found += 1
    return places[:found].copy()


@dataclass(frozen=True, eq=False)
class RelatedSearch:
    study: Study
    genes: Genes
    question: Question
    targets: Targets | None = None  # a search of all pairs needs them

    @property
    def size(self) -> int:
        return len(self.genes.values)

    @property
    def block(self) -> int:
        return int(np.clip(3e8 / self.genes.values.size, 4, 128))

    def _bars(self, floor: float) -> Floats:
        """The share that each shape must explain. Fewer samples would only raise them."""
        samples = self.genes.worth(self.genes.values.shape[1])
        bars = np.ones(3)
        line = 0 if self.question is Question.RELATED else 1  # in a bend's test, it is given
        for shape, freedom in enumerate(fitted.ENDS):
            if freedom > line and samples - 1 - freedom >= 2:
                bars[shape] = fitted.bar(floor, shape, freedom - line, samples - line)
        return np.maximum(bars, LEAST_BAR)

    def hope_needed(self, floor: float) -> float:
        return float(self._bars(floor).min())

    def candidates(self, predictors: Ints, floor: float, monitor: Monitor) -> tuple[Ints, Floats]:
        assert self.targets is not None
        values = self.genes.predictors[predictors]
        count, samples = values.shape
        bins = min(samples, math.ceil(2 * math.sqrt(samples)))
        block = Predictors(
            orders=np.argsort(values),
            sizes=np.empty(count, np.int64),
            bases=np.zeros((count, 5, samples), np.float32),
            leverages=np.zeros((count, samples), np.float32),
            ends=np.empty((count, bins), np.int64),
            binned=np.empty((count, bins, 5), np.float32),
            slacks=np.empty(count, np.float32),
        )
        bars = self._bars(floor)
        # An overlap counts towards the bar of the simplest shape that has it, or of a lower one.
        lowest = np.minimum.accumulate(bars[::-1])[::-1]
        bent = self.question is not Question.RELATED
        weights = np.array([1.0 if bent else lowest[0], lowest[1], *[lowest[2]] * 3]) ** -0.5
        _prepare(values, weights, block)
        hopes = np.empty(count * self.size, np.float32)
        places = _candidates(self.targets, block, bent, bars, aligned(5), hopes)
        rows, targets = np.divmod(places, self.size)
        other = predictors[rows] != targets
        return (predictors[rows] * self.size + targets)[other], hopes[: len(places)][other]

    def merits(self, predictors: Ints, targets: Ints) -> Floats:
        evidence = self.genes.evidence(predictors, targets, self.question)
        return np.where(evidence > 0, evidence, np.nan)

    def p(self, merits: Floats) -> Floats:
        return self.question.p(merits)

    def for_all_pairs(self, monitor: Monitor) -> RelatedSearch:
        return replace(self, targets=self.targets or Targets.of(self.genes.tamed, monitor))

    def by_chance(self, predictors: Ints, rng: np.random.Generator) -> RelatedSearch:
        """With these predictors shuffled."""
        shuffled = np.zeros(self.genes.values.shape)  # the other rows take no memory
        shuffled[predictors] = self.study.shuffled(self.genes.values[predictors], rng)
        return replace(self, genes=replace(self.genes, predictors=shuffled))
