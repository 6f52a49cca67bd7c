"""Numbers that are no measurements become gaps: stand-ins, zeros for “not seen”, and slips."""

from dataclasses import dataclass

import numpy as np

from analysis.preparation.proposal import zeros_stand_apart
from models.arrays import Flags, Floats
from models.errors import count, name_list
from models.expression import Input, Source
from models.profile import HIGHEST_LOG, WIDEST_LOG_STEP, extremes, row_medians, without_stand_ins
from models.scales import SCALES

LAST_CYCLES = (35, 40, 45, 50)  # what cyclers write for a well that never rose
ROOM = 1.5  # times the highest ordinary logarithm
ROOM_BELOW = 5  # under the lowest
WIDEST_LINEAR_STEP = 50  # times the largest value of any other gene


@dataclass(frozen=True)
class Cleaned:
    values: Floats
    account: list[str]
    warning: str


def _zeros_are_gaps(item: Input, scale: str) -> bool:
    if scale == "ratios":
        return True  # 0 has no logarithm
    if item.recipe.zeros != "auto":
        return item.recipe.zeros == "gaps"
    if scale == "take-log" or SCALES[scale].logarithmic:
        return zeros_stand_apart(item.source, SCALES[scale].logarithmic)
    return False


def _slips_among_logs(source: Source, values: Floats) -> Flags | None:
    profile = source.profile
    if profile.too_large_for_logs or not len(profile.signal):
        return None  # they are logs by the user's word alone
    low, high = extremes(values)
    if high - low <= max(WIDEST_LOG_STEP, 2 * profile.span):
        return None
    tops = np.fmax.reduce(values, axis=1)
    wide = tops - np.fmin.reduce(values, axis=1) > WIDEST_LOG_STEP
    some = values[wide]
    far = profile.impossible_logs(some, row_medians(np.where(some == 0, np.nan, some)))
    # The end of a long tail is no slip: there must be empty room below.
    ordinary = max(np.fmax.reduce(cells, None, initial=0) for cells in (tops[~wide], some[~far]))
    for value in np.unique(some[far & (some > ordinary)]):
        if value > min(ROOM * ordinary, 2 * HIGHEST_LOG):
            break
        ordinary = value
    lowest = np.fmin.reduce(some[~far & (some != 0)], initial=profile.at(0))
    far &= (some > ordinary) | (some < lowest - ROOM_BELOW)
    if not far.any():
        return None
    odd = np.zeros(values.shape, bool)
    odd[wide] = far
    return odd


def _slips_among_amounts(values: Floats) -> Flags | None:
    """One cell that dwarfs the whole matrix."""
    if min(values.shape) < 4 or values.size < 200:
        return None
    tops = np.nan_to_num(np.fmax.reduce(values, axis=1))
    row = int(tops.argmax())
    runner_up = max(np.partition(tops, -2)[-2], np.sort(np.nan_to_num(values[row]))[-2])
    return values == tops[row] if 0 < WIDEST_LINEAR_STEP * runner_up < tops[row] else None


def _slips(source: Source, values: Floats, scale: str) -> Flags | None:
    if SCALES[scale].logarithmic:
        return _slips_among_logs(source, values)
    return None if scale == "z-scores" else _slips_among_amounts(values)


def _named(source: Source, values: Floats, odd: Flags) -> str:
    places = np.argwhere(odd)
    cells = [
        f"{values[row, column]:g} for {source.ids[row]} in {source.samples[column]}"
        for row, column in places[:4]
    ]
    more = f" and {len(places) - len(cells):,} more" if len(places) > len(cells) else ""
    return (
        f"{count(len(places), 'cell')} far from all other values, perhaps mistyped, left out: "
        f"{name_list(cells)}{more}."
    )


def cleaned(item: Input, scale: str) -> Cleaned:
    """The matrix is copied only if a cell changes."""
    source = item.source
    values, stand_ins = without_stand_ins(source.values)
    account = [f"{number} is a gap ({count(n, 'cell')})." for number, n in stand_ins.items()]

    def blank(cells: Flags, what: str) -> None:
        nonlocal values
        if number := int(np.count_nonzero(cells)):
            values = np.where(cells, np.nan, values)
            account.append(f"{what} is a gap ({count(number, 'cell')}).")

    if scale == "ratios":
        blank(values < 0, "A negative ratio")
    if _zeros_are_gaps(item, scale):
        blank(values == 0, "0")
    warning = ""
    if (odd := _slips(source, values, scale)) is not None and odd.any():
        warning = _named(source, values, odd)
        values = np.where(odd, np.nan, values)
    if scale == "ct" and (last := extremes(values)[1]) in LAST_CYCLES:
        blank(values == last, f"The last cycle, {last:g},")
    return Cleaned(values, account, warning)
