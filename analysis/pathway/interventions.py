"""Score every push of up to three genes, exactly where that is affordable, and rank them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from analysis.kernels import random_for
from analysis.parallel import chunks, in_parallel
from analysis.pathway import recovery, simulate
from analysis.pathway.model import difference_p
from analysis.pathway.pushes import best_first, best_part, list_pushes, pushed_states
from analysis.pathway.reach import Chain, cheapest_engine
from analysis.study import Study
from models.arrays import Floats, Ints
from models.errors import InputError
from models.monitor import Monitor
from models.results.pathway import Model, States
from models.results.ranking import Cost, Ranking, Route
from models.results.ranking_table import score_advice
from models.scores import SCORES
from models.settings import SimulationSettings

RUNS = 4000
Barred = Sequence[tuple[str, int]]


class Effort(NamedTuple):
    exact: bool
    seconds: float
    widest: int  # the most variables in one table


def _goals(route: Route) -> list[recovery.Goal]:
    return [(gene, int(route.target[gene]) + 1) for gene in route.differing.tolist()]


def _recovery_effort(chain: Chain, route: Route, steps: int, pushes: Ints) -> Effort:
    _, sampled, seconds = recovery.split(chain, _goals(route), steps, pushes)
    return Effort(exact=not sampled, seconds=seconds, widest=13)


def _recovery(
    chain: Chain, route: Route, steps: int, pushes: Ints, seed: int, monitor: Monitor
) -> tuple[Floats, Floats]:
    return recovery.recovery(chain, route.start + 1, _goals(route), steps, pushes, seed, monitor)


def _reach_effort(chain: Chain, route: Route, steps: int, pushes: Ints) -> Effort:
    engine = cheapest_engine(chain, steps, route.markers, len(pushes))
    sampling = len(pushes) * steps * (3 * RUNS * chain.size / simulate.UPDATES_A_SECOND + 3e-4)
    if (seconds := engine.seconds(len(pushes))) <= max(300, 10 * sampling):
        return Effort(exact=True, seconds=seconds, widest=engine.widest)
    return Effort(exact=False, seconds=sampling, widest=0)


def _exact_reach(chain: Chain, route: Route, steps: int, pushes: Ints, monitor: Monitor) -> Floats:
    engine = cheapest_engine(chain, steps, route.markers, len(pushes))
    score = engine.towards(route.target + 1, monitor)
    shares = min(16, 1 + int(engine.seconds(len(pushes)) * 4))  # for both cores, and for progress
    parts = chunks(len(pushes), min(engine.batch, math.ceil(len(pushes) / shares)))
    found = in_parallel(
        lambda part: score(pushed_states(route.start, pushes[part]), monitor), parts, monitor
    )
    return np.minimum(np.concatenate(list(found)), 0)


def _reach(
    chain: Chain, route: Route, steps: int, pushes: Ints, seed: int, monitor: Monitor
) -> tuple[Floats, Floats]:
    if _reach_effort(chain, route, steps, pushes).exact:
        return _exact_reach(chain, route, steps, pushes, monitor), np.zeros(len(pushes))
    model = simulate.pack(chain)

    def sample(row: int) -> tuple[float, float]:
        return simulate.sampled_reach(
            chain,
            model,
            start=pushed_states(route.start, pushes[row : row + 1])[0],
            target=route.target + 1,
            markers=np.flatnonzero(route.markers),
            steps=steps,
            runs=RUNS,
            random=random_for(seed, "reach"),
        )

    logs, relative = np.array(list(in_parallel(sample, range(len(pushes)), monitor))).T
    return logs, np.maximum(relative * np.exp(logs), np.finfo(float).tiny)


# For each score: what it would cost, and what computes it.
ENGINES = {"reach": (_reach_effort, _reach), "recovery": (_recovery_effort, _recovery)}


def cost_of(chain: Chain, route: Route, settings: SimulationSettings, pushes: Ints) -> Effort:
    effort, _ = ENGINES[settings.score]
    return effort(chain, route, settings.steps, pushes)


def merits(
    chain: Chain,
    route: Route,
    settings: SimulationSettings,
    pushes: Ints,
    seed: int,
    monitor: Monitor,
) -> tuple[Floats, Floats]:
    """Recovery or the logarithm of Reach for each push, and the score's standard error."""
    _, compute = ENGINES[settings.score]
    return compute(chain, route, settings.steps, pushes, seed, monitor)


