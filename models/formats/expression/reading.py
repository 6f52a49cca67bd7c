"""What every reader returns, and the tidying that they share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from models.arrays import Floats
from models.errors import InputError, count, name_list
from models.expression import Series, Source
from models.names import numbered
from models.samples import Sheet

SUMMARY_ROW = re.compile(
    r"(?i:total|sum|mean|average):?|__[a-z_]+|N_(unmapped|multimapping|noFeature|ambiguous)"
)


@dataclass(frozen=True)
class Reading:
    content: Source | Series
    sheet: Sheet = field(default_factory=Sheet)


def short_names(samples: Sequence[str]) -> list[str]:
    """Sample names without the folders that read counters leave in them."""
    paths = [re.split(r"[/\\]", name) for name in samples]
    if all(
        len(parts) > 1 and re.search(r"\.(bam|sam|cram|cel)$", parts[-1], re.I) for parts in paths
    ):
        for level in (-1, -2):
            if len({parts[level] for parts in paths}) == len(samples):
                return [
                    re.sub(r"\.(bam|sam|cram)$", "", parts[level], flags=re.I) for parts in paths
                ]
    return list(samples)


def tidy_source(
    ids: Sequence[str],
    samples: Sequence[str],
    values: Floats,
    symbols: Sequence[str] = (),
    notes: Sequence[str] = (),
    **facts: Any,
) -> Source:
    if not values.size:
        raise InputError("it holds no expression matrix: there are no rows of numbers.")
    notes = list(notes)
    given = [name or f"Sample {i + 1}" for i, name in enumerate(short_names(samples))]
    names = numbered(given)
    if repeats := [new for old, new in zip(given, names, strict=True) if old != new]:
        notes.append(f"Sample names that repeat were numbered: {name_list(repeats)}.")
    # Totals stand at the top or the bottom. Slicing them off copies nothing.
    start, stop = 0, len(ids)
    while start < stop - 1 and SUMMARY_ROW.fullmatch(ids[start]):
        start += 1
    while start < stop - 1 and SUMMARY_ROW.fullmatch(ids[stop - 1]):
        stop -= 1
    if totals := [*ids[:start], *ids[stop:]]:
        notes.append(f"Rows that are no genes were left out: {name_list(totals)}.")
    values = values[start:stop]
    if ids[start].endswith(".0"):  # ids that went through a column of floats
        ids = [re.sub(r"^(\d+)\.0$", r"\1", name) for name in ids]
    if infinite := np.count_nonzero(endless := np.isinf(values)):
        values[endless] = np.nan
        notes.append(f"{count(int(infinite), 'infinite value')} became gaps.")
    source = Source("", tuple(ids[start:stop]), tuple(names), values, tuple(symbols[start:stop]))
    return replace(source, notes=tuple(notes), **facts)
