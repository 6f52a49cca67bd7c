"""Columns that are different measures of one sample, such as its counts and its FPKM."""

import re
from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Measure:
    words: str  # a pattern, in which a space stands for any punctuation or none
    hint: str = ""
    where: str = "anywhere"  # or “alone”, or “beside another”: its words may also name a group


STRANDS = ("unstranded counts", "forward strand counts", "reverse strand counts")
UNMARKED = "as named"  # the columns that bear a sample's name alone
# The best first.
MEASURES = {
    STRANDS[0]: Measure("unstranded", "counts", "alone"),
    STRANDS[1]: Measure("stranded first", "counts", "alone"),
    STRANDS[2]: Measure("stranded second", "counts", "alone"),
    "counts": Measure(
        "((raw|expected|est|unique) )?(gene )?((read )?counts?|(num )?reads)", "counts"
    ),
    UNMARKED: Measure("(?!)"),
    "LFQ intensity": Measure("(max)?lfq( intensity)?", "intensities"),
    "normalised abundance": Measure(r"abundances? normali[sz]ed\)?", "intensities"),
    "corrected reporter intensity": Measure("reporter intensity corrected", "intensities"),
    "reporter intensity": Measure("reporter intensity", "intensities"),
    "normalised H/L ratio": Measure("ratio h l normalized", "ratios"),
    "intensity": Measure("intensity|pg quantity", "intensities"),
    "iBAQ": Measure("ibaq", "intensities"),
    "normalised counts": Measure("norm(ali[sz]ed)? (read )?counts?", "counts"),
    "TPM": Measure("tpm( unstranded)?|scaled estimate", "per million"),
    "FPKM": Measure("[fr]pkm( unstranded)?", "per million"),
    "FPKM-UQ": Measure("fpkm uq( unstranded)?", "per million"),
    "CPM": Measure("[cr]pm|(reads|counts) per million( mirna mapped)?", "per million"),
    "abundance": Measure("abundances?"),
    "signal": Measure("(avg )?signal"),
    "Ct": Measure("c[tq]( value)?|cт", "ct", "alone"),
    "value": Measure("values?|expression( level| value)?|expr", where="alone"),
    "raw": Measure(r"\(?raw\)?", where="beside another"),
    "normalised": Measure(r"\(?(norm|normali[sz]ed)\)?", where="beside another"),
    "log": Measure(r"log2? [cftr]pk?m|log2?|vst|rlog", where="beside another"),
    "z-score": Measure("z score", "z-scores", "beside another"),
    "spectral counts": Measure("((unique|total) )?spectral counts?|ms ms count", "counts"),
    "reporter counts": Measure("reporter intensity count|abundances count"),
}


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    patterns = {}
    for name, measure in MEASURES.items():
        words = "(?:" + measure.words.replace(" ", r"[\W_]*") + ")"
        affixed = rf"|{words}[\W_]+(?P<after>.+)|(?P<before>.+?)[\W_]+{words}[)\]]?"
        patterns[name] = re.compile(words + ("" if measure.where == "alone" else affixed), re.I)
    return patterns


@cache
def _any_measure() -> re.Pattern[str]:
    """A quick test, since most headings name none."""
    words = (measure.words.replace(" ", r"[\W_]*") for measure in MEASURES.values())
    return re.compile("|".join(words), re.I)


def split_heading(heading: str) -> tuple[str, str]:
    """Its measure and its sample. Either may be empty."""
    if len(heading) > 300 or not _any_measure().search(heading):
        return "", heading
    found = []
    for name, pattern in _patterns().items():
        if match := pattern.fullmatch(heading):
            parts = match.groupdict()
            found.append((name, parts.get("after") or parts.get("before") or ""))
    return min(found, key=lambda split: len(split[1]), default=("", heading))


def is_measure(heading: str) -> bool:
    measure, sample = split_heading(heading)
    return bool(measure) and not sample


def best_first(measures: list[str]) -> list[str]:
    return sorted(measures, key=list(MEASURES).index)


def _families(headings: dict[int, str]) -> dict[str, dict[int, str]]:
    families: dict[str, dict[int, str]] = {}
    for column, heading in headings.items():
        measure, sample = split_heading(heading)
        if sample:
            families.setdefault(measure or UNMARKED, {})[column] = sample
    return families


def measures_of_samples(headings: dict[int, str]) -> dict[str, dict[int, str]]:
    """For each measure that several samples have, their columns and names. The best is first."""
    families = _families(headings)
    found = {}
    for measure in best_first(list(families)):
        columns = families[measure]
        elsewhere = {
            sample for other in families.keys() - {measure} for sample in families[other].values()
        }
        shared = {column: sample for column, sample in columns.items() if sample in elsewhere}
        if measure == UNMARKED or MEASURES[measure].where == "beside another":
            columns = shared
        elif not shared and all(map(str.isdigit, columns.values())):
            continue  # CPM_1 may have been given a drug
        if len(columns) > 1:
            found[measure] = columns
    return found
