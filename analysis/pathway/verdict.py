"""What the best push does, and whether that is more than chance or its own change."""

import numpy as np

from analysis.kernels import random_for
from analysis.pathway.course import level_shifts
from analysis.pathway.tables import FOLLOWS
from models.arrays import Flags, Floats
from models.errors import name_list
from models.monitor import Monitor
from models.results.pathway import Readings
from models.results.ranking import Ranking, Verdict
from models.results.ranking_table import finding

ALPHA = 0.05
DEALS = 1000
MOVED = 0.25  # of a level, for a gene to be named
LEAST_DOWNSTREAM = 0.1  # of the push's score


def _influence(ranking: Ranking, readings: Readings) -> Floats:
    """genes x pushed genes: how far each follows, by the signs alone and to first order."""
    model = ranking.model
    size = len(ranking.genes)
    direct = np.zeros((size, size))
    for gene, (sources, signs) in enumerate(
        zip(model.topology.predictors, model.signs, strict=True)
    ):
        direct[gene, list(sources)] = FOLLOWS * np.array(signs) / np.sqrt(sum(map(abs, signs)) or 1)
    follows = np.eye(size)
    for _ in range(ranking.settings.steps):
        follows = np.clip(direct @ follows, -1, 1)
        np.fill_diagonal(follows, 1)
    np.fill_diagonal(follows, 0)
    return np.where(readings.shared, 0, follows)  # those agree by construction


def _wiring_p(ranking: Ranking, readings: Readings, code: int) -> float:
    """How often the best push does as well downstream, once the changes are dealt out at random."""
    route = ranking.route
    wanted = np.sign(route.target - route.start) * route.worth.max(axis=1)
    influence = _influence(ranking, readings)
    codes = ranking.pushes[ranking.sizes == 1, 0]
    genes = codes // 3
    ways = np.sign(codes % 3 - 1 - route.start[genes])
    rng = np.random.default_rng(random_for(ranking.seed, "wiring"))
    deals = np.vstack([wanted, rng.permuted(np.tile(wanted, (DEALS, 1)), axis=1)])
    downstream = (deals @ influence)[:, genes] * ways
    best = (downstream + deals[:, genes] * ways).argmax(axis=1)
    best[0] = np.argmax(codes == code)
    of_best = downstream[np.arange(len(deals)), best]
    return float(np.mean(of_best >= of_best[0] - 1e-12))


def _named(ranking: Ranking, chosen: Flags, sizes: Floats) -> str:
    order = np.argsort(-sizes, kind="stable")
    return name_list([ranking.genes[gene] for gene in order[chosen[order]]], 4)


def _effects(ranking: Ranking, row: int, shifts: Floats) -> tuple[str, Flags]:
    """In words, and the genes that it restores."""
    route = ranking.route
    others = np.arange(len(shifts)) != ranking.pushes[row, 0] // 3
    progress = shifts * np.sign(route.target - route.start)
    sizes = np.abs(progress) * route.worth.max(axis=1)
    restored = others & route.differs & (progress >= MOVED)
    worsened = others & route.differs & (progress <= -MOVED)
    disturbed = route.normal & (np.abs(shifts) >= MOVED)
    parts = [f"restores {_named(ranking, restored, sizes) or 'nothing'} downstream"]
    if worsened.any():
        parts.append(f"worsens {_named(ranking, worsened, sizes)}")
    if disturbed.any():
        parts.append(f"disturbs {_named(ranking, disturbed, np.abs(shifts))}, normal until then")
    else:
        parts.append("disturbs nothing normal")
    return "; ".join(parts), restored


def _beyond_itself(ranking: Ranking, row: int, wiring_p: float) -> str:
    own = ranking.route.own_worth(ranking.pushes[[row]])[0]
    restates = f"it only restates the change in {ranking.genes[ranking.pushes[row, 0] // 3]}"
    if ranking.merit[row] - own < LEAST_DOWNSTREAM * ranking.merit[row]:
        return f"It does little downstream, so {restates}."
    control = f"than with the changes dealt to the genes at random (P = {wiring_p:.2g})"
    if wiring_p <= ALPHA:
        return f"Downstream it does better {control}."
    if 2 * own > ranking.merit[row]:
        return f"Downstream it does no better {control}, so {restates}."
    return f"Downstream it does no better {control}."


def _controlled(ranking: Ranking, row: int, readings: Readings) -> Verdict:
    """Targets' P allows for all genes, so it holds however the pathway and its genes were chosen."""
    route = ranking.route
    push = ranking.pushes[row]
    effects, restored = _effects(ranking, row, level_shifts(ranking, push))
    restored[push[0] // 3] = route.own_worth(push[None])[0] > 0
    p = float(readings.p[restored].min(initial=1))
    wiring_p = _wiring_p(ranking, readings, push[0])
    drug = ranking.drugs[push[0]]
    share = ranking.merit[row] / route.whole_worth
    best = (
        f"{ranking.action(push[0])}{f', as {drug} does' if drug else ' (no known drug)'}. In the "
        f"model that goes {share:.0%} of the way to {route.target_name}: it {effects}."
    )
    control = f"than in {readings.control} (P = {p:.2g}, over all genes)."
    if p <= ALPHA:
        text = f"Best push: {best}"
        control = f"What it undoes is clearer {control} {_beyond_itself(ranking, row, wiring_p)}"
    else:
        text = f"No push beats chance: what the best would undo is no clearer {control}"
        control = f"A hint at most: {best}"
    return Verdict(found=p <= ALPHA, p=p, wiring_p=wiring_p, text=text, control=control)


def judge(
    rankings: tuple[Ranking, ...], readings: Readings | None, reverse: bool, monitor: Monitor
) -> Verdict:
    return verdict_on(rankings[reverse], readings)


def verdict_on(ranking: Ranking, readings: Readings | None) -> Verdict:
    row = ranking.headline
    weighted = ranking.settings.score == "weighted"
    if readings and weighted and row is not None and ranking.sizes[row] == 1:
        return _controlled(ranking, row, readings)
    return Verdict(found=False, p=1.0, wiring_p=1.0, text=finding(ranking, None), control="")
