"""A target's footprint on the volcano."""

import numpy as np

from gui.figures.volcano import Mark, VolcanoView
from gui.theme import COLD, WARM
from models.genes import GeneIndex
from models.results.genes import GeneTest
from models.results.targets import TargetDetail, Targets
from models.settings import GeneSettings


def footprint_view(
    targets: Targets, detail: TargetDetail, test: GeneTest, index: GeneIndex | None = None
) -> VolcanoView:
    gene = targets.genes[detail.place]
    state = "more" if targets.activity[detail.place] > 0 else "less"
    marks: tuple[Mark, ...] = (
        Mark(f"Move as if {gene} were {state} active", detail.agreeing, WARM, "o"),
        Mark("Move against that", detail.disagreeing, COLD, "x"),
    )
    if not len(detail.agreeing) + len(detail.disagreeing):
        own = np.array([targets.rows[detail.place]])
        marks = (Mark(f"{gene} rests on its own change alone", own, WARM, "o"),)
    return VolcanoView(test, GeneSettings(), frozenset([gene]), marks, index)
