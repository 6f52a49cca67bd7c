"""Telling what a file's numbers are, from their distribution and from what the file says.

The numbers decide between linear values and logarithms, since descriptions often speak of a later
analysis. The file's words choose among the scales that fit. Where several fit, the user is asked.
"""

import math
import re
from dataclasses import dataclass

import numpy as np

from models.arrays import thinned
from models.expression import Dataset, Input, Source
from models.profile import Profile

PROBE = re.compile(r".*_(at|st)|ILMN_\d+|A_\d+_P\d+")
FEWEST_GENES = 8  # to judge a distribution by
MOST_QPCR_GENES = 1000
BASES = {"log2": 2, "ln": math.e, "log10": 10}
TWO_DESCRIPTIONS = "are described in more than one way"
LINEAR_WORDS = {"counts", "per million", "intensities", "ratios"}


@dataclass(frozen=True)
class Proposal:
    scales: tuple[str, ...]  # those that fit
    doubt: str = ""  # why there are several


def _sure(scale: str) -> Proposal:
    return Proposal((scale,))


def _is_centred(profile: Profile) -> bool:
    """Taking off an array's background leaves up to a third of the values negative."""
    return profile.negative_share > 0.4


def _is_standardised(profile: Profile) -> bool:
    """Every gene, or every sample, has mean 0 and SD 1, too exactly for chance."""

    def standard(rows: np.ndarray, tolerance: float) -> bool:
        rows = rows[np.count_nonzero(~np.isnan(rows), axis=1) > 2]
        n = np.count_nonzero(~np.isnan(rows), axis=1)
        if len(rows) < 3:
            return False
        squares = np.nansum(rows**2, axis=1)
        by_n = np.abs(np.sqrt(squares / n) - 1)
        by_n_less_one = np.abs(np.sqrt(squares / (n - 1)) - 1)
        off = np.maximum(np.minimum(by_n, by_n_less_one), np.abs(np.nansum(rows, axis=1) / n))
        return bool(np.mean(off < tolerance) > 0.8)

    has_every_row = len(profile.cells) == profile.rows
    return standard(profile.whole_rows, 0.01) or (has_every_row and standard(profile.cells.T, 1e-3))


def _is_from_an_array(source: Source) -> bool:
    ids = thinned(source.ids, 50)
    has_probes = 2 * sum(bool(PROBE.fullmatch(name)) for name in ids) > len(ids)
    return has_probes or (source.kind.startswith("GEO") and "counts" not in source.hints)


def zeros_stand_apart(source: Source, logarithmic: bool) -> bool:
    """Whether 0 stands for “not measured”. A true 0 has small values beside it."""
    profile = source.profile
    rows_with_zeros = int((profile.cells == 0).any(axis=1).sum())
    if not len(profile.signal) or profile.negative_share:
        return False
    scattered = rows_with_zeros >= max(3, 0.05 * len(profile.cells))
    if logarithmic:
        outnumber_small_values = np.sum(profile.cells == 0) > 3 * np.sum(profile.signal <= 2)
        cut_off = profile.at(0.01) > 2 and bool(outnumber_small_values)
        return profile.at(0.01) > 10 or (scattered and cut_off)
    spectrometry = "intensities" in source.hints or profile.at(0.5) > 1e4
    return profile.at(0.01) >= 20 and (scattered or spectrometry)


def _are_counts(source: Source) -> bool:
    profile = source.profile
    if profile.negative_share or _is_from_an_array(source):
        return False
    stated = LINEAR_WORDS.intersection(source.hints)
    if stated == {"counts"}:
        return profile.whole_share > 0.3 or profile.at(0.5) > 20
    has_zeros = (profile.cells == 0).any()
    if profile.at(0.5) > 1e5 or (has_zeros and zeros_stand_apart(source, logarithmic=False)):
        return False  # a mass spectrometer's intensities
    if stated and "counts" not in stated:
        return False
    # Estimated counts, as from salmon or RSEM, are whole for the many genes with unique reads.
    if profile.whole_share > 0.3:
        return True
    complete = not np.isnan(profile.cells).any()
    return complete and profile.rows >= 200 and profile.at(0.5) > 30 and profile.depth_ratio > 1.3


def _has_floor(profile: Profile) -> bool:
    """As the logs of GC-RMA do, and of any values that were raised to a threshold."""
    return profile.whole_share < 1 and profile.at(0.25) < 1.05 * profile.at(0.01)


def _are_ratios(source: Source) -> bool:
    """Positive values around 1, in nearly every gene."""
    profile = source.profile
    if profile.negative_share or _has_floor(profile):
        return False
    low, middle, high = (profile.at(share) for share in (0.02, 0.5, 0.98))
    rises_further_than_it_falls = high - middle > 1.15 * (middle - low)
    fold = (
        1.6 if np.mean(profile.cells == 0) > 0.02 else 3
    )  # FPKM have zeros, and may be near 1 too
    near_one = np.mean((profile.levels > 1 / fold) & (profile.levels < fold)) > 0.6
    likely = rises_further_than_it_falls or "ratios" in source.hints or abs(middle - 1) < 0.03
    return bool(0.7 < middle < 1.4 and near_one and likely and high > 1)


def _linear(source: Source) -> Proposal:
    if _are_counts(source):
        return _sure("counts")
    return _sure("ratios" if _are_ratios(source) else "take-log")


