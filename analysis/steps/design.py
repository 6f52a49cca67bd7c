"""The steps that help to set the study's design."""

from analysis.results import Step
from analysis.steps.data import PREPARE, STUDY
from models.design import Design
from models.results.design import Factors, Matching

MATCHING = Step(
    kind=Matching,
    name="matching",
    title="Looking for matched samples",
    function="analysis.preparation.matching:propose_matching",
    inputs=lambda p: {"study": STUDY.of(p, design=Design(p.design.groups)), "sheet": p.sheet},
)
FACTORS = Step(
    kind=Factors,
    name="factors",
    title="Explaining the main patterns",
    function="analysis.preparation.factors:explain_components",
    inputs=lambda p: {
        "data": PREPARE.of(p),
        "sheet": p.sheet,
        "groups": p.grouping.column if p.grouping else "",
    },
)
