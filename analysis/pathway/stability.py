"""How far a ranking can be believed: its leading rows under resampled and under shuffled data."""

from dataclasses import replace

import numpy as np

from analysis.kernels import random_for
from analysis.pathway.engines import cost_of, merits
from analysis.pathway.reach import Chain
from analysis.pathway.tables import starting_in
from analysis.study import Study
from models.arrays import Floats, Ints
from models.monitor import Monitor
from models.pathway import LEVELS
from models.results.pathway import level_shares
from models.results.ranking import Ranking, Route, Stability

RESAMPLES = 200
FEWEST_RESAMPLES = 40
SHUFFLES = 15
RIVALS = 100  # of each size; a row below these hardly ever enters the best five
SECONDS = 60


def _reweighted(ranking: Ranking, levels: Ints) -> Route:
    """Evidence grows as the square of a gene's difference between the groups."""
    route, model = ranking.route, ranking.model
    if route.weights is None:
        return route

    def difference(levels: Ints) -> Floats:
        reference, case = (level_shares(levels[:, model.group_of == group]) for group in (0, 1))
        return np.asarray((case - reference) @ LEVELS)

    observed = difference(model.levels)
    ratio = np.divide(difference(levels), observed, out=np.ones(len(observed)), where=observed != 0)
    return replace(route, weights=route.weights * np.clip(ratio, 0, 2) ** 2)


def resample_ranking(study: Study, ranking: Ranking, monitor: Monitor) -> Stability:
    """The levels and the two states stay as they are; the tables and the weights are found again."""
    model = ranking.model
    sizes = ranking.sizes
    # Passengers come last, or the copies of one good push would fill the best five.
    order = np.argsort(~ranking.drivers, kind="stable")
    rows = np.sort(np.concatenate([order[sizes[order] == size][:RIVALS] for size in range(4)]))
    pushes = ranking.pushes[rows]
    rng = np.random.default_rng(random_for(ranking.seed, "resample"))
    chain = Chain(model.tables, ranking.settings.perturbation)
    seconds = cost_of(chain, ranking.route, ranking.settings, pushes).seconds
    resamples = int(np.clip(SECONDS / max(seconds, 1e-3), FEWEST_RESAMPLES, RESAMPLES))

    def scored(levels: Ints, done: int) -> Floats:
        monitor.report(done / (resamples + SHUFFLES))
        # A gene whose few values were all left out keeps them.
        levels = np.where((levels > 2).all(axis=1, keepdims=True), model.levels, levels)
        again = replace(chain, tables=starting_in(model, ranking.route.group, levels).tables)
        return merits(
            again,
            _reweighted(ranking, levels),
            ranking.settings,
            pushes,
            ranking.seed,
            monitor.quiet(),
        )[0]

    drawn = (study.resampled(rng) for _ in range(resamples))
    found = np.nan_to_num(
        [scored(model.levels[:, columns], i) for i, columns in enumerate(drawn)],
        nan=-1e9,
        neginf=-1e9,
    )
    mixed = (study.shuffled(model.levels, rng) for _ in range(SHUFFLES))
    shuffled = np.array([scored(levels, resamples + i) for i, levels in enumerate(mixed)])
    top_five = np.full(len(rows), np.nan)
    for size in range(1, 4):
        own = sizes[rows] == size
        rivals = found[:, own & (ranking.drivers[rows] | (size == 1))]
        beaten = (rivals[:, None, :] > found[:, own, None] + 1e-9).sum(axis=2)
        top_five[own] = ((beaten < 5) & (found[:, own] > found[:, sizes[rows] == 0] + 1e-9)).mean(
            axis=0
        )
    summaries = np.vstack(
        [
            np.quantile(found, [0.025, 0.975], axis=0, method="nearest"),
            np.sort(shuffled, axis=0)[SHUFFLES // 2],
        ]
    )
    low, high, median = ranking.score.from_merit(summaries)
    return Stability(
        rows=rows, low=low, high=high, top_five=top_five, shuffled=median, resamples=resamples
    )


def resample(
    study: Study, rankings: tuple[Ranking, ...], reverse: bool, monitor: Monitor
) -> Stability:
    return resample_ranking(study, rankings[reverse], monitor)
