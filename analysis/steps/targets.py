"""The steps of the Targets workspace."""

from analysis.results import Step
from analysis.steps.data import STUDY
from analysis.steps.genes import GENE_TEST
from models.results.genes import HeatMap
from models.results.targets import Activities, TargetDetail, Targets

TARGETS = Step(
    kind=Targets,
    name="targets",
    title="Ranking the targets",
    function="analysis.targets.ranking:rank_targets",
    inputs=lambda p: {
        "study": STUDY.of(p),
        "trend": p.genes.trend,
        "regulons": p.regulons,
        "seed": p.seed,
    },
)
ACTIVITIES = Step(
    kind=Activities,
    name="activities",
    title="Scoring each sample",
    function="analysis.targets.detail:sample_activities",
    inputs=lambda p: {"study": STUDY.of(p), "targets": TARGETS.of(p)},
)
ACTIVITY_MAP = Step(
    kind=HeatMap,
    name="activity_map",
    title="Clustering the activities",
    function="analysis.targets.detail:activity_map",
    inputs=lambda p: {"study": STUDY.of(p), "activities": ACTIVITIES.of(p)},
)
TARGET_DETAIL = Step(
    kind=TargetDetail,
    name="target_detail",
    title="Looking at the target",
    function="analysis.targets.detail:describe_target",
    inputs=lambda p: {
        "study": STUDY.of(p),
        "test": GENE_TEST.of(p),
        "activities": ACTIVITIES.of(p),
        "gene": p.target,
        "settings": p.targets,
    },
    pace="instant",
)
