"""Bounds on CoD-B's error for 32 targets at once, in int16, with or without gaps.

A target that lacks g of the predictor's samples has each control point up to g ranks further on.
Its control heights are found exactly. Their x are only known to lie in that range, but a spline's
x rises with each of them, so every sample's place along the spline lies between its places for the
range's two ends. The curve is read midway, and the error of that is bounded by the heights' steps.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from analysis.coexpression import MIN_SAMPLES, spline
from analysis.coexpression.lanes import (
    GREATEST,
    WIDTH,
    aligned,
    as_real,
    as_whole,
    capped_plus,
    entry,
    load,
    minus,
    over,
    plus,
    reaching,
    real,
    root,
    store,
    times,
    uncounted,
    upper_product,
    where_reaches,
    whole,
)
from analysis.coexpression.spline_grid import fill_x, share_at, span_of, table_for
from analysis.kernels import inlined, kernel
from analysis.parallel import chunks
from models.arrays import Floats, Ints
from models.monitor import Monitor

LARGEST = 8000  # of a target's values, so that twice a step between two of them fits
LONGEST = 2**15  # of a target, so that twice its sum of squares fits
UNIT = 2**16  # of a sum of squares
MOST_SHIFT = 4  # intervals; with more gaps the bound says nothing
UNKNOWN = 1e3  # a slack that rules nothing out
CACHED = 2**17  # values of the tiles that each predictor goes through in turn
EVERY_LANE = 2**WIDTH - 1


class Tiles(NamedTuple):
    values: Ints  # tiles x samples x lanes, with 0 at a gap
    gaps: Ints  # the same, with 1 at a gap; empty if there is none
    lengths: Floats  # tiles x lanes: those to which the targets were scaled
    most_gaps: Ints  # of each tile

    @staticmethod
    def of(unit: Floats, gaps: Any, monitor: Monitor) -> Tiles:
        """For targets of length 1. The last one fills the last tile."""
        genes, samples = unit.shape
        count = math.ceil(genes / WIDTH)
        tiles = Tiles(
            values=aligned(np.int16, count, samples),
            gaps=aligned(np.int16, count if gaps.any() else 0, samples),
            lengths=aligned(np.float32, count),
            most_gaps=np.empty(count, np.int64),
        )
        rows = np.minimum(np.arange(count * WIDTH), genes - 1).reshape(count, WIDTH)
        for part in chunks(count, 2**14 // samples):
            monitor.check()
            values, lacking = unit[rows[part]], gaps[rows[part]]
            tiles.lengths[part] = np.minimum(LARGEST / np.abs(values).max(axis=2), LONGEST)
            tiles.values[part] = np.rint(values * tiles.lengths[part, :, None]).swapaxes(1, 2)
            tiles.most_gaps[part] = lacking.sum(axis=2).max(axis=1)
            if len(tiles.gaps):
                tiles.gaps[part] = lacking.swapaxes(1, 2)
        return tiles


class Plans(NamedTuple):
    """A block of predictors, for targets with up to so many gaps."""

    orders: Ints  # with the gaps last
    sizes: Ints  # the samples that each has
    ties: Ints  # predictors x 2 x ranks: the first and one past the last rank that ties with it
    shapes: Ints  # M, k, the control points (0 if nothing is known), and the fewest gaps for them
    first: Ints  # each rank's first control point
    shares: Ints  # predictors x ranks x steps: how much of each step after it the curve has taken
    doubts: Floats  # what each step's square adds to the square of the slack


@kernel
def _plan(x: Floats, gaps: int, taken: Floats, p: int, plans: Plans) -> None:
    n = len(x)
    interval, order, points = plans.shapes[p, 0], plans.shapes[p, 1], plans.shapes[p, 2]
    lowest, highest = np.empty(points), np.empty(points)
    for j in range(points - 1):
        lowest[j], highest[j] = x[j * interval], x[j * interval + gaps]
    lowest[-1], highest[-1] = x[n - 1 - gaps], x[n - 1]
    doubts = np.empty(points)
    least_x, most_x = np.empty(len(taken)), np.empty(len(taken))
    fill_x(taken, lowest, 1, least_x)
    fill_x(taken, highest, 1, most_x)
    early = late = 0
    for i in range(n):
        while early < len(taken) - 1 and entry(most_x, early + 1) <= x[i]:
            early += 1
        while late < len(taken) - 1 and entry(least_x, late) < x[i]:
            late += 1
        # They cross where control points tie in x, and those have one height.
        start, stop = min(early, late), max(early, late)
        middle = (start + stop) // 2
        plans.first[p, i] = span_of(taken, middle)
        for a in range(1, order):
            plans.shares[p, i, a - 1] = min(round(taken[middle, a] * (GREATEST + 1)), GREATEST)
        touched = range(span_of(taken, start) + 1, span_of(taken, stop) + order)
        total = 0.0
        for j in touched:
            share = share_at(taken, middle, j)
            doubts[j] = max(share - share_at(taken, start, j), share_at(taken, stop, j) - share)
            total += doubts[j]
        for j in touched:  # by Cauchy and Schwarz
            plans.doubts[p, j] += doubts[j] * total


@kernel
def _prepare(values: Floats, gaps: int, interval: int, order: int, plans: Plans) -> None:
    taken: Floats = np.empty((0, 0))
    sorted_x = np.empty(values.shape[1])
    for p in range(len(values)):
        n = plans.sizes[p]
        x = sorted_x[:n]
        for rank in range(n):
            x[rank] = values[p, plans.orders[p, rank]]
            tied = rank > 0 and x[rank] == x[rank - 1]
            plans.ties[p, 0, rank] = plans.ties[p, 0, rank - 1] if tied else rank
        for rank in range(n - 1, -1, -1):
            tied = rank < n - 1 and x[rank] == x[rank + 1]
            plans.ties[p, 1, rank] = plans.ties[p, 1, rank + 1] if tied else rank + 1
        if n - gaps < MIN_SAMPLES:
            continue
        shape = spline.shape(n - gaps, interval, order)
        if gaps > min(MOST_SHIFT * shape[0], GREATEST):
            continue
        fewest = gaps
        while fewest and spline.shape(n - fewest + 1, interval, order) == shape:
            fewest -= 1
        plans.shapes[p, 0], plans.shapes[p, 1], plans.shapes[p, 2] = shape
        plans.shapes[p, 3] = fewest
        taken = table_for(shape[2], shape[1], taken)
        _plan(x, gaps, taken, p, plans)


@inlined
def _mean(tiles: Tiles, base: int, order: Ints, low: int, high: int, gappy: bool) -> Any:
    """Of each target's values at these ranks; 0 if it has none."""
    if high == low + 1:
        return load(tiles.values, base + entry(order, low))
    total, present = real(0), real(high - low)
    for rank in range(low, high):
        total = plus(total, as_real(load(tiles.values, base + entry(order, rank))))
        if gappy:
            present = minus(present, as_real(load(tiles.gaps, base + entry(order, rank))))
    return as_whole(over(total, where_reaches(present, real(1), present, real(1))))


