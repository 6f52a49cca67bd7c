"""The pathway's chain as the data gives it: states, tables, and where it settles."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

import numpy as np

from models.arrays import Flags, Floats, Ints
from models.pathway import LEVEL_NAMES, LEVELS, Topology
from models.table import Column, Table, Text

# Inside the model a level is an index: 0, 1 and 2 stand for -1, 0 and +1.
GAP = 3
MOST_LISTED = 5  # with more predictors, a table lists its seen rows only


def signed(level: int) -> str:
    return {-1: "−1", 0: "0", 1: "+1"}[level]


def level_shares(levels: Ints) -> Floats:
    """The share of each level along the last axis, gaps aside."""
    counts = (levels[..., None] == np.arange(3)).sum(axis=-2)
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)


@dataclass(frozen=True, eq=False, kw_only=True)
class Readings:
    """The pathway's genes as Targets sees them."""

    values: Floats  # genes x samples: activities
    ways: Ints  # 1 where a gene is more active in the case, -1 less, and 0 where it does not differ
    weights: Floats  # by the evidence for that
    p: Floats  # of that difference, allowing for all genes and footprints
    has_footprint: Flags
    shared: Flags  # genes x genes: their activities correlate by construction
    control: str = field(compare=False)


@dataclass(frozen=True, eq=False, kw_only=True)
class States:
    """Each gene's typical level in each group."""

    genes: tuple[str, ...]
    groups: tuple[str, ...]
    measured: Flags  # genes
    levels: Ints  # groups x genes, with the user's edits
    edited: Flags  # groups x genes
    shares: Floats  # groups x genes x 3: the share of samples at -1, 0 and 1

    def describe(self, group: int, gene: int, level: int) -> str:
        share = self.shares[group, gene, level + 1]
        return f"{LEVEL_NAMES[level]} ({signed(level)}), as in {share:.0%} of its samples"


@dataclass(frozen=True, eq=False)
class GeneTable:
    """The chance of each next level. Only seen rows are held, so any number of predictors fits."""

    predictors: tuple[int, ...]
    seen: Ints  # rows x predictors
    counts: Ints  # the samples behind each row
    chances: Floats  # a row for each seen combination, then one for each vote of an unseen one
    signs: tuple[int, ...]  # the predictors'; without them there is one vote

    def vote_rows(self, levels: Ints) -> Ints:
        """For combinations x predictors: the vote, counted from the lowest possible."""
        if not self.signs:
            return np.zeros(len(levels), int)
        return np.asarray((levels.astype(int) - 1) @ self.signs + np.count_nonzero(self.signs))

    @cached_property
    def _dense_rows(self) -> Ints:
        shape = (3,) * len(self.predictors)
        row = np.full(shape, len(self.seen) + np.count_nonzero(self.signs))
        for sign, levels in zip(self.signs, np.indices(shape, sparse=True), strict=False):
            row += sign * (levels - 1)
        row[tuple(self.seen.T)] = np.arange(len(self.seen))
        return row

    def rows(self, states: Ints) -> Ints:
        """The row of `chances` for each of the states (states x all genes)."""
        if len(self.predictors) <= 8:
            return self._dense_rows[tuple(states[:, source] for source in self.predictors)]
        levels = states[:, self.predictors]
        kinds = kinds_of(np.vstack([self.seen, levels]))
        row = np.full(len(kinds), -1)
        row[kinds[: len(self.seen)]] = np.arange(len(self.seen))
        row = row[kinds[len(self.seen) :]]
        return np.where(row < 0, len(self.seen) + self.vote_rows(levels), row)

    @cached_property
    def dense(self) -> Floats:
        """One axis for each predictor, then one for the gene."""
        return self.chances[self._dense_rows]


