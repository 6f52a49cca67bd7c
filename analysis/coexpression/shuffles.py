"""P_shuffle: the chance that a shuffled target is predicted as well as the real one.

Small groups are enumerated. Others are counted until enough shuffles do as well (Besag and
Clifford 1991). A tail too far for counting is reached by adaptive multilevel splitting.
"""

import math
from typing import Protocol

import numpy as np

from analysis.kernels import Random, inlined, kernel, shuffle, uniform
from models.arrays import Floats
from models.monitor import Monitor
from models.results.pair import ShuffleTest

TIE = 1e-9
ALWAYS_ENUMERATE = 8
ENUMERATE_TAIL = 10  # up to here, all orders cost about as much as splitting
ENOUGH = 100  # shuffles that do as well, at which counting stops
MOST_SHUFFLES = 10_000
FEWEST_TO_TRUST = 10
POPULATION, SEARCH_POPULATION = 600, 150  # for a P that is reported, and for one of a scan's many
SMALLEST_P = 1e-50


class Statistic(Protocol):
    """Turns a predictor's one to three R²-like parts into one value, and a value into their bars."""

    def value(self, r2: Floats) -> Floats: ...
    def bars(self, value: float) -> Floats: ...


class Plain:
    """CoD-B, whose one part is its value."""

    def value(self, r2: Floats) -> Floats:
        return r2[..., 0]

    def bars(self, value: float) -> Floats:
        return np.array([value, np.inf, np.inf])


# The kernels see y through the sums z = y @ features, which a swap of two samples updates cheaply.
# Fitted CoD has five sums, whose squares add up; CoD-B has two halves, which are multiplied.


@inlined
def _sums(features: Floats, y: Floats, z: Floats) -> None:
    for d in range(len(z)):
        z[d] = 0.0
    for i in range(len(y)):
        for d in range(len(z)):
            z[d] += y[i] * features[i, d]


