"""Every analysis, declared once: what computes it, and where each of its arguments comes from."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from analysis.results import Job, Step
from models.arrays import Floats
from models.expression import Expression
from models.project import Project
from models.results.genes import GeneTest, HeatMap, Selection
from models.results.network import EdgeScores, Network, Shape, Validation
from models.results.overview import Overview
from models.results.pair import ChoiceMap, GroupTest, PairFit
from models.results.pathway import Model, States, Steady
from models.results.ranking import Cost, Course, Ranking, Stability
from models.results.scan import Scan
from models.results.screen import Calls, Screen
from models.results.support import Support
from models.settings import CurveSettings
from models.study import Study

# Data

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
    function="models.study:Study",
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

# Coexpression


def _curve(project: Project) -> CurveSettings:
    """Fitted CoD reads neither M nor k."""
    return CurveSettings("fitted") if project.curve.fitted else project.curve


def _drawn(project: Project) -> Job[Study]:
    return STUDY.of(project, design=project.drawn)


def _scanned(project: Project) -> Job[Study]:
    return STUDY.of(project, design=project.design.within(project.scan.within))


PAIR = Step(
    kind=PairFit,
    name="pair",
    title="Fitting the curve",
    function="analysis.coexpression.pair:fit_pair",
    inputs=lambda p: {"study": _drawn(p), "pair": p.pair, "settings": _curve(p)},
    pace="instant",
)
PAIR_TEST = Step(
    kind=tuple[GroupTest, ...],
    name="pair_test",
    title="Shuffling the pair",
    function="analysis.coexpression.pair:shuffle_pair",
    inputs=lambda p: {"study": _drawn(p), "pair": p.pair, "settings": _curve(p), "seed": p.seed},
)
CHOICE_MAP = Step(
    kind=ChoiceMap,
    name="choice_map",
    title="Trying other curves",
    function="analysis.coexpression.pair:map_choices",
    inputs=lambda p: {"study": _drawn(p), "pair": p.pair},
)
SCREEN = Step(
    kind=Screen,
    name="screen",
    title="Screening the pairs",
    function="analysis.coexpression.screen:screen_pairs",
    inputs=lambda p: {
        "study": STUDY.of(p),
        "listed": p.pair_list,
        "settings": _curve(p),
        "seed": p.seed,
    },
    pace="long",
)
CALLS = Step(
    kind=Calls,
    name="calls",
    title="Calling the pairs",
    function="analysis.coexpression.calling:call_pairs",
    inputs=lambda p: {"study": STUDY.of(p), "screen": SCREEN.of(p), "settings": p.calling},
)
GENE_SCAN = Step(
    kind=Scan,
    name="gene_scan",
    title="Scanning one gene",
    function="analysis.coexpression.scan:scan_gene",
    inputs=lambda p: {
        "study": _scanned(p),
        "gene": p.scanned_gene or p.pair[0],
        "role": p.scan.role,
        "settings": _curve(p),
        "seed": p.seed,
    },
)
GENOME_SCAN = Step(
    kind=Scan,
    name="genome_scan",
    title="Scanning all pairs",
    function="analysis.coexpression.scan:scan_genome",
    inputs=lambda p: {
        "study": STUDY.of(p) if p.scan.by == "difference" else _scanned(p),
        "by": p.scan.by,
        "top": p.scan.top,
        "settings": _curve(p),
        "seed": p.seed,
    },
    pace="long",
)

# Network

GENE_TEST = Step(
    kind=GeneTest,
    name="gene_test",
    title="Testing the genes",
    function="analysis.network.gene_tests:compare_genes",
    inputs=lambda p: {
        "study": STUDY.of(p, design=replace(p.design, covariates=p.covariates)),
        "test": p.genes.test,
    },
)
SELECTION = Step(
    kind=Selection,
    name="selection",
    title="Choosing the genes",
    function="analysis.network.selection:select_genes",
    inputs=lambda p: {
        "data": PREPARE.of(p),
        "test": GENE_TEST.of(p),
        "settings": p.genes,
        "listed": p.gene_list,
    },
    pace="instant",
)
HEAT_MAP = Step(
    kind=HeatMap,
    name="heat_map",
    title="Clustering",
    function="analysis.network.selection:heat_map",
    inputs=lambda p: {"study": STUDY.of(p), "selection": SELECTION.of(p)},
)
EDGE_SCORES = Step(
    kind=EdgeScores,
    name="edge_scores",
    title="Scoring the edges",
    function="analysis.network.edges:score_edges",
    inputs=lambda p: {
        "study": STUDY.of(p),
        "selection": SELECTION.of(p),
        "settings": p.edges,
        "regulators": p.regulators,
        "seed": p.seed,
    },
    pace="slow",
)
NETWORK = Step(
    kind=Network,
    name="network",
    title="Cutting the network",
    function="analysis.network.edges:cut_network",
    inputs=lambda p: {"scores": EDGE_SCORES.of(p), "settings": p.cut},
    pace="instant",
)
SHAPE = Step(
    kind=Shape,
    name="shape",
    title="Finding the hubs",
    function="analysis.network.topology:describe",
    inputs=lambda p: {"network": NETWORK.of(p)},
)
HUB_STABILITY = Step(
    kind=Floats,
    name="hub_stability",
    title="Resampling the hubs",
    function="analysis.network.edges:hub_stability",
    inputs=lambda p: {"network": NETWORK.of(p)},
    pace="long",
)
VALIDATION = Step(
    kind=Validation,
    name="validation",
    title="Testing the gene sets",
    function="analysis.network.validation:validate",
    inputs=lambda p: {
        "data": PREPARE.of(p),
        "shape": SHAPE.of(p),
        "settings": p.enrichment,
        "own_sets": p.gene_sets,
        "reference": p.reference_network,
    },
)

# Pathway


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
    inputs=lambda p: {"rankings": RANKING.of(p), "reverse": p.reverse},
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

# The steps whose results are kept, each after those that it needs.
STEPS: tuple[Step[Any], ...] = tuple(
    step for step in globals().values() if isinstance(step, Step) and step.pace != "inline"
)
