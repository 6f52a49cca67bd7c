"""Ranked interventions, and what is known about how far to trust them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from models.arrays import Flags, Floats, Ints
from models.pathway import LEVELS
from models.results.pathway import Model
from models.scores import SCORES, Score
from models.settings import SimulationSettings
from models.table import Text


def summed(by_level: Floats | Flags, pushes: Ints) -> Floats:
    """For each row of pushes, the sum of its entries in genes x levels."""
    return np.asarray(np.append(by_level.ravel(), 0)[pushes].sum(axis=1))


class Scored(NamedTuple):
    """One entry a push."""

    merit: Floats  # Recovery, or the logarithm of Reach; NaN where sampling could not resolve it
    error: Floats  # the score's standard error; 0 if it is exact
    disturbed: Floats  # how many normal genes it moves, where the score follows them


@dataclass(frozen=True, eq=False)
class Route:
    """From one state to another. The target is made up of its markers, which may be all genes."""

    start_name: str
    target_name: str
    start: Ints
    target: Ints
    markers: Flags
    weights: Floats | None = None  # by the evidence that each differs; without any, all weigh 1
    group: int | None = None  # in which it starts

    @cached_property
    def differs(self) -> Flags:
        return self.markers & (self.start != self.target)

    @cached_property
    def normal(self) -> Flags:
        return np.asarray(self.start == self.target)

    @property
    def differing(self) -> Ints:
        return np.flatnonzero(self.differs)

    @cached_property
    def worth(self) -> Floats:
        """genes x levels: a differing gene's weight, times its share of the way to the target."""
        way = np.maximum(np.abs(self.target - self.start), 1)
        share = 1 - np.abs(self.target[:, None] - LEVELS) / way[:, None]
        weights = np.ones(len(way)) if self.weights is None else self.weights
        return np.asarray(share * (weights * self.differs)[:, None])

    @property
    def whole_worth(self) -> float:
        return float(self.worth.max(axis=1).sum())

    def own_worth(self, pushes: Ints) -> Floats:
        return summed(self.worth, pushes)

    def normal_pushed(self, pushes: Ints) -> Floats:
        return summed(np.repeat(self.normal, 3), pushes)

    def stuck_inputs(self, model: Model) -> list[str]:
        return [model.topology.genes[gene] for gene in self.differing if model.is_input(gene)]


@dataclass(frozen=True, kw_only=True)
class Cost:
    score: str
    reason: str = field(compare=False)  # why that score, or a warning about it
    interventions: int
    exact: bool
    complete: bool
    seconds: float = field(compare=False)
    megabytes: float = field(compare=False)

    @property
    def summary(self) -> str:
        tried = (
            f"{self.interventions:,}" if self.complete else f"about {self.interventions:,} searched"
        )
        method = "exact" if self.exact else "partly sampled, with standard errors"
        return f"{SCORES[self.score].title} of {tried} interventions, {method}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Stability:
    """For the leading rows of one ranking."""

    rows: Ints
    low: Floats  # the middle 95% of the resampled scores
    high: Floats
    top_five: Floats
    shuffled: Floats
    resamples: int


@dataclass(frozen=True, eq=False)
class Course:
    """One intervention beside none, step by step."""

    title: str
    scores: Floats  # 2 x steps: the intervention, then none
    exact: bool
    shifts: dict[str, float]  # in each gene's mean level after K steps, with the genes held


