"""A few predictors against every target at once, in float32. These values only make shortlists."""

import math
from typing import Any

import numpy as np

from analysis.coexpression import MIN_SAMPLES, fitted, spline
from analysis.coexpression.lanes import (
    WIDTH,
    aligned,
    any_reaches,
    less_product,
    load,
    spread,
    store,
)
from analysis.coexpression.scoring import method_of, predictor_of, score
from analysis.kernels import inlined, kernel
from analysis.parallel import chunks
from models.arrays import Floats, Ints
from models.coexpression_settings import CurveSettings
from models.monitor import Monitor

LEAST_TOTAL = 0.02  # with less of a target's sum of squares left, float32 loses too many digits


@inlined
def _tile_cods(
    tile: Floats,
    order: Ints,
    ranges: Ints,
    first: Ints,
    weights: Floats,
    floor: float,
    controls: Floats,
) -> Any:
    """CoD-B for each column of a tile. It stops once all have fallen below the floor."""
    for j in range(len(ranges)):
        low, high = ranges[j, 0], ranges[j, 1]
        if j == 0 or low != ranges[j - 1, 0]:
            mean = spread(0)
            minus_share = spread(-1 / (high - low))
            for tied in range(low, high):
                mean = less_product(mean, minus_share, load(tile, order[tied]))
        store(controls, j, mean)
    cod = spread(1)
    bar = spread(floor)
    i = 0
    while i < len(order) and any_reaches(cod, bar):
        # The usual four control points are written out, so that they stay in registers.
        at = first[i]
        c0 = load(controls, at)
        c1 = load(controls, at + 1)
        c2 = load(controls, at + 2)
        c3 = load(controls, at + 3)
        while i < len(order) and first[i] == at:
            miss = less_product(load(tile, order[i]), spread(weights[i, 0]), c0)
            miss = less_product(miss, spread(weights[i, 1]), c1)
            miss = less_product(miss, spread(weights[i, 2]), c2)
            miss = less_product(miss, spread(weights[i, 3]), c3)
            for a in range(4, weights.shape[1]):
                miss = less_product(miss, spread(weights[i, a]), load(controls, at + a))
            cod = less_product(cod, miss, miss)
            i += 1
    return cod


@kernel
def _spline_block(
    tiles: Floats,
    orders: Ints,
    sizes: Ints,
    ranges: Ints,
    first: Ints,
    weights: Floats,
    floor: float,
    controls: Floats,
    out: Floats,
) -> None:
    for tile in range(len(tiles)):  # outermost, so that a tile stays in the cache
        for p in range(len(orders)):
            order = orders[p, : sizes[p, 0]]
            tied = ranges[p, : sizes[p, 1]]
            cods = _tile_cods(tiles[tile], order, tied, first[p], weights[p], floor, controls)
            store(out[p], tile, cods)


@kernel
def _fitted_bounds(
    overlaps: Floats, stretch: Floats, totals: Floats, start: int, low: Floats, high: Floats
) -> None:
    """The least and the greatest adjusted R² of the three shapes: the chosen one lies between.

    `stretch` holds the factors by which the adjustment raises each shape's unexplained share.
    """
    one = np.float32(1)
    for p in range(len(stretch)):
        z = overlaps[5 * p : 5 * p + 5]
        total = totals[min(p, len(totals) - 1), start:]
        a, b, c = stretch[p, 0], stretch[p, 1], stretch[p, 2]
        row_low, row_high = low[p, start:], high[p, start:]
        for t in range(overlaps.shape[1]):
            inverse = one / total[t]
            line = one - z[0, t] * z[0, t] * inverse
            parabola = line - z[1, t] * z[1, t] * inverse
            curved = (
                parabola - (z[2, t] * z[2, t] + z[3, t] * z[3, t] + z[4, t] * z[4, t]) * inverse
            )
            line, parabola, curved = a * line, b * parabola, c * curved
            least, most = (line, parabola) if line < parabola else (parabola, line)
            row_low[t] = one - (most if most > curved else curved)
            row_high[t] = one - (least if least < curved else curved)


