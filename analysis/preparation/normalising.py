"""Bringing samples to one level, and telling whether they are there already."""

from dataclasses import dataclass

import numpy as np

from analysis.parallel import chunks
from analysis.stats import midranks, moments
from models.arrays import Floats, thinned
from models.monitor import Monitor
from models.profile import quantile, row_medians

BOX = np.array([0.05, 0.25, 0.5, 0.75, 0.95])
JUDGED_GENES = 2000
FEWEST_GENES = 200  # fewer are a panel, chosen because they may all move one way
# Shifts are in log2, as the samples' root mean square.
TOLERATED_SHIFT = (0.07, 0.15)  # for quiet data, and for noisy
TOLERATED_WITH_EQUAL_TOTALS = 0.25
TOLERATED_LONE_SHIFT = 0.6  # of any one sample
TOLERATED_STRETCH = 0.1  # the SD of the logs of the samples' spreads


@dataclass(frozen=True)
class Normalised:
    values: Floats
    account: str
    method: str = ""  # for a paper; empty if nothing was done


def box(column: Floats) -> Floats:
    values = np.sort(column)
    present = np.count_nonzero(~np.isnan(values))
    if not present:
        return np.full(len(BOX), np.nan)
    return np.interp(BOX * (present - 1), np.arange(len(values)), values)


def boxes_before(values: Floats) -> Floats:
    """Each sample's box, from enough genes for a picture."""
    return np.array([box(column) for column in thinned(values, 4000).T])


def quantile_normalise(values: Floats, monitor: Monitor) -> None:
    """Give every sample the mean distribution, in place. Ties stay tied and gaps stay gaps."""
    grid = np.linspace(0, 1, len(values))
    present = [(column, ~np.isnan(column)) for column in values.T]
    present = [(column, rows) for column, rows in present if rows.sum() > 1]
    total = np.zeros(len(values))
    for column, rows in present:
        monitor.check()
        total += np.interp(grid, np.linspace(0, 1, rows.sum()), np.sort(column[rows]))
    for column, rows in present:
        monitor.check()
        column[rows] = np.interp(
            (midranks(column[rows]) - 1) / (rows.sum() - 1), grid, total / len(present)
        )


def _centred(levels: Floats) -> Floats:
    return np.nan_to_num(levels - quantile(levels, 0.5))


def _measured(values: Floats, floor: float | None) -> Floats:
    """The genes that say most about a sample's level: seen in most samples, and clear of the floor."""
    seen = np.count_nonzero(~np.isnan(values), axis=1)
    values = values[seen >= np.median(seen)]
    if floor is None:
        return values
    levels = row_medians(values)
    return values[levels >= np.median(levels)]