@inlined
def _count_gaps(tiles: Tiles, base: int, order: Ints, start: int, stop: int, count: Any) -> Any:
    for rank in range(start, stop):
        count = plus(count, load(tiles.gaps, base + entry(order, rank)))
    return count


@inlined
def _heights(
    tiles: Tiles, base: int, order: Ints, ties: Ints, shape: Ints, gaps: int, out: Ints
) -> Any:
    """Each target's control heights. It returns how many of the predictor's samples each lacks."""
    n = len(order)
    starts, stops = ties[0], ties[1]
    interval, last = shape[0], shape[2] - 1
    lacking = whole(0)
    counted = 0
    for j in range(last):
        rank = j * interval
        start = entry(stops, rank)
        height = _mean(tiles, base, order, entry(starts, rank), start, gaps > 0)
        if gaps:
            lacking = before = _count_gaps(tiles, base, order, counted, start, lacking)
            counted = start
            while start <= rank + gaps:
                stop = entry(stops, start)
                later = _mean(tiles, base, order, start, stop, True)
                height = where_reaches(before, whole(start - rank), later, height)
                before = _count_gaps(tiles, base, order, start, stop, before)
                start = stop
        store(out, j, height)
    start = entry(starts, n - 1)
    height = _mean(tiles, base, order, start, n, gaps > 0)
    if gaps:
        lacking = _count_gaps(tiles, base, order, counted, n, lacking)
        after = _count_gaps(tiles, base, order, start, n, whole(0))
        while n - start <= gaps:
            stop, start = start, entry(starts, start - 1)
            earlier = _mean(tiles, base, order, start, stop, True)
            height = where_reaches(after, whole(n - stop), earlier, height)
            after = _count_gaps(tiles, base, order, start, stop, after)
    store(out, last, height)
    return lacking


@inlined
def _error(
    tiles: Tiles,
    base: int,
    order: Ints,
    first: Ints,
    shares: Ints,
    heights: Ints,
    steps: Ints,
    gappy: bool,
    width: int,
    bar: Any,
) -> Any:
    """The sum of the squared misses, in UNITs, until all targets have reached their bar."""
    error = nothing = whole(0)
    i = 0
    while i < len(order) and reaching(error, bar) != EVERY_LANE:
        # The usual three steps are written out, so that they stay in registers.
        at = entry(first, i)
        height = load(heights, at)
        step1, step2, step3 = load(steps, at + 1), load(steps, at + 2), load(steps, at + 3)
        while i < len(order) and entry(first, i) == at:
            miss = minus(load(tiles.values, base + entry(order, i)), height)
            miss = minus(miss, upper_product(whole(entry(shares, i * width)), step1))
            miss = minus(miss, upper_product(whole(entry(shares, i * width + 1)), step2))
            miss = minus(miss, upper_product(whole(entry(shares, i * width + 2)), step3))
            for a in range(3, width):
                miss = minus(
                    miss,
                    upper_product(whole(entry(shares, i * width + a)), load(steps, at + 1 + a)),
                )
            if gappy:
                miss = where_reaches(
                    nothing, load(tiles.gaps, base + entry(order, i)), miss, nothing
                )
            error = capped_plus(error, upper_product(miss, miss))
            i += 1
    return error


