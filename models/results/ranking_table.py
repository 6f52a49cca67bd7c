"""A ranking as a table, and in words."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from models.arrays import Flags, Ints
from models.errors import count, name_list
from models.names import short
from models.pathway import LEVELS
from models.results.ranking import Ranking, Stability
from models.scores import SCORES, SMALLEST_LOG
from models.table import Column, Table, Text

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _pushes_that(ranking: Ranking, holds: Flags) -> Ints:
    """For each row, how many of its pushes are marked in genes x levels."""
    return np.append(holds.ravel(), False)[ranking.pushes].sum(axis=1)


def _on_target(ranking: Ranking) -> Ints:
    route = ranking.route
    return _pushes_that(ranking, route.markers[:, None] & (route.target[:, None] == LEVELS))


def _error_column(ranking: Ranking) -> Column:
    label = "Standard\nerror" if ranking.error.any() else ""
    return Column("standard_error", label, ranking.error, style=".1g")


def _recovery_columns(ranking: Ranking) -> list[Column]:
    own = _on_target(ranking)
    steps = ranking.settings.steps
    return [
        Column(
            "recovery",
            "Estimated\nrecovery" if ranking.error.any() else "Genes\nrecovered",
            ranking.merit,
            help=f"How many more of the differing genes are at their target level after {steps} steps",
            style=".2f",
        ),
        _error_column(ranking),
        Column(
            "own",
            "Held genes\nthemselves",
            own,
            help="Pushed genes that are held at their target level",
            style="d",
        ),
        Column(
            "downstream",
            "Down-\nstream",
            ranking.merit - own,
            help="The rest of the score",
            style=".2f",
        ),
    ]


def _reach_notes(ranking: Ranking) -> Column:
    route = ranking.route
    own = _on_target(ranking)
    on_markers = _pushes_that(ranking, np.repeat(route.markers, 3))
    notes = np.where((own == len(route.differing)) & (on_markers == own), 0, -1)
    notes[np.isnan(ranking.merit)] = 1
    return Column(
        "note",
        "Note" if (notes >= 0).any() else "",
        Text.coded(["starts in the target", "too rare to resolve"], notes),
        help="A push that lands on the target scores the chance of being there again",
    )


def _reach_columns(ranking: Ranking) -> list[Column]:
    steps = ranking.settings.steps
    chance = "Estimated chance" if ranking.error.any() else "Chance"
    title = f"{chance} of reaching\n{short(ranking.route.target_name)} in {count(steps, 'step')}"
    tiny = (ranking.merit[np.isfinite(ranking.merit)] < SMALLEST_LOG).any()
    return [
        Column(
            "probability",
            "" if tiny else title,
            ranking.scores,
            help=f"H{str(steps).translate(SUBSCRIPTS)}",
            style="#.3g",
        ),
        Column(
            "log10_probability",
            "log10 of\nthe chance" if tiny else "",
            ranking.merit / math.log(10),
            style=".2f",
        ),
        _error_column(ranking),
        Column(
            "fold",
            "Fold over\nnone",
            ranking.effects,
            help="The chance divided by that with no intervention",
            style=".3g",
        ),
        _reach_notes(ranking),
    ]


def _reach_effect(ranking: Ranking, row: int) -> str:
    times = ranking.effects[row]
    shown = f"{float(f'{times:.3g}'):,.0f}" if 1000 <= times < 1e7 else f"{times:.3g}"
    text = (
        f"Pushing {ranking.names[row]} makes reaching {ranking.route.target_name} "
        f"{shown} times as likely"
    )
    if chance := ranking.scores[row]:
        text += f" (a chance of {chance:.2g})"
    return text


def _recovery_effect(ranking: Ranking, row: int) -> str:
    route = ranking.route
    return (
        f"Holding {ranking.names[row]} brings {ranking.merit[row]:.2f} of the "
        f"{count(len(route.differing), 'differing gene')} to the level of {route.target_name}"
    )


@dataclass(frozen=True)
class Presentation:
    columns: Callable[[Ranking], list[Column]]
    effect: Callable[[Ranking, int], str]


PRESENTATIONS = {
    "reach": Presentation(_reach_columns, _reach_effect),
    "recovery": Presentation(_recovery_columns, _recovery_effect),
}


def finding(ranking: Ranking, stability: Stability | None) -> str:
    rows = np.flatnonzero(ranking.drivers)
    if not len(rows):
        return "Nothing stands out: no push does clearly better than no intervention."
    row = int(rows[ranking.sizes[rows].argmin()])
    text = PRESENTATIONS[ranking.settings.score].effect(ranking, row)
    if stability is None or row not in stability.rows:
        return text + "."
    share = stability.top_five[stability.rows == row][0]
    resamples = count(stability.resamples, "resample")
    text += f"; it stays among the best five in {share:.0%} of {resamples}"
    return text + ("." if share >= 0.5 else ", so it does not stand out.")


def _stability_columns(ranking: Ranking, stability: Stability) -> list[Column]:
    def column(name: str, label: str, help: str, style: str = ".2g") -> Column:
        values = np.full(len(ranking.pushes), np.nan)
        values[stability.rows] = getattr(stability, name)
        return Column(name, label, values, help=help, style=style)

    resampled = "Over resamples of the samples within their groups"
    return [
        column(
            "top_five",
            "In the\nbest five",
            "The share of resamples in which it is among the best five of its size",
            style=".0%",
        ),
        column("low", "95%\nfrom", resampled),
        column("high", "95%\nto", resampled),
        column(
            "shuffled",
            "With shuffled\ndata",
            "The median score with each gene's samples shuffled within the groups",
        ),
    ]


def ranking_table(ranking: Ranking, stability: Stability | None = None) -> Table:
    route = ranking.route
    pushes = ranking.pushes
    names = []
    levels = []
    t_ranks = []
    for i, gene in enumerate(ranking.genes):
        target = route.target[i] if route.markers[i] else "any"
        for level in LEVELS:
            names.append(f"{gene}={level}")
            levels.append(f"{route.start[i]} ⇒ {level} ⇒ {target}".replace("-", "−"))
            t_ranks.append(str(ranking.t_ranks[i]))
    columns = [
        Column("intervention", "", Text(names, pushes, ",", "none")),
        Column("", "Intervention", ranking.names),
        Column(
            "levels",
            "Start ⇒ pushed ⇒ target",
            Text(levels, pushes, " | "),
            help="−1 is under-expressed, 0 average and 1 over-expressed",
        ),
        *PRESENTATIONS[ranking.settings.score].columns(ranking),
        Column(
            "gain",
            "Gain",
            ranking.gain,
            help="Over the best part of this intervention: a ratio for Reach, a difference for Recovery",
            style=ranking.score.gain_style,
        ),
        *(_stability_columns(ranking, stability) if stability else ()),
        Column(
            "t_test_rank",
            "t-test\nrank",
            Text(t_ranks, pushes, ", "),
            help="Each pushed gene's place among the pathway's genes by a plain t-test",
        ),
    ]
    return Table(tuple(sorted(columns, key=lambda column: column.name == "note")))


def score_advice(stuck: list[str], score: str) -> str:
    if not stuck:
        return ""
    return (
        f"Nothing in the pathway regulates {name_list(stuck, 4)}, yet the states differ there. "
        f"{SCORES[score].stuck_inputs}"
    )


def easier_way(rankings: tuple[Ranking, ...]) -> str:
    """Whether the disease is easier to reach than to leave."""
    back, there = (float(np.nanmax(ranking.scores, initial=0)) for ranking in rankings)
    if there == back or 0.9 * back < there < 1.1 * back:
        verdict = "about as easy to reach as"
    elif there > back:
        verdict = "easier to reach than"
    else:
        verdict = "harder to reach than"
    case = rankings[0].route.start_name
    return f"{case} is {verdict} to leave: the best scores are {there:.3g} and {back:.3g}."
