"""Several predictors for each gene, by randomised forward selection on many half-samples."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

from analysis.kernels import Random, kernel, random_for, uniform
from analysis.network.ranks import ranked
from analysis.parallel import in_parallel
from analysis.stats import moments
from models.arrays import Floats, Ints
from models.monitor import Monitor

STEPS = 3
OFFERED = 0.5  # the share of the candidates that each step may choose from
TARGETS_A_DRAW = 8  # these share one draw of offers, which each step reads from a random start
NEIGHBOURS = 20
LEAST_FREE = 0.01  # a source with less variance of its own only repeats those already chosen


@kernel
def _select(
    r: Floats, sources: Ints, steps: int, offered: float, random: Random
) -> tuple[Ints, Floats]:
    """For each target, the sources chosen and the variance that each explained.

    `r` is genes x sources. Sweeping out a chosen source updates all partial correlations at once.
    """
    size = len(sources)
    chosen = np.zeros((len(r), steps), np.int64)
    explained = np.zeros((len(r), steps))
    swept = np.zeros((steps, size), np.float32)
    # What the chosen sources leave of each source's covariance with the target, and of its variance.
    left = np.empty(size, np.float32)
    free = np.empty(size, np.float32)
    on_offer = np.empty(2 * size, np.float32)  # 1 or 0: as a factor it spares a random branch
    for target in range(len(r)):
        if target % TARGETS_A_DRAW == 0:
            for j in range(2 * size):
                on_offer[j] = uniform(random) < offered
        for j in range(size):
            left[j] = r[target, j]
            free[j] = 0.0 if sources[j] == target else 1.0
        for step in range(steps):
            best = -1
            gain = 0.0
            start = int(uniform(random) * size)
            offers = on_offer[start:]
            for j in range(size):
                if offers[j] * left[j] ** 2 > gain * free[j] and free[j] > LEAST_FREE:
                    best = j
                    gain = left[j] ** 2 / free[j]
            if best < 0:
                break
            chosen[target, step] = best
            explained[target, step] = gain
            row = swept[step]
            scale = np.float32(1 / np.sqrt(free[best]))
            for j in range(size):
                row[j] = r[sources[best], j] * scale
            for earlier in range(step):
                share = swept[earlier, best] * scale
                for j in range(size):
                    row[j] -= share * swept[earlier, j]
            share = left[best] * scale
            for j in range(size):
                left[j] -= share * row[j]
                free[j] -= row[j] ** 2
    return chosen, explained


def _normal_scores(values: Floats) -> Floats:
    """Outliers cannot sway them. A gap counts as average."""
    present = np.count_nonzero(~np.isnan(values), axis=1, keepdims=True)
    return np.nan_to_num(ndtri(ranked(values) / (present + 1))).astype(np.float32)


def _unit_rows(values: Floats) -> Floats:
    centred = values - values.mean(axis=1, keepdims=True)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-20)
    return centred


def _explained(
    forms: Sequence[Floats], sources: Ints, seed: int, monitor: Monitor, rounds: int
) -> Floats:
    """sources x targets: the variance that each source explains, averaged over half-samples.

    This is our form of Note 2 in Li et al. 2009. The half-samples take the `forms` of the data in
    turn. With `rounds` at 0, fewer genes get more of them.
    """
    genes, samples = forms[0].shape
    rounds = rounds or int(np.clip(4e8 / genes**2, 100, 600))
    offered = max(OFFERED, min(1.0, 5 / len(sources)))
    half_size = max(samples // 2, min(samples, 5))
    steps = int(np.clip(half_size // 4, 1, STEPS))

    def select_on_half(number: int) -> tuple[Ints, Floats]:
        random = random_for(seed, "predictors", number)
        columns = np.random.default_rng(random).permutation(samples)[:half_size]
        half = _unit_rows(forms[number % len(forms)][:, columns])
        return _select(half @ half[sources].T, sources, steps, offered, random)

    weights = np.zeros((genes, genes))
    for chosen, explained in in_parallel(select_on_half, range(rounds), monitor):
        np.add.at(weights, (sources[chosen], np.arange(genes)[:, None]), explained / rounds)
    # Targets that are easy to explain would otherwise take all the strong edges.
    return weights / np.sqrt(np.maximum(weights.sum(axis=0), 1e-300))


def forward_selection(
    values: Floats, sources: Ints, seed: int, monitor: Monitor, rounds: int = 0
) -> Floats:
    return _explained([_normal_scores(values)], sources, seed, monitor, rounds)


def several_predictors(
    values: Floats, sources: Ints, seed: int, monitor: Monitor, rounds: int = 0
) -> Floats:
    """Forward selection, with each target's weights averaged with those of its nearest genes.

    Genes that move together share their regulators. Half of the rounds take the values as
    measured, since a regulon often shows in a few extreme samples alone.
    """
    measured = _unit_rows(np.nan_to_num(values - moments(values)[1][:, None]).astype(np.float32))
    weights = _explained([measured, _normal_scores(values)], sources, seed, monitor, rounds)
    alike = np.maximum(measured @ measured.T, 0) ** 2
    np.fill_diagonal(alike, 1)
    size = min(NEIGHBOURS + 1, len(alike))
    nearest = np.argpartition(-alike, size - 1, axis=1)[:, :size]
    shares = np.take_along_axis(alike, nearest, axis=1)
    by_target = np.ascontiguousarray(weights[sources].T)
    summed = np.zeros_like(by_target)
    for neighbour, share in zip(nearest.T, shares.T, strict=True):
        monitor.check()
        summed += share[:, None] * by_target[neighbour]
    # A gene never predicts itself, so as a neighbour it has no say about its own edge.
    without_say = np.zeros_like(alike)
    np.put_along_axis(without_say, nearest, shares, axis=1)
    np.fill_diagonal(without_say, 0)
    weights[sources] = (summed / (shares.sum(axis=1, keepdims=True) - without_say[:, sources])).T
    np.fill_diagonal(weights, 0)
    return weights


def edge_weights(shares: Floats, real: Floats, favour: bool) -> Floats:
    """From 0 to 1. If told to `favour`, they rise with the variance of their source's weights.

    A true regulator explains a few targets well; a mere correlate explains many a little.
    Shuffled data is favoured as the `real` data is, since a regulator's chance edges rise too.
    """
    variance = real.var(axis=1, keepdims=True)
    strength = np.cbrt(shares * len(real) * (variance if favour else variance.max()))
    return strength / (1 + strength)