@dataclass(frozen=True, eq=False, kw_only=True)
class Ranking:
    """Every intervention on a route, best first."""

    model: Model
    route: Route
    settings: SimulationSettings  # with the score that was used
    seed: int
    pushes: Ints  # rows x genes pushed: 3 * gene + level + 1, padded with -1
    merit: Floats
    error: Floats
    disturbed: Floats | None
    gain: Floats
    complete: bool  # or else its pairs and triples were searched
    drugs: tuple[str, ...] = field(compare=False)  # for each gene and level, the best or none
    t_ranks: Ints  # each gene's place among the pathway's by Welch's t-test

    @property
    def genes(self) -> tuple[str, ...]:
        return self.model.topology.genes

    @property
    def score(self) -> Score:
        return SCORES[self.settings.score]

    @cached_property
    def sizes(self) -> Ints:
        return (self.pushes >= 0).sum(axis=1)

    @cached_property
    def scores(self) -> Floats:
        return self.score.from_merit(self.merit)

    @property
    def none(self) -> int:
        return int(self.sizes.argmin())

    @cached_property
    def effects(self) -> Floats:
        """Reach's fold over no intervention, or Recovery itself."""
        return self.score.gain(self.merit, self.merit[self.none])

    @cached_property
    def drivers(self) -> Flags:
        """The rows without a passenger: each of their genes adds something."""
        return (self.gain >= self.score.least_gain) & (self.sizes > 0)

    @cached_property
    def headline(self) -> int | None:
        """The best row among the smallest that do anything."""
        rows = np.flatnonzero(self.drivers)
        return int(rows[self.sizes[rows].argmin()]) if len(rows) else None

    @cached_property
    def synergy(self) -> Floats:
        """How much more a combination does than its singles added up (for Reach, multiplied)."""
        with np.errstate(invalid="ignore"):
            effects = self.merit - self.merit[self.none]
            singles = np.zeros(3 * len(self.genes))
            singles[self.pushes[self.sizes == 1, 0]] = effects[self.sizes == 1]
            return np.where(self.sizes > 1, effects - summed(singles, self.pushes), np.nan)

    def pushed(self, row: int) -> tuple[tuple[str, int], ...]:
        return tuple(
            (self.genes[code // 3], code % 3 - 1) for code in self.pushes[row].tolist() if code >= 0
        )

    def row_of(self, pushed: tuple[tuple[str, int], ...]) -> int:
        """-1 if it has none."""
        codes = [3 * self.genes.index(g) + level + 1 for g, level in pushed if g in self.genes]
        rows = np.flatnonzero(
            (self.sizes == len(pushed)) & (np.isin(self.pushes, codes).sum(axis=1) == len(pushed))
        )
        return int(rows[0]) if len(rows) else -1

    def action(self, code: int) -> str:
        gene, level = divmod(code, 3)
        return (
            f"{'inhibit' if level - 1 < self.route.start[gene] else 'activate'} {self.genes[gene]}"
        )

    @cached_property
    def names(self) -> Text:
        words = []
        for gene, start in zip(self.genes, self.route.start, strict=True):
            for level in LEVELS:
                way = "down" if level < start else "up"
                words.append(
                    f"{gene} {way}"
                    if level or not self.score.halfway
                    else f"{gene} {way} to average"
                )
        return Text(words, self.pushes, ", ", "No intervention")

    def best_pairs(self) -> Floats:
        """genes x genes: the effect of the best push of both, and of one alone on the diagonal."""
        best = np.full((len(self.genes),) * 2, np.nan)
        rows = np.flatnonzero((self.sizes == 1) | (self.sizes == 2))
        first, second = self.pushes[rows, 0] // 3, self.pushes[rows, self.sizes[rows] - 1] // 3
        np.fmax.at(best, (first, second), self.effects[rows])
        return np.fmax(best, best.T)

    def kept(self, passengers: bool, cutoff: float) -> Flags:
        kept = self.drivers | passengers | (self.sizes == 0)
        return kept & ~(self.scores < cutoff) if cutoff else kept

    def partnerships(self, kept: Flags) -> Ints:
        """In how many of the kept pairs and triples each gene takes part (the paper's Figure 5)."""
        codes = self.pushes[kept & (self.sizes > 1)]
        return np.bincount(codes[codes >= 0] // 3, minlength=len(self.genes))


@dataclass(frozen=True, eq=False, kw_only=True)
class Verdict:
    """On the best single push."""

    found: bool  # whether it beats relabelled samples
    p: float  # of that
    wiring_p: float  # of its effect downstream, against changes dealt to the genes at random
    text: str = field(compare=False)
    control: str = field(compare=False)
