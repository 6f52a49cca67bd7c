from dataclasses import dataclass

import numpy as np
import pytest

from analysis.coexpression.shortlist import FEWEST_TO_PILOT, best_pairs
from models.monitor import SILENT


@dataclass
class Table:
    """A search whose bounds are its merits, so that all below an aim is left out."""

    values: np.ndarray
    size: int = FEWEST_TO_PILOT
    samples: int = 100
    block: int = 64

    def candidates(self, predictors, floor, monitor):
        rows, targets = np.nonzero(self.values[predictors] >= floor)
        return predictors[rows] * self.size + targets, self.values[predictors[rows], targets]

    def hope_needed(self, floor):
        return floor

    def merits(self, predictors, targets, floor):
        return self.values[predictors, targets]


@pytest.mark.parametrize("top", [10, 5000])
@pytest.mark.parametrize("digits", [2, 9])
def test_predictors_that_mislead_the_first_stages_change_nothing(top, digits):
    rng = np.random.default_rng(1)
    for hubs in (0, 16, 100):
        values = rng.random((FEWEST_TO_PILOT, FEWEST_TO_PILOT))
        seen_first = np.random.default_rng(0).permutation(FEWEST_TO_PILOT)[:hubs]
        values[seen_first, :30] += 0.5
        values = values.round(digits)
        pairs, merits = best_pairs(Table(values), top, SILENT)
        high = np.flatnonzero(values > 0.98)
        expected = high[np.argsort(-values.flat[high], kind="stable")[:top]]
        assert (pairs @ [FEWEST_TO_PILOT, 1]).tolist() == expected.tolist()
        assert merits.tolist() == values.flat[expected].tolist()
