"""A few predictors against every target at once. These bounds on the CoD only make shortlists."""

import numpy as np

from analysis.coexpression import MIN_SAMPLES, fitted
from analysis.coexpression.scoring import method_of, predictor_of
from analysis.coexpression.spline_bounds import Tiles, spline_bounds
from analysis.coexpression.spline_grid import may_reach
from analysis.kernels import kernel
from analysis.parallel import chunks
from models.arrays import Flags, Floats, Ints
from models.coexpression_settings import CurveSettings
from models.monitor import Monitor

LEAST_TOTAL = 0.02  # with less of a target's sum of squares left, float32 loses too many digits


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
        self.gaps = np.isnan(values)
        self.flat = np.empty(values.shape, np.float32)  # of length 1, with 0 at a gap
        for part in chunks(len(values), 2**20 // samples):
            monitor.check()
            centred = values[part] - np.nanmean(values[part], axis=1, keepdims=True)
            centred[self.gaps[part]] = 0
            self.flat[part] = centred / np.linalg.norm(centred, axis=1, keepdims=True)
        self.present = samples - np.count_nonzero(self.gaps, axis=1)
        if not settings.fitted:
            self.tiles = Tiles.of(self.flat, self.gaps, monitor)

    def _totals(self, predictors: Ints) -> Floats:
        """Each target's sum of squares over each predictor's samples; one row if they have all.

        For a target with gaps it is a lower bound.
        """
        gaps = self.gaps[predictors]
        totals = np.ones((len(gaps) if gaps.any() else 1, len(self.flat)), np.float32)
        for p in np.flatnonzero(gaps.any(axis=1)):
            lost = self.flat[:, gaps[p]]
            shared = np.maximum(self.present - lost.shape[1], 1)
            totals[p] -= (lost**2).sum(axis=1) + lost.sum(axis=1) ** 2 / shared
        return totals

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

    def _less_r2(self, predictors: Ints, totals: Floats, high: Floats) -> None:
        """R² counts as 0 where the target has gaps, or too few digits are left."""
        np.maximum(high, 0, out=high)
        totals = totals[:, : self.whole]
        squares = (self.flat[predictors] @ self.flat[: self.whole].T) ** 2
        high[:, : self.whole] -= squares / np.where(totals < LEAST_TOTAL, np.inf, totals)

    def _of_splines(
        self, predictors: Ints, floor: float, both: bool, monitor: Monitor
    ) -> tuple[Floats, Floats]:
        high, worst = spline_bounds(
            self.tiles,
            self.values[predictors],
            interval=self.settings.interval,
            order=self.settings.order,
            floor=floor,
            both=both,
            monitor=monitor,
        )
        genes = len(self.values)
        if not both:
            return worst, high[:, :genes]
        totals = self._totals(predictors)
        low = 1 - worst[:, :genes] / np.maximum(totals, LEAST_TOTAL)
        return np.where(totals < LEAST_TOTAL, 0, low), high[:, :genes]

    def _of_fits(self, predictors: Ints, monitor: Monitor) -> tuple[Floats, Floats]:
        totals = self._totals(predictors)
        low = np.zeros((len(predictors), len(self.values)), np.float32)
        high = np.ones_like(low)  # a target's gaps move the ranks, so nothing is known of it
        self._fits(self.values[predictors], np.maximum(totals, LEAST_TOTAL), monitor, low, high)
        if (lost_digits := totals < LEAST_TOTAL).any():  # it varies mostly in the predictor's gaps
            low[lost_digits] = 0
            high[lost_digits] = 1
        return low, high

    def bounds(
        self, predictors: Ints, floor: float, by: str, monitor: Monitor
    ) -> tuple[Floats, Floats]:
        """Bounds on each CoD, or CoD minus R², that reaches the floor. They are not yet clipped at 0.

        Only a scan by difference can count on the lower one.
        """
        if self.settings.fitted:
            low, high = self._of_fits(predictors, monitor)
        else:
            low, high = self._of_splines(predictors, floor, by == "difference", monitor)
        if by == "nonlinear":
            self._less_r2(predictors, self._totals(predictors), high)
        return low, high

    def may_reach(self, predictors: Ints, targets: Ints, floor: float) -> Flags:
        """A closer look at the CoD-B of targets with gaps, whose bounds are wide."""
        possible = np.ones(len(targets), bool)
        gappy = np.flatnonzero(targets >= self.whole)
        if self.settings.fitted or floor <= 0 or not len(gappy):
            return possible
        distinct, order_rows = np.unique(predictors[gappy], return_inverse=True)
        possible[gappy] = may_reach(
            values=self.values,
            pairs=np.stack([predictors[gappy], targets[gappy], order_rows], axis=1),
            orders=np.argsort(self.values[distinct]),
            interval=self.settings.interval,
            order=self.settings.order,
            floor=floor,
        )
        return possible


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
