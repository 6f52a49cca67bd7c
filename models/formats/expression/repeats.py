"""Columns of one name: repeats of one sample, or the members of a group."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from models.arrays import Floats
from models.profile import without_stand_ins

FEWEST_SAMPLES = 4
CONDITION = re.compile(
    r"(.*[\W_])?((day|d|week|wk|w|hour|hr|h|t|time|dose|group|grade|stage|e)[\W_]*[\d.]+"
    r"|[\d.]+[\W_]*(d|days?|h|hrs?|hours?|min|w|wk|weeks?|[numµ]m|[num]g))",
    re.IGNORECASE,
)


def name_single_samples(names: Sequence[str]) -> bool:
    """Whether the repeated names are samples', such as ctrl_1, and not groups', such as WT or day 7."""
    uses = Counter(names)
    repeated = [name for name, number in uses.items() if number > 1]
    if len(uses) < FEWEST_SAMPLES:
        return False
    numbered = (
        re.search(r"\d[A-Za-z]?$|^TCGA-|^GSM\d", name) and not CONDITION.fullmatch(name)
        for name in repeated
    )
    return 2 * len(repeated) < len(uses) - 2 or all(numbered)


def merged(names: Sequence[str], values: Floats, counted: bool) -> tuple[list[str], Floats, str]:
    """One column for each name, and how it was made. Reads add up; other values are averaged."""
    values = without_stand_ins(values)[0]
    present = ~np.isnan(values)
    places: dict[str, list[int]] = {}
    for column, name in enumerate(names):
        places.setdefault(name, []).append(column)
    if not counted and (positive := values[values > 0]).size and positive.min() >= 20:
        present &= values != 0  # so far from all other values, 0 means “not measured”
    result = np.empty((len(values), len(places)))
    for column, parts in enumerate(places.values()):
        number = present[:, parts].sum(axis=1)
        total = values[:, parts].sum(axis=1, where=present[:, parts])
        result[:, column] = np.where(number, total if counted else total / number.clip(1), np.nan)
    return list(places), result, "summed" if counted else "averaged"
