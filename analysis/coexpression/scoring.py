"""The CoD of pairs with gaps, ties and constant genes, in float64: every reported value."""

from typing import NamedTuple

import numpy as np

from analysis.coexpression import MIN_SAMPLES, fitted, spline
from analysis.kernels import kernel
from analysis.parallel import chunks, in_parallel
from models.arrays import Flags, Floats, Ints
from models.monitor import Monitor
from models.settings import CurveSettings

Method = tuple[bool, int, int]  # fitted or not, M and k: the settings as kernels take them
Predictor = tuple[Ints, Ints, Floats]  # what either method takes from x alone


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
    return settings.fitted, settings.interval, settings.order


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
    if method[0]:
        rows = fitted.basis(x)
        return np.empty((0, 2), np.int64), fitted.freedoms(rows), rows
    return spline.smoother(x, method[1], method[2])


@kernel
def cod_given(predictor: Predictor, y: Floats) -> float:
    """Before negative values become 0, for a y of mean 0 and length 1."""
    ranges, first, weights = predictor
    if not len(ranges):
        return fitted.choose(weights, first, y)[1]
    return 1 - spline.squared_error(
        y, spline.predict(first, weights, spline.control_values(y, ranges))
    )


@kernel
def informative_cod(x: Floats, y: Floats, method: Method) -> float:
    """The CoD of a part of the samples, where a constant gene shows no relation. It changes y."""
    if x[0] == x[-1] or not standardise(y):
        return 0.0
    return max(0.0, cod_given(predictor_of(x, method), y))


@kernel
def _score_pairs(
    values: Floats, pairs: Ints, orders: Ints, method: Method, floor: float, out: Floats
) -> None:
    """`pairs` has the predictor's row, the target's, and the predictor's row of `orders`."""
    all_x, all_y = np.empty(values.shape[1]), np.empty(values.shape[1])
    solved_x, solved = np.empty(values.shape[1]), 0
    predictor: Predictor = np.empty((0, 2), np.int64), np.empty(0, np.int64), np.empty((0, 0))
    for row in range(len(pairs)):
        n, same = 0, True
        for i in orders[pairs[row, 2]]:
            all_x[n], all_y[n] = values[pairs[row, 0], i], values[pairs[row, 1], i]
            if not np.isnan(all_x[n] + all_y[n]):
                same &= all_x[n] == solved_x[n]
                n += 1
        x, y = all_x[:n], all_y[:n]
        cod = r = np.nan
        varies = False
        if n >= MIN_SAMPLES:
            if not standardise(y):
                cod = 1.0  # as published
            elif x[0] == x[-1]:
                cod = 0.0
            elif (
                floor > 0
                and not method[0]
                and spline.falls_short(x, y, method[1], method[2], floor)
            ):
                cod, r, varies = 0.0, 0.0, True
            else:
                if not (same and n == solved):  # one predictor often serves many targets in a row
                    predictor, solved = predictor_of(x, method), n
                    for i in range(n):
                        solved_x[i] = x[i]
                cod, r, varies = cod_given(predictor, y), 0.0, standardise(x)
                for i in range(n):
                    r += x[i] * y[i]
                r = min(1.0, max(-1.0, r))
        out[0, row], out[1, row], out[2, row], out[3, row] = cod, r, n, varies


def score(
    values: Floats, predictors: Ints, targets: Ints, settings: CurveSettings, floor: float = 0
) -> Scores:
    """Score pairs of rows. A pair whose CoD lies below `floor` may be given 0."""
    rows, which = np.unique(predictors, return_inverse=True)
    out = np.empty((4, len(predictors)))
    pairs = np.stack([predictors, targets, which], axis=1, dtype=np.int64)
    values = np.require(values, np.float64, ["C", "W"])  # one type, so one compilation
    _score_pairs(values, pairs, np.argsort(values[rows]), method_of(settings), float(floor), out)
    return Scores(out[0], out[1], out[2].astype(int), out[3] > 0)


def score_many(
    values: Floats, predictors: Ints, targets: Ints, settings: CurveSettings, monitor: Monitor
) -> Scores:
    parts = chunks(len(predictors), 200_000 // values.shape[1]) or [slice(0)]
    found = in_parallel(
        lambda part: score(values, predictors[part], targets[part], settings), parts, monitor
    )
    return Scores(*map(np.concatenate, zip(*found, strict=True)))


def score_both_ways(pair: Floats, settings: CurveSettings) -> Scores:
    return score(pair, np.array([0, 1]), np.array([1, 0]), settings)


def sample_order(x: Floats, y: Floats) -> Ints:
    """The samples with both genes, in an order that does not depend on the file's columns."""
    order = np.lexsort((y, x))
    return order[~np.isnan(x + y)[order]]


def standardised_pair(pair: Floats) -> Floats | None:
    """Two rows in `sample_order`, each of mean 0 and length 1. None if there is no curve to fit."""
    both = np.ascontiguousarray(pair[:, sample_order(*pair)])
    return (
        both
        if both.shape[1] >= MIN_SAMPLES and standardise(both[0]) and standardise(both[1])
        else None
    )
