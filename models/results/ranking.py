"""Ranked interventions, and what is known about how far to trust them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.arrays import Flags, Floats, Ints
from models.errors import count, name_list
from models.names import short
from models.pathway import LEVELS
from models.results.pathway import Model
from models.settings import SimulationSettings
from models.table import Column, Table, Text

MIN_GAIN = {"reach": 1.05, "recovery": 0.05}
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True, eq=False)
class Route:
    """From one state to another. The target is made up of its markers, which may be all genes."""

    start_name: str
    target_name: str
    start: Ints
    target: Ints
    markers: Flags

    @property
    def differing(self) -> Ints:
        return np.flatnonzero(self.markers & (self.start != self.target))

    def stuck_inputs(self, model: Model) -> list[str]:
        return [model.topology.genes[gene] for gene in self.differing if model.is_input(gene)]


@dataclass(frozen=True)
class Cost:
    score: str
    reason: str  # why that score, or a warning about it
    interventions: int
    exact: bool
    seconds: float
    megabytes: float


@dataclass(frozen=True, eq=False)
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


@dataclass(frozen=True, eq=False)
class Ranking:
    """Every intervention on a route, best first."""

    model: Model
    route: Route
    settings: SimulationSettings  # with the score that was used
    seed: int
    pushes: Ints  # rows x genes pushed: 3 * gene + level + 1, padded with -1
    merit: Floats  # Recovery, or the logarithm of Reach; NaN where sampling could not resolve it
    error: Floats  # the score's standard error; 0 if it is exact
    gain: Floats
    t_ranks: Ints  # each gene's place among the pathway's by Welch's t-test

    @property
    def genes(self) -> tuple[str, ...]:
        return self.model.topology.genes

    @property
    def is_reach(self) -> bool:
        return self.settings.score == "reach"

    @cached_property
    def sizes(self) -> Ints:
        return (self.pushes >= 0).sum(axis=1)

    @cached_property
    def scores(self) -> Floats:
        return np.exp(self.merit) if self.is_reach else self.merit

    @property
    def none(self) -> int:
        return int(self.sizes.argmin())

    @cached_property
    def effects(self) -> Floats:
        """Reach's fold over no intervention, or Recovery itself."""
        return fold(self.merit, self.merit[self.none]) if self.is_reach else self.merit

    @cached_property
    def drivers(self) -> Flags:
        """The rows without a passenger: each of their genes adds something."""
        return (self.gain >= MIN_GAIN[self.settings.score]) & (self.sizes > 0)

    def pushed(self, row: int) -> tuple[tuple[str, int], ...]:
        return tuple(
            (self.genes[code // 3], code % 3 - 1) for code in self.pushes[row].tolist() if code >= 0
        )

    @cached_property
    def names(self) -> Text:
        words = [
            f"{gene} {'down' if level < at else 'up'}{' to average' * (level == 0)}"
            for gene, at in zip(self.genes, self.route.start, strict=True)
            for level in LEVELS
        ]
        return Text(words, self.pushes, ", ", "No intervention")

    def best_pairs(self) -> Floats:
        """genes x genes: the effect of the best push of both, and of one alone on the diagonal."""
        best = np.full((len(self.genes),) * 2, np.nan)
        rows = np.flatnonzero((self.sizes == 1) | (self.sizes == 2))
        first, second = self.pushes[rows, 0] // 3, self.pushes[rows, self.sizes[rows] - 1] // 3
        np.fmax.at(best, (first, second), self.effects[rows])
        return np.fmax(best, best.T)

    def kept(self, passengers: bool, cutoff: float) -> Flags:
        return (self.drivers | passengers | (self.sizes == 0)) & ~(
            self.scores < (cutoff or -np.inf)
        )

    def partnerships(self, kept: Flags) -> Ints:
        """In how many of the kept pairs and triples each gene takes part (the paper's Figure 5)."""
        codes = self.pushes[kept & (self.sizes > 1)]
        return np.bincount(codes[codes >= 0] // 3, minlength=len(self.genes))

    def finding(self, stability: Stability | None) -> str:
        rows = np.flatnonzero(self.drivers)
        if not len(rows):
            return "Nothing stands out: no push does clearly better than no intervention."
        row = int(rows[self.sizes[rows].argmin()])
        if self.is_reach:
            times, chance = self.effects[row], self.scores[row]
            shown = f"{float(f'{times:.3g}'):,.0f}" if 1000 <= times < 1e7 else f"{times:.3g}"
            effect = f"makes reaching {self.route.target_name} {shown} times as likely"
            effect += f" (a chance of {chance:.2g})" * bool(chance)
        else:
            genes = count(len(self.route.differing), "differing gene")
            effect = f"brings {self.merit[row]:.2f} of the {genes} to the level of {self.route.target_name}"
        text = f"{'Pushing' if self.is_reach else 'Holding'} {self.names[row]} {effect}"
        if stability is None or row not in stability.rows:
            return text + "."
        share = stability.top_five[stability.rows == row][0]
        text += f"; it stays among the best five in {share:.0%} of {count(stability.resamples, 'resample')}"
        return text + ("." if share >= 0.5 else ", so it does not stand out.")

    def _score_columns(self) -> list[Column]:
        route, steps = self.route, self.settings.steps
        estimated = bool(self.error.any())
        error = Column("standard_error", "Standard\nerror" * estimated, self.error, style=".1g")
        arrives = np.array(
            [
                *(
                    m and v == t
                    for t, m in zip(route.target, route.markers, strict=True)
                    for v in LEVELS
                ),
                False,
            ]
        )
        own = arrives[self.pushes].sum(axis=1)
        if not self.is_reach:
            return [
                Column(
                    "recovery",
                    "Estimated\nrecovery" if estimated else "Genes\nrecovered",
                    self.merit,
                    f"How many more of the differing genes are at their target level after {steps} steps",
                    ".2f",
                ),
                error,
                Column(
                    "own",
                    "Held genes\nthemselves",
                    own,
                    "Pushed genes that are held at their target level",
                    "d",
                ),
                Column(
                    "downstream", "Down-\nstream", self.merit - own, "The rest of the score", ".2f"
                ),
            ]
        spoiled = np.append(np.repeat(route.markers, 3), False)[self.pushes].sum(axis=1) > own
        notes = np.where(np.isnan(self.merit), 1, ((own == len(route.differing)) & ~spoiled) - 1)
        chance = "Estimated chance" if estimated else "Chance"
        title = f"{chance} of reaching\n{short(route.target_name)} in {count(steps, 'step')}"
        tiny = bool((self.merit[np.isfinite(self.merit)] < -690).any())
        return [
            Column(
                "probability",
                title * (not tiny),
                self.scores,
                f"H{str(steps).translate(SUBSCRIPTS)}",
                "#.3g",
            ),
            Column(
                "log10_probability",
                "log10 of\nthe chance" * tiny,
                self.merit / math.log(10),
                style=".2f",
            ),
            error,
            Column(
                "fold",
                "Fold over\nnone",
                self.effects,
                "The chance divided by that with no intervention",
                ".3g",
            ),
            Column(
                "note",
                "Note" * bool((notes >= 0).any()),
                Text.coded(["starts in the target", "too rare to resolve"], notes),
                "A push that lands on the target scores the chance of being there again",
            ),
        ]

    def table(self, stability: Stability | None = None) -> Table:
        route = self.route
        cases = [(i, gene, level) for i, gene in enumerate(self.genes) for level in LEVELS]
        routes = [
            f"{route.start[i]} ⇒ {v} ⇒ {route.target[i] if route.markers[i] else 'any'}".replace(
                "-", "−"
            )
            for i, _, v in cases
        ]
        scores = self._score_columns()
        columns = [
            Column(
                "intervention",
                "",
                Text([f"{g}={v}" for _, g, v in cases], self.pushes, ",", "none"),
            ),
            Column("", "Intervention", self.names),
            Column(
                "levels",
                "Start ⇒ pushed ⇒ target",
                Text(routes, self.pushes, " | "),
                "−1 is under-expressed, 0 average and 1 over-expressed",
            ),
            *(column for column in scores if column.name != "note"),
            Column(
                "gain",
                "Gain",
                self.gain,
                "Over the best part of this intervention: a ratio for Reach, a difference for Recovery",
                "#.3g" if self.is_reach else ".2f",
            ),
        ]
        if stability:
            for name, title, help, style in (
                (
                    "top_five",
                    "In the\nbest five",
                    "The share of resamples in which it is among the best five of its size",
                    ".0%",
                ),
                ("low", "95%\nfrom", "Over resamples of the samples within their groups", ".2g"),
                ("high", "95%\nto", "Over resamples of the samples within their groups", ".2g"),
                (
                    "shuffled",
                    "With shuffled\ndata",
                    "The median score with each gene's samples shuffled within the groups",
                    ".2g",
                ),
            ):
                values = np.full(len(self.pushes), np.nan)
                values[stability.rows] = getattr(stability, name)
                columns.append(Column(name, title, values, help, style))
        ranks = Text([str(self.t_ranks[i]) for i, _, _ in cases], self.pushes, ", ")
        columns.append(
            Column(
                "t_test_rank",
                "t-test\nrank",
                ranks,
                "Each pushed gene's place among the pathway's genes by a plain t-test",
            )
        )
        return Table((*columns, *(column for column in scores if column.name == "note")))


def fold(log_top: Floats, log_bottom: Floats) -> Floats:
    """The ratio of two chances from their logarithms, where 0 / 0 is 1."""
    with np.errstate(invalid="ignore", over="ignore"):
        return np.where(log_top == log_bottom, 1.0, np.exp(log_top - log_bottom))


def score_advice(stuck: list[str], score: str) -> str:
    if not stuck:
        return ""
    why = f"Nothing in the pathway regulates {name_list(stuck, 4)}, yet the states differ there."
    return f"{why} Reach {'will' if score == 'reach' else 'would'} merely list such inputs" + (
        "." if score == "reach" else ", so Recovery is used."
    )


def easier_way(rankings: tuple[Ranking, ...]) -> str:
    """Whether the disease is easier to reach than to leave."""
    back, there = (float(np.nanmax(r.scores, initial=0)) for r in rankings)
    case, ratio = rankings[0].route.start_name, there / back if back > 0 else math.inf
    verdict = (
        "about as easy to reach as"
        if 0.9 < ratio < 1.1 or there == back
        else f"{'easier' if ratio > 1 else 'harder'} to reach than"
    )
    return f"{case} is {verdict} to leave: the best scores are {there:.3g} and {back:.3g}."
