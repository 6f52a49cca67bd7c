"""Which rows stand for the genes: no controls, transcripts summed, and one row for each name."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from analysis.parallel import chunks, in_parallel
from analysis.stats import moments
from models.arrays import Floats, Ints
from models.monitor import Monitor

Names = Sequence[str | None]  # for each row; empty if it has none, and None if it has several

# Of Affymetrix, of spike-in mixes, of NanoString, of Agilent, and of mass spectrometry's searches.
CONTROL = re.compile(
    r"AFFX-|ERCC[-_.]\d{5}|SIRV\d|(POS|NEG)_[A-H](\(|$)|DarkCorner|GE_BrightCorner|\([+-]\)"
    r"|NegativeControl|RC\d+$|ETG\d\d_|DCP_\d|(REV|CON)__"
)


def without_controls(ids: Sequence[str]) -> Ints:
    rows = np.flatnonzero([not CONTROL.match(name) for name in ids])
    return rows if 2 * len(rows) > len(ids) else np.arange(len(ids))  # or they are the subject


def summed(values: Floats, rows: Ints, names: Names) -> tuple[Floats, Ints]:
    """Rows of one name added up in the first of them, and the rows that then remain.

    A sum is a gap only where all its parts are.
    """
    totals = values.copy()
    first: dict[str, int] = {}
    remaining = []
    for row in rows.tolist():
        name = names[row]
        into = first.setdefault(name, row) if name else row
        if into == row:
            remaining.append(row)
        else:
            total = totals[into] + values[row]
            totals[into] = np.where(np.isnan(total), np.fmax(totals[into], values[row]), total)
    return totals, np.array(remaining)


def one_for_each_name(
    rows: Ints, names: Names, converted: Callable[[Ints], Floats], size: int, monitor: Monitor
) -> dict[str, int]:
    """Of several rows, that with the highest mean. They are converted `size` at a time."""
    named = [(row, name) for row in rows.tolist() if (name := names[row])]
    uses = Counter(name for _, name in named)
    shared = np.array([row for row, name in named if uses[name] > 1], dtype=np.intp)
    parts = chunks(len(shared), size)
    found = in_parallel(lambda part: moments(converted(shared[part]))[1], parts, monitor)
    means = np.concatenate([np.empty(0), *found]).round(12)
    mean = dict(zip(shared.tolist(), means.tolist(), strict=True))
    best: dict[str, int] = {}
    for row, name in named:
        if name not in best or mean[row] > mean[best[name]]:
            best[name] = row
    return best
