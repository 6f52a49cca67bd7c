"""The scores by which interventions are ranked. A score's merit is the form that is computed."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from models.arrays import Floats


def fold(log_top: Floats, log_bottom: Floats) -> Floats:
    """The ratio of two chances from their logarithms, where 0 / 0 is 1."""
    with np.errstate(invalid="ignore", over="ignore"):
        return np.where(log_top == log_bottom, 1.0, np.exp(log_top - log_bottom))


@dataclass(frozen=True, kw_only=True)
class Score:
    title: str
    holds: bool  # whether the pushed genes are held, or pushed once
    from_merit: Callable[[Floats], Floats]
    gain: Callable[[Floats, Floats], Floats]  # of one merit over another
    no_gain: float
    least_gain: float  # a row that gains less over one of its parts carries a passenger
    gain_style: str
    unit: str  # of a gain
    axis: str  # the next three are filled in with the target, the steps and the perturbation
    method: str
    stuck_inputs: str  # what to say where genes that nothing regulates differ
    halfway: bool = True  # whether a gene may be pushed to average on its way to the far level


SCORES = {
    "reach": Score(
        title="Reach",
        holds=False,
        from_merit=np.exp,
        gain=fold,
        no_gain=1,
        least_gain=1.05,
        gain_style="#.3g",
        unit="-fold",
        axis="Chance of {target}",
        method="the chance of reaching the target within {steps}, with a perturbation probability "
        "of {perturbation:g} (Reach)",
        stuck_inputs="Reach will merely list such inputs.",
    ),
    "recovery": Score(
        title="Recovery",
        holds=True,
        from_merit=np.asarray,
        gain=np.subtract,
        no_gain=0,
        least_gain=0.05,
        gain_style=".2f",
        unit=" genes",
        axis="Genes recovered",
        method="how many more genes were expected at their target level after being held for "
        "{steps} (Recovery, an extension of the published method)",
        stuck_inputs="Reach would merely list such inputs, so Recovery is used.",
    ),
    "weighted": Score(
        title="Weighted recovery",
        holds=True,
        from_merit=np.asarray,
        gain=np.subtract,
        no_gain=0,
        least_gain=0.02,
        gain_style=".2f",
        unit="",
        axis="Weighted recovery",
        method="how far the differing genes were expected to move back while the pushed ones were "
        "held for {steps}, each weighted by its evidence (an extension of the published method)",
        stuck_inputs="",
        halfway=False,
    ),
}
SMALLEST_LOG = math.log(1e-300)  # a smaller chance is shown by its logarithm
