"""CoD-B: the B-spline through every M-th sample, and its error (Li et al. 2009, Eq. 1-3).

Every x here is sorted and has no gaps. The curve's prediction is linear in y, with weights that
depend on x alone, so one solve serves every target and every shuffle.
"""

import numpy as np

from analysis.kernels import inlined, kernel, uncounted
from models.arrays import Floats, Ints

TOLERANCE = 1e-13  # as a share of the gap between control points
NEWTON_STEPS, MOST_STEPS = 40, 120  # the later steps only halve the bracket
GUESSING_STEPS = 5


@kernel
def shape(samples: int, interval: int, order: int) -> tuple[int, int, int]:
    """The M and k that are used with this many samples, and the number of control points."""
    if interval == 0:  # automatic
        interval = int(np.sqrt(samples))
    interval = max(2, min(interval, samples))
    points = samples // interval + 1
    return interval, min(order, points), points


@kernel
def control_ranges(x: Floats, interval: int, points: int) -> Ints:
    """For each control point, the first and one past the last of the samples tied with it."""
    ranges = np.empty((points, 2), np.int64)
    low = high = 0
    for j in range(points):
        rank = j * interval if j < points - 1 else len(x) - 1
        if rank >= high:
            low, high = rank, rank + 1
            while low > 0 and x[low - 1] == x[rank]:
                low -= 1
            while high < len(x) and x[high] == x[rank]:
                high += 1
        ranges[j, 0], ranges[j, 1] = low, high
    return ranges


@kernel
def control_values(values: Floats, ranges: Ints) -> Floats:
    """Each control point's mean of the values. Tied values give exactly themselves."""
    means = np.empty(len(ranges))
    for j in range(len(ranges)):
        low, high = ranges[j, 0], ranges[j, 1]
        offset = 0.0
        for i in range(low + 1, high):
            offset += values[i] - values[low]
        means[j] = values[low] + offset / (high - low)
    return means


@inlined
def evaluate(
    knots_x: Floats, span: int, t: float, target: float, weights: Floats, row: int
) -> tuple[float, float]:
    """Put the basis at t (Eq. 2) in a row of `weights`; return f(t) - target and f'(t).

    The knots are clamped and uniform: 0, ..., 0, 1, 2, ..., spans, ..., spans.
    """
    order = weights.shape[1]
    spans = len(knots_x) - order + 1
    weights[row, 0] = 1.0
    slope = 0.0
    for degree in range(1, order):
        carry = slope = 0.0
        for a in range(degree):
            left, right = max(span + 1 + a - degree, 0), min(span + 1 + a, spans)
            share = weights[row, a] / (right - left)
            slope += share * (knots_x[span + a + 1] - knots_x[span + a])
            weights[row, a] = carry + (right - t) * share
            carry = (t - left) * share
        weights[row, degree] = carry
    miss = 0.0
    for a in range(order):
        miss += weights[row, a] * (knots_x[span + a] - target)
    return miss, slope * (order - 1)


@inlined
def _guess(rises: Floats, total: float, first_slope: float, last_slope: float, out: Floats) -> None:
    """Where in a span, from 0 to 1, the cubic with its total rise and its ends' slopes has risen so.

    Up to k = 4 that cubic is the spline, so most guesses need no further step.
    """
    square = 3 * total - 2 * first_slope - last_slope
    cube = first_slope + last_slope - 2 * total
    for i in range(len(rises)):
        out[i] = rises[i] / total
    for _ in range(GUESSING_STEPS):
        for i in range(len(rises)):
            u = out[i]
            miss = ((cube * u + square) * u + first_slope) * u - rises[i]
            u -= miss / ((3 * cube * u + 2 * square) * u + first_slope)
            out[i] = u if 0 <= u <= 1 else 0.5


