"""One intervention in detail: its score step by step, and where it moves each gene."""

from dataclasses import replace

import numpy as np

from analysis.pathway import recovery, simulate
from analysis.pathway.engines import merits
from analysis.pathway.reach import Chain
from models.arrays import Floats, Ints
from models.errors import InputError
from models.monitor import Monitor
from models.pathway import LEVELS
from models.results.ranking import Course, Ranking


def level_shifts(ranking: Ranking, push: Ints) -> Floats:
    """How far holding it moves each gene's mean level, by the last step."""
    model = simulate.pack(Chain(ranking.model.tables, perturbation=0.0))
    goals = [(gene, np.array(LEVELS, float)) for gene in range(len(ranking.genes))]
    start, steps = ranking.route.start + 1, ranking.settings.steps
    held, free = (
        recovery.held_runs(model, start, own, goals, steps, ranking.seed)
        for own in (push, np.full_like(push, -1))
    )
    return np.asarray((held - free).mean(axis=1))


def follow(
    rankings: tuple[Ranking, ...],
    reverse: bool,
    chosen: tuple[tuple[str, int], ...],
    monitor: Monitor,
) -> Course:
    """The chosen push's score after each step, beside that of no push."""
    ranking = rankings[reverse]
    genes = ranking.genes
    route = ranking.route
    settings = ranking.settings
    if not chosen or not {gene for gene, _ in chosen} <= set(genes):
        raise InputError("Select an intervention in the table.")
    pushes = np.array(
        [[3 * genes.index(gene) + level + 1 for gene, level in chosen], [-1] * len(chosen)]
    )
    chain = Chain(ranking.model.tables, settings.perturbation)
    found = np.array(
        [
            merits(chain, route, replace(settings, steps=k), pushes, ranking.seed, monitor)
            for k in range(1, settings.steps + 1)
        ]
    )
    shifts = {}
    if ranking.score.holds:
        shifts = dict(zip(genes, level_shifts(ranking, pushes[0]).tolist(), strict=True))
    return Course(
        title=ranking.score.axis.format(target=route.target_name),
        scores=ranking.score.from_merit(found[:, 0].T),
        exact=not found[:, 1].any(),
        shifts=shifts,
    )
