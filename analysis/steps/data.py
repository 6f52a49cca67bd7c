"""The steps of the Data workspace."""

from analysis.results import Step
from analysis.study import Study
from models.expression import Expression
from models.results.overview import Overview

PREPARE = Step(
    kind=Expression,
    name="prepare",
    title="Preparing the data",
    function="analysis.preparation.recipe:prepare",
    inputs=lambda p: {"dataset": p.data},
)
STUDY = Step(
    kind=Study,
    name="study",
    title="Setting up the study",
    function="analysis.study:Study",
    inputs=lambda p: {"data": PREPARE.of(p), "design": p.design},
    pace="inline",
)
OVERVIEW = Step(
    kind=Overview,
    name="overview",
    title="Comparing the samples",
    function="analysis.preparation.overview:overview",
    inputs=lambda p: {"data": PREPARE.of(p)},
)
