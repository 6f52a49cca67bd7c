"""The ligands and receptors in real cohorts: python -m tests.benchmarks.truth.pairs"""

from dataclasses import replace

import numpy as np

from analysis.coexpression.difference import TwoGroups
from analysis.examples import LUNG
from analysis.steps.coexpression import CALLS, GENOME_SCAN
from analysis.steps.data import STUDY
from models.coexpression_settings import ScanSettings
from models.monitor import SILENT
from tests.benchmarks.truth.cohorts import as_proposed, cohort, shuffled
from tests.helpers import opened

LUNG_FILES = LUNG.path.with_name("lung.tsv.gz"), LUNG.path.with_name("lung_samples.tsv")


def lung():
    return as_proposed(opened(*LUNG_FILES))


def changes_in(study, pairs):
    """Each pair's P and its change along the line and the parabola; NaN if it is not measured."""
    rows = np.array([[study.data.index.find(gene) for gene in pair] for pair in pairs], float)
    measured = ~np.isnan(rows.sum(axis=1))
    both = TwoGroups.of(study, study.values(), SILENT)
    found = both.test(rows[measured].astype(int))
    out = np.full((3, len(pairs)), np.nan)
    out[:, measured] = found.p, np.diff(found.line, axis=0)[0], np.diff(found.bend, axis=0)[0]
    return out


def holding(study, other, pairs):
    """Of the pairs that both have, how many change the same way in the other, and at P ≤ 0.05."""
    ours, theirs = changes_in(study, pairs), changes_in(other, pairs)
    same = (ours[1:] * theirs[1:]).sum(axis=0) > 0
    held = np.sum(same & (theirs[0] <= 0.05))
    return (
        f"of {np.isfinite(theirs[0]).sum():,}, {same.sum():,} the same way and {held:,} at P ≤ 0.05"
    )


def run():
    works = {"lung": lung()}
    for name in ("tcga_luad_paired", "all_BCR_ABL", "prostate_singh2002", "hnscc_GDS2520"):
        works[name] = cohort(name)
    print("\n| Cohort | Shuffled runs of 100 that call any | Finding |\n|---|---|---|")
    for name, work in works.items():
        false = sum(other.require(CALLS).differential.any() for other in shuffled(work, 100))
        print(f"| {name} | {false} | {work.require(CALLS).finding} |", flush=True)
    work, other = works["lung"], works["tcga_luad_paired"].require(STUDY)
    calls, study = work.require(CALLS), work.require(STUDY)
    pairs = np.array(calls.screen.pairs)
    print("\n| Lung pairs | In tcga_luad_paired |\n|---|---|")
    print(f"| Differential | {holding(study, other, pairs[calls.differential])} |")
    print(f"| The others | {holding(study, other, pairs[~calls.differential])} |")
    work.project = replace(work.project, scan=ScanSettings("difference"))
    scan = work.require(GENOME_SCAN)
    best = [scan.pair(row) for row in range(100)]
    print(f"| The best 100 of the scan for rewired pairs | {holding(study, other, best)} |")
    false = sum(other.require(GENOME_SCAN).passing > 0 for other in shuffled(work, 20))
    print(f"\n{scan.finding} Of 20 scans with shuffled labels, {false} call any.")


if __name__ == "__main__":
    run()