def _looks_linear(profile: Profile) -> bool | None:
    """Whether small positive values have a long tail and noise in proportion. None is in between."""
    least_slope, greatest_slope = profile.trend
    in_proportion = least_slope > 0.5 and greatest_slope > 0.75
    if in_proportion and profile.skew > (2.3 if _has_floor(profile) else 1.5):
        return True
    if profile.rows < FEWEST_GENES or _has_floor(profile):
        return False
    if profile.whole_share == 1 and profile.at(0.1) == 1 and profile.skew > 0.5:
        return True  # shallow counts
    # Logs of arrays get noisier as they rise from their floor, but start well above 0.
    if profile.at(0.01) > profile.at(0.99) / 8 or greatest_slope < 0.75:
        return False
    if profile.skew > 3 and least_slope > 0.2:
        return True
    return None if in_proportion or profile.skew > 1.4 else False


def _base_of_logged_counts(profile: Profile) -> str | None:
    """log(count + 1) gives itself away: its small values are the logs of whole numbers."""
    if profile.negative_share:
        return None
    smallest = np.unique(profile.signal)
    for scale, base in BASES.items():
        numbers = base ** smallest[smallest < math.log(20, base)]
        if len(set(numbers.round())) >= 6 and np.allclose(numbers, numbers.round(), rtol=0.006):
            return scale
    return None


def _could_be_ct(profile: Profile) -> bool:
    in_range = profile.at(0.01) > 5 and 15 < profile.at(0.5) < 40
    return in_range and profile.rows <= MOST_QPCR_GENES


def _could_be_log10(profile: Profile) -> bool:
    """Genes span three to five orders of magnitude: as log2, that would be too narrow."""
    if profile.rows < FEWEST_GENES or _is_centred(profile) or profile.span < 6 * profile.noise:
        return False
    if profile.at(0.99) < 5.5:
        return profile.noise < 0.3
    widest = 5.5 if profile.rows >= 100 else 3.5
    return profile.rows >= 40 and profile.span < widest and profile.noise < 0.16


def _stated_logs(source: Source) -> tuple[str, ...]:
    """The logarithms that the file names, and that its numbers allow."""
    profile = source.profile
    width = profile.at(0.99) - profile.at(0.01)
    fits = {
        "log2": True,
        "ln": width < 16,
        "log10": width < 7 and profile.at(0.99) < 13,
        "ct": _could_be_ct(profile),
    }
    return tuple(scale for scale, fitting in fits.items() if fitting and scale in source.hints)


def _logarithm(source: Source) -> Proposal:
    profile = source.profile
    if base := _base_of_logged_counts(profile):
        return _sure(base)
    # A ΔCt is written with either sign.
    of_qpcr = profile.rows <= MOST_QPCR_GENES and not {"qpcr", "ct"}.isdisjoint(source.hints)
    if stated := _stated_logs(source):
        return Proposal(stated, TWO_DESCRIPTIONS)
    if of_qpcr or (_could_be_ct(profile) and "intensities" not in source.hints):
        return Proposal(
            ("ct", "log2"), "could be qPCR cycles or logarithms, which run opposite ways"
        )
    if _could_be_log10(profile):
        return Proposal(("log10", "ln", "log2"), "are logarithms, but vary too little for log2")
    return _sure("log2")


def _small_positive(source: Source) -> Proposal:
    profile = source.profile
    stated_logs = _stated_logs(source)
    linear = _looks_linear(profile)
    said_to_be_ratios = "ratios" in source.hints and not stated_logs
    unlike_logs = said_to_be_ratios or profile.trend[0] > 0.3 or not _could_be_log10(profile)
    if _are_ratios(source) and unlike_logs:
        linear = True
    if linear is None and (stated_logs or LINEAR_WORDS.intersection(source.hints)):
        linear = not stated_logs
    if linear is None or (linear and stated_logs):
        logs = stated_logs or ("log2",)
        return Proposal(("take-log", *logs), "could be small amounts or their logarithms")
    if linear:
        return _linear(source)
    if profile.at(1) <= 1 and not stated_logs:
        return _sure("linear")  # proportions
    if _are_ratios(source) and not stated_logs:
        return Proposal(("ratios", "log10", "log2"), "could be ratios or logarithms")
    return _logarithm(source)


def propose(source: Source) -> Proposal:
    profile = source.profile
    if not len(profile.signal) or profile.at(0) == profile.at(1):
        return _sure("log2")
    if "unprocessed" in source.hints and not profile.negative_share:
        return _sure("counts" if "counts" in source.hints else "take-log")
    if _is_standardised(profile):
        return _sure("z-scores")
    if "z-scores" in source.hints and profile.negative_share > 0.3:
        also_log2 = "log2" in source.hints
        return Proposal(("z-scores", "log2") if also_log2 else ("z-scores",), TWO_DESCRIPTIONS)
    wider_than_logs = profile.at(0.95) - profile.at(0.05) > 30
    if _is_centred(profile) and (profile.too_large_for_logs or wider_than_logs):
        doubt = "are too large for logarithms, but about half are negative"
        return Proposal(("z-scores", "take-log"), doubt)
    if profile.too_large_for_logs:
        return _linear(source)
    if profile.negative_share > 0.01 and profile.skew < 3:
        return _logarithm(source)
    return _small_positive(source)


def fitting_scales(item: Input) -> Proposal:
    return propose(item.source) if item.recipe.scale == "auto" else _sure(item.recipe.scale)


def filters_by_group(dataset: Dataset) -> bool:
    """Whether the groups' sizes bear on the preparation, as they do for counts."""
    return any(
        item.recipe.gene_filter == "groups" and fitting_scales(item).scales == ("counts",)
        for item in dataset.inputs
    )
