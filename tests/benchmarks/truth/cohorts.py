from dataclasses import replace
from functools import cache
from itertools import count, islice

import numpy as np
import pandas as pd

from analysis.opening.sheets import with_sheet
from analysis.results import Computation
from analysis.steps.data import PREPARE, STUDY
from analysis.steps.design import MATCHING
from models.samples import Grouping, Sheet
from tests.helpers import OUTSIDE, opened

TRUTH = OUTSIDE / "truth"


@cache
def comparisons():
    return pd.read_csv(TRUTH / "sets.tsv", sep="\t", dtype=str).fillna("").set_index("name")


def known_causes():
    """For each comparison that has one: the genes that count as its cause, with their directions."""
    return {
        name: dict(zip(row.true_genes.split(","), map(int, row.direction.split(",")), strict=True))
        for name, row in comparisons().iterrows()
        if row.true_genes
    }


@cache
def _matrix(name):
    return opened(TRUTH / name)


def as_proposed(project):
    """Matched where the commands would take it so."""
    work = Computation(project)
    if (matching := work.require(MATCHING)).pairs:
        work.project = project.with_matching(matching.subjects, matching.column)
    return work


def cohort(name):
    row = comparisons().loc[name]
    project = with_sheet(_matrix(row["matrix"]), TRUTH / row["sheet"])
    return as_proposed(replace(project, grouping=Grouping("group", row["reference"], row["case"])))


def shuffled(work, runs):
    """The same study with its labels shuffled as its design allows, but never into the true split."""
    study, project = work.require(STUDY), work.project
    rng = np.random.default_rng(0)
    drawn = (study.relabelled(rng) for _ in count())
    for labels in islice((own for own in drawn if len(set(own == study.group_of)) > 1), runs):
        names = [study.groups[label].name for label in labels]
        column = {project.grouping.column: dict(zip(study.design.samples, names, strict=True))}
        other = Computation(
            replace(project, sheet=project.sheet.merged(Sheet(column))), work.results
        )
        other.keep(PREPARE.of(other.project), study.data)
        yield other
