"""Fitted CoD: the best of a line, a parabola and a spline, by least squares on the ranks of x.

The three are nested, so one orthonormal basis serves all, and a fit is a few dot products. They are
compared by the P of their F-tests; the spline must halve the others' P to be chosen. The estimator
is our own (see docs/methods.md).
"""

import math
from functools import lru_cache

import numpy as np

from analysis.kernels import inlined, kernel
from models.arrays import Floats, Ints

SHAPES = ("a line", "a parabola", "a spline")
SPLINE = 2  # its place among them
ENDS = (1, 2, 5)  # how many basis vectors each uses
MIRRORED = (-1, 1, 1, -1, -1)  # the sign of each basis vector in the reverse order, without ties
SPLINE_HANDICAP = math.log(2)
PERFECT = 1e-8  # a smaller share of unexplained variance is rounding
# Values of √(-ln(1 - R²)), along which the evidence is nearly a parabola.
GRID = np.linspace(0, math.sqrt(-math.log(PERFECT)), 2048)


@kernel
def places_of(x: Floats) -> Floats:
    """The midranks of the sorted x, from 0 to 1."""
    n = len(x)
    places = np.empty(n)
    start = 0
    while start < n:
        stop = start + 1
        while stop < n and x[stop] == x[start]:
            stop += 1
        for i in range(start, stop):
            places[i] = (start + stop) / (2 * n)
        start = stop
    return places


@kernel
def places_in_order(values: Floats, order: Ints) -> Floats:
    """The same for unsorted values. Their `order` has the gaps last, and those get no place."""
    x = np.empty(len(order))
    n = 0
    while n < len(order) and not np.isnan(values[order[n]]):
        x[n] = values[order[n]]
        n += 1
    return places_of(x[:n])


@inlined
def feature(d: int, place: float) -> float:
    """The constant, the line, the parabola and the bends at the quartiles, each even or odd."""
    centred = place - 0.5
    if d < 3:
        return 1.0 if d == 0 else centred if d == 1 else centred**2
    if d == 4:
        return centred * abs(centred)
    outer = max(abs(centred) - 0.25, 0.0) ** 2
    return outer if d == 3 else math.copysign(outer, centred)


@kernel
def basis(x: Floats) -> Floats:
    """Five orthonormal rows over the sorted x. Ties can leave some of them zero."""
    return basis_at(places_of(x))


@kernel
def basis_at(places: Floats) -> Floats:
    n = len(places)
    rows = np.empty((6, n))
    for d in range(6):
        for i in range(n):
            rows[d, i] = feature(d, places[i])
    for a in range(6):  # Gram-Schmidt
        for b in range(a):
            overlap = 0.0
            for i in range(n):
                overlap += rows[a, i] * rows[b, i]
            for i in range(n):
                rows[a, i] -= overlap * rows[b, i]
        length = 0.0
        for i in range(n):
            length += rows[a, i] ** 2
        factor = 1 / np.sqrt(length) if length > 1e-16 else 0.0
        for i in range(n):
            rows[a, i] *= factor
    return rows[1:]  # y is centred, so the constant explains nothing


@inlined
def freedoms_of(used: tuple[int, int, int], samples: int) -> tuple[int, int, int]:
    """Each shape's degrees of freedom; 0 if it adds nothing or leaves under two for the error.

    `used` counts the rows of the basis that each shape has, less those that ties have left zero.
    """
    most = samples - 3
    return (
        used[0] if used[0] <= most else 0,
        used[1] if used[0] < used[1] <= most else 0,
        used[2] if used[1] < used[2] <= most else 0,
    )


@kernel
def freedoms(rows: Floats) -> Ints:
    used = np.zeros(6, np.int64)
    for d in range(5):
        length = 0.0
        for i in range(rows.shape[1]):
            length += rows[d, i] ** 2
        used[d + 1] = used[d] + round(length)  # a row's length is 1 or 0
    return np.array(freedoms_of((used[ENDS[0]], used[ENDS[1]], used[ENDS[2]]), rows.shape[1]))


@inlined
def _continued_fraction(a: float, b: float, x: float) -> float:
    """That of the incomplete beta function (DLMF 8.17.22), by Lentz's ratios of its convergents."""
    above = 1.0
    value = below = 1 / (1 - (a + b) * x / (a + 1))
    m = 0
    while abs(above * below - 1) > 1e-15 or not m:
        m += 1
        even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        for term in (even, odd):
            above, below = 1 + term / above, 1 / (1 + term * below)
            value *= above * below
    return value


