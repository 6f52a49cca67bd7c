"""One intervention in detail: its score step by step, and where it moves each gene."""

from dataclasses import replace

import numpy as np

from analysis.pathway import recovery, simulate
from analysis.pathway.interventions import merits
from analysis.pathway.reach import Chain
from models.errors import InputError
from models.monitor import Monitor
from models.results.ranking import Course, Ranking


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
        model = simulate.pack(replace(chain, perturbation=0.0))
        goals = [(gene, level) for level in (2, 0) for gene in range(len(genes))]
        held, free = (
            recovery.held_runs(model, route.start + 1, push, goals, settings.steps, ranking.seed)
            for push in pushes
        )
        over, under = (held - free).mean(axis=1).reshape(2, -1)
        shifts = dict(zip(genes, (over - under).tolist(), strict=True))
    return Course(
        title=ranking.score.axis.format(target=route.target_name),
        scores=ranking.score.from_merit(found[:, 0].T),
        exact=not found[:, 1].any(),
        shifts=shifts,
    )
