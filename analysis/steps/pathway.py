"""The steps of the Pathway workspace."""

from collections.abc import Hashable
from typing import Any

from analysis.results import Step
from analysis.steps.data import STUDY
from models.project import Project
from models.results.pathway import Model, States, Steady
from models.results.ranking import Cost, Course, Ranking, Stability
from models.results.support import Support


def _pathway(project: Project) -> Hashable:
    return project.pathway.identity


def _question(project: Project) -> dict[str, Any]:
    return {
        "model": TABLES.of(project),
        "states": STATES.of(project),
        "markers": project.pathway.markers,
        "barred": project.pathway.barred,
        "settings": project.simulation,
    }


STATES = Step(
    kind=States,
    name="states",
    title="Finding the groups' states",
    function="analysis.pathway.model:group_states",
    inputs=lambda p: {
        "study": STUDY.of(p),
        "genes": p.pathway.topology.genes,
        "edits": p.pathway.edits,
        "settings": p.levels,
    },
    subject=_pathway,
)
SUPPORT = Step(
    kind=Support,
    name="support",
    title="Checking the edges",
    function="analysis.pathway.support:edge_support",
    inputs=lambda p: {"study": STUDY.of(p), "genes": p.pathway.topology.genes},
    subject=_pathway,
)
TABLES = Step(
    kind=Model,
    name="tables",
    title="Counting the tables",
    function="analysis.pathway.model:build_model",
    inputs=lambda p: {"study": STUDY.of(p), "topology": p.pathway.topology, "settings": p.levels},
    subject=_pathway,
)
COST = Step(
    kind=Cost,
    name="cost",
    title="Estimating the run",
    function="analysis.pathway.interventions:estimate",
    inputs=_question,
)
RANKING = Step(
    kind=tuple[Ranking, ...],
    name="ranking",
    title="Ranking interventions",
    function="analysis.pathway.interventions:rank_both_ways",
    inputs=lambda p: {**_question(p), "study": STUDY.of(p), "seed": p.seed},
    pace="long",
)
STABILITY = Step(
    kind=Stability,
    name="stability",
    title="Resampling the ranking",
    function="analysis.pathway.stability:resample",
    inputs=lambda p: {"study": STUDY.of(p), "rankings": RANKING.of(p), "reverse": p.reverse},
    pace="long",
    subject=lambda p: p.reverse,
)
COURSE = Step(
    kind=Course,
    name="course",
    title="Following the push",
    function="analysis.pathway.course:follow",
    inputs=lambda p: {"rankings": RANKING.of(p), "reverse": p.reverse, "chosen": p.pushes},
    subject=lambda p: p.reverse,
)
STEADY = Step(
    kind=Steady,
    name="steady",
    title="Finding the steady state",
    function="analysis.pathway.steady:steady_state",
    inputs=lambda p: {
        "model": TABLES.of(p),
        "perturbation": p.simulation.perturbation,
        "seed": p.seed,
    },
    pace="long",
)
