"""Score every push of up to three genes, exactly where that is affordable, and rank them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analysis.kernels import random_for
from analysis.parallel import chunks, in_parallel
from analysis.pathway import recovery, simulate
from analysis.pathway.model import build_model, group_states, group_values
from analysis.pathway.pushes import best_first, best_part, list_pushes, pushed_states
from analysis.pathway.reach import Chain, cheapest_engine
from analysis.stats import welch_p
from models.arrays import Floats, Ints
from models.errors import InputError
from models.monitor import Monitor
from models.pathway import LevelEdit, Topology
from models.project import Study
from models.results.pathway import Model
from models.results.ranking import Cost, Ranking, Route, fold, score_advice
from models.settings import LevelSettings, SimulationSettings

RUNS = 4000
Barred = Sequence[tuple[str, int]]


def _goals(route: Route) -> list[recovery.Goal]:
    return [(gene, int(route.target[gene]) + 1) for gene in route.differing.tolist()]


def cost_of(
    chain: Chain, route: Route, settings: SimulationSettings, pushes: Ints
) -> tuple[bool, float, int]:
    """Whether the scores will be exact, the seconds, and the most variables in one table."""
    if settings.score == "recovery":
        _, sampled, seconds = recovery.split(chain, _goals(route), settings.steps, pushes)
        return not sampled, seconds, 13
    engine = cheapest_engine(chain, settings.steps, route.markers, len(pushes))
    sampling = (
        len(pushes) * settings.steps * (3 * RUNS * chain.size / simulate.UPDATES_A_SECOND + 3e-4)
    )
    if (seconds := engine.seconds(len(pushes))) <= max(300, 10 * sampling):
        return True, seconds, engine.widest
    return False, sampling, 0


def merits(
    chain: Chain,
    route: Route,
    settings: SimulationSettings,
    pushes: Ints,
    seed: int,
    monitor: Monitor,
) -> tuple[Floats, Floats]:
    """Recovery or the logarithm of Reach for each push, and the score's standard error."""
    if settings.score == "recovery":
        return recovery.recovery(
            chain, route.start + 1, _goals(route), settings.steps, pushes, seed, monitor
        )
    if cost_of(chain, route, settings, pushes)[0]:
        engine = cheapest_engine(chain, settings.steps, route.markers, len(pushes))
        score = engine.towards(route.target + 1, monitor)
        shares = min(
            16, 1 + int(engine.seconds(len(pushes)) * 4)
        )  # for both cores, and for progress
        parts = chunks(len(pushes), min(engine.batch, -(-len(pushes) // shares)))
        found = in_parallel(
            lambda part: score(pushed_states(route.start, pushes[part]), monitor), parts, monitor
        )
        return np.minimum(np.concatenate(list(found)), 0), np.zeros(len(pushes))
    model, markers = simulate.pack(chain), np.flatnonzero(route.markers)

    def sample(row: int) -> tuple[float, float]:
        start = pushed_states(route.start, pushes[row : row + 1])[0]
        return simulate.sampled_reach(
            chain,
            model,
            start,
            route.target + 1,
            markers,
            settings.steps,
            RUNS,
            random_for(seed, "reach"),
        )

    logs, relative = np.array(list(in_parallel(sample, range(len(pushes)), monitor))).T
    return logs, np.maximum(relative * np.exp(logs), np.finfo(float).tiny)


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
    settings = settled(model, route, settings)
    pushes = _pushes(model, route, barred, settings)
    merit, error = merits(
        Chain(model.tables, settings.perturbation), route, settings, pushes, seed, monitor
    )
    part = best_part(pushes, merit, monitor)
    gain = fold(merit, part) if settings.score == "reach" else merit - part
    order = best_first(pushes, merit)
    values = group_values(study, model.topology.genes)
    t_ranks = welch_p(values[0], values[-1]).argsort(kind="stable").argsort() + 1
    return Ranking(
        model,
        route,
        settings,
        seed,
        pushes[order],
        merit[order],
        error[order],
        gain[order],
        t_ranks,
    )


def _routes(
    study: Study,
    topology: Topology,
    edits: tuple[LevelEdit, ...],
    markers: tuple[str, ...],
    levels: LevelSettings,
    monitor: Monitor,
) -> tuple[Model, list[Route]]:
    """The way from the case group's state back to the reference's, and the way there."""
    if len(study.groups) < 2:
        raise InputError("Choose two groups in the Data workspace: the pathway moves between them.")
    model, states = (
        build_model(study, topology, levels, monitor),
        group_states(study, topology.genes, edits, levels, monitor),
    )
    marked = np.isin(topology.genes, markers or topology.genes)
    names, at = states.groups, states.levels
    return model, [Route(names[1 - to], names[to], at[1 - to], at[to], marked) for to in (0, 1)]


def estimate(
    study: Study, topology: Topology, edits: tuple[LevelEdit, ...], markers: tuple[str, ...], barred: Barred,
    levels: LevelSettings, settings: SimulationSettings, seed: int, monitor: Monitor,
) -> Cost:  # fmt: skip
    model, (route, _) = _routes(study, topology, edits, markers, levels, monitor)
    settings = settled(model, route, settings)
    pushes = _pushes(model, route, barred, settings)
    exact, seconds, widest = cost_of(
        Chain(model.tables, settings.perturbation), route, settings, pushes
    )
    advice = score_advice(route.stuck_inputs(model), settings.score)
    megabytes = 50 + (250 * len(pushes) + 60 * 3 ** min(widest, 15)) / 2**20
    return Cost(
        settings.score, advice, len(pushes), exact, 2 * (seconds + 2e-6 * len(pushes)), megabytes
    )


def rank_both_ways(
    study: Study, topology: Topology, edits: tuple[LevelEdit, ...], markers: tuple[str, ...], barred: Barred,
    levels: LevelSettings, settings: SimulationSettings, seed: int, monitor: Monitor,
) -> tuple[Ranking, ...]:  # fmt: skip
    model, routes = _routes(study, topology, edits, markers, levels, monitor)
    return tuple(
        rank_route(study, model, route, barred, settings, seed, monitor.part(i / 2, (i + 1) / 2))
        for i, route in enumerate(routes)
    )
