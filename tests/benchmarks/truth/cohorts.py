from dataclasses import replace
from functools import cache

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
    """The same study with its labels shuffled as its design allows."""
    study, project = work.require(STUDY), work.project
    rng = np.random.default_rng(0)
    for _ in range(runs):
        names = [study.groups[label].name for label in study.relabelled(rng)]
        labels = {project.grouping.column: dict(zip(study.design.samples, names, strict=True))}
        other = Computation(
            replace(project, sheet=project.sheet.merged(Sheet(labels))), work.results
        )
        other.keep(PREPARE.of(other.project), study.data)
        yield other