def settled(model: Model, route: Route, settings: SimulationSettings) -> SimulationSettings:
    """The settings with their score chosen."""
    if not len(route.differing):
        raise InputError(
            f"Every gene of the target has the same level in {route.start_name} and {route.target_name}, so "
            "there is nowhere to go. Change a level, or add a gene that differs between the groups."
        )
    automatic = "recovery" if route.stuck_inputs(model) else "reach"
    return replace(settings, score=automatic) if settings.score == "auto" else settings


def _pushes(model: Model, route: Route, barred: Barred, settings: SimulationSettings) -> Ints:
    genes = model.topology.genes
    return list_pushes(
        route.start, settings.max_genes, {(genes.index(g), way) for g, way in barred}
    )


def rank_route(
    study: Study,
    model: Model,
    route: Route,
    barred: Barred,
    settings: SimulationSettings,
    seed: int,
    monitor: Monitor,
) -> Ranking:
    """Every push on one route, best first, as in PathwayPro (Li, Sun and Zhan 2009)."""
    settings = settled(model, route, settings)
    pushes = _pushes(model, route, barred, settings)
    chain = Chain(model.tables, settings.perturbation)
    merit, error = merits(chain, route, settings, pushes, seed, monitor)
    gain = SCORES[settings.score].gain(merit, best_part(pushes, merit, monitor))
    order = best_first(pushes, merit)
    return Ranking(
        model=model,
        route=route,
        settings=settings,
        seed=seed,
        pushes=pushes[order],
        merit=merit[order],
        error=error[order],
        gain=gain[order],
        t_ranks=difference_p(study, model.topology.genes).argsort(kind="stable").argsort() + 1,
    )


def _routes(states: States, markers: tuple[str, ...]) -> list[Route]:
    """The way from the case group's state back to the reference's, and the way there."""
    if len(states.groups) < 2:
        raise InputError("Choose two groups in the Data workspace: the pathway moves between them.")
    return [
        Route(
            start_name=states.groups[start],
            target_name=states.groups[target],
            start=states.levels[start],
            target=states.levels[target],
            markers=np.isin(states.genes, markers or states.genes),
        )
        for start, target in ((1, 0), (0, 1))
    ]


def estimate(
    model: Model,
    states: States,
    markers: tuple[str, ...],
    barred: Barred,
    settings: SimulationSettings,
    monitor: Monitor,
) -> Cost:
    """The time and the memory that ranking both ways would take."""
    route, _ = _routes(states, markers)
    settings = settled(model, route, settings)
    pushes = _pushes(model, route, barred, settings)
    effort = cost_of(Chain(model.tables, settings.perturbation), route, settings, pushes)
    return Cost(
        score=settings.score,
        reason=score_advice(route.stuck_inputs(model), settings.score),
        interventions=len(pushes),
        exact=effort.exact,
        seconds=2 * (effort.seconds + 2e-6 * len(pushes)),
        megabytes=50 + (250 * len(pushes) + 60 * 3 ** min(effort.widest, 15)) / 2**20,
    )


def rank_both_ways(
    study: Study,
    model: Model,
    states: States,
    markers: tuple[str, ...],
    barred: Barred,
    settings: SimulationSettings,
    seed: int,
    monitor: Monitor,
) -> tuple[Ranking, ...]:
    return tuple(
        rank_route(study, model, route, barred, settings, seed, monitor.part(i / 2, (i + 1) / 2))
        for i, route in enumerate(_routes(states, markers))
    )