@kernel
def evidence(r2: float, shape: int, freedom: int, samples: float) -> float:
    """-ln P of the F-test, less the handicap."""
    x = min(max(1 - r2, PERFECT), 1 - 1e-16)
    a, b = (samples - 1 - freedom) / 2, freedom / 2
    upper = x > (a + 1) / (a + b + 2)
    if upper:  # the fraction for 1 - P converges faster there
        x = 1 - x
        a, b = b, a
    log_p = a * math.log(x) + b * math.log1p(-x) + math.log(_continued_fraction(a, b, x) / a)
    log_p += math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    if upper:
        log_p = math.log1p(-math.exp(log_p))
    if shape == SPLINE:
        log_p += SPLINE_HANDICAP
    return -log_p


@inlined
def adjusted(r2: float, freedom: int, samples: int) -> float:
    return 1 - (1 - r2) * (samples - 1) / (samples - 1 - freedom)


@kernel
def best_shape(r2: tuple[float, float, float], free: Ints, samples: int) -> tuple[int, float]:
    """The shape with the most evidence, and its adjusted R²."""
    best_evidence = -np.inf
    chosen = 0
    cod = 0.0
    for shape in range(3):
        if free[shape]:
            shape_evidence = evidence(r2[shape], shape, free[shape], samples)
            if shape_evidence > best_evidence:
                best_evidence = shape_evidence
                chosen = shape
                cod = adjusted(min(r2[shape], 1.0), free[shape], samples)
    return chosen, cod


@kernel
def choose(rows: Floats, free: Ints, y: Floats) -> tuple[int, float]:
    """The best shape and its adjusted R², for a y of mean 0 and length 1."""
    line = parabola = r2 = 0.0
    for d in range(5):
        overlap = 0.0
        for i in range(len(y)):
            overlap += rows[d, i] * y[i]
        r2 += overlap**2
        if d + 1 == ENDS[0]:
            line = r2
        elif d + 1 == ENDS[1]:
            parabola = r2
    return best_shape((line, parabola, r2), free, len(y))


def bar(least_evidence: float, shape: int, freedom: int, samples: float) -> float:
    """An R² just below that which has this much evidence."""
    low, high = 0.0, 1.0
    for _ in range(14):
        middle = (low + high) / 2
        if evidence(middle, shape, freedom, float(samples)) < least_evidence:
            low = middle
        else:
            high = middle
    return low


@lru_cache(maxsize=64)
def _evidence_table(free: tuple[int, ...], samples: int) -> dict[int, Floats]:
    r2 = (-np.expm1(-(GRID**2))).tolist()
    return {
        shape: np.array([evidence(value, shape, free[shape], samples) for value in r2])
        for shape in np.flatnonzero(free).tolist()
    }


class Choice:
    """The choice among the shapes, for shuffles: it turns R² into evidence and back."""

    def __init__(self, rows: Floats) -> None:
        self._table = _evidence_table(tuple(freedoms(rows).tolist()), rows.shape[1])

    def value(self, r2: Floats) -> Floats:
        """The evidence for the best shape, given the R² of each along the last axis."""
        on_grid = np.sqrt(-np.log(np.clip(1 - r2, PERFECT, 1)))
        by_shape = [
            np.interp(on_grid[..., shape], GRID, table) for shape, table in self._table.items()
        ]
        return np.max(by_shape, axis=0)

    def bars(self, value: float) -> Floats:
        """The R² at which each shape gives this much evidence."""
        bars = np.full(3, np.inf)
        for shape, table in self._table.items():
            bars[shape] = -np.expm1(-(np.interp(value, table, GRID, right=np.inf) ** 2))
        return np.where(bars < 1, bars, np.inf)


def curve(x: Floats, y: Floats) -> tuple[Floats, str]:
    """The fit at each of the sorted x, and what shape it has."""
    rows = basis(x)
    centred = y - y.mean()
    shape, _ = choose(rows, freedoms(rows), centred / np.linalg.norm(centred))
    used = rows[: ENDS[shape]]
    return y.mean() + used.T @ (used @ centred), f"{SHAPES[shape]} in the ranks"
