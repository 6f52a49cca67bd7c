"""What every reader returns, and the tidying that they share."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from models.arrays import Floats
from models.errors import InputError, count, name_list
from models.expression import Series, Source
from models.formats.expression import repeats
from models.names import numbered
from models.samples import Sheet

# Wherever they stand, since sorting a table moves them.
SUMMARY_ROW = re.compile(
    r"(?i:(grand |column |col)?(total|sum|mean|average)s?( (counts|reads))?:?|library.?size)"
    r"|X?__[A-Za-z_]+|N_(unmapped|multimapping|noFeature|ambiguous)|Unassigned_\w+"
    r"|_?(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
)
BINARY_FILE = re.compile(r"\.(bam|sam|cram|cel|raw|mzml|d|wiff)$", re.IGNORECASE)


@dataclass(frozen=True)
class Reading:
    content: Source | Series
    sheet: Sheet = field(default_factory=Sheet)
    beside: tuple[Path, ...] = ()  # files that lay among the samples' own, such as a sheet


def short_names(samples: Sequence[str]) -> list[str]:
    """Sample names without the folders that programs leave in them."""
    paths = [re.split(r"[/\\]", name) for name in samples]
    if all(len(parts) > 1 and BINARY_FILE.search(parts[-1]) for parts in paths):
        for level in (-1, -2):
            if len({parts[level] for parts in paths}) == len(samples):
                return [re.sub(r"(?i)\.(bam|sam|cram)$", "", parts[level]) for parts in paths]
    return list(samples)


def _without_summaries(ids: Sequence[str]) -> tuple[slice | list[int], list[str]]:
    """The rows of genes, as a slice if they can be, which copies nothing; and the others' names."""
    rows = [row for row, name in enumerate(ids) if not SUMMARY_ROW.fullmatch(name)]
    if len(rows) in (0, len(ids)):
        return slice(None), []
    others = [ids[row] for row in sorted(set(range(len(ids))).difference(rows))]
    unbroken = rows[-1] - rows[0] + 1 == len(rows)
    return slice(rows[0], rows[-1] + 1) if unbroken else rows, others


def _taken(texts: Sequence[str], rows: slice | list[int]) -> tuple[str, ...]:
    return tuple(texts[rows] if isinstance(rows, slice) else (texts[i] for i in rows))


def _with_repeats_settled(source: Source, given: list[str], merge: bool | None) -> Source:
    repeated = [name for name, uses in Counter(given).items() if uses > 1]
    if not repeated:
        return source
    if not (repeats.name_single_samples(given) if merge is None else merge):
        note = f"Names that repeat were taken for groups, and numbered: {name_list(repeated)}."
        return replace(source, notes=(*source.notes, note), repeats_merged=False)
    profile = source.profile
    counted = bool(len(profile.signal)) and profile.whole_share == 1 and 0 < profile.at(0) < 20
    names, values, how = repeats.merged(given, source.values, counted)
    note = f"Columns of one name were {how}, as repeats of one sample: {name_list(repeated)}."
    return replace(
        source,
        samples=tuple(names),
        values=values,
        notes=(*source.notes, note),
        repeats_merged=True,
    )


def column_names(samples: Sequence[str]) -> list[str]:
    return [name or f"Sample {i + 1}" for i, name in enumerate(short_names(samples))]


def samples_of_columns(source: Source, headings: Sequence[str]) -> Sequence[str]:
    """The sample that each of the file's columns became."""
    return column_names(headings) if source.repeats_merged else source.samples


def tidy_source(
    ids: Sequence[str],
    samples: Sequence[str],
    values: Floats,
    symbols: Sequence[str] = (),
    notes: Sequence[str] = (),
    merge_repeats: bool | None = None,
    **facts: Any,
) -> Source:
    if not values.size:
        raise InputError("it holds no expression matrix: there are no rows of numbers.")
    notes = list(notes)
    rows, totals = _without_summaries(ids)
    if totals:
        notes.append(f"Rows that are no genes were left out: {name_list(totals)}.")
    values = values[rows]
    ids = _taken(ids, rows)
    if ids[0].endswith(".0"):  # ids that went through a column of floats
        ids = tuple(re.sub(r"^(\d+)\.0$", r"\1", name) for name in ids)
    if infinite := np.count_nonzero(endless := np.isinf(values)):
        values[endless] = np.nan
        notes.append(f"{count(int(infinite), 'infinite value')} became gaps.")
    given = column_names(samples)
    source = Source(
        name="",
        ids=ids,
        samples=tuple(numbered(given)),
        values=values,
        symbols=_taken(symbols, rows) if symbols else (),
        notes=tuple(notes),
        **facts,
    )
    return _with_repeats_settled(source, given, merge_repeats)
