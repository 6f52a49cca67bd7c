"""The examples that open in one click. packaging/examples.py makes their projects."""

from dataclasses import dataclass
from pathlib import Path

from resources import resource


@dataclass(frozen=True, kw_only=True)
class Example:
    title: str
    question: str
    summary: str
    stem: str
    workspace: str  # the one that holds its answer

    @property
    def path(self) -> Path:
        return resource(f"examples/{self.stem}.coexpath")


LUNG = Example(
    title="Lung cancer",
    question="Which pairs of genes change their relation in a tumour?",
    summary="tumour and normal tissue of 49 patients",
    stem="lung",
    workspace="Coexpression",
)
ARTHRITIS = Example(
    title="Arthritis",
    question="Which gene drives the disease, and is there a drug for it?",
    summary="joint lining of 10 patients and 10 controls",
    stem="arthritis",
    workspace="Targets",
)
LEUKAEMIA = Example(
    title="Leukaemia",
    question="Which push would take a pathway back to normal?",
    summary="79 patients, with and without the BCR/ABL fusion",
    stem="leukemia",
    workspace="Pathway",
)
BLADDER = Example(
    title="Bladder cancer",
    question="Which genes are the hubs of the cancer's network?",
    summary="40 cancers, 8 normal bladders and 9 biopsies",
    stem="bladder",
    workspace="Network",
)
FEATURED = (LUNG, ARTHRITIS, LEUKAEMIA)  # on the first screen, and saved with their results
EXAMPLES = (*FEATURED, BLADDER)
