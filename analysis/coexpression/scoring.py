"""The CoD of pairs with gaps, ties and constant genes, in float64: every reported value."""

from typing import NamedTuple

import numpy as np

from analysis.coexpression import MIN_SAMPLES, fitted, spline
from analysis.kernels import kernel
from analysis.parallel import chunks, in_parallel
from models.arrays import Flags, Floats, Ints
from models.coexpression_settings import CurveSettings
from models.monitor import Monitor

# What either method takes from x alone. CoD-B: control ranges, first control points and weights.
# Fitted CoD: no ranges, degrees of freedom and the basis.
Predictor = tuple[Ints, Ints, Floats]


class Method(NamedTuple):
    """The settings as kernels take them."""

    fitted: bool
    interval: int  # M
    order: int  # k


class Scores(NamedTuple):
    """One entry a pair. CoD and r are NaN where it has too few samples."""

    unclipped: Floats
    r: Floats
    samples: Ints
    varies: Flags  # neither gene is constant

    @property
    def cod(self) -> Floats:
        return np.maximum(self.unclipped, 0)


def method_of(settings: CurveSettings) -> Method:
    return Method(fitted=settings.fitted, interval=settings.interval, order=settings.order)


@kernel
def standardise(values: Floats) -> bool:
    """Give the values mean 0 and length 1 in place. False, and no change, if they are constant."""
    mean = reach = 0.0
    for value in values:
        mean += value - values[0]
        reach = max(reach, abs(value - values[0]))
    if reach == 0:
        return False
    mean = values[0] + mean / len(values)
    length = 0.0
    for i in range(len(values)):
        values[i] = (values[i] - mean) / reach
        length += values[i] ** 2
    factor = 1 / np.sqrt(length)
    for i in range(len(values)):
        values[i] *= factor
    return True


@kernel
def predictor_of(x: Floats, method: Method) -> Predictor:
    if method.fitted:
        rows = fitted.basis(x)
        return np.empty((0, 2), np.int64), fitted.freedoms(rows), rows
    return spline.smoother(x, method.interval, method.order)


@kernel
def cod_given(predictor: Predictor, y: Floats) -> float:
    """Before negative values become 0, for a y of mean 0 and length 1."""
    ranges, first, weights = predictor
    if not len(ranges):
        _, free, rows = predictor
        return fitted.choose(rows, free, y)[1]
    predicted = spline.predict(first, weights, spline.control_values(y, ranges))
    return 1 - spline.squared_error(y, predicted)


@kernel
def informative_cod(x: Floats, y: Floats, method: Method) -> float:
    """The CoD of a part of the samples, where a constant gene shows no relation. It changes y."""
    if x[0] == x[-1] or not standardise(y):
        return 0.0
    return max(0.0, cod_given(predictor_of(x, method), y))


@kernel
def _score_pairs(values: Floats, pairs: Ints, orders: Ints, method: Method, out: Floats) -> None:
    """`pairs` has the predictor's row, the target's, and the predictor's row of `orders`."""
    all_x, all_y = np.empty(values.shape[1]), np.empty(values.shape[1])
    # One predictor often serves many targets in a row, so the last one solved is kept.
    solved_x = np.empty(values.shape[1])
    solved_n = 0
    predictor: Predictor = np.empty((0, 2), np.int64), np.empty(0, np.int64), np.empty((0, 0))
    for row in range(len(pairs)):
        n = 0
        same_x = True
        for i in orders[pairs[row, 2]]:
            all_x[n], all_y[n] = values[pairs[row, 0], i], values[pairs[row, 1], i]
            if not np.isnan(all_x[n] + all_y[n]):
                same_x &= all_x[n] == solved_x[n]
                n += 1
        x, y = all_x[:n], all_y[:n]
        cod = r = np.nan
        varies = False
        if n >= MIN_SAMPLES:
            if not standardise(y):
                cod = 1.0  # as published
            elif x[0] == x[-1]:
                cod = 0.0
            else:
                if not (same_x and n == solved_n):
                    predictor = predictor_of(x, method)
                    solved_n = n
                    for i in range(n):
                        solved_x[i] = x[i]
                cod = cod_given(predictor, y)
                varies = standardise(x)
                r = 0.0
                for i in range(n):
                    r += x[i] * y[i]
                r = min(1.0, max(-1.0, r))
        out[0, row] = cod
        out[1, row] = r
        out[2, row] = n
        out[3, row] = varies


def score(values: Floats, predictors: Ints, targets: Ints, settings: CurveSettings) -> Scores:
    """The CoD and Pearson's r of pairs of rows, each over the samples that have both genes.

    The CoD is CoD-B (Li et al. 2009, Eq. 3) or our fitted CoD, as the settings say. A constant
    target gives 1 and a constant predictor 0.
    """
    distinct, order_rows = np.unique(predictors, return_inverse=True)
    out = np.empty((4, len(predictors)))
    pairs = np.stack([predictors, targets, order_rows], axis=1, dtype=np.int64)
    values = np.require(values, np.float64, ["C", "W"])  # one type, so one compilation
    orders = np.argsort(values[distinct])
    _score_pairs(values, pairs, orders, method_of(settings), out)
    return Scores(unclipped=out[0], r=out[1], samples=out[2].astype(int), varies=out[3] > 0)


def score_many(
    values: Floats, predictors: Ints, targets: Ints, settings: CurveSettings, monitor: Monitor
) -> Scores:
    """As `score`, on all cores."""
    parts = chunks(len(predictors), 200_000 // values.shape[1]) or [slice(0)]
    scored = in_parallel(
        lambda part: score(values, predictors[part], targets[part], settings), parts, monitor
    )
    return Scores(*(np.concatenate(field) for field in zip(*scored, strict=True)))


def score_both_ways(pair: Floats, settings: CurveSettings) -> Scores:
    return score(pair, predictors=np.array([0, 1]), targets=np.array([1, 0]), settings=settings)


def sample_order(x: Floats, y: Floats) -> Ints:
    """The samples with both genes, in an order that does not depend on the file's columns."""
    order = np.lexsort((y, x))
    return order[~np.isnan(x + y)[order]]


def standardised_pair(pair: Floats) -> Floats | None:
    """Two rows in `sample_order`, each of mean 0 and length 1. None if there is no curve to fit."""
    both = np.ascontiguousarray(pair[:, sample_order(*pair)])
    if both.shape[1] >= MIN_SAMPLES and standardise(both[0]) and standardise(both[1]):
        return both
    return None
