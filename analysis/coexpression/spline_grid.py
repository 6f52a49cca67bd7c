"""CoD-B's spline at evenly spaced places, which bounds its error without solving for each sample.

The curve is its first control point plus a share of each step to the next. Every share rises along
the spline, so between two places it lies between its values there.
"""

import numpy as np

from analysis.coexpression import MIN_SAMPLES, spline
from analysis.coexpression.lanes import entry
from analysis.kernels import inlined, kernel
from models.arrays import Flags, Floats, Ints

STEPS = 64  # places along each span of the spline
STRIDE = 4  # a single pair is looked at in so few of them


@kernel
def table_for(points: int, order: int, last: Floats) -> Floats:
    """Places x order: the share of each step in the place's span. It is the `last` if that fits."""
    spans = points - order + 1
    if last.shape == (spans * STEPS + 1, order):
        return last
    taken = np.empty((spans * STEPS + 1, order))
    anywhere = np.zeros(points)
    for place in range(len(taken)):
        spline.evaluate(anywhere, span_of(taken, place), place / STEPS, 0.0, taken, place)
        for a in range(order - 2, -1, -1):
            taken[place, a] += taken[place, a + 1]
    return taken


@inlined
def span_of(taken: Floats, place: int) -> int:
    return min(place, len(taken) - 2) // STEPS


@inlined
def share_at(taken: Floats, place: int, point: int) -> float:
    """Of the step to this control point."""
    a = point - span_of(taken, place)
    order = taken.shape[1]
    return 1.0 if a <= 0 else 0.0 if a >= order else entry(taken, place * order + a)


@inlined
def fill_x(taken: Floats, control_x: Floats, stride: int, out: Floats) -> None:
    """The curve's x at every so many places."""
    order = taken.shape[1]
    each = STEPS // stride
    spans = len(taken) // STEPS
    for span in range(spans):
        row = out[span * each :]
        for s in range(each):
            row[s] = control_x[span]
        for a in range(1, order):
            step = control_x[span + a] - control_x[span + a - 1]
            for s in range(each):
                row[s] += entry(taken, (span * STEPS + s * stride) * order + a) * step
    out[spans * each] = control_x[-1]


@inlined
def _exceeds(
    x: Floats, y: Floats, control_y: Floats, taken: Floats, grid: Floats, bar: float
) -> bool:
    """Whether the sum of the squared misses surely does. `grid` is the curve's x."""
    order = taken.shape[1]
    last = (len(taken) - 1) // STRIDE - 1
    error = 0.0
    cell = 0
    for i in range(len(x)):
        while cell < last and entry(grid, cell + 1) < x[i]:
            cell += 1
        place = cell * STRIDE
        span = span_of(taken, place)
        middle, doubt = entry(control_y, span), 0.0
        for a in range(1, order):
            step = entry(control_y, span + a) - entry(control_y, span + a - 1)
            before = entry(taken, place * order + a)
            after = share_at(taken, place + STRIDE, span + a)
            middle += (before + after) / 2 * step
            doubt += (after - before) / 2 * abs(step)
        error += max(abs(y[i] - middle) - doubt, 0.0) ** 2
        if error > bar:
            return True
    return False


@kernel
def may_reach(
    values: Floats, pairs: Ints, orders: Ints, interval: int, order: int, floor: float
) -> Flags:
    """False where CoD-B is surely below the floor, at a fraction of the exact one's cost.

    `pairs` has the predictor's row, the target's, and the predictor's row of `orders`.
    """
    possible = np.zeros(len(pairs), np.bool_)
    samples = values.shape[1]
    all_x, all_y = np.empty(samples), np.empty(samples)
    grid = np.empty(samples * STEPS // STRIDE)
    taken: Floats = np.empty((0, 0))
    for row in range(len(pairs)):
        n = 0
        for i in orders[pairs[row, 2]]:
            own = entry(values, pairs[row, 0] * samples + i)
            other = entry(values, pairs[row, 1] * samples + i)
            all_x[n], all_y[n] = own, other
            n += own + other == own + other
        if n < MIN_SAMPLES:
            continue
        x, y = all_x[:n], all_y[:n]
        mean = total = 0.0
        for i in range(n):
            mean += y[i]
        mean /= n
        for i in range(n):
            total += (y[i] - mean) ** 2
        used_interval, used_order, points = spline.shape(n, interval, order)
        ranges = spline.control_ranges(x, used_interval, points)
        taken = table_for(points, used_order, taken)
        fill_x(taken, spline.control_values(x, ranges), STRIDE, grid)
        control_y = spline.control_values(y, ranges)
        possible[row] = not _exceeds(x, y, control_y, taken, grid, (1 - floor) * total)
    return possible
