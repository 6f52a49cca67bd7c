"""Every analysis, declared once: what computes it, and where each of its arguments comes from."""

from typing import Any

from analysis.results import Step
from analysis.steps import coexpression, data, design, genes, library, network, pathway, targets

# The steps whose results are kept, each after those that it needs.
STEPS: tuple[Step[Any], ...] = tuple(
    dict.fromkeys(
        step
        for module in (data, design, genes, coexpression, network, targets, library, pathway)
        for step in vars(module).values()
        if isinstance(step, Step) and step.pace != "inline"
    )
)
