"""Telling what a file's numbers are, and bringing them to the scale that is analysed."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from analysis.preparation.counts import expressed, log_cpm, tmm_factors
from models.arrays import Floats, Ints
from models.errors import InputError, count, name_list
from models.expression import Source
from models.monitor import Monitor
from models.recipe import Recipe

PROBE = re.compile(r".*_(at|st)|ILMN_\d+|A_\d+_P\d+")
HIGHEST_LOG = 32


@dataclass(frozen=True)
class Scaling:
    name: str
    rows: Ints  # those that remain
    convert: Callable[[Floats], Floats]
    account: str
    warning: str = ""


def _probe(values: Floats) -> Floats:
    sample = values[:: 1 + values.size // 200_000]
    return sample[~np.isnan(sample)]


def propose(source: Source) -> str:
    values = _probe(source.values)
    signal = values[values != 0]
    if not len(signal):
        return "log2"
    low, middle, high, top = np.quantile(signal, [0.05, 0.5, 0.95, 0.99])
    positive = signal.min() > 0
    if (top > HIGHEST_LOG and middle > 0) or (positive and signal.max() > 3 * HIGHEST_LOG):
        ids = source.ids[:: 1 + len(source.ids) // 50]
        array = source.kind.startswith("GEO") or 2 * sum(
            bool(PROBE.fullmatch(i)) for i in ids
        ) > len(ids)
        # Estimated counts, as from salmon or RSEM, are whole for the many genes with unique reads.
        whole = np.mean(signal == signal.round()) > 0.3
        return "counts" if positive and whole and not array else "take-log"
    if positive and signal.max() <= 1:
        return "linear"
    ratios = values.min() > 0 and 0.7 < middle < 1.4 and high - middle > 1.4 * (middle - low)
    return "take-log" if ratios else "log2"


def _counts(source: Source, columns: Ints, recipe: Recipe, monitor: Monitor) -> Scaling:
    counts = source.values if len(columns) == len(source.samples) else source.values[:, columns]
    if (counts < 0).any():
        raise InputError(
            f"{source.name} has negative values, so they are no counts. Choose another scale."
        )

    def libraries(values: Floats) -> Floats:
        sizes: Floats = values.sum(axis=0, where=~np.isnan(values))
        if empty := [source.samples[column] for column in columns[sizes <= 0]]:
            raise InputError(
                f"{name_list(empty)} in {source.name}: no reads in any expressed gene. Exclude such samples."
            )
        return sizes

    rows = np.flatnonzero(expressed(counts, libraries(counts), recipe.min_count))
    if not len(rows):
        raise InputError(
            f"No gene of {source.name} has {recipe.min_count} reads in enough samples."
        )
    counts = counts[rows]
    sizes = libraries(counts)
    factors = tmm_factors(counts, monitor)
    account = (
        f"RNA-seq counts. {count(len(source.ids) - len(rows), 'barely expressed row')} dropped; TMM "
        f"factors {factors.min():.2f} to {factors.max():.2f}; now log2 CPM."
    )
    return Scaling("counts", rows, lambda block: log_cpm(block, sizes * factors), account)


def scaling(source: Source, columns: Ints, recipe: Recipe, monitor: Monitor) -> Scaling:
    """Always from the values as read, so no change of mind can take the log twice."""
    proposed = propose(source)
    name = proposed if recipe.scale == "auto" else recipe.scale
    if name == "counts":
        return _counts(source, columns, recipe, monitor)
    rows = np.arange(len(source.ids))
    ends = (extreme.reduce(source.values, axis=None) for extreme in (np.fmin, np.fmax))
    span = " to ".join(f"{end:,.0f}" if abs(end) >= 1000 else f"{end:.3g}" for end in ends)
    if name == "take-log":
        warning = f"The values ({span}) look like logarithms already, and are being logged twice."
        account = f"Linear values, {span}. Took log2(x + 1)."
        if negative := np.count_nonzero(source.values < 0):
            account += f" {count(int(negative), 'negative value')} counted as 0."
        return Scaling(
            name,
            rows,
            lambda b: np.log2(np.maximum(b, 0) + 1),
            account,
            warning * (proposed == "log2"),
        )
    warning = f"The values ({span}) do not look like logarithms." * (
        name == "log2" and proposed in ("counts", "take-log")
    )
    account = f"{'Already log2' if name == 'log2' else 'Left linear'}, {span}."
    return Scaling(name, rows, unchanged, account, warning)


def unchanged(block: Floats) -> Floats:
    return block
