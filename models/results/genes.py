"""Each gene's difference between the groups, and the genes chosen for a network."""

from dataclasses import dataclass, field

import numpy as np

from models.arrays import Flags, Floats, Ints
from models.design import Design, comparison_of
from models.errors import count, name_list
from models.samples import Group
from models.settings import GeneSettings
from models.table import Column, Table, Text

LEADERS = 4  # that the finding names


@dataclass(frozen=True, eq=False, kw_only=True)
class GeneTest:
    """Without two groups, only the variance is known."""

    groups: tuple[Group, ...]
    genes: tuple[str, ...]
    fold_change: Floats  # log2, case over reference; NaN for z-scores
    t: Floats
    p: Floats
    fdr: Floats
    variance: Floats

    @property
    def has_fold_changes(self) -> bool:
        return bool(np.isfinite(self.fold_change).any())

    @property
    def change(self) -> Floats:
        """The fold change or, where the data has none, t."""
        return self.fold_change if self.has_fold_changes else self.t

    def significant(self, settings: GeneSettings) -> Flags:
        return (self.fdr if settings.adjust == "fdr" else self.p) <= settings.alpha

    def passing(self, settings: GeneSettings) -> Flags:
        if not self.has_fold_changes:
            return self.significant(settings)
        return self.significant(settings) & (np.abs(self.fold_change) >= np.log2(settings.fold))

    def p_limit(self, settings: GeneSettings) -> float:
        """The greatest P that counts as significant."""
        if settings.adjust == "raw":
            return settings.alpha
        return float(self.p[self.significant(settings)].max(initial=settings.alpha / len(self.p)))

    def by_evidence(self) -> Ints:
        return np.lexsort((-np.nan_to_num(np.abs(self.t)), self.p))

    def leading(self, settings: GeneSettings, most: int) -> Ints:
        """As many of the rising as of the falling genes that pass, where there are so many."""
        order = self.by_evidence()
        order = order[self.passing(settings)[order]]
        rising = self.t[order] > 0
        place = np.where(rising, np.cumsum(rising), np.cumsum(~rising))
        return order[np.argsort(place, kind="stable")[:most]]

    def _leaders(self, settings: GeneSettings) -> str:
        rows = self.leading(settings, LEADERS)
        sides = {"higher": rows[self.t[rows] > 0], "lower": rows[self.t[rows] < 0]}
        return " and ".join(
            f"{name_list([self.genes[row] for row in own])} ({side})"
            for side, own in sides.items()
            if len(own)
        )

    def finding(self, settings: GeneSettings, design: Design) -> str:
        reference, case = self.groups
        passing = self.passing(settings)
        rule = f"{'FDR' if settings.adjust == 'fdr' else 'P'} ≤ {settings.alpha:g}"
        if self.has_fold_changes and settings.fold > 1:
            rule += f", {settings.fold:g}-fold or more"
        if design.allowances:
            rule += f", {design.allowances}"
        if not passing.any():
            return f"No gene differs between {case.name} and {reference.name} ({rule})."
        up = int(np.count_nonzero(passing & (self.t > 0)))
        expected = min(self.p_limit(settings) * np.isfinite(self.p).sum(), passing.sum())
        chance = f"at most {expected:,.0f}" if expected >= 1 else "under one"
        return (
            f"{count(up, 'gene is', 'genes are')} higher and {passing.sum() - up:,} lower in "
            f"{case.name} than in {reference.name} ({rule}), led by {self._leaders(settings)}. "
            f"Chance alone would give {chance}."
        )

    def table(self) -> Table:
        return Table(
            (
                Column("gene", "Gene", Text.of(self.genes)),
                Column(
                    "log2_fold_change",
                    "log2 fold change" if self.has_fold_changes else "",
                    self.fold_change,
                    help="Case over reference: +1 is twice as much, and −1 half",
                    style=".2f",
                ),
                Column("t", "t", self.t, help="The change over its standard error", style=".2f"),
                Column("p", "P", self.p, help="Not adjusted for the number of genes", style=".2g"),
                Column(
                    "fdr",
                    "FDR",
                    self.fdr,
                    help="The share of false finds among the genes down to this one",
                    style=".2g",
                ),
                Column("sd", "Standard deviation", np.sqrt(self.variance), style=".2f"),
            )
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class GeneValues:
    """One gene in each sample, without the covariates' effects."""

    gene: str
    unit: str
    groups: tuple[Group, ...]
    values: tuple[Floats, ...]
    matched: Ints  # lines x 2: a sample of the reference, and its subject's in the case
    caption: str  # its test


@dataclass(frozen=True, eq=False, kw_only=True)
class Agreement:
    """Two comparisons' changes, over the genes that both have tested."""

    first: GeneTest
    second: GeneTest
    rows: Ints  # 2 x genes
    r: float
    shared_samples: int

    def passing(self, settings: GeneSettings) -> tuple[Flags, Flags]:
        return self.first.passing(settings)[self.rows[0]], self.second.passing(settings)[
            self.rows[1]
        ]

    def finding(self, settings: GeneSettings) -> str:
        first, second = self.passing(settings)
        both = first & second
        same = both & (self.first.t[self.rows[0]] * self.second.t[self.rows[1]] > 0)
        return (
            f"The changes in {comparison_of(self.first.groups)} and in "
            f"{comparison_of(self.second.groups)} correlate at r = {self.r:.2f}. "
            f"{count(int(both.sum()), 'gene passes', 'genes pass')} in both, {same.sum():,} of them "
            f"the same way; unrelated lists would share {first.sum() * second.mean():,.0f}."
        )

    @property
    def caution(self) -> str:
        if not self.shared_samples:
            return ""
        shared = count(self.shared_samples, "sample")
        return f"The two comparisons share {shared}, which by itself makes their changes correlate."


@dataclass(frozen=True, eq=False)
class Selection:
    test: GeneTest
    rows: Ints  # in the data
    funnel: tuple[str, ...] = field(compare=False)  # how many genes survive each step
    p_limit: float  # the greatest P that counts as significant; NaN if none was used

    @property
    def genes(self) -> tuple[str, ...]:
        return tuple(self.test.genes[row] for row in self.rows)


@dataclass(frozen=True, eq=False, kw_only=True)
class HeatMap:
    """z-scores, with genes clustered, and samples clustered within their groups."""

    genes: tuple[str, ...]
    samples: tuple[str, ...]
    groups: tuple[tuple[str, int], ...]  # each one's name and size
    values: Floats
    # 2 x forks x 4: the places of a fork's corners along the leaves, and their heights from 0 to 1.
    gene_tree: Floats = field(compare=False)
    sample_tree: Floats = field(compare=False)
