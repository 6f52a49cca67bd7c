"""Results about a list of pairs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from models.arrays import Flags, Floats, Ints
from models.coexpression_settings import CallSettings, CurveSettings
from models.errors import count
from models.names import short
from models.samples import Group
from models.table import Column, Table, Text

PATTERNS = ("none", "linear", "nonlinear")
CALLS = ("none", "candidate", "differential")
ROLES = ("reference", "case")
ROBUST_HELP = "The least CoD when any one sample is left out"


@dataclass(frozen=True, eq=False, kw_only=True)
class Screen:
    """A list of pairs in each group. Arrays are groups x pairs."""

    groups: tuple[Group, ...]
    settings: CurveSettings
    seed: int
    pairs: tuple[tuple[str, str], ...]
    cod: Floats
    robust: Floats
    r: Floats
    samples: Ints
    varies: Flags
    p: Floats
    p_error: Floats
    fdr: Floats
    unmeasured: tuple[tuple[str, str, str], ...]  # the pair, and what the data lacks of it
    self_pairs: int

    @property
    def names(self) -> list[str]:
        return [group.name for group in self.groups]

    @cached_property
    def differences_tested(self) -> dict[tuple[int, int], float]:
        """P by pair and number of shuffles, so that moving a threshold tests no pair again."""
        return {}

    @property
    def coverage(self) -> str:
        return (
            f"{count(len(self.pairs), 'pair')} measured; {len(self.unmeasured):,} not in the data; "
            f"{self.self_pairs:,} of a gene with itself dropped."
        )

    def unmeasured_table(self) -> Table:
        names = (("predictor", "Predictor"), ("target", "Target"), ("lacking", "Not in the data"))
        return Table(
            tuple(
                Column(*name, Text.of([row[i] for row in self.unmeasured]))
                for i, name in enumerate(names)
            )
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Calls:
    screen: Screen
    settings: CallSettings
    patterns: Ints  # groups x pairs, into PATTERNS
    calls: Ints  # into CALLS
    p: Floats  # of the difference; NaN for all but candidates
    fdr: Floats
    fisher_z: Floats

    def counts(self) -> list[str]:
        lines = [
            f"{name}: {np.sum(found == 1):,} linear, {np.sum(found == 2):,} nonlinear"
            for name, found in zip(self.screen.names, self.patterns, strict=True)
        ]
        if len(lines) == 2:
            _, candidates, differential = np.bincount(self.calls, minlength=3).tolist()
            lines.append(f"{differential:,} differential, {count(candidates, 'other candidate')}")
        return lines

    def by_interest(self) -> Ints:
        cod = np.where(self.screen.varies, self.screen.cod, 0)
        strength = np.where(self.calls > 0, np.ptp(cod, axis=0), cod.max(axis=0))
        return np.lexsort((-strength, ~self.patterns.any(axis=0), -self.calls))

    def table(self) -> Table:
        screen = self.screen
        two = len(screen.names) == 2

        def each_group(
            name: str, label: str, values: Sequence[Any] | Floats, help: str = "", style: str = ""
        ) -> list[Column]:
            if not two:
                return [Column(name, label, values[0], help=help, style=style)]
            return [
                Column(
                    f"{name}_{role}",
                    f"{label}\n{short(group)}" if label else "",
                    cells,
                    help=help,
                    style=style,
                )
                for role, group, cells in zip(ROLES, screen.names, values, strict=True)
            ]

        patterns = [Text.coded(PATTERNS, codes) for codes in self.patterns]
        columns = [
            Column("predictor", "Predictor", Text.of([pair[0] for pair in screen.pairs])),
            Column("target", "Target", Text.of([pair[1] for pair in screen.pairs])),
            *each_group(
                "cod",
                screen.settings.title,
                screen.cod,
                "The share of the target's variance that the curve explains",
                ".2f",
            ),
            *each_group("pattern", "Pattern", patterns, "Whether the pair is coexpressed, and how"),
            *each_group("robust_cod", "Robust", screen.robust, ROBUST_HELP, ".2f"),
            *each_group("r2", "R²", screen.r**2, "What a straight line explains", ".2f"),
            *each_group(
                "p_shuffle",
                "P shuffle",
                screen.p,
                "The chance of such a CoD with the target shuffled",
                ".2g",
            ),
            *each_group(
                "fdr", "FDR", screen.fdr, "Benjamini-Hochberg, over all measured pairs", ".2g"
            ),
            *each_group("p_log_error", "", screen.p_error),
            *each_group("samples", "", list(screen.samples)),
        ]
        if not two:
            return Table(tuple(columns))
        change = np.where(self.calls > 0, screen.cod[1] > screen.cod[0], -1)
        columns[2:2] = [
            Column(
                "change", f"In {short(screen.names[1])}", Text.coded(("lost", "gained"), change)
            ),
            Column("call", "", Text.coded(CALLS, self.calls)),
            Column(
                "",
                "Call",
                Text.coded(CALLS[1:], self.calls - 1),
                help="A candidate's CoDs differ by enough. A differential pair also passes a test of that",
            ),
        ]
        fisher_p = np.array([math.erfc(abs(z) / math.sqrt(2)) for z in self.fisher_z.tolist()])
        columns += [
            Column(
                "p_difference",
                "P of the\ndifference",
                self.p,
                help="With the group labels shuffled",
                style=".2g",
            ),
            Column(
                "fdr_difference",
                "FDR of the\ndifference",
                self.fdr,
                help="Over all measured pairs",
                style=".2g",
            ),
            Column(
                "fisher_z",
                "Fisher's z",
                self.fisher_z,
                help="For the difference in Pearson's r",
                style=".2f",
            ),
            Column("fisher_p", "Fisher's P", fisher_p, help="Two-sided, not adjusted", style=".2g"),
        ]
        return Table(tuple(columns))
