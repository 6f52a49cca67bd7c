"""The best pairs of a search."""

import math
from dataclasses import dataclass

import numpy as np

from models.arrays import Floats, Ints
from models.coexpression_settings import CurveSettings
from models.design import comparison_of
from models.errors import count
from models.names import short
from models.results.screen import ROBUST_HELP
from models.samples import Group
from models.table import Column, Table, Text

SMALLEST_ADJUSTED_P = 0.001


@dataclass(frozen=True, eq=False, kw_only=True)
class Scan:
    """Best first. With two groups, what is given once is about the group with the greater CoD."""

    groups: tuple[Group, ...]
    settings: CurveSettings
    seed: int
    by: str
    genes: tuple[str, ...]
    pairs: Ints  # rows x 2, into the genes
    cod: Floats  # groups x rows
    r: Floats
    searched: int
    skipped: int  # genes that hardly vary
    robust: Floats  # NaN until it is known
    adjusted_p: Floats

    def pair(self, row: int) -> tuple[str, str]:
        return self.genes[self.pairs[row, 0]], self.genes[self.pairs[row, 1]]

    @property
    def summary(self) -> str:
        text = f"{count(self.searched, 'ordered pair')} searched in {comparison_of(self.groups)}."
        if self.skipped:
            text += f" {count(self.skipped, 'gene')} skipped as nearly constant."
        samples = max(len(group.samples) for group in self.groups)
        if 20 * self.searched > math.factorial(min(samples, 30)):
            text += f" With {samples} samples, no pair can be significant among so many."
        if self.by == "difference":
            text += " This ranking is exploratory: the differences are not tested."
        return text

    def table(self, details: bool = True) -> Table:
        stronger = self.cod.argmax(axis=0), np.arange(len(self.pairs))
        cod = self.cod[stronger]
        r2 = self.r[stronger] ** 2
        title = self.settings.title
        columns = [
            Column("predictor", "Predictor", Text.coded(self.genes, self.pairs[:, 0])),
            Column("target", "Target", Text.coded(self.genes, self.pairs[:, 1])),
            Column("cod", title if len(self.cod) == 1 else "", cod, style=".3f"),
        ]
        if len(self.cod) == 2:
            for name, group, values in zip(
                ("cod_reference", "cod_case"), self.groups, self.cod, strict=True
            ):
                columns.append(Column(name, f"{title} {short(group.name)}", values, style=".3f"))
            columns.append(
                Column("difference", "Difference", self.cod[1] - self.cod[0], style="+.3f")
            )
        columns += [
            Column("r2", "R²", r2, help="What a straight line explains", style=".3f"),
            Column("cod_minus_r2", "Missed by a line", cod - r2, help="CoD minus R²", style=".3f"),
        ]
        if details or self.by == "nonlinear":
            columns.append(
                Column("robust_cod", "Robust CoD", self.robust, help=ROBUST_HELP, style=".3f")
            )
        if details:
            help = "P shuffle times the pairs searched. It is not followed below 0.001"
            columns.append(
                Column(
                    "adjusted_p",
                    "Adjusted P",
                    self.adjusted_p,
                    help=help,
                    style=".2g",
                    floor=SMALLEST_ADJUSTED_P,
                )
            )
        return Table(tuple(columns))
