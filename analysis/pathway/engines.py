"""For each score: what it would cost, and what computes it."""

import math
from typing import NamedTuple

import numpy as np

from analysis.kernels import random_for
from analysis.parallel import chunks, in_parallel
from analysis.pathway import recovery, simulate, weighted
from analysis.pathway.pushes import pushed_states
from analysis.pathway.reach import Chain, cheapest_engine
from models.arrays import Floats, Ints
from models.monitor import Monitor
from models.results.ranking import Route, Scored
from models.settings import SimulationSettings

RUNS = 4000


class Effort(NamedTuple):
    exact: bool
    seconds: float
    widest: int  # the most variables in one table


def _scored(merit: Floats, error: Floats) -> Scored:
    return Scored(merit, error, disturbed=np.full(len(merit), np.nan))


def _weighted_effort(chain: Chain, route: Route, steps: int, pushes: Ints) -> Effort:
    return Effort(*weighted.effort(chain, route, steps, pushes), widest=13)


def _goals(route: Route) -> list[recovery.Goal]:
    return [(gene, np.eye(3)[route.target[gene] + 1]) for gene in route.differing.tolist()]


def _recovery_effort(chain: Chain, route: Route, steps: int, pushes: Ints) -> Effort:
    _, sampled, seconds = recovery.split(chain, _goals(route), steps, pushes)
    return Effort(exact=not sampled, seconds=seconds, widest=13)


def _recovery(
    chain: Chain, route: Route, steps: int, pushes: Ints, seed: int, monitor: Monitor
) -> Scored:
    return _scored(
        *recovery.recovery(chain, route.start + 1, _goals(route), steps, pushes, seed, monitor)
    )


def _reach_effort(chain: Chain, route: Route, steps: int, pushes: Ints) -> Effort:
    engine = cheapest_engine(chain, steps, route.markers, len(pushes))
    sampling = len(pushes) * steps * (3 * RUNS * chain.size / simulate.UPDATES_A_SECOND + 3e-4)
    if (seconds := engine.seconds(len(pushes))) <= max(300, 10 * sampling):
        return Effort(exact=True, seconds=seconds, widest=engine.widest)
    return Effort(exact=False, seconds=sampling, widest=0)


def _exact_reach(chain: Chain, route: Route, steps: int, pushes: Ints, monitor: Monitor) -> Floats:
    engine = cheapest_engine(chain, steps, route.markers, len(pushes))
    score = engine.towards(route.target + 1, monitor)
    # For the cores and for progress, but few, since each share repeats what the pushes have in common.
    shares = min(16, 1 + int(math.sqrt(2 * engine.seconds(len(pushes)))))
    parts = chunks(len(pushes), min(engine.batch, math.ceil(len(pushes) / shares)))
    found = in_parallel(
        lambda part: score(pushed_states(route.start, pushes[part]), monitor), parts, monitor
    )
    return np.minimum(np.concatenate(list(found)), 0)


def _reach(
    chain: Chain, route: Route, steps: int, pushes: Ints, seed: int, monitor: Monitor
) -> Scored:
    if _reach_effort(chain, route, steps, pushes).exact:
        return _scored(_exact_reach(chain, route, steps, pushes, monitor), np.zeros(len(pushes)))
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
    return _scored(logs, np.maximum(relative * np.exp(logs), np.finfo(float).tiny))


ENGINES = {
    "reach": (_reach_effort, _reach),
    "recovery": (_recovery_effort, _recovery),
    "weighted": (_weighted_effort, weighted.weighted_recovery),
}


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
) -> Scored:
    _, compute = ENGINES[settings.score]
    return compute(chain, route, settings.steps, pushes, seed, monitor)