def kinds_of(rows: Ints) -> Ints:
    """Number the distinct rows of levels."""
    kinds = np.zeros(len(rows), dtype=np.int64)
    for start in range(0, rows.shape[1], 20):
        part = rows[:, start : start + 20]
        code = kinds * 3**20 + part @ 3 ** np.arange(part.shape[1])
        kinds = np.unique(code, return_inverse=True)[1]
    return kinds


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    topology: Topology
    groups: tuple[str, ...]
    samples: tuple[str, ...]
    group_of: Ints  # samples
    levels: Ints  # genes x samples
    prior_worth: float  # how many samples' worth of expectation each row of a table gets
    signs: tuple[tuple[int, ...], ...]  # of each gene's predictors; none in the published model
    uncounted: tuple[int, ...]  # genes that share footprint genes with a predictor
    tables: list[GeneTable]

    def is_input(self, gene: int) -> bool:
        return self.topology.predictors[gene] in ((), (gene,))

    def mostly_unseen(self, gene: int) -> bool:
        return 2 * len(self.tables[gene].seen) < 3 ** len(self.tables[gene].predictors)

    def rests_on_signs(self, gene: int) -> bool:
        """Whether the typical row of its table owes more to the drawn signs than to samples."""
        table = self.tables[gene]
        counted = np.count_nonzero(table.counts > self.prior_worth)
        return any(table.signs) and 2 * counted < 3 ** len(table.predictors)

    def table(self, gene: int) -> Table:
        """One gene's table, as in the paper's Figure 1."""
        own = self.tables[gene]
        genes = self.topology.genes
        cases = own.seen
        rows: Ints = np.arange(len(cases))
        if len(own.predictors) <= MOST_LISTED:
            cases = np.array(list(product(range(3), repeat=len(own.predictors))))
            states = np.zeros((len(cases), len(genes)), int)
            states[:, own.predictors] = cases
            rows = own.rows(states)
        counts = np.append(own.counts, 0)[np.minimum(rows, len(own.counts))]
        unseen = "the drawn signs" if any(own.signs) else "the gene's overall frequencies"
        notes = [f"unseen: {unseen}", "an input keeps its level"]
        note = (
            np.where(counts == 0, 0, -1)
            if self.topology.predictors[gene]
            else np.ones(len(rows), int)
        )
        return Table(
            (
                *(
                    Column(genes[g], f"{genes[g]} now", cases[:, i] - 1, style="d")
                    for i, g in enumerate(own.predictors)
                ),
                Column(
                    "samples",
                    "Samples",
                    counts,
                    help="How many samples show this combination",
                    style="d",
                ),
                *(
                    Column(
                        f"p({v})",
                        f"Next {signed(v)}",
                        own.chances[rows, v + 1],
                        help=LEVEL_NAMES[v],
                        style=".2f",
                    )
                    for v in LEVELS
                ),
                Column("note", "Note", Text.coded(notes, note)),
            )
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Steady:
    genes: tuple[str, ...]
    shares: Floats  # genes x 3
    error: Floats  # the greatest of each gene's three standard errors; 0 if exact
    observed: Floats
    chains: int  # 0 if exact
    disputed: tuple[str, ...]  # genes on which the chains disagree

    @property
    def summary(self) -> str:
        if not self.chains:
            return "Solved exactly."
        names = ", ".join(self.disputed[:6])
        return f"Simulated with {self.chains} chains, which " + (
            f"disagree on {names}: do not trust those." if names else "agree."
        )

    def table(self) -> Table:
        names = list(enumerate(("under", "equal", "over")))
        return Table(
            (
                Column("gene", "Gene", Text.of(self.genes)),
                *(
                    Column(n, f"Long run\n{LEVEL_NAMES[i - 1]}", self.shares[:, i], style=".3f")
                    for i, n in names
                ),
                Column("standard_error", "Standard\nerror", self.error, style=".2g"),
                *(
                    Column(
                        f"observed_{n}",
                        f"Observed\n{LEVEL_NAMES[i - 1]}",
                        self.observed[:, i],
                        style=".3f",
                    )
                    for i, n in names
                ),
            )
        )
