"""Bounds on CoD-B's error for 32 targets at once, in int16, with or without gaps.

Each target's control heights are found exactly. Where its gaps leave a doubt about the curve, the
doubt is taken off each sample's miss for the one bound, and added to it for the other.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from analysis.coexpression.lanes import (
    GREATEST,
    WIDTH,
    aligned,
    as_real,
    as_whole,
    capped_plus,
    entry,
    excess,
    in_pairs,
    load,
    magnitude,
    minus,
    over,
    plus,
    reaching,
    real,
    root,
    store,
    times,
    upper_product,
    where_reaches,
    where_zero,
    whole,
)
from analysis.coexpression.spline_plans import (
    ENDS_RUN,
    FEWEST_GAPS,
    FIRST,
    INTERVAL,
    LARGEST,
    MOST_GAPS,
    OUTSIDE,
    POINTS,
    SAMPLE,
    SHARES,
    USUAL_STEPS,
    Plans,
    fill,
)
from analysis.kernels import inlined, uncounted
from analysis.parallel import chunks
from models.arrays import Floats, Ints
from models.monitor import Monitor

LONGEST = 2**15  # of a target, so that twice its sum of squares fits
UNIT = 2**16  # of a sum of squares
CACHED = 2**17  # values of the tiles that each predictor goes through in turn
EVERY_LANE = 2**WIDTH - 1
# A control point's rows: its height, twice the step to it, and the size of that.
HEIGHT, STEP, SIZE, ROWS = range(4)
EXACT, LESS_DOUBT, PLUS_DOUBT = range(3)


class Tiles(NamedTuple):
    values: Ints  # tiles x samples x lanes, with 0 at a gap and nowhere else
    lengths: Floats  # tiles x lanes: those to which the targets were scaled
    gaps: Ints  # tiles x lanes: how many each has

    @staticmethod
    def of(unit: Floats, gaps: Any, monitor: Monitor) -> Tiles:
        """For targets of length 1. The last one fills the last tile."""
        genes, samples = unit.shape
        count = math.ceil(genes / WIDTH)
        tiles = Tiles(
            values=aligned(np.int16, count, samples),
            lengths=aligned(np.float32, count),
            gaps=aligned(np.int16, count),
        )
        rows = np.minimum(np.arange(count * WIDTH), genes - 1).reshape(count, WIDTH)
        for part in chunks(count, 2**14 // samples):
            monitor.check()
            values, lacking = unit[rows[part]], gaps[rows[part]]
            tiles.lengths[part] = np.minimum(LARGEST / np.abs(values).max(axis=2), LONGEST)
            rounded = np.rint(values * tiles.lengths[part, :, None])
            rounded[(rounded == 0) & ~lacking] = 1
            tiles.values[part] = rounded.swapaxes(1, 2)
            tiles.gaps[part] = np.minimum(lacking.sum(axis=2), GREATEST)
        return tiles


@inlined
def _count_gaps(tile: Ints, order: Ints, start: int, stop: int, count: Any) -> Any:
    for rank in range(start, stop):
        count = plus(count, where_zero(load(tile, entry(order, rank)), whole(1), whole(0)))
    return count


@inlined
def _mean(tile: Ints, order: Ints, low: int, high: int, gaps: int) -> Any:
    """Of each target's values at these ranks; 0 if it has none."""
    if high == low + 1:
        return load(tile, entry(order, low))
    total, present = real(0), real(high - low)
    for rank in range(low, high):
        values = load(tile, entry(order, rank))
        total = plus(total, as_real(values))
        if gaps:
            present = minus(present, where_zero(values, real(1), real(0)))
    return as_whole(over(total, where_reaches(present, real(1), present, real(1))))


@inlined
def _put(points: Ints, j: int, height: Any, before: Any, gaps: int) -> None:
    step = minus(height, before)
    store(points, ROWS * j + HEIGHT, height)
    store(points, ROWS * j + STEP, plus(step, step))
    if gaps:
        store(points, ROWS * j + SIZE, magnitude(plus(step, step)))


@inlined
def _control_points(
    tile: Ints, order: Ints, ties: Ints, interval: int, count: int, gaps: int, out: Ints
) -> None:
    """Right for the targets that lack up to so many of the predictor's samples."""
    n = len(order)
    starts, stops = ties[0], ties[1]
    lacking = previous = whole(0)
    counted = 0
    for j in range(count - 1):
        rank = j * interval
        start = entry(stops, rank)
        height = _mean(tile, order, entry(starts, rank), start, gaps)
        if gaps:
            lacking = before = _count_gaps(tile, order, counted, start, lacking)
            counted = start
            while start <= rank + gaps:
                stop = entry(stops, start)
                later = _mean(tile, order, start, stop, gaps)
                height = where_reaches(before, whole(start - rank), later, height)
                before = _count_gaps(tile, order, start, stop, before)
                start = stop
        _put(out, j, height, previous, gaps)
        previous = height
    start = entry(starts, n - 1)
    height = _mean(tile, order, start, n, gaps)
    if gaps:
        after = _count_gaps(tile, order, start, n, whole(0))
        while n - start <= gaps:
            stop, start = start, entry(starts, start - 1)
            earlier = _mean(tile, order, start, stop, gaps)
            height = where_reaches(after, whole(n - stop), earlier, height)
            after = _count_gaps(tile, order, start, stop, after)
    _put(out, count - 1, height, previous, gaps)


