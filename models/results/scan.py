"""The best pairs of a search."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from models.arrays import Floats, Ints
from models.coexpression_settings import CurveSettings
from models.design import comparison_of
from models.errors import count, sentences
from models.results import wording
from models.results.screen import CHANGES
from models.results.wording import about, each_group, samples_needed
from models.samples import ALL_SAMPLES, Group
from models.shortening import HEADING, short_names
from models.table import Column, Table, Text

SMALLEST_ADJUSTED_P = 0.001
SCAN_FDR = 0.05
LEADERS = 3
FEWEST_PARTNERS = 3  # of a gene that is named as rewired
# What one pair that passes does, and what several do.
CLAIMS = {
    "cod": ("goes together", "go together"),
    "nonlinear": ("follows a curve more than a line", "follow a curve more than a line"),
    "difference": ("changes its relation", "change their relation"),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class ScanTests:
    p: Floats
    fdr: Floats
    cod_b: Floats  # groups x rows
    changes: Ints | None  # into CHANGES, in a scan for differences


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
    samples: Ints | None  # the first release did not keep them
    searched: int  # ordered pairs
    skipped: int  # genes that hardly vary
    robust: Floats  # NaN until it is known
    adjusted_p: Floats
    tests: ScanTests | None  # unless it ranks by the CoD alone

    def pair(self, row: int) -> tuple[str, str]:
        return self.genes[self.pairs[row, 0]], self.genes[self.pairs[row, 1]]

    def take(self, rows: Ints) -> Scan:
        """For a scan without tests, whose order is free."""
        return replace(
            self,
            pairs=self.pairs[rows],
            cod=self.cod[:, rows],
            r=self.r[:, rows],
            samples=None if self.samples is None else self.samples[:, rows],
            robust=self.robust[rows],
            adjusted_p=self.adjusted_p[rows],
        )

    @property
    def passing(self) -> int:
        """So many of the first rows."""
        return int(np.count_nonzero(self.tests.fdr <= SCAN_FDR)) if self.tests else 0

    @property
    def _of_one_gene(self) -> bool:
        return self.searched < len(self.genes) - self.skipped

    @property
    def summary(self) -> str:
        searched = "Pairs were" if self.tests else count(self.searched, "ordered pair")
        text = f"{searched} searched in {comparison_of(self.groups)}."
        if self.skipped:
            why = "silent in many samples" if self.tests else "nearly constant"
            text += f" Skipped as {why}: {count(self.skipped, 'gene')}."
        samples = max(len(group.samples) for group in self.groups)
        if not self.tests and 20 * self.searched > math.factorial(min(samples, 30)):
            text += f" With {samples} samples, no pair can be significant among so many."
        return text

    def _change(self, row: int) -> str:
        changes = self.tests.changes if self.tests else None
        return "" if changes is None else CHANGES[changes[row]]

    def _leaders(self, most: int) -> str:
        names = []
        for row in range(min(most, LEADERS)):
            change = self._change(row)
            names.append("–".join(self.pair(row)) + (f" ({change})" if change else ""))
        return ", ".join(names)

    def _rewired(self) -> str:
        if self.by != "difference" or self._of_one_gene:
            return ""
        table = self.gene_table()
        leading = zip(table["gene"].values.tolist(), table["pairs"].values.tolist(), strict=True)
        names = [
            f"{gene} ({size:,} pairs)" for gene, size in leading if int(size) >= FEWEST_PARTNERS
        ]
        return f"Most rewired: {', '.join(names[:LEADERS])}." if names else ""

    @property
    def finding(self) -> str:
        names = [group.name for group in self.groups]
        where = f"from {names[0]} to {names[-1]}"
        if len(names) == 1:
            where = "in all samples" if names[0] == ALL_SAMPLES else f"in {names[0]}"
        tried = self.searched if self._of_one_gene else self.searched // 2
        pairs = count(tried, "pair")
        if not self.tests:
            return (
                f"By {self.settings.title} alone, {self._leaders(len(self.pairs)) or 'none'} lead "
                f"the {pairs}. This ranking has no control, and a few extreme samples can win it."
            )
        one, several = CLAIMS[self.by]
        found = self.passing
        if not found:
            text = f"Of {pairs}, none {one} {where} by more than chance."
            what = "bend" if self.by == "nonlinear" else "link"
            return f"{text} {samples_needed(self.groups, self.searched, SCAN_FDR, what)}"
        least = "at least " if found == len(self.pairs) < tried and not self._of_one_gene else ""
        control = "Relabelled samples" if len(names) == 2 else "Shuffled genes"
        return sentences(
            f"Of {pairs}, {least}{count(found, one, several)} {where}, led by "
            f"{self._leaders(found)}.",
            f"{control} would give {about(found * self.tests.fdr[found - 1])}.",
            self._rewired(),
        )

    @property
    def caution(self) -> str:
        rewired = self.by == "difference" and self.passing
        return sentences(
            self.summary, "A changed mix of cells also rewires pairs." if rewired else ""
        )

    def captions(self, most: int) -> list[tuple[tuple[str, str], str]]:
        """The leading pairs, each with a few words."""
        captions = []
        for row in range(min(most, len(self.pairs))):
            words = self._change(row) or f"CoD {self.cod[:, row].max():.2f}"
            if self.tests and row >= self.passing:
                words = "may be chance"
            captions.append((self.pair(row), words))
        return captions

    def gene_table(self) -> Table:
        """The genes of the pairs that pass, by their number of such pairs."""
        pairs = self.pairs[: self.passing]
        genes, first, sizes = np.unique(pairs.ravel(), return_index=True, return_counts=True)
        partners = pairs[:, ::-1].ravel()[first]
        columns = [
            Column("gene", "Gene", Text.coded(self.genes, genes)),
            Column("pairs", "Pairs", sizes, "Of those that were kept and beat chance", "d"),
        ]
        if self.tests and self.tests.changes is not None:
            changes = self.tests.changes[: len(pairs)]
            for code, name in enumerate(CHANGES):
                of_kind = np.bincount(pairs[changes == code].ravel(), minlength=len(self.genes))
                columns.append(Column(name, name.title(), of_kind[genes], wording.CHANGE_HELP, "d"))
        columns.append(Column("best_partner", "Best partner", Text.coded(self.genes, partners)))
        return Table(tuple(columns)).take(np.lexsort((first, -sizes)))

    def _test_columns(self, tests: ScanTests) -> list[Column]:
        columns = [
            Column("p", "P", tests.p, "For this pair alone, not adjusted for the search", ".2g"),
            Column("fdr", "FDR", tests.fdr, wording.FDR_HELP, ".2g"),
        ]
        if tests.changes is not None:
            title = f"In {short_names([group.name for group in self.groups], HEADING)[1]}"
            changes = Text.coded(CHANGES, tests.changes)
            columns.insert(0, Column("change", title, changes, wording.CHANGE_HELP))
        return columns

    def _detail_columns(self, details: bool) -> list[Column]:
        help = "P times the pairs searched. It is not followed below 0.001"
        robust = Column("robust_cod", "Robust CoD", self.robust, wording.ROBUST_HELP, ".3f")
        adjusted = Column(
            "adjusted_p", "Adjusted P", self.adjusted_p, help, ".2g", floor=SMALLEST_ADJUSTED_P
        )
        if details:
            return [robust, adjusted]
        return [robust] if self.by == "nonlinear" and not self.tests else []

    def table(self, details: bool | None = None) -> Table:
        """Unless told, only a scan without tests has the robust CoDs and adjusted P."""
        stronger = self.cod.argmax(axis=0), np.arange(len(self.pairs))
        cod = self.cod[stronger]
        r2 = self.r[stronger] ** 2
        each = partial(each_group, self.groups)
        columns = [
            Column("predictor", "Predictor", Text.coded(self.genes, self.pairs[:, 0])),
            Column("target", "Target", Text.coded(self.genes, self.pairs[:, 1])),
        ]
        two = len(self.groups) == 2
        tests = self._test_columns(self.tests) if self.tests else []
        if two:
            columns += [*tests, Column("cod", "", cod)]
        columns += each("cod", self.settings.title, self.cod, wording.COD_HELP, ".3f")
        if self.tests:
            columns += each("cod_b", "CoD-B", self.tests.cod_b, wording.COD_B_HELP, ".3f")
        if two:
            help = "The case's CoD less the reference's"
            columns.append(
                Column("difference", "Difference", self.cod[1] - self.cod[0], help, "+.3f")
            )
        columns += [
            Column("r2", "R²", r2, wording.R2_HELP, ".3f"),
            Column("cod_minus_r2", "Missed by a line", cod - r2, "CoD minus R²", ".3f"),
        ]
        if self.samples is not None:
            columns += each("samples", "Samples", list(self.samples), wording.SAMPLES_HELP, "d")
        if not two:
            columns += tests
        return Table(
            (*columns, *self._detail_columns(not self.tests if details is None else details))
        )
