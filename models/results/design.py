"""What the data says of the study's design."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from models.arrays import Floats
from models.errors import name_list, sentences
from models.table import Column, Table, Text

NOTABLE = 0.05  # of the variance


@dataclass(frozen=True)
class Matching:
    """A proposal. It has no pairs where the samples do not look matched."""

    column: str  # empty if it comes from the samples' names
    subjects: Mapping[str, str]
    pairs: int
    samples: int

    @property
    def summary(self) -> str:
        source = f"the column “{self.column}”" if self.column else "their names"
        text = f"By {source}, the samples form {self.pairs} matched pairs."
        if left := self.samples - 2 * self.pairs:
            text += f" The other {left} would not count in a matched test."
        return text


def beyond_chance(r2: Floats, p: Floats) -> Floats:
    """R², or 0 unless it passes Bonferroni's correction for the components."""
    return np.where(p * p.shape[-1] <= 0.05, r2, 0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Factors:
    columns: tuple[str, ...]
    shares: Floats  # each principal component's, of the variance
    r2: Floats  # columns x components
    p: Floats
    beyond_groups: Floats  # the share of the variance that each column adds to the groups

    @property
    def beyond_chance(self) -> Floats:
        return beyond_chance(self.r2, self.p)

    @property
    def _notable(self) -> dict[str, float]:
        """The share of all variance that each column explains through the main patterns."""
        totals = zip(self.columns, self.beyond_chance @ self.shares, strict=True)
        return {name: total for name, total in totals if total >= NOTABLE}

    def of_groups(self, column: str, groups: int) -> str:
        """The column has so many `groups`, which may be more than the two compared."""
        if column not in self.columns:
            return ""
        who = "The groups" if groups == 2 else f"All {groups} groups of “{column}”"
        if share := self._notable.get(column):
            return f"{who} explain {share:.0%} of the variation between samples, more than chance."
        return f"{who} explain little of the variation between samples, or too little to tell from chance."

    def nuisance(self, in_design: Collection[str]) -> str:
        shares = zip(self.columns, self.beyond_groups.tolist(), strict=True)
        others = {name: own for name, own in shares if own >= NOTABLE and name not in in_design}
        if not others:
            return ""
        name = max(others, key=others.__getitem__)
        return (
            f"“{name}” explains {others[name]:.0%} of the variation by itself: if that is a nuisance, allow "
            "for it under Design."
        )

    def finding(self, in_design: Collection[str]) -> str:
        if not (notable := self._notable):
            return "No column of the sheet goes with the main patterns in the data beyond chance."
        listed = name_list([f"{name} ({total:.0%})" for name, total in notable.items()], 4)
        text = f"Shares of the variation between samples, beyond chance: {listed}."
        return sentences(text, self.nuisance(in_design))

    def table(self) -> Table:
        columns = [Column("column", "Sheet column", Text.of(self.columns))]
        for i, share in enumerate(self.shares, 1):
            help = "The share of this component that the column explains; blank if chance could"
            shown = np.where(self.beyond_chance[:, i - 1] > 0, self.r2[:, i - 1], np.nan)
            columns += [
                Column("", f"PC{i} ({share:.0%})", shown, help=help, style=".0%"),
                Column(f"pc{i}_r2", "", self.r2[:, i - 1]),
                Column(f"pc{i}_p", "", self.p[:, i - 1]),
            ]
        return Table(tuple(columns))