@inlined
def _refine(
    control_x: Floats, span: int, t: float, goal: float, scale: float, weights: Floats, row: int
) -> None:
    """Newton's method from t, kept inside a shrinking bracket. It leaves the row's weights."""
    low, high = float(span), span + 1.0
    if goal <= control_x[span]:
        t = low
    elif goal >= control_x[span + weights.shape[1] - 1]:
        t = high
    for attempt in range(MOST_STEPS):
        miss, slope = evaluate(control_x, span, t, goal, weights, row)
        if abs(miss) <= TOLERANCE * scale or high - low <= 4e-16 * high:
            break
        if miss > 0:
            high = t
        else:
            low = t
        guess = low
        if slope > 0 and attempt < NEWTON_STEPS:
            guess = t - miss / slope
            if guess == t:
                break
        t = guess if low < guess < high else 0.5 * (low + high)


@uncounted
def _solve(x: Floats, control_x: Floats, first: Ints, weights: Floats, room: Floats) -> None:
    order = weights.shape[1]
    last_span = len(control_x) - order
    goals, rises, guesses = room[0], room[1], room[2]
    for i in range(len(x)):
        goals[i] = min(max(x[i], control_x[0]), control_x[-1])
    stop = 0
    for span in range(last_span + 1):
        start = stop
        if start == len(x):
            break
        origin = control_x[span]
        begin, first_slope = evaluate(control_x, span, float(span), origin, weights, start)
        end, last_slope = evaluate(control_x, span, span + 1.0, origin, weights, start)
        while stop < len(x) and (span == last_span or goals[stop] <= end + origin):
            rises[stop] = goals[stop] - origin - begin
            stop += 1
        _guess(rises[start:stop], end - begin, first_slope, last_slope, guesses[start:stop])
        # The least gap between control points sets the scale, so that an outlier costs no digits.
        scale = np.inf
        for a in range(span, span + order - 1):
            if control_x[a + 1] > control_x[a]:
                scale = min(scale, control_x[a + 1] - control_x[a])
        for i in range(start, stop):
            _refine(control_x, span, span + guesses[i], goals[i], scale, weights, i)
            first[i] = span


@kernel
def solve(x: Floats, control_x: Floats, order: int) -> tuple[Ints, Floats]:
    """Solve f(t) = x for each x: the first control point that it uses, and its k weights."""
    first = np.empty(len(x), np.int64)
    weights = np.empty((len(x), order))
    _solve(x, control_x, first, weights, np.empty((3, len(x))))
    return first, weights


@kernel
def predict(first: Ints, weights: Floats, control_y: Floats) -> Floats:
    predicted = np.empty(len(first))
    for i in range(len(first)):
        total = 0.0
        for a in range(weights.shape[1]):
            total += weights[i, a] * control_y[first[i] + a]
        predicted[i] = total
    return predicted


@kernel
def smoother(x: Floats, interval: int, order: int) -> tuple[Ints, Ints, Floats]:
    """All that the curve takes from the predictor: control ranges, first points and weights."""
    interval, order, points = shape(len(x), interval, order)
    ranges = control_ranges(x, interval, points)
    first, weights = solve(x, control_values(x, ranges), order)
    return ranges, first, weights


@kernel
def squared_error(y: Floats, predicted: Floats) -> float:
    error = 0.0
    for i in range(len(y)):
        error += (y[i] - predicted[i]) ** 2
    return error


def curve(x: Floats, y: Floats, interval: int, order: int, at: Floats) -> tuple[Floats, Floats]:
    """The curve's height at each of the sorted `at`, and its control points."""
    interval, order, points = shape(len(x), interval, order)
    ranges = control_ranges(x, interval, points)
    control_x, control_y = control_values(x, ranges), control_values(y, ranges)
    first, weights = solve(at, control_x, order)
    return predict(first, weights, control_y), np.array([control_x, control_y])


def explained_form(x: Floats, interval: int, order: int) -> tuple[Floats, Floats]:
    """L and R, samples x control points, such that the unclipped CoD of any y is (yL)·(yR).

    With the control heights c = yL and the prediction Wc, the error is 1 - 2 y·Wc + Wc·Wc.
    """
    ranges, first, weights = smoother(x, interval, order)
    ranks = np.arange(len(x))[:, None]
    low, high = ranges.T
    left = ((ranks >= low) & (ranks < high)) / (high - low)
    basis = np.zeros_like(left)
    basis[ranks, first[:, None] + np.arange(weights.shape[1])] = weights
    return left, 2 * basis - left @ (basis.T @ basis)
