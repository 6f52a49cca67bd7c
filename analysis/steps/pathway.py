"""The steps of the Pathway workspace."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from analysis.results import Job, ResultProvider, Step
from analysis.steps.data import STUDY
from analysis.steps.genes import GENE_TEST
from analysis.steps.targets import ACTIVITIES
from models.project import Project
from models.results.pathway import Model, Readings, States, Steady
from models.results.ranking import Cost, Course, Ranking, Stability, Verdict
from models.results.support import Support


def _pathway(project: Project) -> Hashable:
    return project.pathway.identity


def _readings(project: Project) -> Job[Readings] | None:
    """The published model reads expression, and so does any without two groups."""
    return READINGS.of(project) if project.grouping and not project.published_pathway else None


def ranked_first(project: Project) -> Step[tuple[Ranking, ...]]:
    """The ranking that is there soonest. The published one waits for Run."""
    return RANKING if project.published_pathway else SINGLES


def model_in_view(source: ResultProvider) -> Model | None:
    """With signs, each direction has its own tables."""
    rankings = None if source.project.published_pathway else source.result(SINGLES)
    return rankings[source.project.reverse].model if rankings else source.result(TABLES)


def _question(project: Project) -> dict[str, Any]:
    return {
        "study": STUDY.of(project),
        "readings": _readings(project),
        "model": TABLES.of(project),
        "states": STATES.of(project),
        "markers": project.pathway.markers,
        "barred": project.pathway.barred,
        "settings": project.simulation,
    }


READINGS = Step(
    kind=Readings,
    name="readings",
    title="Finding the genes' activities",
    function="analysis.pathway.readings:read_genes",
    inputs=lambda p: {
        "study": STUDY.of(p),
        "test": GENE_TEST.of(p),
        "activities": ACTIVITIES.of(p),
        "genes": p.pathway.topology.genes,
    },
    subject=_pathway,
)
STATES = Step(
    kind=States,
    name="states",
    title="Finding the groups' states",
    function="analysis.pathway.model:group_states",
    inputs=lambda p: {
        "study": STUDY.of(p),
        "genes": p.pathway.topology.genes,
        "edits": p.pathway.edits,
        "readings": _readings(p),
        "settings": p.levels,
    },
    subject=_pathway,
)
SUPPORT = Step(
    kind=Support,
    name="support",
    title="Checking the edges",
    function="analysis.pathway.support:edge_support",
    inputs=lambda p: {
        "study": STUDY.of(p),
        "genes": p.pathway.topology.genes,
        "readings": _readings(p),
    },
    subject=_pathway,
)
TABLES = Step(
    kind=Model,
    name="tables",
    title="Counting the tables",
    function="analysis.pathway.model:build_model",
    inputs=lambda p: {
        "study": STUDY.of(p),
        "topology": p.pathway.topology,
        "signs": () if p.published_pathway else p.pathway.signs,
        "readings": _readings(p),
        "settings": p.levels,
    },
    subject=_pathway,
)
COST = Step(
    kind=Cost,
    name="cost",
    title="Estimating the run",
    function="analysis.pathway.interventions:estimate",
    inputs=_question,
)
SINGLES = Step(
    kind=tuple[Ranking, ...],
    name="singles",
    title="Ranking the single pushes",
    function="analysis.pathway.interventions:rank_both_ways",
    inputs=lambda p: {
        **_question(p),
        "settings": replace(p.simulation, max_genes=1),
        "seed": p.seed,
    },
    pace="slow",
)
RANKING = Step(
    kind=tuple[Ranking, ...],
    name="ranking",
    title="Ranking interventions",
    function="analysis.pathway.interventions:rank_both_ways",
    inputs=lambda p: {**_question(p), "seed": p.seed},
    pace="long",
)
VERDICT = Step(
    kind=Verdict,
    name="verdict",
    title="Judging the best push",
    function="analysis.pathway.verdict:judge",
    inputs=lambda p: {
        "rankings": ranked_first(p).of(p),
        "readings": _readings(p),
        "reverse": p.reverse,
    },
    subject=lambda p: p.reverse,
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
    inputs=lambda p: {"rankings": ranked_first(p).of(p), "reverse": p.reverse, "chosen": p.pushes},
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
