"""Each gene's levels in the long run (the paper's Figure 2)."""

import math
from functools import reduce

import numpy as np

from analysis.kernels import random_for
from analysis.parallel import chunks, in_parallel
from analysis.pathway import simulate
from analysis.pathway.reach import Chain
from models.arrays import Floats
from models.errors import InputError
from models.monitor import Monitor
from models.results.pathway import Model, Steady, level_shares

MOST_SOLVED = 7  # genes
BURN_IN, COLLECTED = 6, 10  # in units of 1/p steps, since an input changes about once in each
BUNDLE = 32  # chains that one thread runs together


def solved(chain: Chain) -> Floats:
    states = np.indices((3,) * chain.size).reshape(chain.size, -1).T
    by_table: Floats = np.ones((len(states), 1))
    for table in chain.tables:
        by_table = (by_table[:, :, None] * table.chances[table.rows(states), None]).reshape(
            len(states), -1
        )
    balance = (chain.calm * by_table + reduce(np.kron, [chain.change] * chain.size)).T
    balance -= (1 + chain.calm) * np.eye(len(states))
    balance[0] = 1  # one equation is redundant, and gives way to "the chances add up to 1"
    weights = np.maximum(np.linalg.solve(balance, np.arange(len(states)) == 0), 0)
    return np.array([np.bincount(levels, weights) for levels in states.T])


def simulated(chain: Chain, seed: int, monitor: Monitor) -> Floats:
    """genes x 3 x chains: each chain's share of its time at each level."""
    model = simulate.pack(chain)
    unit = max(math.ceil(1 / chain.perturbation), 100)
    bundles = int(np.clip(2e8 / (chain.size * unit * (BURN_IN + COLLECTED) * BUNDLE), 4, 16))

    def run(bundle: int) -> Floats:
        random = random_for(seed, "steady", bundle)
        states = (
            np.random.default_rng(random).integers(3, size=(chain.size, BUNDLE)).astype(np.uint8)
        )
        for length in (BURN_IN, COLLECTED):
            counts = np.zeros((2, *states.shape), np.int32)
            for part in chunks(length * unit, 200_000 // chain.size):
                monitor.check()
                states = simulate.tally(model, states, part.stop - part.start, random, counts)  # type: ignore[assignment]
        under, over = counts / (COLLECTED * unit)
        return np.stack([under, 1 - under - over, over], axis=1)

    return np.concatenate(list(in_parallel(run, range(bundles), monitor)), axis=2)


def steady_state(model: Model, perturbation: float, seed: int, monitor: Monitor) -> Steady:
    """The chain's stationary distribution, gene by gene (PathwayPro, Figure 2)."""
    if not perturbation:
        raise InputError("A steady state needs a random change above 0.")
    genes = model.topology.genes
    chain = Chain(model.tables, perturbation)
    observed = level_shares(model.levels)
    if chain.size <= MOST_SOLVED:
        return Steady(
            genes=genes,
            shares=solved(chain),
            error=np.zeros(chain.size),
            observed=observed,
            chains=0,
            disputed=(),
        )
    shares = simulated(chain, seed, monitor)
    mean = shares.mean(axis=2)
    spread = shares.var(axis=2, ddof=1)
    # Chains that each stay in their own corner hold most of the variance between them.
    stuck = (spread > 0.5 * mean * (1 - mean) + 1e-4).any(axis=1)
    return Steady(
        genes=genes,
        shares=mean,
        error=np.sqrt(spread.max(axis=1) / shares.shape[2]),
        observed=observed,
        chains=shares.shape[2],
        disputed=tuple(np.array(genes)[stuck].tolist()),
    )
