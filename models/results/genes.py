"""Each gene's difference between the groups, and the genes chosen for a network."""

from dataclasses import dataclass, field

import numpy as np

from models.arrays import Floats, Ints
from models.samples import Group
from models.table import Column, Table, Text


@dataclass(frozen=True, eq=False, kw_only=True)
class GeneTest:
    """Without two groups, only the variance is known."""

    groups: tuple[Group, ...]
    genes: tuple[str, ...]
    fold_change: Floats  # log2, case over reference
    t: Floats
    p: Floats
    fdr: Floats
    variance: Floats

    def table(self) -> Table:
        return Table(
            (
                Column("gene", "Gene", Text.of(self.genes)),
                Column(
                    "log2_fold_change",
                    "log2 fold change",
                    self.fold_change,
                    help="Case over reference",
                    style=".2f",
                ),
                Column("t", "t", self.t, style=".2f"),
                Column("p", "P", self.p, style=".2g"),
                Column("fdr", "FDR", self.fdr, help="Benjamini-Hochberg", style=".2g"),
                Column("sd", "Standard deviation", np.sqrt(self.variance), style=".2f"),
            )
        )


@dataclass(frozen=True, eq=False)
class Selection:
    test: GeneTest
    rows: Ints  # in the data
    funnel: tuple[str, ...] = field(compare=False)  # how many genes survive each step
    p_limit: float  # the greatest P that counts as significant; NaN if none was used

    @property
    def genes(self) -> tuple[str, ...]:
        return tuple(self.test.genes[row] for row in self.rows)


@dataclass(frozen=True, eq=False)
class HeatMap:
    """z-scores, with genes clustered, and samples clustered within their groups."""

    genes: tuple[str, ...]
    samples: tuple[str, ...]
    groups: tuple[tuple[str, int], ...]  # each one's name and size
    values: Floats