def steady_shifts(values: Floats) -> Floats:
    """Each sample's median distance from the genes' usual levels, in the steadier half of them.

    Genes that differ between groups would pull a plain median their way.
    """
    distances = values - row_medians(values)[:, None]
    shifts = _centred(row_medians(distances.T))
    for _ in range(3):
        variances = np.nan_to_num(moments(distances - shifts)[2], nan=np.inf)
        steady = np.argsort(variances, kind="stable")[: max(len(values) // 2, 1)]
        shifts = _centred(row_medians(distances[steady].T))
    return shifts


def _rms(shifts: Floats) -> float:
    return float(np.sqrt(np.mean(shifts**2)))


def _matter(shifts: Floats, noise: float, genes: int) -> bool:
    """Whether shifts of this size would show beside the genes' own variation."""
    by_chance = 2.5 / genes**0.5  # a few genes of a normalised array are not quite level
    tolerated = max(float(np.clip(noise / 4, *TOLERATED_SHIFT)), by_chance)
    lone = float(np.abs(shifts).max())
    return _rms(shifts) > tolerated or lone > max(TOLERATED_LONE_SHIFT, 1.5 * noise)


def _yardsticks(values: Floats, floor: float | None) -> list[Floats]:
    """What a lab may have made equal: the median, an upper quantile or the mean."""
    boxes = boxes_before(values)
    levels = [boxes[:, at] for at in (2, 3, 4) if floor is None or (boxes[:, at] > floor).all()]
    if floor is None:
        levels.append(moments(thinned(values, 4000).T)[1])
    return [_centred(level) for level in levels]


def _totals_are_equal(values: Floats) -> bool:
    """As those of TPM are."""
    totals = np.full(values.shape[1], 1e-300)
    for part in chunks(len(values), 2**19 // values.shape[1]):
        totals += np.nansum(np.exp2(np.minimum(values[part], 100)), axis=0)
    return _rms(_centred(np.log2(totals))) < 0.05


def _are_level(values: Floats, floor: float | None, shifts: Floats, noise: float) -> bool:
    if not _matter(shifts, noise, len(values)):
        return True
    if not all(_matter(level, noise, len(values)) for level in _yardsticks(values, floor)):
        return True
    # Equal totals are no help where a few genes take most of them.
    return _rms(shifts) < TOLERATED_WITH_EQUAL_TOTALS and _totals_are_equal(values)


def _shared_floor(values: Floats) -> float | None:
    """The lowest value, if many cells have it, as log2(0 + 1) or a threshold."""
    some = thinned(values, JUDGED_GENES)
    lowest = float(np.fmin.reduce(some, axis=None))
    return lowest if np.mean(some == lowest) > 0.01 and len(some) >= FEWEST_GENES else None


def _shifted(values: Floats, shifts: Floats, floor: float | None) -> Floats:
    """With a floor, the amounts above it are scaled, so that “not seen” stays one value."""
    if floor is None:
        return values - shifts
    amounts = np.maximum(np.exp2(np.minimum(values - floor, 1000)) - 1, 0)
    amounts /= np.exp2(shifts)
    return np.log2(amounts + 1) + floor


def _spreads_differ(judged: Floats, noise: float) -> bool:
    """Then no shift can make the samples alike."""
    if len(judged) < 500 or np.isnan(judged).mean() > 0.02:
        return False
    levels = row_medians(judged)
    if quantile(levels, 0.75) - quantile(levels, 0.25) < 2.5 * noise:
        return False  # among ratios, a sample's spread is how much it has changed
    boxes = boxes_before(judged)
    ranges = boxes[:, 4] - boxes[:, 2]
    return bool(ranges.min() > 0 and np.std(np.log(ranges)) > TOLERATED_STRETCH)


def _by_quantiles(values: Floats, monitor: Monitor) -> Normalised:
    values = values.copy()
    quantile_normalise(values, monitor)
    return Normalised(values, "Quantile-normalised.", "The samples were quantile-normalised.")


def _by_medians(values: Floats, linear: bool) -> Normalised:
    medians = row_medians(values.T)
    usual = np.mean(medians[~np.isnan(medians)])
    if linear and (medians > 0).all():
        values = values * (usual / medians)
    else:
        values = values - np.nan_to_num(medians - usual)
    return Normalised(values, "Medians made equal.", "The samples' medians were made equal.")


def _apart(shifts: Floats) -> str:
    return f"up to {np.exp2(np.ptp(shifts).clip(0, 99)):,.1f}-fold apart"


def _left_as_a_panel(values: Floats) -> Normalised:
    account = "Not normalised: so few genes may all move one way."
    if len(values) >= 10 and np.ptp(shifts := steady_shifts(values)) > 1:
        account += f" The samples lie {_apart(shifts)}. If that is loading, normalise by medians."
    return Normalised(values, account)


def _if_needed(values: Floats, floor: float | None, monitor: Monitor) -> Normalised:
    if len(values) < FEWEST_GENES:
        return _left_as_a_panel(values)
    if floor is None:
        floor = _shared_floor(values)
    judged = _measured(thinned(values, JUDGED_GENES), floor)
    shifts = steady_shifts(judged)
    variances = moments(judged - shifts)[2]
    as_they_are = Normalised(values, "The samples are normalised to each other already.")
    noise = quantile(variances, 0.5) ** 0.5
    if _are_level(values, floor, shifts, noise):
        return as_they_are
    apart = f"The samples lay {_apart(shifts)}."
    if _spreads_differ(judged, noise):
        result = _by_quantiles(values, monitor)
        if floor is not None:
            result.values[values == floor] = floor
        return Normalised(result.values, f"{apart} {result.account}", result.method)
    # In a list of chosen genes, most may have truly changed. The rest then agree as it is.
    if len(values) < JUDGED_GENES and np.mean(variances > 2 * moments(judged)[2]) > 0.15:
        return as_they_are
    return Normalised(
        _shifted(values, shifts, floor),
        f"{apart} Brought to one level by their steadiest genes.",
        "Each sample was scaled by its median ratio to the genes' medians, taken over the less "
        "variable half of the genes.",
    )


def normalised(
    values: Floats, choice: str, scale: str, floor: float | None, monitor: Monitor
) -> Normalised:
    if choice == "quantile":
        return _by_quantiles(values, monitor)
    if choice == "median":
        return _by_medians(values, linear=scale == "linear")
    if scale == "counts":
        return Normalised(values, "Normalised by TMM.")
    if choice == "none" or scale in ("linear", "z-scores") or values.shape[1] < 2:
        return Normalised(values, "Not normalised.")
    return _if_needed(values, floor, monitor)
