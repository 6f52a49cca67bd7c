"""Running many copies of the chain side by side."""

from typing import NamedTuple

import numpy as np

from analysis.kernels import Random, inlined, kernel, uniform
from analysis.pathway.reach import Chain
from models.arrays import Floats, Ints
from models.results.pathway import GeneTable

FREE = -1  # in place of the level at which a gene is held
UPDATES_A_SECOND = 2e8
LEAST_SHAKEN = 0.15  # the share of weighted runs that change at random in a step, at least
FEWEST_EFFECTIVE_RUNS = 10


class Packed(NamedTuple):
    """All tables as one trie over the predictors' levels, which suits any number of them."""

    offsets: Ints  # where each gene's predictors start
    sources: Ints
    roots: Ints
    onward: Ints  # for node i and a level, entry 3i + level is the next node
    chances: Floats  # for a leaf i, entries 3i to 3i + 2
    perturbation: float


def _add_votes(table: GeneTable, onward: list[list[int]]) -> list[Ints]:
    """For combinations that the data lacks: a node for each vote so far, after each predictor."""
    signs = table.signs or (0,) * len(table.predictors)
    layers = [np.array([len(onward)])]
    for sign in signs:
        later = layers[-1][-1] + 1 + np.arange(len(layers[-1]) + 2 * abs(sign))
        steps = sign * (np.arange(3) - 1) + abs(sign)
        onward += later[np.arange(len(layers[-1]))[:, None] + steps].tolist()
        layers.append(later)
    onward += [[0] * 3 for _ in layers[-1]]
    return layers


def pack(chain: Chain) -> Packed:
    onward: list[list[int]] = []
    chances: dict[int, Floats] = {}
    roots = []
    for table in chain.tables:
        layers = _add_votes(table, onward)
        chances.update(zip(layers[-1].tolist(), table.chances[len(table.seen) :], strict=True))
        roots.append(int(layers[0][0]))
        shared = len(onward)  # a seen combination gets its own copies of the nodes before this
        for levels, row in zip(table.seen.tolist(), table.chances, strict=False):
            node = roots[-1]
            for level in levels:
                if onward[node][level] < shared:
                    onward.append(onward[onward[node][level]].copy())
                    onward[node][level] = len(onward) - 1
                node = onward[node][level]
            chances[node] = row
    leaves = np.zeros((len(onward), 3))
    leaves[list(chances)] = list(chances.values())
    return Packed(
        offsets=np.cumsum([0, *map(len, chain.predictors)]),
        sources=np.concatenate(chain.predictors),
        roots=np.array(roots),
        onward=np.array(onward, np.uint32).ravel(),
        chances=leaves.ravel(),
        perturbation=float(chain.perturbation),
    )


@kernel
def _leaves(model: Packed, gene: int, states: Ints, nodes: Ints) -> None:
    nodes[:] = model.roots[gene]
    onward = model.onward
    for place in range(model.offsets[gene], model.offsets[gene + 1]):
        source = model.sources[place]
        for run in range(len(nodes)):
            nodes[run] = onward[np.uint64(3) * nodes[run] + states[source, run]]


@inlined
def _skip(p: float, random: Random, within: float) -> float:
    """How many genes pass before one changes, given that this has the chance `within`."""
    return np.floor(np.log1p(-uniform(random) * within) / np.log1p(-p))


@kernel
def step(model: Packed, states: Ints, held: Ints, random: Random, weights: Floats) -> Ints:
    """One step of the chain (Li et al. 2009, Eq. 7) for each column of genes x runs.

    If the runs have `weights`, rare random changes are made common and the weights make up for it.
    """
    genes, runs = states.shape
    new = np.empty_like(states)
    nodes = np.empty(runs, np.uint32)
    chances = model.chances
    stream = random[0]
    for gene in range(genes):
        _leaves(model, gene, states, nodes)
        for run in range(runs):
            # Held genes draw too, so that all interventions meet the same luck.
            stream = stream * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            mixed = (stream ^ (stream >> np.uint64(32))) * np.uint64(0xDA942042E4DD58B5)
            draw = np.int64(mixed >> np.uint64(11)) * 2.0**-53
            leaf = np.uint64(3) * nodes[run]
            # The level is the number of thresholds passed: a branch on a random draw would be slow.
            new[gene, run] = (draw >= chances[leaf]) + (draw >= 1 - chances[leaf + np.uint64(2)])
        if held[gene] != FREE:
            new[gene, :] = held[gene]
    random[0] = stream
    p = model.perturbation
    if p == 0:
        return new
    shaken = 1 - (1 - p) ** genes
    rate = max(shaken, LEAST_SHAKEN) if len(weights) else shaken
    for run in range(runs):
        happens = uniform(random) < rate
        if rate > shaken:
            weights[run] *= shaken / rate if happens else (1 - shaken) / (1 - rate)
        if happens:  # then some genes change at random, and no table acts
            for gene in range(genes):
                new[gene, run] = states[gene, run]
            at = _skip(p, random, shaken)
            while at < genes:
                shift = 2 if uniform(random) < 0.5 else 1  # to either of the other two levels
                new[int(at), run] = (states[int(at), run] + shift) % 3
                at += 1 + _skip(p, random, 1.0)
    return new


