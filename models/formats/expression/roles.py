"""Which of a table's columns of numbers are samples. Each test names those that are not."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from models.arrays import Floats
from models.formats.expression import headings
from models.formats.expression.head import Head
from models.formats.expression.measures import MEASURES, measures_of_samples
from models.formats.expression.numbers import is_number
from models.names import match_name
from models.profile import row_medians, without_stand_ins

Named = dict[int, str]  # columns, each with the name that it would have as a sample

# Words that make a column a summary wherever they stand, and words that are also samples' names.
SUMMARY = re.compile(r"mean|means|average|avg|median|stdev|stddev|stderr|variance|basemean\w*")
DOUBTFUL = re.compile(
    r"total|totals|sum|sums|sd|sds|se|sem|std|var|vars|cv|min|max|ids?|length|start|end|fc|ratio"
    r"|score|rank|diff|difference|number|percent|pct|position|chr|chromosome|vs|coverage"
)
NUMBERED = re.compile(r"\d[\W_]*(min)?$", re.IGNORECASE)  # as a replicate or a time is
MOST_ODD = 30  # columns whose numbers are looked into
FEWEST_ROWS = 10


@dataclass
class Samples:
    named: Named
    aside: dict[int, str] = field(default_factory=dict)  # the others, each with the reason
    measures: tuple[str, ...] = ()
    measure: str = ""

    def leave_out(self, columns: list[int], reason: str) -> None:
        for column in columns:
            del self.named[column]
            self.aside[column] = reason


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name).lower())


def _series(name: str) -> str:
    """What replicates share: the name without its numbering. Empty if it has none."""
    if headings.SAMPLE_ID.fullmatch(name):
        return "#"
    stem = re.sub(r"\d+|(?<=[\W_])[A-Fa-f]$", "#", name)
    return stem if "#" in stem else ""


def _odd_names(named: Named) -> list[int]:
    """The columns that belong to no numbered series, and do not repeat."""
    series = {column: _series(name) or name for column, name in named.items()}
    sizes = Counter(series.values())
    return [column for column, name in series.items() if sizes[name] == 1 and name != "#"]


def _suspects(named: Named) -> list[int]:
    """Odd names among regular ones; or else those without a digit at either end of the table."""
    odd = _odd_names(named)
    if 2 * len(odd) <= len(named):
        return odd[:MOST_ODD]
    ends = {*list(named)[:3], *list(named)[-3:]}
    return [column for column in odd if column in ends and not re.search(r"\d", named[column])]


def _named_as_summaries(head: Head, named: Named) -> list[int]:
    words = {column: _words(name) for column, name in named.items()}
    sure = [column for column, own in words.items() if any(map(SUMMARY.fullmatch, own))]
    if len(named) - len(sure) < 2:
        return []  # they are all that there is
    odd = set(_odd_names(named))
    subjects = [[word for word in words[column] if not SUMMARY.fullmatch(word)] for column in sure]
    doubtful = []
    for column, own in words.items():
        rest = [word for word in own if not DOUBTFUL.fullmatch(word)]
        if column in sure or rest == own:
            continue
        if rest in subjects:  # ctrl_sd beside ctrl_mean
            sure.append(column)
        elif column in odd and not NUMBERED.search(named[column]):
            doubtful.append(column)
    few = 2 * len(doubtful) < len(named) - len(sure)
    return sure + doubtful if few else sure


def _second_block(head: Head, named: Named) -> list[int]:
    """The same names again, with other numbers: fractions after counts, or their logarithms."""
    names = set(named.values())
    places: dict[str, list[int]] = {}
    for column, name in named.items():
        first = re.sub(r"\.1$|\.\.\.\d+$", "", name)  # as R makes names unique
        places.setdefault(first if first in names or "..." in name else name, []).append(column)
    if len(places) < 2 or any(len(columns) != 2 for columns in places.values()):
        return []
    early, late = map(list, zip(*places.values(), strict=True))
    blocks = [head.values(columns[:40]) for columns in (early, late)]
    whole = [np.array_equal(block, block.round(), equal_nan=True) for block in blocks]
    if whole[0] != whole[1]:
        return late if whole[0] else early
    sizes = sorted(np.nansum(np.abs(block)) for block in blocks)
    return late if sizes[1] > 4 * sizes[0] else []


def _without_numbers(head: Head, named: Named) -> list[int]:
    """Blank so far, or with words among the numbers, as a column of chromosomes has."""
    suspects = _suspects(named)

    def words(column: int) -> int:
        return sum(not is_number(cell) for cell in head.given(column))

    if not suspects or all(words(column) for column in list(named)[:10]):
        return []
    return [column for column in suspects if words(column) > 1 or not head.given(column)]


def _summarises(own: Floats, others: Floats) -> bool:
    """Whether a column is the sum, the mean or the SD of others, but for rounding."""
    complete = ~np.isnan(own) & (np.count_nonzero(~np.isnan(others), axis=1) > 1)
    # 0, or the last cycle of qPCR, may stand for a gap.
    measured = complete & ~np.isin(others, (0, 40)).any(axis=1)
    rows = measured if measured.sum() > FEWEST_ROWS else complete
    own = own[rows]
    others = others[rows]
    if not len(own):
        return False
    spreads = np.nanstd(others, axis=1, ddof=1)
    sizes = row_medians(np.abs(others))
    telling = (spreads > 1e-9) & (sizes >= np.median(sizes))  # small numbers lose more in rounding
    if telling.sum() <= FEWEST_ROWS / 2:
        return False
    for summary in (np.nansum(others, axis=1), np.nanmean(others, axis=1), spreads):
        close = np.abs(own - summary) <= 0.05 * spreads + 6e-4 * np.abs(summary)
        if close[telling].mean() >= 0.6:
            return True
    return False


def _computed_from_others(head: Head, named: Named) -> list[int]:
    suspects = _suspects(named)
    if not suspects or not 3 < len(named) < 3000:
        return []
    values = dict(zip(named, without_stand_ins(head.values(list(named)))[0].T, strict=True))
    regular = [column for column in named if column not in suspects]
    series: dict[str, list[int]] = {}
    for column in regular:
        series.setdefault(_series(named[column]), []).append(column)
    groups = [regular, *list(series.values())[:MOST_ODD]]
    found: list[int] = []
    for suspect in reversed(suspects):
        rest = [column for column in named if column != suspect and column not in found]
        for group in (rest, *groups):
            if len(group) > 1 and _summarises(
                values[suspect], np.array([values[c] for c in group]).T
            ):
                found.append(suspect)
                break
    return found


def _agreement(one: Floats, other: Floats) -> float:
    """Their correlation on a log-like scale; 0 if either is constant."""
    both = ~np.isnan(one + other) & (one != 0)  # 0 may stand for a gap
    x, y = np.arcsinh(one[both]), np.arcsinh(other[both])
    if both.sum() < FEWEST_ROWS or np.ptp(x) < 1e-9 or np.ptp(y) < 1e-9:
        return 0
    return float(np.corrcoef(x, y)[0, 1])


def _unlike_the_samples(head: Head, named: Named) -> list[int]:
    """Whole numbers under an odd name, among fractions or with no bearing on the genes' levels."""
    suspects = _suspects(named)
    regular = [column for column in named if column not in suspects][:40]
    if not suspects or len(regular) < 2 or len(head.probe) < FEWEST_ROWS:
        return []
    samples = without_stand_ins(head.values(regular))[0]
    levels = row_medians(samples)
    samples_agree = np.median([_agreement(sample, levels) for sample in samples.T]) > 0.8
    fractional = np.mean(samples % 1 > 0) > 0.5
    found = []
    for column, own in zip(suspects, head.values(suspects).T, strict=True):
        whole = not (own % 1 > 0).any() and own.any()
        if whole and (fractional or (samples_agree and _agreement(own, levels) < 0.4)):
            found.append(column)
    return found


