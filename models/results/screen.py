"""Results about a list of pairs."""

from dataclasses import dataclass
from functools import cached_property

from models.arrays import Flags, Floats, Ints
from models.coexpression_settings import CurveSettings
from models.errors import count
from models.samples import Group
from models.table import Column, Table, Text

CHANGES = ("lost", "gained", "reversed", "reshaped")


@dataclass(frozen=True, eq=False, kw_only=True)
class Changes:
    """The test of each pair's curve between the two groups."""

    p: Floats
    fdr: Floats
    kinds: Ints  # into CHANGES


@dataclass(frozen=True, eq=False, kw_only=True)
class Mismatched:
    """The list's genes in other pairs, several times over."""

    cod: Floats  # groups x pairs
    p: Floats
    change_p: Floats  # pairs


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveTests:
    cod_b: Floats  # groups x pairs, with the automatic M and k = 4
    bend_p: Floats  # of the curve against the line
    bend_fdr: Floats
    changes: Changes | None  # with two groups
    mismatched: Mismatched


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
    tests: CurveTests | None  # unless the calls compare CoDs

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
