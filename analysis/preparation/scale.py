"""Bringing a file's numbers to the scale that is analysed."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from analysis.preparation import counts
from analysis.preparation.normalising import boxes_before
from analysis.preparation.proposal import fitting_scales, propose
from analysis.stats import moments
from models.arrays import Floats, Ints, thinned
from models.errors import InputError, count, name_list
from models.expression import Input
from models.monitor import Monitor
from models.profile import Profile, extremes, quantile
from models.scales import SCALES, ScaleUnknown

NOISIER_AT_MOST = 1.5  # the weak genes than the strong, once logged


def unchanged(block: Floats) -> Floats:
    return block


# The scales that need nothing from the data: how each is converted, and what is said of it.
PLAIN: dict[str, tuple[Callable[[Floats], Floats], str]] = {
    "log2": (unchanged, "Already log2, {span}."),
    "log10": (lambda block: block * math.log2(10), "log10, {span}. Converted to log2."),
    "ln": (lambda block: block / math.log(2), "Natural logs, {span}. Converted to log2."),
    "ratios": (np.log2, "Ratios, {span}. Took log2(x)."),
    "ct": (np.negative, "qPCR cycles, {span}. Turned their sign, so that higher means more."),
    "z-scores": (unchanged, "Z-scores, {span}. They give no fold changes."),
    "linear": (unchanged, "Left linear, {span}."),
}


@dataclass(frozen=True, kw_only=True)
class Scaling:
    rows: Ints  # those that remain
    convert: Callable[[Floats], Floats]
    account: str
    formula: str = ""  # for the scale's sentence in the methods
    floor: float | None = None  # what 0 becomes
    before: Floats | None = None  # the samples' boxes, if converting normalises them


def _span(values: Floats) -> str:
    return " to ".join(
        f"{end:,.0f}" if abs(end) >= 1000 else f"{end:.3g}" for end in extremes(values)
    )


def scale_of(item: Input) -> str:
    proposal = fitting_scales(item)
    if len(proposal.scales) > 1:
        usual = _span(item.source.profile.signal)
        doubt = f"The values of {item.source.name} ({usual}) {proposal.doubt}."
        raise ScaleUnknown(doubt, proposal.scales)
    return proposal.scales[0]


def doubt_about(item: Input) -> str:
    """Where the user's choice of scale goes against the numbers."""
    if item.recipe.scale == "auto":
        return ""
    fitting = propose(item.source).scales
    span = _span(item.source.values)
    if item.recipe.scale in ("take-log", "ratios", "counts"):
        if all(SCALES[scale].logarithmic for scale in fitting):
            return f"The values ({span}) look like logarithms already, and are being logged twice."
    elif SCALES[item.recipe.scale].logarithmic and fitting in (("counts",), ("take-log",)):
        return f"The values ({span}) do not look like logarithms."
    return ""


def offset_for(profile: Profile) -> float:
    """The least power of ten, up to 1, under which weak genes are not much noisier than strong."""
    positive = profile.signal[profile.signal > 0]
    dwarf_one = quantile(positive, 0.05) >= 5 or quantile(positive, 0.25) >= 30
    if not len(positive) or profile.whole_share == 1 or dwarf_one:
        return 1.0
    cells = np.maximum(profile.cells, 0)
    least = math.floor(math.log10(quantile(positive, 0.01)))
    if not (cells == 0).any():
        least -= 1
    most = min(0, round(math.log10(quantile(positive, 0.75))))
    cells = cells[2 * np.count_nonzero(cells > 0, axis=1) > cells.shape[1]]
    cells = cells[np.argsort(moments(cells)[1])]
    third = len(cells) // 3
    for power in range(least, most):
        spreads = np.sqrt(moments(np.log2(cells + 10.0**power))[2])
        weak = quantile(spreads[:third], 0.5)
        strong = quantile(spreads[-third:], 0.5)
        if third < 10 or weak <= NOISIER_AT_MOST * strong:
            return 10.0**power
    return 10.0**most


def _logged(item: Input, values: Floats, rows: Ints) -> Scaling:
    offset = item.recipe.offset or offset_for(item.source.profile)
    account = f"Linear values, {_span(values)}. Took log2(x + {offset:g})."
    if negative := np.count_nonzero(values < 0):
        account += f" {count(int(negative), 'negative value')} counted as 0."
    return Scaling(
        rows=rows,
        convert=lambda block: np.log2(np.maximum(block, 0) + offset),
        account=account,
        formula=f"log2(max(x, 0) + {offset:g})",
        floor=math.log2(offset),
    )


def _counts(
    item: Input, values: Floats, rows: Ints, columns: Ints, smallest_group: int, monitor: Monitor
) -> Scaling:
    source = item.source
    fewest = item.recipe.min_count
    reads = values if (len(rows), len(columns)) == values.shape else values[np.ix_(rows, columns)]
    if (reads < 0).any():
        raise InputError(
            f"{source.name} has negative values, so they are no counts. Choose another scale."
        )

    def libraries(reads: Floats) -> Floats:
        sizes: Floats = reads.sum(axis=0, where=~np.isnan(reads))
        if empty := [source.samples[column] for column in columns[sizes <= 0]]:
            raise InputError(
                f"{name_list(empty)} in {source.name}: no reads in any expressed gene. Exclude such samples."
            )
        return sizes

    if item.recipe.gene_filter == "tenth" or not smallest_group:
        kept = counts.expressed_in_a_tenth(reads, libraries(reads), fewest)
        rule = f"for {fewest} reads in a tenth of the samples"
    else:
        group = min(smallest_group, len(columns))
        kept = counts.expressed_in_a_group(reads, libraries(reads), fewest, group)
        rule = f"as by edgeR's filterByExpr, for {fewest} reads in a group of {group}"
    if not kept.any():
        raise InputError(f"No gene of {source.name} has {fewest} reads in enough samples.")
    reads = reads[kept]
    sizes = libraries(reads)
    factors = counts.tmm_factors(reads, monitor)
    equal_sizes = np.full(len(sizes), np.mean(sizes * factors))
    return Scaling(
        rows=rows[kept],
        convert=lambda block: counts.log_cpm(block, sizes * factors),
        account=(
            f"RNA-seq counts. {count(len(rows) - len(reads), 'barely expressed row')} dropped, "
            f"{rule}; TMM factors {factors.min():.2f} to {factors.max():.2f}; now log2 CPM."
        ),
        formula=rule,
        before=boxes_before(counts.log_cpm(thinned(reads, 4000), equal_sizes)),
    )


def scaling(
    item: Input,
    scale: str,
    values: Floats,
    *,
    rows: Ints,
    columns: Ints,
    smallest_group: int,
    monitor: Monitor,
) -> Scaling:
    """For these rows and columns. Always from the values as read, so the log is never taken twice."""
    if scale == "counts":
        return _counts(item, values, rows, columns, smallest_group, monitor)
    if scale == "take-log":
        return _logged(item, values, rows)
    convert, account = PLAIN[scale]
    return Scaling(rows=rows, convert=convert, account=account.format(span=_span(values)))
