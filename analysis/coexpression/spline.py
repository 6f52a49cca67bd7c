"""CoD-B: the B-spline through every M-th sample, and its error (Li et al. 2009, Eq. 1-3).

Every x here is sorted and has no gaps. The curve's prediction is linear in y, with weights that
depend on x alone, so one solve serves every target and every shuffle.
"""

import numpy as np

from analysis.kernels import kernel
from models.arrays import Floats, Ints

TOLERANCE = 1e-13  # as a share of the gap between control points
NEWTON_STEPS, MOST_STEPS = 40, 120  # the later steps only halve the bracket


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


@kernel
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


@kernel
def solve(x: Floats, control_x: Floats, order: int) -> tuple[Ints, Floats]:
    """Solve f(t) = x for each x: the first control point that it uses, and its k weights."""
    first = np.empty(len(x), np.int64)
    weights = np.empty((len(x), order))
    last_span = len(control_x) - order
    span = -1
    span_end = t = last_goal = slope = 0.0
    for i in range(len(x)):
        goal = min(max(x[i], control_x[0]), control_x[-1])
        while span < 0 or (span < last_span and goal > span_end):
            span += 1
            t = span + 0.5
            slope = 0.0
            if span < last_span and goal > control_x[span + order - 1]:
                span_end = -np.inf
                continue
            span_end = evaluate(control_x, span, span + 1.0, control_x[span], weights, i)[0]
            span_end += control_x[span]
        # The least gap between control points sets the scale, so that an outlier costs no digits.
        scale = np.inf
        for a in range(span, span + order - 1):
            if control_x[a + 1] > control_x[a]:
                scale = min(scale, control_x[a + 1] - control_x[a])
        low, high = float(span), span + 1.0
        if goal <= control_x[span]:
            t = low
        elif goal >= control_x[span + order - 1]:
            t = high
        elif slope > 0:
            t = min(max(t + (goal - last_goal) / slope, low), high)
        for attempt in range(MOST_STEPS):  # Newton's method, kept inside a shrinking bracket
            miss, slope = evaluate(control_x, span, t, goal, weights, i)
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
        first[i] = span
        last_goal = goal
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
