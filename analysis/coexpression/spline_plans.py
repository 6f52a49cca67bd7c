"""How CoD-B's curve is read at each sample of a predictor, whatever the target, in whole numbers.

The curve is a control height plus a share of each step to the next ones. A target that lacks g of
the predictor's samples has each control point up to g ranks further on. A spline's x rises with each
control point's, so every sample's place along the spline lies between its places for the two ends
of that range, and so does every share. The curve is read midway, and the half-range is the doubt.
"""

import math
from typing import NamedTuple

import numpy as np

from analysis.coexpression import MIN_SAMPLES, spline
from analysis.coexpression.lanes import GREATEST, entry, paired
from analysis.coexpression.spline_grid import fill_x, share_at, span_of, table_for
from analysis.kernels import inlined, kernel
from models.arrays import Floats, Ints

LARGEST = 8000  # of a target's values, so that twice a step between two of them fits
MOST_SHIFT = 4  # intervals; with more gaps the bound says nothing
EXACT_RUN, DOUBTFUL_RUN = 16, 6  # the most samples that are taken together, and share a doubt
USUAL_STEPS = 3  # those of k = 4
STRIDE = 2  # so few of the grid's places are looked at
# A reading's columns. From SHARES on, each step has its share and then its doubt.
SAMPLE, FIRST, ENDS_RUN, OUTSIDE, SHARES = range(5)
# A shape's columns.
INTERVAL, POINTS, FEWEST_GAPS, MOST_GAPS = range(4)


class Plans(NamedTuple):
    """A block of predictors, each for the targets whose gaps leave its spline one shape."""

    orders: Ints  # with the gaps last
    sizes: Ints  # the samples that each has
    ties: Ints  # predictors x 2 x ranks: the first and one past the last rank that ties with it
    shapes: Ints  # with no control points where nothing is known
    readings: Ints  # predictors x ranks x columns

    @staticmethod
    def room(x: Floats, order: int) -> Plans:
        count, samples = x.shape
        steps = max(min(order - 1, samples // 2), USUAL_STEPS)
        return Plans(
            orders=np.argsort(x),
            sizes=np.count_nonzero(~np.isnan(x), axis=1),
            ties=np.empty((count, 2, samples), np.int64),
            shapes=np.empty((count, 4), np.int64),
            readings=np.empty((count, samples, SHARES + 2 * steps), np.int32),
        )


@inlined
def _stored(number: float) -> int:
    return paired(min(int(number), GREATEST))


@kernel
def _read_exactly(x: Floats, interval: int, order: int, readings: Ints) -> None:
    _, first, weights = spline.smoother(x, interval, order)
    for i in range(len(x)):
        readings[i, FIRST] = first[i]
        share = 0.0
        for a in range(weights.shape[1] - 1, 0, -1):
            share += weights[i, a]
            readings[i, SHARES + 2 * a - 2] = _stored(share * 2**15 + 0.5)


@kernel
def _read_with_doubt(x: Floats, shape: Ints, taken: Floats, readings: Ints) -> None:
    n, order = len(x), taken.shape[1]
    interval, points, gaps = shape[INTERVAL], shape[POINTS], shape[MOST_GAPS]
    lowest, highest = np.empty(points), np.empty(points)
    for j in range(points - 1):
        lowest[j], highest[j] = x[j * interval], x[j * interval + gaps]
    lowest[-1], highest[-1] = x[n - 1 - gaps], x[n - 1]
    last = len(taken) // STRIDE
    least_x, most_x = np.empty(last + 1), np.empty(last + 1)
    fill_x(taken, lowest, STRIDE, least_x)
    fill_x(taken, highest, STRIDE, most_x)
    early = late = 0
    for i in range(n):
        while early < last and entry(most_x, early + 1) <= x[i]:
            early += 1
        while late < last and entry(least_x, late) < x[i]:
            late += 1
        # They cross where control points tie in x, and those have one height.
        start, stop = STRIDE * min(early, late), STRIDE * max(early, late)
        first = readings[i, FIRST] = span_of(taken, (start + stop) // 2)
        for a in range(1, order):
            least, most = share_at(taken, start, first + a), share_at(taken, stop, first + a)
            readings[i, SHARES + 2 * a - 2] = _stored((most + least) * 2**14 + 0.5)
            readings[i, SHARES + 2 * a - 1] = _stored((most - least) * 2**14 + 1)
        # So much of the weight may lie on other control points. The products are rounded down.
        outside = max(1 - share_at(taken, start, first), share_at(taken, stop, first + order))
        readings[i, OUTSIDE] = _stored(math.ceil(outside * 2 * LARGEST) + order)


@kernel
def _mark_runs(readings: Ints, longest: int) -> None:
    """A run's samples read the same steps. The first of them gets the greatest of their doubts."""
    start = 0
    for i in range(len(readings)):
        for column in range(OUTSIDE, readings.shape[1], 2):
            readings[start, column] = max(readings[start, column], readings[i, column])
        is_last = i + 1 == len(readings) or readings[i + 1, FIRST] != readings[i, FIRST]
        if is_last or i + 1 - start == longest:
            readings[i, ENDS_RUN] = 1
            start = i + 1


@inlined
def _find_ties(x: Floats, ties: Ints) -> None:
    n = len(x)
    for rank in range(n):
        tied = rank > 0 and x[rank] == x[rank - 1]
        ties[0, rank] = ties[0, rank - 1] if tied else rank
    for rank in range(n - 1, -1, -1):
        tied = rank < n - 1 and x[rank] == x[rank + 1]
        ties[1, rank] = ties[1, rank + 1] if tied else rank + 1


@kernel
def fill(plans: Plans, values: Floats, most_gaps: Ints, interval: int, order: int) -> None:
    """Each predictor's plan for up to so many gaps, and for as few as leave the same shape."""
    taken: Floats = np.empty((0, 0))
    sorted_x = np.empty(values.shape[1])
    for p in range(len(values)):
        n, gaps, shape = plans.sizes[p], most_gaps[p], plans.shapes[p]
        shape[POINTS] = 0
        shape[FEWEST_GAPS] = shape[MOST_GAPS] = gaps
        if gaps < 0 or n - gaps < MIN_SAMPLES:
            continue
        used = spline.shape(n - gaps, interval, order)
        while (
            shape[FEWEST_GAPS] and spline.shape(n - shape[FEWEST_GAPS] + 1, interval, order) == used
        ):
            shape[FEWEST_GAPS] -= 1
        if gaps > min(MOST_SHIFT * used[0], GREATEST):
            continue
        shape[INTERVAL], shape[POINTS] = used[0], used[2]
        x = sorted_x[:n]
        readings = plans.readings[p, :n]
        readings[:] = 0
        for rank in range(n):
            readings[rank, SAMPLE] = plans.orders[p, rank]
            x[rank] = values[p, plans.orders[p, rank]]
        _find_ties(x, plans.ties[p])
        if gaps:
            taken = table_for(used[2], used[1], taken)
            _read_with_doubt(x, shape, taken, readings)
        else:
            _read_exactly(x, interval, order, readings)
        _mark_runs(readings, DOUBTFUL_RUN if gaps else EXACT_RUN)
