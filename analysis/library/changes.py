"""Which genes say most about the comparison."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.results import ResultProvider
from analysis.steps.genes import GENE_TEST
from analysis.steps.targets import TARGETS
from models.arrays import Flags, Floats, Ints
from models.results.genes import GeneTest
from models.results.targets import NONE, Targets

TELLING_ACTIVITY = 1  # a Bayes factor of 9. Below it, Targets' order is mostly its prior
CHANGED_FDR = 0.05


@dataclass(frozen=True, eq=False)
class Changes:
    """Its arrays follow the order of the targets."""

    test: GeneTest
    targets: Targets

    @staticmethod
    def of(source: ResultProvider) -> Changes | None:
        """None without two groups, or until both results are there."""
        if source.project.grouping is None:
            return None
        test, targets = source.result(GENE_TEST), source.result(TARGETS)
        return Changes(test, targets) if test and targets else None

    @cached_property
    def t(self) -> Floats:
        return np.append(self.test.t, np.nan)[self.targets.rows]

    @cached_property
    def telling(self) -> Flags:
        return (self.targets.evidence > NONE) | (np.abs(self.targets.activity) >= TELLING_ACTIVITY)

    @cached_property
    def differs(self) -> Flags:
        """In its mRNA."""
        return np.append(self.test.fdr, np.nan)[self.targets.rows] <= CHANGED_FDR

    @cached_property
    def rises(self) -> Flags:
        return np.where(self.telling, self.targets.activity, self.t) > 0

    @cached_property
    def order(self) -> Ints:
        """The tested genes: the best targets first, and then by the change of their mRNA."""
        by_change = np.where(self.telling, -np.inf, -np.abs(self.t))
        order = np.argsort(by_change, kind="stable")
        return order[np.isfinite(self.t[order])]

    @cached_property
    def preference(self) -> dict[str, float]:
        return {self.targets.genes[place]: rank for rank, place in enumerate(self.order.tolist())}

    @cached_property
    def place_of(self) -> dict[str, int]:
        """The tested genes by their human symbols, in that same order."""
        symbols = self.targets.symbols
        return {symbols[place]: place for place in self.order.tolist() if symbols[place]}