@inlined
def _sum_of_squares(
    tile: Ints, readings: Ints, steps: int, points: Ints, how: int, bar: Any
) -> Any:
    columns = SHARES + 2 * steps
    error = whole(0)
    at = 0
    while at < readings.size and reaching(error, bar) != EVERY_LANE:
        first = ROWS * entry(readings, at + FIRST)
        doubt = in_pairs(entry(readings, at + OUTSIDE))
        for a in range(steps):
            share = in_pairs(entry(readings, at + SHARES + 2 * a + 1))
            size = load(points, first + ROWS * (a + 1) + SIZE)
            doubt = capped_plus(doubt, upper_product(share, size))
        ended = False
        while not ended:  # a counted loop would be unrolled until the registers overflow
            curve = load(points, first + HEIGHT)
            for a in range(steps):
                share = in_pairs(entry(readings, at + SHARES + 2 * a))
                step = load(points, first + ROWS * (a + 1) + STEP)
                curve = plus(curve, upper_product(share, step))
            values = load(tile, entry(readings, at + SAMPLE))
            miss = minus(curve, values)
            if how != EXACT:
                miss = magnitude(miss)
                miss = excess(miss, doubt) if how == LESS_DOUBT else capped_plus(miss, doubt)
                miss = where_zero(values, whole(0), miss)
            error = capped_plus(error, upper_product(miss, miss))
            ended = entry(readings, at + ENDS_RUN) > 0
            at += columns
    return error


@inlined
def _error(tile: Ints, readings: Ints, points: Ints, how: int, bar: Any) -> Any:
    """The sum of the squared misses, in UNITs, until all targets have reached their bar."""
    steps = (readings.shape[1] - SHARES) // 2
    if steps == USUAL_STEPS:  # compiled apart, so that they stay in registers
        return _sum_of_squares(tile, readings, USUAL_STEPS, points, how, bar)
    return _sum_of_squares(tile, readings, steps, points, how, bar)


@inlined
def _note(out: Floats, row: int, values: Any, lacking: Any, shape: Ints) -> None:
    """In the lanes for which the plan holds."""
    kept = load(out, row)
    values = where_reaches(lacking, whole(shape[FEWEST_GAPS]), values, kept)
    store(out, row, where_reaches(whole(shape[MOST_GAPS]), lacking, values, kept))


@uncounted
def _bound(
    tiles: Tiles,
    chosen: Ints,
    plans: Plans,
    bars: Ints,
    rounding: float,
    points: Ints,
    high: Floats,
    worst: Floats,
) -> None:
    samples = tiles.values.shape[1]
    zero, one = real(0), real(1)
    at_once = 1 + CACHED // (samples * WIDTH)
    for start in range(0, len(chosen), at_once):
        for p in range(len(plans.sizes)):
            n, shape = plans.sizes[p], plans.shapes[p]
            interval, count, gaps = shape[INTERVAL], shape[POINTS], shape[MOST_GAPS]
            if not count:
                continue
            order, ties, readings = plans.orders[p, :n], plans.ties[p], plans.readings[p, :n]
            for t in chosen[start : start + at_once]:
                tile, bar = tiles.values[t], load(bars, t)
                shared = _count_gaps(tile, plans.orders[p], n, samples, whole(0))
                lacking = minus(load(tiles.gaps, t), shared)
                if not reaching(whole(gaps), lacking):
                    continue
                curve = tile, readings, points
                if gaps:  # the two cases stand apart, so that each is compiled without its tests
                    _control_points(tile, order, ties, interval, count, gaps, points)
                    error = _error(*curve, LESS_DOUBT, bar)
                else:
                    _control_points(tile, order, ties, interval, count, 0, points)
                    error = _error(*curve, EXACT, bar)
                out = p * len(tiles.values) + t
                if reaching(error, bar) == EVERY_LANE and not len(worst):
                    _note(high, out, real(-1), lacking, shape)
                    continue
                length = load(tiles.lengths, t)
                least = over(minus(root(times(as_real(error), real(UNIT))), real(rounding)), length)
                least = where_reaches(least, zero, least, zero)
                _note(high, out, minus(one, times(least, least)), lacking, shape)
                if len(worst):
                    if gaps:
                        error = _error(*curve, PLUS_DOUBT, bar)
                    squares = plus(as_real(error), real(n))  # each was rounded down
                    most = over(plus(root(times(squares, real(UNIT))), real(rounding)), length)
                    _note(worst, out, times(most, most), lacking, shape)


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

    The second holds only where it is below 1 less the floor.
    """
    count, samples = x.shape
    high = np.ones((count, tiles.lengths.size), np.float32)
    worst = np.full((count if both else 0, tiles.lengths.size), np.inf, np.float32)
    plans = Plans.room(x, order)
    steps = (plans.readings.shape[2] - SHARES) // 2
    points = aligned(np.int16, samples + steps, ROWS)
    rounding = math.sqrt(samples) * 2 * (steps + 2)  # what int16 can move the misses' length by
    allowed = math.sqrt(1 - min(floor, 1)) * tiles.lengths + rounding
    bars = np.minimum(allowed**2 / UNIT + 2, GREATEST).astype(np.int16)
    most_gaps = tiles.gaps.max(axis=1)
    for most in np.unique(most_gaps).tolist():
        chosen = np.flatnonzero(most_gaps == most)
        # A gap that the predictor shares does not count, and fewer gaps may give another shape.
        fewest = np.maximum(tiles.gaps[chosen].min() - (samples - plans.sizes), 0)
        gaps = np.full(count, most)
        while (gaps >= fewest).any():
            monitor.check()
            fill(plans, x, np.where(gaps >= fewest, gaps, -1), interval, order)
            _bound(tiles, chosen, plans, bars, rounding, points, high, worst)
            gaps = plans.shapes[:, FEWEST_GAPS] - 1
    return high, worst