class Targets:
    """One group's genes, ready to be searched. The first `whole` of them have no gaps."""

    def __init__(
        self, values: Floats, whole: int, settings: CurveSettings, monitor: Monitor
    ) -> None:
        self.values = values
        self.whole = whole
        self.settings = settings
        samples = values.shape[1]
        padded = np.zeros((math.ceil(whole / WIDTH) * WIDTH, samples), np.float32)
        for part in chunks(whole, 2**20 // samples):
            monitor.check()
            centred = values[part] - values[part].mean(axis=1, keepdims=True)
            padded[part] = centred / np.linalg.norm(centred, axis=1, keepdims=True)
        padded[whole:] = padded[:1]  # padding that gives up as readily as a real gene
        self.flat = padded[:whole]
        if not settings.fitted:  # only CoD-B works on tiles
            self.tiles = aligned(len(padded) // WIDTH, samples)
            self.tiles[:] = padded.reshape(-1, WIDTH, samples).transpose(0, 2, 1)

    def _totals(self, x: Floats) -> Floats:
        """Each whole target's sum of squares over each predictor's samples; one row if they have all."""
        gaps = np.isnan(x)
        totals = np.ones((len(x) if gaps.any() else 1, self.whole), np.float32)
        for p in np.flatnonzero(gaps.any(axis=1)):
            lost = self.flat[:, gaps[p]]
            totals[p] -= (lost**2).sum(axis=1) + lost.sum(axis=1) ** 2 / np.count_nonzero(~gaps[p])
        return totals

    def _splines(
        self, x: Floats, totals: Floats, floor: float, monitor: Monitor, out: Floats
    ) -> None:
        orders = np.argsort(x)
        counts = np.count_nonzero(~np.isnan(x), axis=1)
        smoothers = [
            spline.smoother(x[p, orders[p, :count]], self.settings.interval, self.settings.order)
            for p, count in enumerate(counts)
        ]
        sizes = np.array([(len(first), len(ranges)) for ranges, first, _ in smoothers])
        most_weights = max(4, *(weights.shape[1] for _, _, weights in smoothers))
        all_ranges = np.zeros((len(x), sizes[:, 1].max(), 2), np.int64)
        all_first = np.zeros(x.shape, np.int64)
        all_weights = np.zeros((*x.shape, most_weights), np.float32)
        for p, (ranges, first, weights) in enumerate(smoothers):
            all_ranges[p, : len(ranges)] = ranges
            all_first[p, : len(first)] = first
            all_weights[p, : len(first), : weights.shape[1]] = weights
        monitor.check()
        _spline_block(
            tiles=self.tiles,
            orders=orders,
            sizes=sizes,
            ranges=all_ranges,
            first=all_first,
            weights=all_weights,
            floor=floor,
            controls=aligned(all_ranges.shape[1] + most_weights),
            out=out,
        )
        if len(totals) > 1 or counts[0] < x.shape[1]:  # a predictor has gaps
            out[:, : self.whole] = 1 - (1 - out[:, : self.whole]) / totals

    def _fits(self, x: Floats, totals: Floats, monitor: Monitor, low: Floats, high: Floats) -> None:
        bases = np.zeros((len(x), 5, x.shape[1]), np.float32)
        stretch = np.empty((len(x), 3), np.float32)
        for p, order in enumerate(np.argsort(x)):
            order = order[: np.count_nonzero(~np.isnan(x[p]))]
            _, free, rows = predictor_of(x[p, order], method_of(self.settings))
            richest_shape = np.flatnonzero(free)[-1]
            rows[fitted.ENDS[richest_shape] :] = 0
            bases[p][:, order] = rows
            stretch[p] = (len(order) - 1) / (len(order) - 1 - np.maximum.accumulate(free))
        for part in chunks(self.whole, 512):
            monitor.check()
            _fitted_bounds(
                overlaps=bases.reshape(-1, x.shape[1]) @ self.flat[part].T,
                stretch=stretch,
                totals=totals,
                start=part.start,
                low=low,
                high=high,
            )

    def r2(self, predictors: Ints, totals: Floats) -> Floats:
        x = self.values[predictors]
        centred = np.nan_to_num(x - np.nanmean(x, axis=1, keepdims=True))
        unit = (centred / np.linalg.norm(centred, axis=1, keepdims=True)).astype(np.float32)
        return (unit @ self.flat.T) ** 2 / totals

    def bounds(
        self, predictors: Ints, floor: float, less_r2: bool, monitor: Monitor
    ) -> tuple[Floats, Floats]:
        """Bounds on each CoD, or CoD minus R², that reaches the floor. They are not yet clipped at 0."""
        x = self.values[predictors]
        totals = self._totals(x)
        lost_digits = totals < LEAST_TOTAL  # the target varies mostly in the predictor's gaps
        totals[lost_digits] = 1
        if self.settings.fitted:
            low, high = np.empty((2, len(x), len(self.values)), np.float32)
            self._fits(x, totals, monitor, low, high)
        else:
            room = np.empty((len(x), len(self.values) + WIDTH), np.float32)  # for the last tile
            self._splines(x, totals, floor, monitor, room)
            low = high = room[:, :-WIDTH]
        if less_r2:
            r2 = self.r2(predictors, totals)
            high[:, : self.whole] = np.maximum(high[:, : self.whole], 0) - r2
        # A target's gaps move the control points and the ranks, so such pairs go one by one.
        if self.whole < len(self.values) or lost_digits.any():
            with_gaps = np.arange(self.whole, len(self.values))
            for p in range(len(x)):
                imprecise = np.flatnonzero(lost_digits[min(p, len(totals) - 1)])
                rest = np.append(imprecise, with_gaps)
                for part in chunks(len(rest), 500_000 // x.shape[1]):
                    monitor.check()
                    targets = rest[part]
                    predictor = np.full_like(targets, predictors[p])
                    scores = score(self.values, predictor, targets, self.settings, floor)
                    merit = scores.cod - scores.r**2 if less_r2 else scores.cod
                    low[p, targets] = high[p, targets] = np.where(scores.varies, merit, np.nan)
        return low, high


def searchable(values: Floats, monitor: Monitor) -> Ints:
    """Genes with three samples off their commonest value. Two that share one odd sample score 1."""
    usable = []
    for part in chunks(len(values), 2**20 // values.shape[1]):
        monitor.check()
        ordered = np.sort(values[part])
        present = np.count_nonzero(~np.isnan(ordered), axis=1)
        # A value that all but two samples share must be the third in order.
        common = np.count_nonzero(ordered == ordered[:, 2:3], axis=1)
        usable.append((present >= MIN_SAMPLES) & (present - common >= 3))
    return np.flatnonzero(np.concatenate(usable))
