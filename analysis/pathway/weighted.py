"""Recovery weighted by evidence, with what else each push moves. It is our own score."""

from dataclasses import replace

import numpy as np

from analysis.parallel import chunks, in_parallel, run_all
from analysis.pathway import recovery, simulate
from analysis.pathway.reach import Chain, cone, cone_plan
from models.arrays import Flags, Floats, Ints
from models.monitor import Monitor
from models.results.ranking import Route, Scored

MOST_WORK = 3**10  # table entries for one push and gene; beyond that, sampling is quicker
MOST_IN_CONE = 40
LEVEL = np.array([-1.0, 0.0, 1.0])


def _goals(chain: Chain, route: Route) -> list[recovery.Goal]:
    """A differing gene is worth its share of the way back. Of a normal one, the level is followed."""
    return [
        (gene, route.worth[gene] if route.differs[gene] else LEVEL)
        for gene, predictors in enumerate(chain.predictors)
        if (route.differs[gene] or route.normal[gene]) and predictors != (gene,)
    ]


def _is_narrow(chain: Chain, gene: int, steps: int) -> bool:
    """It does not depend on the pushes, so that a push scores alike in whatever company."""
    if sum(map(len, cone(chain.predictors, (gene,), steps - 1))) > MOST_IN_CONE:
        return False
    return cone_plan(chain.predictors, (gene,), steps - 1).work <= MOST_WORK


def _split(
    chain: Chain, route: Route, steps: int
) -> tuple[list[recovery.Goal], list[recovery.Goal]]:
    goals = _goals(chain, route)
    narrow = {gene for gene, _ in goals if _is_narrow(chain, gene, steps)}
    return [g for g in goals if g[0] in narrow], [g for g in goals if g[0] not in narrow]


def effort(chain: Chain, route: Route, steps: int, pushes: Ints) -> tuple[bool, float]:
    """Whether it is exact, and the seconds."""
    solved, sampled = _split(chain, route, steps)
    seconds = sum(recovery.exact_seconds(chain, gene, steps, pushes) for gene, _ in solved)
    if sampled:
        seconds += recovery.sampled_seconds(chain, steps, pushes)
    return not sampled, seconds


def _is_free(pushes: Ints, gene: int) -> Flags:
    return np.asarray((pushes // 3 != gene).all(axis=1))


def weighted_recovery(
    chain: Chain, route: Route, steps: int, pushes: Ints, seed: int, monitor: Monitor
) -> Scored:
    """A held gene counts by where it is held, and any other by its gain over no push."""
    chain = replace(chain, perturbation=0.0)
    pushes = np.vstack([np.full_like(pushes[:1], -1), pushes])
    solved, sampled = _split(chain, route, steps)
    downstream, disturbed, error = np.zeros((3, len(pushes)))
    solved_at = 0.3 if sampled else 1

    def solve(goal: recovery.Goal) -> Floats:
        values = recovery.exact(chain, route.start + 1, goal, steps, pushes, monitor)
        return (values - values[0]) * _is_free(pushes, goal[0])

    for (gene, _), gains in zip(
        solved, in_parallel(solve, solved, monitor.part(0, solved_at)), strict=True
    ):
        if route.differs[gene]:
            downstream += gains
        else:
            disturbed += np.abs(gains)
    if sampled:
        model = simulate.pack(chain)
        genes = np.array([gene for gene, _ in sampled])
        differs = route.differs[genes]

        def runs(push: Ints) -> Floats:
            return recovery.held_runs(model, route.start + 1, push, sampled, steps, seed)

        unpushed = runs(pushes[0])
        rows = recovery.rows_reaching(chain, sampled, steps, pushes)

        def sample(part: slice) -> None:
            for row in rows[part]:
                gains = runs(pushes[row]) - unpushed
                free = ~np.isin(genes, pushes[row] // 3)
                total = gains[free & differs].sum(axis=0)
                downstream[row] += total.mean()
                disturbed[row] += np.abs(gains.mean(axis=1)[free & ~differs]).sum()
                error[row] = max(total.std() / recovery.RUNS**0.5, 1e-6)

        run_all(sample, chunks(len(rows), 4), monitor.part(solved_at, 1))
    return Scored(
        merit=(route.own_worth(pushes) + downstream)[1:],
        error=error[1:],
        disturbed=(disturbed + route.normal_pushed(pushes))[1:],
    )