@uncounted
def _bound(
    tiles: Tiles,
    chosen: Ints,
    plans: Plans,
    floor: float,
    heights: Ints,
    steps: Ints,
    high: Floats,
    worst: Floats,
) -> None:
    """Of the `chosen` tiles, which have the same most gaps."""
    gaps = tiles.most_gaps[chosen[0]]
    samples = tiles.values.shape[1]
    allowed = real(math.sqrt(1 - min(floor, 1)))
    zero, one = real(0), real(1)
    at_once = 1 + CACHED // (samples * WIDTH)
    for start in range(0, len(chosen), at_once):
        for p in range(len(plans.sizes)):
            n, shape = plans.sizes[p], plans.shapes[p]
            order, ties, doubts = plans.orders[p, :n], plans.ties[p], plans.doubts[p]
            first, shares = plans.first[p], plans.shares[p]
            rounding = real(math.sqrt(n) * 2 * (shape[1] + 1))
            for t in chosen[start : start + at_once]:
                length = load(tiles.lengths, t)
                out = p * len(tiles.values) + t
                error, slack = zero, times(real(UNKNOWN), length)
                if shape[2]:
                    lacking = _heights(tiles, t * samples, order, ties, shape, gaps, heights)
                    squares = zero
                    for j in range(1, shape[2]):
                        step = minus(load(heights, j), load(heights, j - 1))
                        store(steps, j, plus(step, step))
                        size = as_real(step)
                        squares = plus(squares, times(times(size, size), real(doubts[j])))
                    known = plus(root(squares), rounding)
                    slack = where_reaches(lacking, whole(shape[3]), known, slack)
                    bar = plus(times(allowed, length), slack)
                    bar = plus(times(times(bar, bar), real(1 / UNIT)), real(2))
                    bar = as_whole(where_reaches(bar, real(GREATEST), real(GREATEST), bar))
                    base = t * samples
                    # The usual cases stand apart, so that each is compiled without its tests.
                    curve = tiles, base, order, first, shares, heights, steps
                    if shares.shape[1] > 3:
                        found = _error(*curve, gaps > 0, shares.shape[1], bar)
                    elif gaps:
                        found = _error(*curve, True, 3, bar)
                    else:
                        found = _error(*curve, False, 3, bar)
                    ruled_out = reaching(found, bar) & ~reaching(bar, whole(GREATEST))
                    if ruled_out == EVERY_LANE and not len(worst):
                        store(high, out, real(-1))
                        continue
                    error = as_real(found)
                least = over(minus(root(times(error, real(UNIT))), slack), length)
                store(high, out, where_reaches(least, zero, minus(one, times(least, least)), one))
                if len(worst):  # each square was rounded down
                    most = over(plus(root(times(plus(error, real(n)), real(UNIT))), slack), length)
                    store(worst, out, times(most, most))


def spline_bounds(
    tiles: Tiles,
    x: Floats,
    *,
    interval: int,
    order: int,
    floor: float,
    both: bool,
    monitor: Monitor,
) -> tuple[Floats, Floats]:
    """Predictors x lanes: at least 1 less the error; and if `both`, at least the error.

    The second holds only where the first reaches the floor.
    """
    count, samples = x.shape
    high = np.empty((count, tiles.lengths.size), np.float32)
    worst = np.empty((count if both else 0, tiles.lengths.size), np.float32)
    orders = np.argsort(x)
    sizes = np.count_nonzero(~np.isnan(x), axis=1)
    ties = np.empty((count, 2, samples), np.int64)
    widest = max(min(order, samples // 2 + 1), 4)
    heights, steps = aligned(np.int16, 2, samples + widest)
    for gaps in np.unique(tiles.most_gaps).tolist():
        monitor.check()
        plans = Plans(
            orders=orders,
            sizes=sizes,
            ties=ties,
            shapes=np.zeros((count, 4), np.int64),
            first=np.empty((count, samples), np.int64),
            shares=np.zeros((count, samples, widest - 1), np.int16),
            doubts=np.zeros((count, samples), np.float32),
        )
        _prepare(x, gaps, interval, order, plans)
        chosen = np.flatnonzero(tiles.most_gaps == gaps)
        _bound(tiles, chosen, plans, floor, heights, steps, high, worst)
    return high, worst
