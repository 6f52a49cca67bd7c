"""Several predictors for each gene, by randomised forward selection on many half-samples."""

import numpy as np
from scipy.special import ndtri

from analysis.kernels import Random, kernel, random_for, uniform
from analysis.parallel import in_parallel
from models.arrays import Floats, Ints
from models.monitor import Monitor

STEPS = 3
OFFERED = 0.5  # the share of the candidates that each step may choose from


@kernel
def _select(
    r: Floats, sources: Ints, steps: int, offered: float, random: Random
) -> tuple[Ints, Floats]:
    """For each target, the sources chosen and the variance that each explained.

    `r` is genes x sources. Sweeping out a chosen source updates all partial correlations at once.
    """
    size = len(sources)
    chosen, explained = np.zeros((len(r), steps), np.int64), np.zeros((len(r), steps))
    swept = np.zeros((steps, size), np.float32)
    left, free = np.empty(size, np.float32), np.empty(size, np.float32)
    luck = np.empty(2 * size, np.float32)
    for target in range(len(r)):
        for j in range(2 * size if target % 8 == 0 else 0):
            luck[j] = uniform(random) < offered
        for j in range(size):
            left[j], free[j] = r[target, j], sources[j] != target
        for step in range(steps):
            best, gain, start = -1, 0.0, int(uniform(random) * size)
            for j in range(size):
                if luck[start + j] * left[j] ** 2 > gain * free[j] and free[j] > 0.01:
                    best, gain = j, left[j] ** 2 / free[j]
            if best < 0:
                break
            chosen[target, step], explained[target, step] = best, gain
            row, scale = swept[step], np.float32(1 / np.sqrt(free[best]))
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


def predictor_weights(
    ranks: Floats, sources: Ints, seed: int, monitor: Monitor, rounds: int = 0
) -> Floats:
    """sources x targets, on normal scores, which outliers cannot sway. A gap counts as average."""
    genes, samples = ranks.shape
    present = np.count_nonzero(~np.isnan(ranks), axis=1, keepdims=True)
    centred = np.nan_to_num(ndtri(ranks / (present + 1))).astype(np.float32)
    rounds = rounds or int(np.clip(4e8 / genes**2, 100, 600))
    offered = max(OFFERED, min(1.0, 5 / len(sources)))

    def half(number: int) -> tuple[Ints, Floats]:
        random = random_for(seed, "predictors", number)
        own = centred[
            :,
            np.random.default_rng(random).permutation(samples)[
                : max(samples // 2, min(samples, 5))
            ],
        ]
        own = own - own.mean(axis=1, keepdims=True)
        own /= np.maximum(np.linalg.norm(own, axis=1, keepdims=True), 1e-20)
        return _select(
            own @ own[sources].T,
            sources,
            int(np.clip(own.shape[1] // 4, 1, STEPS)),
            offered,
            random,
        )

    weights = np.zeros((genes, genes))
    for chosen, explained in in_parallel(half, range(rounds), monitor):
        np.add.at(weights, (sources[chosen], np.arange(genes)[:, None]), explained / rounds)
    # Targets that are easy to explain would otherwise take all the strong edges.
    return weights / np.sqrt(np.maximum(weights.sum(axis=0), 1e-300))


def favour_regulators(shares: Floats, real: Floats) -> Floats:
    """A true regulator explains a few targets well; a mere correlate explains many a little.

    Shuffled data is favoured as the `real` data is, since a regulator's chance edges rise too.
    """
    strength = np.cbrt(shares * len(real) * real.var(axis=1, keepdims=True))
    return strength / (1 + strength)
