"""Robust CoD: the least of the full CoD and the CoDs without each sample in turn."""

import numpy as np

from analysis.coexpression import fitted, spline
from analysis.coexpression.scoring import Method, informative_cod, method_of, standardised_pair
from analysis.kernels import inlined, kernel
from models.arrays import Floats, Ints
from models.coexpression_settings import CurveSettings

NEARLY_CONSTANT = 1e-4  # with less of y's sum of squares left, a subtraction would lose digits
# Of a feature's mean square, once the simpler ones are taken out: rounding, and too few digits.
NOTHING, DOUBTFUL = 1e-13, 1e-7


@kernel
def _differ(a: Floats, b: Floats) -> bool:
    for i in range(len(a)):  # noqa: SIM110 (numba has no generators here)
        if a[i] != b[i]:
            return True
    return False


@kernel
def _least_spline(x: Floats, y: Floats, method: Method) -> float:
    """Most samples are no control point, so CoD-B's curve changes only about √N times."""
    n = len(x)
    least = informative_cod(x, y.copy(), method)
    rest_x, rest_y = x[1:].copy(), y[1:].copy()
    interval, order, points = spline.shape(n - 1, method.interval, method.order)
    control_x, control_y = np.full(points, np.nan), np.full(points, np.nan)
    first: Ints = np.empty(0, np.int64)
    weights: Floats = np.empty((0, 0))
    predicted = y
    error = 0.0
    for left_out in range(n):
        if least <= 0:
            return 0.0
        if left_out > 0:  # the sample before it returns
            rest_x[left_out - 1], rest_y[left_out - 1] = x[left_out - 1], y[left_out - 1]
        rest_squares = 1 - y[left_out] ** 2 * n / (n - 1)
        if rest_squares < NEARLY_CONSTANT or rest_x[0] == rest_x[-1]:
            least = min(least, informative_cod(rest_x, rest_y.copy(), method))
            continue
        ranges = spline.control_ranges(rest_x, interval, points)
        new_x, new_y = spline.control_values(rest_x, ranges), spline.control_values(rest_y, ranges)
        moved = _differ(new_x, control_x)
        if moved:
            first, weights = spline.solve(x, new_x, order)
        if moved or _differ(new_y, control_y):
            predicted = spline.predict(first, weights, new_y)
            error = spline.squared_error(y, predicted)
        control_x, control_y = new_x, new_y
        rest_error = error - (y[left_out] - predicted[left_out]) ** 2
        least = min(least, 1 - rest_error / rest_squares)
    return max(least, 0.0)


@inlined
def _add(sums: Floats, place: float, samples: int, total: float) -> None:
    """Tied samples enter the features' products with each other and, in the last row, with y."""
    for a in range(6):
        value = fitted.feature(a, place)
        sums[6, a] += total * value
        for b in range(a + 1):
            sums[a, b] += samples * value * fitted.feature(b, place)


@inlined
def _factorise(sums: Floats, factor: Floats) -> bool:
    """Cholesky's factor, with its diagonal inverted: 0 for a feature that adds nothing."""
    for a in range(6):
        for b in range(a + 1):
            rest = sums[a, b]
            for c in range(b):
                rest -= factor[a, c] * factor[b, c]
            if b < a:
                factor[a, b] = rest * factor[b, b]
            elif rest > DOUBTFUL * sums[0, 0]:
                factor[a, a] = 1 / np.sqrt(rest)
            elif rest < NOTHING * sums[0, 0]:
                factor[a, a] = 0.0
            else:
                return False
    return True