TESTS: tuple[tuple[Callable[[Head, Named], list[int]], str], ...] = (
    (_named_as_summaries, "named as a summary or an annotation"),
    (_second_block, "a second measure of the samples"),
    (_without_numbers, "empty, or partly text"),
    (_computed_from_others, "computed from the samples"),
    (_unlike_the_samples, "its numbers are unlike the samples'"),
)


def _choose_measure(samples: Samples, wanted: str) -> None:
    families = measures_of_samples(samples.named)
    if not (families or wanted):
        return
    measure = match_name(wanted, list(families), "measure") if wanted else next(iter(families))
    own = families[measure]
    others = [column for column in samples.named if column not in own]
    if len(families) == 1 and MEASURES[measure].hint != "intensities":
        odd = set(_odd_names(samples.named))
        others = [column for column in others if column in odd and len(own) > len(others)]
    samples.leave_out(others, f"the measure in use is “{measure}”")
    if others:
        samples.named.update(own)
    if len(families) > 1:
        samples.measures = tuple(families)
        samples.measure = measure


def without_annotation(head: Head, numbers: list[int]) -> Samples:
    """The columns of numbers, but for those that are known by their headings."""
    samples = Samples({column: head.header[column] for column in numbers})
    statistics = headings.has_statistics(head.header)
    known = [i for i in numbers if headings.describes_genes(head.header[i], statistics)]
    samples.leave_out(known, "it describes the genes")
    return samples


def narrow_down(head: Head, samples: Samples, measure: str) -> None:
    _choose_measure(samples, measure)
    for test, reason in TESTS:
        found = test(head, samples.named)
        if len(samples.named) - len(found) >= 2:
            samples.leave_out(found, reason)