@inlined
def _parts(
    features: Floats, z: Floats, a: int, b: int, change: float
) -> tuple[float, float, float]:
    """The statistic's parts if y[a] rose by `change` and y[b] fell by it."""
    if len(z) == 5:
        line = (z[0] + change * (features[a, 0] - features[b, 0])) ** 2
        parabola = curved = line + (z[1] + change * (features[a, 1] - features[b, 1])) ** 2
        for d in range(2, 5):
            curved += (z[d] + change * (features[a, d] - features[b, d])) ** 2
        return line, parabola, curved
    half = np.uint64(len(z) // 2)
    total = 0.0
    for e in range(half):
        left = z[e] + change * (features[a, e] - features[b, e])
        total += left * (z[half + e] + change * (features[a, half + e] - features[b, half + e]))
    return total, 0.0, 0.0


@inlined
def _excess(parts: tuple[float, float, float], bars: Floats) -> float:
    return max(parts[0] - bars[0], parts[1] - bars[1], parts[2] - bars[2])


@inlined
def _reaches(features: Floats, z: Floats, bars: Floats) -> bool:
    return _excess(_parts(features, z, 0, 0, 0.0), bars) >= -TIE


@inlined
def _swap(features: Floats, y: Floats, z: Floats, a: int, b: int) -> None:
    change = y[b] - y[a]
    y[a], y[b] = y[b], y[a]
    for d in range(len(z)):
        z[d] += change * (features[a, d] - features[b, d])


@kernel
def _measure(features: Floats, orders: Floats) -> Floats:
    z = np.empty(features.shape[1])
    parts = np.empty((len(orders), 3))
    for i in range(len(orders)):
        _sums(features, orders[i], z)
        parts[i, 0], parts[i, 1], parts[i, 2] = _parts(features, z, 0, 0, 0.0)
    return parts


@kernel
def _enumerate(features: Floats, y: Floats, bars: Floats) -> int:
    """How many of all orders reach the bars, by Heap's algorithm: one swap from each to the next."""
    turns = np.zeros(len(y), np.int64)
    z = np.empty(features.shape[1])
    _sums(features, y, z)
    reached = 1 if _reaches(features, z, bars) else 0
    i = 1
    while i < len(y):
        if turns[i] < i:
            _swap(features, y, z, turns[i] if i % 2 else 0, i)
            if i > 5:
                _sums(features, y, z)  # sheds rounding errors
            if _reaches(features, z, bars):
                reached += 1
            turns[i] += 1
            i = 1
        else:
            turns[i] = 0
            i += 1
    return reached


@kernel
def _count(
    by_sum: Floats, y: Floats, bars: Floats, wanted: int, most: int, random: Random
) -> tuple[int, int]:
    """Shuffle until `wanted` reach the bars or `most` are tried, and return both counts.

    `by_sum` is the features transposed, so that each sum runs along memory.
    """
    z = np.empty(len(by_sum))
    no_features = np.zeros((1, len(by_sum)))  # they matter only to a swap
    reached = tried = 0
    while reached < wanted and tried < most:
        shuffle(y, random)
        for d in range(len(z)):
            total = 0.0
            for i in range(len(y)):
                total += y[i] * by_sum[d, i]
            z[d] = total
        if _reaches(no_features, z, bars):
            reached += 1
        tried += 1
    return reached, tried


@kernel
def _mix(
    features: Floats,
    orders: Floats,
    bars: Floats,
    cut_u: float,
    swaps: int,
    random: Random,
    u: Floats,
) -> None:
    """Move each order about by swaps that stay beyond the cut, and draw its tie-breaker u.

    An order that ties with the cut is beyond it when u < cut_u. Without that, tied data would
    stall on one value.
    """
    samples = orders.shape[1]
    z = np.empty(features.shape[1])
    for member in range(len(orders)):
        y = orders[member]
        _sums(features, y, z)
        tied = _excess(_parts(features, z, 0, 0, 0.0), bars) <= TIE
        for _ in range(swaps):
            draw = uniform(random) * samples  # its whole part picks one sample, the rest another
            a = np.uint64(draw)
            b = np.uint64((draw - a) * samples)
            if y[a] != y[b]:
                excess = _excess(_parts(features, z, a, b, y[b] - y[a]), bars)  # type: ignore[arg-type]
                if excess > TIE or (excess >= -TIE and (tied or uniform(random) < cut_u)):
                    _swap(features, y, z, a, b)  # type: ignore[arg-type]
                    tied = excess <= TIE
        u[member] = uniform(random) * (cut_u if tied else 1.0)


def _split(
    features: Floats,
    statistic: Statistic,
    y: Floats,
    floor: float,
    random: Random,
    monitor: Monitor,
) -> ShuffleTest:
    """Keep the better half of many orders, copy it, mix the copies, and count the halvings."""
    # Tied values make many swaps idle, and the few that climb harder to find.
    idle = min(3.0, (len(y) / len(np.unique(y))) ** 0.5)
    population = POPULATION if floor == SMALLEST_P else SEARCH_POPULATION
    half = int(population * idle / 2)
    size = 2 * half
    swaps = int(max(len(y), 60) * idle)
    rng = np.random.default_rng(random)
    orders = rng.permuted(np.tile(y, (size, 1)), axis=1)
    u = rng.random(size)
    observed = float(statistic.value(_measure(features, y[None]) - TIE)[0])
    values = statistic.value(_measure(features, orders))
    halvings = 0
    while (share := float(np.mean(values >= observed))) <= 0.5:
        monitor.check()
        halvings += 1
        if 0.5**halvings < floor:
            return ShuffleTest(p=floor, error=0.0, bound=True)
        ranked = np.argsort(-values)
        tied = np.flatnonzero(np.abs(values[ranked] - values[ranked[half]]) <= TIE)
        ranked[tied] = ranked[tied[np.argsort(u[ranked[tied]])]]
        cut = statistic.bars(values[ranked[half]])
        cut_u = u[ranked[half]]
        kept = np.tile(ranked[:half], 2)
        orders = orders[kept]
        u = u[kept]
        values = values[kept]
        _mix(features, orders[half:], cut, cut_u, swaps, random, u[half:])
        values[half:] = statistic.value(_measure(features, orders[half:]))
    # The theory's variance, doubled because an order and its copy stay somewhat alike.
    return ShuffleTest(p=share * 0.5**halvings, error=math.sqrt(2 * (halvings + 1) / size))


def _counted(
    features: Floats, y: Floats, bars: Floats, random: Random, monitor: Monitor
) -> ShuffleTest | None:
    """The sequential test of Besag and Clifford, or None if too few shuffles do as well."""
    by_sum = features.T.copy()
    batch = 1 + 50_000_000 // features.size  # short enough for Cancel
    reached = tried = 0
    while reached < ENOUGH and tried < MOST_SHUFFLES:
        monitor.check()
        most = min(batch, MOST_SHUFFLES - tried)
        more_reached, more_tried = _count(by_sum, y, bars, ENOUGH - reached, most, random)
        reached += more_reached
        tried += more_tried
    if reached < FEWEST_TO_TRUST:
        return None
    p = reached / tried if reached == ENOUGH else (reached + 1) / (tried + 1)
    return ShuffleTest(p=p, error=math.sqrt(max(1 - p, 1 / tried) / reached))


def shuffle_test(
    features: Floats,
    statistic: Statistic,
    y: Floats,
    random: Random,
    monitor: Monitor,
    floor: float = SMALLEST_P,
) -> ShuffleTest:
    """P_shuffle (Li et al. 2009) and the standard error of its logarithm.

    y has mean 0 and length 1. P is exact, counted (Besag and Clifford 1991) or found by splitting,
    as the table in docs/methods.md says. The search for a small P stops at `floor`.
    """
    shuffled = y.copy()
    bars = statistic.bars(float(statistic.value(_measure(features, y[None]))[0]))
    if len(y) > ALWAYS_ENUMERATE:
        counted = _counted(features, shuffled, bars, random, monitor)
        if counted is not None:
            return counted
    if len(y) <= ENUMERATE_TAIL:
        reached = _enumerate(features, shuffled, bars)
        return ShuffleTest(p=reached / math.factorial(len(y)), error=0.0)
    return _split(features, statistic, y, floor, random, monitor)
