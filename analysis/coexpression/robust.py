"""Robust CoD: the least of the full CoD and the CoDs without each sample in turn."""

import numpy as np

from analysis.coexpression import spline
from analysis.coexpression.scoring import Method, informative_cod, method_of, standardised_pair
from analysis.kernels import kernel
from models.arrays import Floats, Ints
from models.coexpression_settings import CurveSettings

NEARLY_CONSTANT = 1e-4  # with less of y's sum of squares left, a subtraction would lose digits


@kernel
def _differ(a: Floats, b: Floats) -> bool:
    for i in range(len(a)):  # noqa: SIM110 (numba has no generators here)
        if a[i] != b[i]:
            return True
    return False


@kernel
def _least(x: Floats, y: Floats, method: Method) -> float:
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
        if method.fitted or rest_squares < NEARLY_CONSTANT or rest_x[0] == rest_x[-1]:
            least = min(least, informative_cod(rest_x, rest_y.copy(), method))
            continue
        ranges = spline.control_ranges(rest_x, interval, points)
        new_x, new_y = spline.control_values(rest_x, ranges), spline.control_values(rest_y, ranges)
        moved = _differ(new_x, control_x)
        if moved:
            first, weights = spline.solve(x, new_x, order, spline.EXACT)
        if moved or _differ(new_y, control_y):
            predicted = spline.predict(first, weights, new_y)
            error = spline.squared_error(y, predicted)
        control_x, control_y = new_x, new_y
        rest_error = error - (y[left_out] - predicted[left_out]) ** 2
        least = min(least, 1 - rest_error / rest_squares)
    return max(least, 0.0)


def robust_cod(pair: Floats, settings: CurveSettings) -> float:
    """The least of the CoD and all leave-one-out CoDs, for rows of predictor and target.

    A gene that becomes constant without a sample gives 0. NaN where the pair has no curve at all.
    """
    standardised = standardised_pair(pair)
    if standardised is None:
        return np.nan
    x, y = standardised
    return _least(x, y, method_of(settings))
