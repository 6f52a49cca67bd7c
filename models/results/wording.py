"""What the screens' and the scans' findings and tables say alike."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

from models.arrays import Floats
from models.samples import Group
from models.shortening import HEADING, short_names
from models.table import Column

ROLES = ("reference", "case")
COD_HELP = "The share of the target's variation that the curve explains, from 0 to 1"
COD_B_HELP = "The same by the published spline, with its usual M and k"
R2_HELP = "The share that a straight line explains"
ROBUST_HELP = "The least CoD when any one sample is left out"
SAMPLES_HELP = "Those that have both genes"
FDR_HELP = "The share of chance finds to expect among the pairs down to this one"
CHANGE_HELP = (
    "Gained or lost: related in one group alone. Reversed: rising in one and falling in the other. "
    "Reshaped: related in both, but by another curve or more loosely"
)

POWER = 0.8
LINKS = {"strong": 0.7, "moderate": 0.5, "weak": 0.3}  # as correlations


def about(expected: float) -> str:
    return f"about {expected:,.0f}" if expected >= 1 else "under one"


def _rounded_up(samples: float) -> int:
    step = 5 if samples < 50 else 10
    return math.ceil(samples / step) * step


def samples_needed(groups: Sequence[Group], tests: float, alpha: float, what: str = "link") -> str:
    """To find one link among so many tests, or its loss between two groups, by Fisher's z."""
    normal = NormalDist()
    z = normal.inv_cdf(POWER) - normal.inv_cdf(min(alpha / tests / 3, 0.4))
    have = min(len(group.samples) for group in groups)
    for name, r in LINKS.items():
        needed = _rounded_up(3 + len(groups) * (z / math.atanh(r)) ** 2)
        if needed > have and len(groups) == 2:
            return (
                f"To find one {name} link (r = {r}) that is lost would take about {needed:,} "
                "samples a group."
            )
        if needed > have:
            return f"To find one {name} {what} (r = {r}) would take about {needed:,} samples."
    return "There are enough samples to have found even a weak one."


def each_group(
    groups: Sequence[Group],
    name: str,
    label: str,
    values: Sequence[Any] | Floats,
    help: str = "",
    style: str = "",
) -> list[Column]:
    if len(groups) == 1:
        return [Column(name, label, values[0], help=help, style=style)]
    names = short_names([group.name for group in groups], HEADING)
    return [
        Column(f"{name}_{role}", f"{label}\n{group}" if label else "", cells, help, style)
        for role, group, cells in zip(ROLES, names, values, strict=True)
    ]
