"""The steps of the Network workspace."""

from typing import Any

from analysis.results import Step
from analysis.steps.data import PREPARE, STUDY
from analysis.steps.genes import GENE_TEST, SET_COURSE
from models.arrays import Floats
from models.project import Project
from models.results.annotation import Annotation
from models.results.genes import HeatMap, Selection
from models.results.network import EdgeScores, Network, Shape, Validation

SELECTION = Step(
    kind=Selection,
    name="selection",
    title="Choosing the genes",
    function="analysis.network.selection:select_genes",
    inputs=lambda p: {
        "data": PREPARE.of(p),
        "test": GENE_TEST.of(p),
        "settings": p.genes,
        "balance": p.edges.balance,
        "listed": p.gene_list,
    },
    pace="instant",
)


def _heat_map(project: Project) -> dict[str, Any]:
    sources: dict[str, Step[Any]] = {"leading": GENE_TEST, "set": SET_COURSE, "network": SELECTION}
    source = sources[project.heat_map.genes]
    return {
        "study": STUDY.of(project),
        "source": source.of(project),
        "settings": project.genes if source is GENE_TEST else None,
        "most": project.heat_map.most,
    }


# It is shown under Genes, and stands here because it may draw the network's genes.
HEAT_MAP = Step(
    kind=HeatMap,
    name="heat_map",
    title="Clustering",
    function="analysis.genes.pictures:heat_map",
    inputs=_heat_map,
    version=2,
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
ANNOTATION = Step(
    kind=Annotation,
    name="annotation",
    title="Naming the modules",
    function="analysis.network.annotation:annotate",
    inputs=lambda p: {"data": PREPARE.of(p), "shape": SHAPE.of(p), "own_sets": p.gene_sets},
)
HUB_STABILITY = Step(
    kind=Floats,
    name="hub_stability",
    title="Resampling the hubs",
    function="analysis.network.edges:hub_stability",
    inputs=lambda p: {"study": STUDY.of(p), "network": NETWORK.of(p)},
    pace="long",
)
VALIDATION = Step(
    kind=Validation,
    name="validation",
    title="Testing the modules' gene sets",
    function="analysis.network.validation:validate",
    inputs=lambda p: {
        "data": PREPARE.of(p),
        "shape": SHAPE.of(p),
        "settings": p.enrichment,
        "own_sets": p.gene_sets,
        "reference": p.reference_network,
    },
)
