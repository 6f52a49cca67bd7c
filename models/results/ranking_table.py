"""A ranking as a table, and in words."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from models.arrays import Floats, Ints
from models.errors import count, name_list, sentences
from models.pathway import LEVELS
from models.results.ranking import Ranking, Route, Stability, summed
from models.scores import SCORES, SMALLEST_LOG
from models.shortening import HEADING, short_names
from models.table import Column, Table, Text

SHUFFLED_MARGIN = 1.25  # a score counts as above that of shuffled data from this ratio
ADDITIVE = 0.05  # of a pair's score: so small a difference from its singles' sum is none
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _target_label(route: Route) -> str:
    return short_names((route.start_name, route.target_name), HEADING)[1]


def _on_target(ranking: Ranking) -> Ints:
    route = ranking.route
    return summed(
        route.markers[:, None] & (route.target[:, None] == LEVELS), ranking.pushes
    ).astype(int)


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


def _weighted_columns(ranking: Ranking) -> list[Column]:
    route = ranking.route
    own = route.own_worth(ranking.pushes)
    whole = route.whole_worth
    assert ranking.disturbed is not None
    return [
        Column("recovery", "", ranking.merit),
        Column("standard_error", "", ranking.error),
        Column("own", "", own),
        Column("downstream", "", ranking.merit - own),
        Column(
            "share",
            f"Of the way to\n{_target_label(route)}",
            ranking.merit / whole,
            help="How much of the pathway's difference it undoes, with each gene weighted by the "
            "evidence that it differs",
            style=".1%",
        ),
        Column("", "By the pushed\ngenes alone", own / whole, style="z.1%"),
        Column(
            "",
            "Down-\nstream",
            (ranking.merit - own) / whole,
            help="Through the genes below them",
            style="z.1%",
        ),
        Column(
            "disturbed",
            "Normal genes\ndisturbed",
            ranking.disturbed,
            help="Its side effects: how many genes that do not differ it is expected to move",
            style=".1f",
        ),
        Column("synergy", "", ranking.synergy),
        Column(
            "",
            "Beyond its\nsingles" if ranking.sizes.max() > 1 else "",
            ranking.synergy / whole,
            help="Positive where the genes do more together than their single pushes added up",
            style="+z.1%",
        ),
    ]


def _reach_notes(ranking: Ranking) -> Column:
    route = ranking.route
    own = _on_target(ranking)
    on_markers = summed(np.repeat(route.markers, 3), ranking.pushes)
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
    title = f"{chance} of reaching\n{_target_label(ranking.route)} in {count(steps, 'step')}"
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


def _weighted_effect(ranking: Ranking, row: int) -> str:
    route = ranking.route
    share = ranking.merit[row] / route.whole_worth
    return f"Holding {ranking.names[row]} takes the pathway {share:.0%} of the way to {route.target_name}"


@dataclass(frozen=True)
class Presentation:
    columns: Callable[[Ranking], list[Column]]
    effect: Callable[[Ranking, int], str]
    as_in_paper: bool = True  # whether the window shows the levels and the gain


PRESENTATIONS = {
    "reach": Presentation(_reach_columns, _reach_effect),
    "recovery": Presentation(_recovery_columns, _recovery_effect),
    "weighted": Presentation(_weighted_columns, _weighted_effect, as_in_paper=False),
}


def shown_as(ranking: Ranking) -> tuple[float, str]:
    """The unit and the style of a score in the window."""
    paper = PRESENTATIONS[ranking.settings.score].as_in_paper
    return (1, ".2g") if paper else (ranking.route.whole_worth, "z.0%")


def stability_note(ranking: Ranking, stability: Stability | None) -> str:
    """For the best of the smallest pushes. It always comes with the score of shuffled data."""
    row = ranking.headline
    if stability is None or row not in stability.rows:
        return ""
    place = int(np.argmax(stability.rows == row))
    score, shuffled = ranking.scores[row], stability.shuffled[place]
    unit, style = shown_as(ranking)
    text = f"With each gene's samples shuffled it scores {shuffled / unit:{style}}"
    text += f", against {score / unit:{style}}"
    if score <= SHUFFLED_MARGIN * shuffled:
        text += ", so the samples lend its edges no support"
    share = stability.top_five[place]
    text += (
        f". It stays among the best five in {share:.0%} of {count(stability.resamples, 'resample')}"
    )
    return text + ("." if share >= 0.5 else ", so it does not stand out.")


def finding(ranking: Ranking, stability: Stability | None) -> str:
    if ranking.headline is None:
        return "Nothing stands out: no push does clearly better than no intervention."
    text = PRESENTATIONS[ranking.settings.score].effect(ranking, ranking.headline)
    return sentences(f"{text}.", stability_note(ranking, stability))


def pair_note(ranking: Ranking) -> str:
    """Whether the best pair does more than its two singles."""
    if ranking.settings.max_genes == 1 or ranking.settings.score != "weighted":
        return ""
    searched = "" if ranking.complete else " Not all combinations were tried."
    rows = np.flatnonzero(ranking.drivers & (ranking.sizes == 2))
    if not len(rows):
        return f"No pair does better than one gene alone.{searched}"
    row = rows[0]
    extra = ranking.synergy[row]
    if abs(extra) <= max(ADDITIVE * ranking.merit[row], 3 * ranking.error[row]):
        relation = "about as far as"
    else:
        relation = "further than" if extra > 0 else "less far than"
    whole = ranking.route.whole_worth
    return (
        f"The best pair, {' and '.join(map(ranking.action, ranking.pushes[row, :2]))}, goes "
        f"{ranking.merit[row] / whole:.0%} of the way: {relation} its two singles added up "
        f"({(ranking.merit[row] - extra) / whole:.0%}).{searched}"
    )


def _stability_columns(ranking: Ranking, stability: Stability) -> list[Column]:
    def spread(values: Floats) -> Floats:
        every = np.full(len(ranking.pushes), np.nan)
        every[stability.rows] = values
        return every

    help = "The share of resamples in which it is among the best five of its size"
    columns = [Column("top_five", "In the\nbest five", spread(stability.top_five), help, ".0%")]
    unit, style = shown_as(ranking)
    resampled = "Over resamples of the samples within their groups"
    shuffled = "The median score with each gene's samples shuffled within the groups"
    for name, label, values, help in (
        ("low", "95%\nfrom", stability.low, resampled),
        ("high", "95%\nto", stability.high, resampled),
        ("shuffled", "With shuffled\ndata", stability.shuffled, shuffled),
    ):
        columns.append(Column(name, "", spread(values)))
        columns.append(Column("", label, spread(values) / unit, help, style))
    return columns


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
    drugs = Text([drug or "–" for drug in ranking.drugs] or ["–"] * len(names), pushes, " | ")
    presentation = PRESENTATIONS[ranking.settings.score]
    columns = [
        Column("intervention", "", Text(names, pushes, ",", "none")),
        Column("", "Intervention", ranking.names),
        Column(
            "",
            "Drug" if any(ranking.drugs) else "",
            drugs,
            help="For each pushed gene, the furthest developed that moves it that way",
        ),
        Column(
            "levels",
            "Start ⇒ pushed ⇒ target" if presentation.as_in_paper else "",
            Text(levels, pushes, " | "),
            help="−1 is under-expressed, 0 average and 1 over-expressed",
        ),
        *presentation.columns(ranking),
        Column(
            "gain",
            "Gain" if presentation.as_in_paper else "",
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
        Column("drugs", "", drugs),
    ]
    return Table(tuple(sorted(columns, key=lambda column: column.name == "note")))


def score_advice(stuck: list[str], score: str) -> str:
    if not (stuck and SCORES[score].stuck_inputs):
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
    unit, style = shown_as(rankings[0])
    scores = f"{there / unit:{style}} and {back / unit:{style}}"
    return f"{case} is {verdict} to leave: the best scores are {scores}."
