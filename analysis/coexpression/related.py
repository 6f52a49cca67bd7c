"""The search of all pairs for the most evidence of a relation, or of a curve.

It bounds the test of the tamed target, in three stages of rising cost:

1. 32 targets at once are summed, in int16, over bins of the predictor's order. The basis is nearly constant
   within a bin, so these sums give its overlaps but for a slack that is known for each predictor.
   Each basis vector is even or odd but for ties, so a bin and its mirror image share one product.
2. The overlaps themselves, in float32. A target's gaps can raise an explained share by no more
   than the leverage of the samples that are lost.
3. The test, in float64.
"""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from analysis.coexpression import fitted
from analysis.coexpression.evidence import Genes, Question
from analysis.coexpression.lanes import (
    GREATEST,
    WIDTH,
    aligned,
    as_real,
    entry,
    in_pairs,
    load,
    lowest_bit,
    minus,
    paired,
    plus,
    reaching,
    real,
    root,
    store,
    times,
    upper_product,
    where_reaches,
    whole,
)
from analysis.coexpression.shortlist import ROUNDING
from analysis.coexpression.targets import Targets
from analysis.kernels import inlined, kernel, uncounted
from analysis.study import Study
from models.arrays import Floats, Ints
from models.monitor import Monitor

MOST_BINS = 20  # in each half
NARROWING = 0.15  # of the bins at the ends, where the basis is steep
LEAST_BAR = 1e-6
LEAST_LEFT = 0.02  # of a target's sum of squares, or of the basis; with less, float32 cannot judge


Overlaps = tuple[Any, Any, Any, Any, Any]  # lanes, one for each vector of the basis


class Predictors(NamedTuple):
    """A block of them, as the kernel takes it."""

    orders: Ints  # with the gaps last
    sizes: Ints  # the samples that each has
    bases: Floats  # predictors x 5 x samples, in the targets' order of the samples
    leverages: Floats
    ends: Ints  # of the lower half's bins
    binned: Ints  # predictors x bins x 5: the basis' mean in each bin, as paired int16
    slacks: Floats  # for what varies within the bins
    skews: Floats  # the same for what differs between a bin and its mirror image