@kernel
def next_chance(model: Packed, states: Ints, gene: int, level: int) -> Floats:
    """For each run, the chance that the gene's table gives this level next."""
    nodes = np.empty(states.shape[1], np.uint32)
    chances = np.empty(states.shape[1])
    _leaves(model, gene, states, nodes)
    for run in range(len(nodes)):
        chances[run] = model.chances[3 * np.int64(nodes[run]) + level]
    return chances


@kernel
def next_worth(model: Packed, states: Ints, held: Ints, genes: Ints, worths: Floats) -> Floats:
    """genes x runs: what each one's next level is expected to be worth."""
    nodes = np.empty(states.shape[1], np.uint32)
    expected = np.empty((len(genes), states.shape[1]))
    chances = model.chances
    for i, gene in enumerate(genes):
        if held[gene] != FREE:
            expected[i, :] = worths[i, held[gene]]
            continue
        _leaves(model, gene, states, nodes)
        low, middle, high = worths[i, 0], worths[i, 1], worths[i, 2]
        for run in range(len(nodes)):
            leaf = 3 * np.int64(nodes[run])
            expected[i, run] = (
                low * chances[leaf] + middle * chances[leaf + 1] + high * chances[leaf + 2]
            )
    return expected


@kernel
def tally(model: Packed, states: Ints, steps: int, random: Random, counts: Ints) -> Ints:
    """Step on, adding each run's visits to counts: 2 (under, over) x genes x runs."""
    held = np.full(len(states), FREE)
    unweighted = np.empty(0)
    for _ in range(steps):
        states = step(model, states, held, random, unweighted)
        for gene in range(states.shape[0]):
            for run in range(states.shape[1]):  # without branches, so that it is vectorised
                counts[0, gene, run] += states[gene, run] == 0
                counts[1, gene, run] += states[gene, run] == 2
    return states


def copies(state: Ints, runs: int) -> Ints:
    return np.repeat(state.astype(np.uint8)[:, None], runs, axis=1)


def _log_arrival(
    chain: Chain, model: Packed, states: Ints, target: Ints, markers: Ints, wrong: Ints
) -> Floats:
    """ln of each run's chance to be in the target next, when `wrong` of its markers are not now."""
    p = chain.perturbation
    by_table = sum(
        np.log(next_chance(model, states, gene, target[gene])) for gene in markers.tolist()
    )
    # From inside the target, chance must leave the markers alone and change another gene.
    another_changes = np.log1p(-((1 - p) ** (chain.size - len(markers))))
    right_stay = (len(markers) - wrong) * np.log1p(-p)
    by_chance = right_stay + np.where(wrong > 0, wrong * np.log(p / 2), another_changes)
    return np.logaddexp(chain.size * np.log1p(-p) + by_table, by_chance)


def sampled_reach(
    chain: Chain,
    model: Packed,
    start: Ints,
    target: Ints,
    markers: Ints,
    steps: int,
    runs: int,
    random: Random,
) -> tuple[float, float]:
    """ln H_K (Li et al. 2009, Eq. 8) by simulation, and its relative error.

    Each step adds its exact chance of arriving next. Both are NaN where that is too rare to resolve.
    """
    states = copies(start, runs)
    none_held = np.full(chain.size, FREE)
    log_reach = np.full(runs, -np.inf)
    weights = np.ones(runs)
    with np.errstate(divide="ignore", invalid="ignore"):
        for k in range(steps):
            if k > 0:
                states = step(model, states, none_held, random, weights)
            wrong = np.count_nonzero(states[markers] != target[markers, None], axis=0)
            if k > 0:  # a run that has arrived is over, but step 0 never counts
                weights[wrong == 0] = 0
            arrival = _log_arrival(chain, model, states, target, markers, wrong)
            log_reach = np.logaddexp(log_reach, arrival + np.log(weights))
        shares = np.exp(log_reach - log_reach.max())
    resolved = shares.sum() ** 2 > FEWEST_EFFECTIVE_RUNS * (shares**2).sum()
    if not resolved:  # a few lucky runs carry all of it, or none does
        return np.nan, np.nan
    error = max(shares.std() / shares.mean() / runs**0.5, 1 / runs)
    return log_reach.max() + np.log(shares.mean()), error
