"""Where genes end up while others are held, as by a drug. It needs one gene's marginal at a time."""

from dataclasses import replace

import numpy as np

from analysis.kernels import random_for
from analysis.parallel import chunks, in_parallel
from analysis.pathway import simulate
from analysis.pathway.elimination import WIDEST, Factor, eliminate, for_each_start
from analysis.pathway.pushes import push_keys
from analysis.pathway.reach import Chain, cone, cone_plan, scope
from models.arrays import Floats, Ints
from models.monitor import Monitor

RUNS = 2000
Goal = tuple[int, int]  # a gene, and the index of a level


def _held(pushes: Ints, gene: int) -> Ints:
    """The level at which each push holds the gene, or FREE."""
    return np.where(pushes // 3 == gene, pushes % 3, simulate.FREE).max(axis=1).astype(np.intp)


def _ancestors(chain: Chain, gene: int, steps: int) -> list[int]:
    return sorted(set().union(*cone(chain.predictors, (gene,), steps)))


def _exact_seconds(chain: Chain, gene: int, steps: int, pushes: Ints) -> float:
    found = cone_plan(chain.predictors, (gene,), steps - 1)
    if found.widest >= WIDEST:
        return np.inf
    near = len(_ancestors(chain, gene, steps))
    cases = min(len(pushes), 1 + len(pushes) * (near / chain.size) ** pushes.shape[1] + 2 * near)
    return 1.5e-9 * found.work * cases + 1e-4 * near + 6e-8 * len(pushes)


def _sampled_seconds(chain: Chain, steps: int, pushes: Ints) -> float:
    return len(pushes) * (RUNS * steps * chain.size / simulate.UPDATES_A_SECOND + 2e-4)


def split(
    chain: Chain, goals: list[Goal], steps: int, pushes: Ints
) -> tuple[list[Goal], list[Goal], float]:
    """The goals to solve, those to sample, and the seconds. Exactness may cost a few times more."""
    costs = {goal: _exact_seconds(chain, goal[0], steps, pushes) for goal in goals}
    sampling = _sampled_seconds(chain, steps, pushes)
    solved, spent = [], 0.0
    for goal in sorted(goals, key=costs.__getitem__):
        if spent + costs[goal] <= max(2.0, 3 * sampling):
            solved.append(goal)
            spent += costs[goal]
    rest = [goal for goal in goals if goal not in solved]
    return solved, rest, spent + sampling * bool(rest)


def _exact(
    chain: Chain, start: Ints, goal: Goal, steps: int, pushes: Ints, monitor: Monitor
) -> Floats:
    """Pushes that agree on the gene's ancestors agree on the gene, so each kind is solved once."""
    near = np.zeros(chain.size + 1, bool)
    near[_ancestors(chain, goal[0], steps)] = True
    within = np.where(near[pushes // 3], pushes, -1)
    _, first, kind = np.unique(push_keys(within), return_index=True, return_inverse=True)
    chances = np.empty(len(first))
    needed = cone(chain.predictors, (goal[0],), steps - 1)
    for part in chunks(len(first), 30_000):
        own = within[first[part]]
        held = {gene: _held(own, gene) for gene in np.flatnonzero(near).tolist()}
        states = np.tile(start.astype(np.int8), (len(own), 1))
        for gene, levels in held.items():
            states[:, gene] = np.where(levels < 0, start[gene], levels)
        factors = []
        for layer, genes in enumerate(needed):
            for gene in genes:
                table, levels = chain.tables[gene], held[gene]
                if layer:  # four cases: held at each level, and free
                    fixed = np.broadcast_to(
                        np.eye(3).reshape(3, *[1] * len(table.predictors), 3),
                        (3, *table.dense.shape),
                    )
                    factor = Factor(
                        scope(chain.predictors, gene, layer - 1),
                        np.concatenate([fixed, table.dense[None]]),
                        levels % 4,
                    )
                else:
                    factor = Factor(
                        (gene,),
                        np.vstack([np.eye(3), table.chances]),
                        np.where(levels < 0, 3 + table.rows(states), levels),
                    )
                if layer == steps - 1:
                    factor = replace(
                        factor, scope=factor.scope[:-1], table=factor.table[..., goal[1]]
                    )
                factors.append(factor)
        result = eliminate(
            factors, cone_plan(chain.predictors, (goal[0],), steps - 1).order, monitor
        )
        chances[part] = for_each_start(result, len(own)) * np.exp(result.log)
    return chances[kind]


def held_runs(
    model: simulate.Packed, start: Ints, push: Ints, goals: list[Goal], steps: int, seed: int
) -> Floats:
    """goals x runs: the chance of each goal at the last step, which is taken exactly."""
    held = np.full(len(start) + 1, simulate.FREE)
    held[push // 3] = push % 3
    held, random = held[:-1], random_for(seed, "recovery")
    states = simulate.copies(np.where(held < 0, start, held), RUNS)
    for _ in range(steps - 1):
        states = simulate.step(model, states, held, random, np.empty(0))
    return np.array(
        [
            simulate.next_chance(model, states, g, v)
            if held[g] < 0
            else np.full(RUNS, float(held[g] == v))
            for g, v in goals
        ]
    )


def recovery(
    chain: Chain,
    start: Ints,
    goals: list[Goal],
    steps: int,
    pushes: Ints,
    seed: int,
    monitor: Monitor,
) -> tuple[Floats, Floats]:
    """The expected number of goals met, over that with no push, and its standard error."""
    chain = replace(chain, perturbation=0.0)
    pushes = np.vstack([np.full_like(pushes[:1], -1), pushes])
    solved, rest, _ = split(chain, goals, steps, pushes)
    total, error, middle = np.zeros(len(pushes)), np.zeros(len(pushes)), 0.5 if rest else 1
    for chances in in_parallel(
        lambda goal: _exact(chain, start, goal, steps, pushes, monitor),
        solved,
        monitor.part(0, middle),
    ):
        total += chances
    total -= total[0]
    if rest:
        model = simulate.pack(chain)
        none = held_runs(model, start, pushes[0], rest, steps, seed).sum(axis=0)
        near = set().union(*(_ancestors(chain, gene, steps) for gene, _ in rest))
        rows = np.flatnonzero(np.isin(pushes // 3, list(near)).any(axis=1))

        def sample(part: slice) -> None:
            for row in rows[part]:
                gains = held_runs(model, start, pushes[row], rest, steps, seed).sum(axis=0) - none
                total[row] += gains.mean()
                error[row] = max(gains.std() / RUNS**0.5, 1 / RUNS)

        for _ in in_parallel(sample, chunks(len(rows), 4), monitor.part(middle, 1)):
            pass
    return total[1:], error[1:]