def _bins(samples: int) -> int:
    return min(samples // 2, math.ceil(1.7 * math.sqrt(samples)), MOST_BINS)


@kernel
def _stretch(rows: Floats, weights: Floats) -> float:
    """At least the length that the weighted rows give a target, by the Gram matrix's Frobenius norm."""
    norm = 0.0
    for d in range(5):
        for e in range(d + 1):
            product = 0.0
            for i in range(rows.shape[1]):
                product += rows[d, i] * rows[e, i]
            norm += (1 if d == e else 2) * (product * weights[d] * weights[e]) ** 2
    return float(norm**0.25)


@inlined
def _take_mean(values: Floats) -> float:
    """It is subtracted from them."""
    mean = 0.0
    for value in values:
        mean += value / len(values)
    for i in range(len(values)):
        values[i] -= mean
    return mean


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
        uneven = np.zeros((5, bins))
        start = 0
        for b in range(bins):
            if start == n // 2:
                break
            share = (b + 1) / bins
            stop = round(n // 2 * (share - NARROWING * math.sin(math.pi * share)))
            stop = out.ends[p, b] = max(stop, start + 1)
            for d in range(5):
                lower = _take_mean(rows[d, start:stop])
                upper = _take_mean(rows[d, n - stop : n - start]) * fitted.MIRRORED[d]
                out.binned[p, b, d] = paired(round((lower + upper) / 2 * GREATEST))
                uneven[d, b] = (lower - upper) * math.sqrt((stop - start) / 2)
            start = stop
        out.slacks[p] = _stretch(rows, weights)
        out.skews[p] = _stretch(uneven, weights)


@inlined
def _binned_overlaps(tile: Ints, block: Predictors, p: int) -> Overlaps:
    """Each target's, at half the tiles' scale."""
    z0 = z1 = z2 = z3 = z4 = whole(block.ends.shape[1] // 2)  # each product is rounded down
    order, ends, binned, n = block.orders[p], block.ends[p], block.binned[p], block.sizes[p]
    rank = b = 0
    while rank < n // 2:
        lower = upper = whole(0)
        while True:  # no bin is empty, and a test at the top takes a sixth longer
            lower = plus(lower, load(tile, entry(order, rank)))
            upper = plus(upper, load(tile, entry(order, n - 1 - rank)))
            rank += 1
            if rank == entry(ends, b):
                break
        even, odd = plus(lower, upper), minus(lower, upper)
        z0 = plus(z0, upper_product(in_pairs(entry(binned, 5 * b)), odd))
        z1 = plus(z1, upper_product(in_pairs(entry(binned, 5 * b + 1)), even))
        z2 = plus(z2, upper_product(in_pairs(entry(binned, 5 * b + 2)), even))
        z3 = plus(z3, upper_product(in_pairs(entry(binned, 5 * b + 3)), odd))
        z4 = plus(z4, upper_product(in_pairs(entry(binned, 5 * b + 4)), odd))
        b += 1
    return z0, z1, z2, z3, z4


@inlined
def _all_shorter(overlaps: Overlaps, length: float) -> bool:
    """Whether every target's surely are, as a vector at the tiles' scale."""
    squares = whole(5)  # each is rounded down
    for overlap in overlaps:
        squares = plus(squares, upper_product(overlap, overlap))
    return length > 0 and not reaching(squares, whole(int((length / 2) ** 2 / 2**16)))


@inlined
def _squares(overlaps: Overlaps, weights: Floats) -> tuple[Any, Any]:
    """Their sum, plain and weighted."""
    z0, z1, z2, z3, z4 = overlaps
    line, parabola = _square(as_real(z0)), _square(as_real(z1))
    bends = plus(plus(_square(as_real(z2)), _square(as_real(z3))), _square(as_real(z4)))
    weighted = plus(times(line, real(weights[0] ** 2)), times(parabola, real(weights[1] ** 2)))
    return plus(plus(line, parabola), bends), plus(weighted, times(bends, real(weights[2] ** 2)))


@inlined
def _square(lanes: Any) -> Any:
    return times(lanes, lanes)


@inlined
def _hope(
    block: Predictors, p: int, flat: Floats, target: int, left: float, bent: bool, bars: Floats
) -> float:
    """A bound on the share that the spline explains, or -1 if no shape can reach its bar.

    `left` is 1 less the leverage of the target's gaps.
    """
    kept = 1.0  # the target's sum of squares in the predictor's samples
    lost = 0.0
    for rank in range(block.sizes[p], flat.shape[1]):
        value = flat[target, block.orders[p, rank]]
        kept -= value * value
        lost += value
    mean_part = lost * lost / block.sizes[p]
    if min(kept, left) < LEAST_LEFT:
        return 1.0
    basis, y = block.bases[p], flat[target]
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


@uncounted
def _candidates(
    targets: Targets,
    block: Predictors,
    bent: bool,
    bars: Floats,
    weights: Floats,
    left: Floats,
    places: Ints,
    hopes: Floats,
) -> int:
    """How many pairs are hopeful. It notes their `places` among predictors x targets."""
    found = 0
    size, samples = targets.flat.shape
    most_weight = 1 / min(bars[0], bars[1], bars[2])
    least_root = most_weight**-0.5
    gain = real(most_weight if bent else 0)  # how much of a line a gap can turn into a curve
    zero, one = real(0), real(1)
    unit = 1 / targets.length
    # What int16 loses: of each product of the five overlaps, and of each value, twice over.
    rounding = ((block.ends.shape[1] + 1) * math.sqrt(5) + 2 * math.sqrt(samples)) * unit + ROUNDING
    for t in range(len(targets.tiles)):  # outermost, so that a tile stays in the cache
        tile = targets.tiles[t]
        no_gaps = targets.gap_starts[t] == targets.gap_starts[t + 1]
        for p in range(len(block.sizes)):
            overlaps = _binned_overlaps(tile, block, p)
            needed = (1 - block.slacks[p] - block.skews[p]) * least_root - 2 * rounding
            if (
                no_gaps
                and block.sizes[p] == samples
                and _all_shorter(overlaps, needed * targets.length)
            ):
                continue
            plain, weighted = _squares(overlaps, weights)
            # The slack acts only on that part of a target which the bins miss.
            missed = minus(real(1 + 3 * rounding), times(plain, real(4 * unit * unit)))
            missed = root(where_reaches(missed, zero, missed, zero))
            reach = plus(
                times(root(weighted), real(2 * unit)), times(missed, real(block.slacks[p]))
            )
            reach = _square(plus(reach, real(block.skews[p] + rounding * math.sqrt(most_weight))))
            kept, lost = one, zero
            for rank in range(block.sizes[p], samples):
                value = as_real(load(tile, block.orders[p, rank]))
                kept = minus(kept, _square(times(value, real(unit))))
                lost = plus(lost, value)
            mean_weight = unit * unit * most_weight / block.sizes[p]
            reach = plus(reach, times(_square(lost), real(mean_weight)))
            store(left, 0, one)
            for gap in range(targets.gap_starts[t], targets.gap_starts[t + 1]):
                left[targets.gaps[gap, 1]] -= block.leverages[p, targets.gaps[gap, 0]]
            reach = times(reach, plus(one, times(gain, minus(one, load(left, 0)))))
            hopeful = reaching(reach, times(kept, load(left, 0)))
            while hopeful:
                lane = lowest_bit(hopeful)
                hopeful &= hopeful - 1
                target = t * WIDTH + lane
                if target < size:
                    hope = _hope(block, p, targets.flat, target, left[lane], bent, bars)
                    if hope >= 0:
                        places[found] = p * size + target
                        hopes[found] = hope
                        found += 1
    return found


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
    def samples(self) -> int:
        return int(self.genes.values.shape[1])

    @property
    def block(self) -> int:
        return int(np.clip(3e8 / self.genes.values.size, 4, 256))

    def _bars(self, floor: float) -> Floats:
        """The share that each shape must explain. Fewer samples would only raise them."""
        samples = self.genes.worth(self.samples)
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
        bins = _bins(samples)
        block = Predictors(
            orders=np.argsort(values),
            sizes=np.empty(count, np.int64),
            bases=np.zeros((count, 5, samples), np.float32),
            leverages=np.zeros((count, samples), np.float32),
            ends=np.empty((count, bins), np.int64),
            binned=np.empty((count, bins, 5), np.int32),
            slacks=np.empty(count, np.float32),
            skews=np.empty(count, np.float32),
        )
        bars = self._bars(floor)
        # An overlap counts towards the bar of the simplest shape that has it, or of a lower one.
        lowest = np.minimum.accumulate(bars[::-1])[::-1]
        bent = self.question is not Question.RELATED
        weights = np.array([1.0 if bent else lowest[0], lowest[1], *[lowest[2]] * 3]) ** -0.5
        _prepare(values, weights, block)
        hopes = np.empty(count * self.size, np.float32)
        places = np.empty(len(hopes), np.int64)
        left = aligned(np.float32)
        found = _candidates(self.targets, block, bent, bars, weights, left, places, hopes)
        rows, targets = np.divmod(places[:found], self.size)
        other = predictors[rows] != targets
        return (predictors[rows] * self.size + targets)[other], hopes[:found][other]

    def merits(self, predictors: Ints, targets: Ints, floor: float = -np.inf) -> Floats:
        evidence = self.genes.evidence(predictors, targets, self.question, floor - ROUNDING)
        return np.where(evidence > 0, evidence, np.nan)

    def p(self, merits: Floats) -> Floats:
        return self.question.p(merits)

    def for_all_pairs(self, monitor: Monitor) -> RelatedSearch:
        both_halves = self.samples / _bins(self.samples)
        widest = math.ceil(both_halves * (1 + math.pi * NARROWING)) + 2
        return replace(self, targets=self.targets or Targets.of(self.genes.tamed, widest, monitor))

    def by_chance(self, predictors: Ints, rng: np.random.Generator) -> RelatedSearch:
        """With these predictors shuffled."""
        shuffled = np.zeros(self.genes.values.shape)  # the other rows take no memory
        shuffled[predictors] = self.study.shuffled(self.genes.values[predictors], rng)
        return replace(self, genes=replace(self.genes, predictors=shuffled))
