"""Finding out whether the samples of the two groups come in pairs, as from one patient."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from analysis.preparation.groups import titles
from analysis.stats import moments, within_groups
from analysis.study import Study
from models.design import is_pairing, matched_samples
from models.monitor import Monitor
from models.results.design import Matching
from models.samples import Sheet

SUBJECT_HEADING = re.compile(
    r"patient|subject|individual|donor|pair|participant|match|animal|mouse|\brat\b|cell.?line|case.?id",
    re.IGNORECASE,
)
SUBJECT_WORD = re.compile(r"\b(patient|pt|subject|individual|donor|pair)\b", re.IGNORECASE)
BARCODE = re.compile(r"((?:TCGA|TARGET)[-.]\w\w[-.]\w+?)[-.]\d\d")
LEAST_SHARE = 0.6  # of the samples; unmatched ones drop out of a matched test
LEAST_Z = 2.6  # of the likeness within numbered pairs; eight pairs can just reach it
GENES = 3000


def _tokens(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", name)


def _from_names(study: Study, names: Mapping[str, str]) -> Iterator[dict[str, str]]:
    """What is left of each name once the part that tells its group is gone, and then each word."""
    tokens = {sample: _tokens(names[sample]) for sample in study.design.samples}
    common = [set.intersection(*(set(tokens[s]) for s in g.samples)) for g in study.groups]
    telling = common[0] ^ common[1]
    yield {s: " ".join(t for t in own if t not in telling) for s, own in tokens.items()}
    words = {sample: re.split(r"[\s_.,;:()]+", names[sample]) for sample in tokens}
    for place in range(min(map(len, words.values()))):
        for at in (place, -1 - place):
            yield {
                sample: " ".join(t for t in _tokens(own[at]) if t not in telling)
                for sample, own in words.items()
            }


def _are_identifiers(names: set[str]) -> bool:
    """Replicates are counted up from 1 in each group. Patients have codes, or are called so."""
    numbers = [int(number[:12]) for name in names for number in re.findall(r"\d+", name)[-1:]]
    counted = max(numbers, default=0) <= 2 * len(names)
    return not counted or all(SUBJECT_WORD.search(name) for name in names)


def _candidates(study: Study, sheet: Sheet) -> Iterator[tuple[str, Mapping[str, str], bool]]:
    """Each with its column, if it is one, and whether it says itself that it names subjects."""
    samples = study.design.samples
    for column in sorted(sheet.columns, key=lambda name: not SUBJECT_HEADING.search(name)):
        yield column, sheet.columns[column], bool(SUBJECT_HEADING.search(column))
    named = titles(sheet, samples)
    barcodes = {s: BARCODE.match(s) or BARCODE.search(named[s]) for s in samples}
    yield "", {sample: found[1] for sample, found in barcodes.items() if found}, True
    for subjects in _from_names(study, named):
        yield "", subjects, _are_identifiers(set(subjects.values()))


def likeness_z(study: Study, subjects: Mapping[str, str]) -> float:
    """How much more alike the pairs are than other samples of the two groups, as Hoeffding's z."""
    values = within_groups(
        study.matrices(np.arange(0, len(study.data.genes), 1 + len(study.data.genes) // GENES))
    )
    values = np.nan_to_num(values / np.sqrt(moments(values)[2] + 1e-12)[:, None])
    values /= np.maximum(np.linalg.norm(values, axis=0), 1e-12)
    codes = replace(study, design=replace(study.design, subjects=subjects, covariates={})).subjects
    reference, case = np.nonzero(
        (codes[:, None] == codes) & (study.group_of[:, None] < study.group_of)
    )
    alike = values[:, reference].T @ values[:, case]
    alike += alike.mean() - alike.mean(axis=0) - alike.mean(axis=1)[:, None]
    # Samples that were processed in the order of their numbers resemble the next number too.
    drift = (np.trace(alike, 1) + np.trace(alike, -1)) / 2 * len(alike) / (len(alike) - 1)
    return float(
        (np.trace(alike) - max(drift, 0)) / np.sqrt((alike**2).sum() / (len(alike) - 1) + 1e-24)
    )


def propose_matching(study: Study, sheet: Sheet, monitor: Monitor) -> Matching:
    """Numbered replicates, such as ctrl_1 and case_1, are pairs only if the data shows it."""
    groups = study.groups
    if len(groups) == 2 and all(group.samples for group in groups):
        for column, cells, declared in _candidates(study, sheet):
            monitor.check()
            subjects = {s: cells[s] for s in study.design.samples if cells.get(s)}
            matched = matched_samples(subjects, groups)
            if not is_pairing(subjects, groups) or matched < LEAST_SHARE * len(study.group_of):
                continue
            if declared or likeness_z(study, subjects) >= LEAST_Z:
                return Matching(column, subjects, pairs=matched // 2, samples=len(study.group_of))
    return Matching("", {}, pairs=0, samples=len(study.group_of))
