"""Where genes end up while others are held, as by a drug. It needs one gene's marginal at a time."""

from dataclasses import replace

import numpy as np

from analysis.kernels import random_for
from analysis.parallel import chunks, in_parallel, run_all
from analysis.pathway import simulate
from analysis.pathway.elimination import Factor, eliminate, for_each_start
from analysis.pathway.orders import WIDEST, Scope
from analysis.pathway.pushes import push_keys
from analysis.pathway.reach import Chain, cone, cone_plan, cone_tree, scope
from models.arrays import Floats, Ints
from models.monitor import Monitor
from models.results.pathway import GeneTable

RUNS = 2000
FREE_CASE = 3  # a factor's cases 0 to 2 hold its gene at a level
Goal = tuple[int, Floats]  # a gene, and what each of its levels is worth


def _held(pushes: Ints, gene: int) -> Ints:
    """The level at which each push holds the gene, or FREE."""
    return np.where(pushes // 3 == gene, pushes % 3, simulate.FREE).max(axis=1).astype(np.intp)


def _ancestors(chain: Chain, gene: int, steps: int) -> list[int]:
    return sorted(set().union(*cone(chain.predictors, (gene,), steps)))


def exact_seconds(chain: Chain, gene: int, steps: int, pushes: Ints) -> float:
    plan = cone_plan(chain.predictors, (gene,), steps - 1)
    if plan.widest >= WIDEST:
        return np.inf
    ancestors = len(_ancestors(chain, gene, steps))
    share_within = (ancestors / chain.size) ** pushes.shape[1]
    cases = min(len(pushes), 1 + len(pushes) * share_within + 2 * ancestors)
    return 1.5e-9 * plan.work * cases + 1e-4 * ancestors + 6e-8 * len(pushes)


def sampled_seconds(chain: Chain, steps: int, pushes: Ints) -> float:
    return len(pushes) * (RUNS * steps * chain.size / simulate.UPDATES_A_SECOND + 2e-4)


def split(
    chain: Chain, goals: list[Goal], steps: int, pushes: Ints
) -> tuple[list[Goal], list[Goal], float]:
    """The goals to solve, those to sample, and the seconds. Exactness may cost a few times more."""
    costs = [exact_seconds(chain, gene, steps, pushes) for gene, _ in goals]
    sampling = sampled_seconds(chain, steps, pushes)
    budget = max(2.0, 3 * sampling)
    cheapest = np.argsort(costs, kind="stable")
    spent = np.cumsum(np.array(costs)[cheapest])
    affordable = np.count_nonzero(spent <= budget)
    solved = [goals[i] for i in cheapest[:affordable]]
    sampled = [goals[i] for i in np.sort(cheapest[affordable:])]
    seconds = float(spent[affordable - 1]) if affordable else 0.0
    if sampled:
        seconds += sampling
    return solved, sampled, seconds


def _first_factor(table: GeneTable, gene: int, held: Ints, states: Ints) -> Factor:
    """A gene after the first step: held at a level, or drawn from the start's row of its table."""
    cases = np.where(held == simulate.FREE, FREE_CASE + table.rows(states), held)
    return Factor((gene,), np.vstack([np.eye(3), table.chances]), cases)


def _later_factor(table: GeneTable, variables: Scope, held: Ints) -> Factor:
    """A gene after a later step: held at a level whatever its predictors are, or free."""
    at_level = np.eye(3).reshape(3, *[1] * len(table.predictors), 3)
    fixed = np.broadcast_to(at_level, (3, *table.dense.shape))
    cases = np.where(held == simulate.FREE, FREE_CASE, held)
    return Factor(variables, np.concatenate([fixed, table.dense[None]]), cases)


def exact(
    chain: Chain, start: Ints, goal: Goal, steps: int, pushes: Ints, monitor: Monitor
) -> Floats:
    """What the goal's gene is expected to be worth after each push.

    Pushes that agree on the gene's ancestors agree on the gene, so each kind is solved once.
    """
    goal_gene, worths = goal
    ancestors = _ancestors(chain, goal_gene, steps)
    is_ancestor = np.zeros(chain.size + 1, bool)  # the spare gene is for the padding
    is_ancestor[ancestors] = True
    relevant = np.where(is_ancestor[pushes // 3], pushes, -1)
    _, first, kind = np.unique(push_keys(relevant), return_index=True, return_inverse=True)
    chances = np.empty(len(first))
    needed = cone(chain.predictors, (goal_gene,), steps - 1)
    tree = cone_tree(chain.predictors, (goal_gene,), steps - 1)
    for part in chunks(len(first), 30_000):
        batch = relevant[first[part]]
        held = {gene: _held(batch, gene) for gene in ancestors}
        states = np.tile(start.astype(np.int8), (len(batch), 1))
        for gene, levels in held.items():
            states[:, gene] = np.where(levels == simulate.FREE, start[gene], levels)
        factors = []
        for layer, genes in enumerate(needed):
            for gene in genes:
                if layer == 0:
                    factor = _first_factor(chain.tables[gene], gene, held[gene], states)
                else:
                    variables = scope(chain.predictors, gene, layer - 1)
                    factor = _later_factor(chain.tables[gene], variables, held[gene])
                if layer == steps - 1:
                    factor = replace(factor, scope=factor.scope[:-1], table=factor.table @ worths)
                factors.append(factor)
        result = eliminate(factors, tree, monitor)
        chances[part] = for_each_start(result, len(batch)) * np.exp(result.log)
    return chances[kind]


def held_runs(
    model: simulate.Packed, start: Ints, push: Ints, goals: list[Goal], steps: int, seed: int
) -> Floats:
    """goals x runs: each one's expected worth at the last step, which is taken exactly."""
    held = np.full(len(start) + 1, simulate.FREE)
    held[push // 3] = push % 3
    held = held[:-1]  # the spare gene took the padding
    random = random_for(seed, "recovery")
    states = simulate.copies(np.where(held == simulate.FREE, start, held), RUNS)
    for _ in range(steps - 1):
        states = simulate.step(model, states, held, random, weights=np.empty(0))
    genes, worths = map(np.array, zip(*goals, strict=True))
    return simulate.next_worth(model, states, held, genes, worths)


def rows_reaching(chain: Chain, goals: list[Goal], steps: int, pushes: Ints) -> Ints:
    ancestors = set().union(*(_ancestors(chain, gene, steps) for gene, _ in goals))
    return np.flatnonzero(np.isin(pushes // 3, list(ancestors)).any(axis=1))


def recovery(
    chain: Chain,
    start: Ints,
    goals: list[Goal],
    steps: int,
    pushes: Ints,
    seed: int,
    monitor: Monitor,
) -> tuple[Floats, Floats]:
    """Each push's Recovery, which is our own score, and its standard error.

    With the pushed genes held for all the steps and no random change, it is the expected number of
    goals met, less that with no push. The error is 0 where nothing was sampled.
    """
    chain = replace(chain, perturbation=0.0)
    no_push = np.full_like(pushes[:1], -1)
    pushes = np.vstack([no_push, pushes])
    solved, sampled, _ = split(chain, goals, steps, pushes)
    total = np.zeros(len(pushes))
    error = np.zeros(len(pushes))
    solved_at = 0.5 if sampled else 1

    def solve(goal: Goal) -> Floats:
        return exact(chain, start, goal, steps, pushes, monitor)

    for chances in in_parallel(solve, solved, monitor.part(0, solved_at)):
        total += chances
    total -= total[0]
    if sampled:
        model = simulate.pack(chain)

        def goals_met(push: Ints) -> Floats:
            return held_runs(model, start, push, sampled, steps=steps, seed=seed).sum(axis=0)

        unpushed = goals_met(pushes[0])
        rows = rows_reaching(chain, sampled, steps, pushes)

        def sample(part: slice) -> None:
            for row in rows[part]:
                gains = goals_met(pushes[row]) - unpushed
                total[row] += gains.mean()
                error[row] = max(gains.std() / RUNS**0.5, 1 / RUNS)

        run_all(sample, chunks(len(rows), 4), monitor.part(solved_at, 1))
    return total[1:], error[1:]
