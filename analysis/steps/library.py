"""The step that orders the pathway library."""

from analysis.results import Step
from analysis.steps.genes import GENE_TEST
from analysis.steps.targets import TARGETS
from models.results.library import Shelf

SHELF = Step(
    kind=Shelf,
    name="shelf",
    title="Ordering the pathways",
    function="analysis.library.disturbance:order_library",
    inputs=lambda p: {"test": GENE_TEST.of(p), "targets": TARGETS.of(p)},
)
