"""How a matrix's numbers are distributed, from a few thousand of its rows.

It is cheap and needs NumPy alone, since the window asks whether the data are counts.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.arrays import Flags, Floats, thinned

PROBED_ROWS = 2000
PROBED_SAMPLES = 40
HIGHEST_LOG = 50  # no log2 signal or Ct is higher
HIGHEST_USUAL_LOG = 34
WIDEST_LOG_STEP = 15  # no sample is this many log2 units from its gene's usual level
STAND_INS = (-99999, -9999, -999, -888, -666, -99, 999, 9999, 99999)


def row_medians(values: Floats) -> Floats:
    """As np.nanmedian along the rows, which is slow and warns of empty ones."""
    ordered = np.sort(values, axis=1)
    present = np.count_nonzero(~np.isnan(values), axis=1)
    rows = np.arange(len(values))
    return (ordered[rows, (present - 1) // 2] + ordered[rows, present // 2]) / 2


def quantile(values: Floats, share: float) -> float:
    """One of the values, without the gaps; NaN if there is none."""
    present = np.sort(values[~np.isnan(values)])
    return float(present[int(share * (len(present) - 1))]) if len(present) else np.nan


def extremes(values: Floats) -> tuple[float, float]:
    return float(np.fmin.reduce(values, axis=None)), float(np.fmax.reduce(values, axis=None))


def without_stand_ins(values: Floats) -> tuple[Floats, dict[int, int]]:
    """The values with gaps for numbers such as -999, and how often each of those came.

    Such a number is a value like any other if others lie near it.
    """
    low, high = extremes(values)
    found = {}
    for number in STAND_INS:
        if low <= number <= high and (cells := values == number).any():
            as_far_out = values <= number / 3 if number < 0 else values >= number / 3
            if np.isin(values[as_far_out], STAND_INS).all() and (number < 0 or cells.sum() > 1):
                found[number] = int(cells.sum())
                values = np.where(cells, np.nan, values)
    return values, found


@dataclass(frozen=True, eq=False)
class Profile:
    rows: int  # of the whole matrix
    whole_rows: Floats  # a few, with all their samples
    cells: Floats  # more rows, with a few of the samples

    @staticmethod
    def of(values: Floats) -> Profile:
        cells = thinned(thinned(values, PROBED_ROWS).T, PROBED_SAMPLES).T
        return Profile(len(values), thinned(values, 100), without_stand_ins(cells)[0])

    @cached_property
    def levels(self) -> Floats:
        """Each gene's usual value where it is seen. A mistyped cell cannot move it."""
        return row_medians(np.where(self.cells == 0, np.nan, self.cells))

    @cached_property
    def too_large_for_logs(self) -> bool:
        """One odd gene does not make it so, unless there are very few."""
        sizes = row_medians(np.where(self.cells == 0, np.nan, np.abs(self.cells)))
        return quantile(sizes, 0.99 if len(sizes) >= 10 else 1) > HIGHEST_LOG

    @cached_property
    def span(self) -> float:
        """From the weakest genes to the strongest."""
        return quantile(self.levels, 0.99) - quantile(self.levels, 0.01)

    def impossible_logs(self, values: Floats, levels: Floats) -> Flags:
        """The cells that cannot be logarithms among these, such as 678.8 for 6.788."""
        step = max(WIDEST_LOG_STEP, 2 * self.span)
        levels = levels[:, None]
        out_of_range = (np.abs(values) > HIGHEST_USUAL_LOG) | (values < levels / 4)
        far = (np.abs(values - levels) > step) & out_of_range | (np.abs(values) > 2 * HIGHEST_LOG)
        return far & (values != 0)

    @cached_property
    def seen(self) -> Floats:
        """The cells, with gaps for zeros and for what may be mistyped."""
        unseen = self.cells == 0
        if not self.too_large_for_logs:
            unseen |= self.impossible_logs(self.cells, self.levels)
        return np.where(unseen, np.nan, self.cells)

    @cached_property
    def signal(self) -> Floats:
        """All that is seen, in order."""
        return np.sort(self.seen[~np.isnan(self.seen)])

    def at(self, share: float) -> float:
        """A quantile of the signal."""
        return float(self.signal[int(share * (len(self.signal) - 1))])

    @cached_property
    def noises(self) -> Floats:
        """Each gene's SD, from neighbouring samples, so that groups that differ add little."""
        if self.seen.shape[1] < 2:
            return np.full(len(self.seen), np.nan)
        return row_medians(np.abs(np.diff(self.seen, axis=1))) / 0.954

    @cached_property
    def noise(self) -> float:
        """The usual gene's SD if these are logarithms, without what whole samples are shifted by."""
        steps = np.diff(self.seen, axis=1)
        if not steps.size:
            return np.nan
        return quantile(np.abs(steps - row_medians(steps.T)), 0.5) / 0.954

    @cached_property
    def skew(self) -> float:
        centred = self.signal - self.signal.mean()
        spread = centred.std()
        return float(np.mean((centred / spread) ** 3)) if spread else 0.0

    @cached_property
    def trend(self) -> tuple[float, float]:
        """Bounds on the slope of log SD against log level, in the stronger genes.

        It is near 1 for linear values, whose noise is in proportion, and near 0 for logarithms.
        """
        usable = np.flatnonzero((self.levels > 0) & (self.noises > 0))
        by_level = usable[np.argsort(self.levels[usable])]
        strong = by_level[-max(len(usable) * 3 // 10, 60) :]
        x = np.log(self.levels[strong])
        y = np.log(self.noises[strong])
        if len(x) < 5 or np.ptp(x) < 1e-6:
            return -np.inf, np.inf
        x -= x.mean()
        y -= y.mean()
        slope = x @ y / (x @ x)
        error = np.sqrt(np.sum((y - slope * x) ** 2) / (len(x) - 2) / (x @ x))
        return float(slope - 2.5 * error), float(slope + 2.5 * error)

    @cached_property
    def whole_share(self) -> float:
        return float(np.mean(self.signal == self.signal.round()))

    @cached_property
    def negative_share(self) -> float:
        return float(np.mean(self.signal < 0))

    @cached_property
    def depth_ratio(self) -> float:
        """The total of the deepest sample over that of the shallowest."""
        totals = np.nansum(self.cells, axis=0)
        return float(totals.max() / totals.min()) if totals.min() > 0 else np.inf