@kernel
def _fits_without_each(x: Floats, y: Floats) -> tuple[Floats, Ints]:
    """Samples x shapes: R² and its degrees of freedom. NaN where too many digits would be lost.

    Leaving a sample out moves those above it one rank down. So from one sample to the next, the
    sums of the least squares change by a single term, and all fits together take linear time.
    """
    n = len(x)
    r2, free = np.full((n, 3), np.nan), np.zeros((n, 3), np.int64)
    sums, factor = np.zeros((7, 6)), np.zeros((6, 6))
    overlaps, explained, used = np.zeros(6), np.zeros(6), np.zeros(6, np.int64)
    places = fitted.places_of(x) * (n / (n - 1))
    step = 1 / (n - 1)
    for i in range(n):
        _add(sums, places[i] - step, 1, y[i])
    start = stop = 0
    while start < n:
        total = 0.0
        while stop < n and x[stop] == x[start]:
            total += y[stop]
            stop += 1
        tied, own = stop - start, places[start] - step / 2
        _add(sums, places[start] - step, -tied, -total)
        _add(sums, own, tied - 1, total)
        precise = _factorise(sums, factor)
        for i in range(start, stop):
            squares = 1 - y[i] ** 2 * n / (n - 1)
            if not precise or squares < NEARLY_CONSTANT:
                continue
            for a in range(6):
                rest = sums[6, a] - y[i] * fitted.feature(a, own)
                for b in range(a):
                    rest -= factor[a, b] * overlaps[b]
                overlaps[a] = rest * factor[a, a]
                if a:
                    explained[a] = explained[a - 1] + overlaps[a] ** 2 / squares
                    used[a] = used[a - 1] + (1 if factor[a, a] else 0)
            ends = fitted.ENDS
            freedoms = fitted.freedoms_of((used[ends[0]], used[ends[1]], used[ends[2]]), n - 1)
            for shape in range(3):
                r2[i, shape], free[i, shape] = explained[ends[shape]], freedoms[shape]
        _add(sums, own, 1 - tied, -total)
        _add(sums, places[start], tied, total)
        start = stop
    return r2, free


@kernel
def _drop_hopeless(r2: Floats, free: Ints) -> None:
    """Take out a shape that at its best has less evidence than another at its worst."""
    n = len(r2)
    worst, best = np.full(3, -np.inf), np.full(3, np.inf)
    for shape in range(3):
        low = high = r2[0, shape]
        for i in range(n):
            if free[i, shape] != free[0, shape] or np.isnan(r2[i, shape]):
                return
            low, high = min(low, r2[i, shape]), max(high, r2[i, shape])
        if free[0, shape]:
            worst[shape] = fitted.evidence(low, shape, free[0, shape], n - 1)
            best[shape] = fitted.evidence(high, shape, free[0, shape], n - 1)
    for shape in range(3):
        if best[shape] < max(worst[0], worst[1], worst[2]):
            free[:, shape] = 0


@kernel
def _least_fitted(x: Floats, y: Floats, method: Method) -> float:
    n = len(x)
    least = informative_cod(x, y.copy(), method)
    if least <= 0:
        return 0.0
    r2, free = _fits_without_each(x, y)
    _drop_hopeless(r2, free)
    for i in range(n):
        if np.isnan(r2[i, 0]):
            rest_x, rest_y = np.empty(n - 1), np.empty(n - 1)
            for j in range(n - 1):
                rest_x[j], rest_y[j] = x[j if j < i else j + 1], y[j if j < i else j + 1]
            least = min(least, informative_cod(rest_x, rest_y, method))
            continue
        lowest = np.inf if free[i, 0] + free[i, 1] + free[i, 2] else 0.0
        for shape in range(3):
            if free[i, shape]:
                lowest = min(lowest, fitted.adjusted(r2[i, shape], free[i, shape], n - 1))
        if lowest < least:  # the evidence is dear, and mostly cannot matter
            least = min(least, fitted.best_shape((r2[i, 0], r2[i, 1], r2[i, 2]), free[i], n - 1)[1])
    return max(least, 0.0)


def robust_cod(pair: Floats, settings: CurveSettings) -> float:
    """The least of the CoD and all leave-one-out CoDs, for rows of predictor and target.

    A gene that becomes constant without a sample gives 0. NaN where the pair has no curve at all.
    """
    standardised = standardised_pair(pair)
    if standardised is None:
        return np.nan
    x, y = standardised
    least = _least_fitted if settings.fitted else _least_spline
    return least(x, y, method_of(settings))
