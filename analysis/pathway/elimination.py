"""Variable elimination: sums of products over three-level variables, for many starts at once."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis.kernels import inlined, kernel, uncounted
from analysis.pathway.joins import Join, Tree
from analysis.pathway.orders import Scope
from models.arrays import Floats, Ints
from models.monitor import Monitor

MOST_ENTRIES = 3**13  # of one product, over all its cases
TINY = 1e-60  # a table whose entries are all smaller is rescaled


@dataclass(frozen=True, eq=False)
class Factor:
    """A table over some variables. It is held once for each distinct case among the starts."""

    scope: Scope
    table: Floats  # cases x 3 x ... x 3
    cases: Ints | None = None  # each start's case; None where all share one
    log: float = 0  # the table is to be multiplied by e to this power
    spare: bool = False  # some of its cases are no start's


def _aligned(a: Factor, b: Factor) -> tuple[Ints, Ints | None]:
    """The distinct cases of the two together, as their rows in both tables, and each start's."""
    if a.cases is None and b.cases is None:
        return np.zeros((2, 1), np.intp), None
    if (a.cases is None or b.cases is None) and not (a.spare or b.spare):
        rows = np.broadcast_arrays(np.arange(len(a.table)), np.arange(len(b.table)))
        return np.stack(rows), a.cases if b.cases is None else b.cases
    of_a, of_b = (0 if factor.cases is None else factor.cases for factor in (a, b))
    codes = np.asarray(of_a * len(b.table) + of_b)
    possible = len(a.table) * len(b.table)
    if not (a.scope or b.scope) and possible > len(codes) / 4:
        return np.stack(np.broadcast_arrays(of_a, of_b)), np.arange(len(codes))
    if possible <= 16 * len(codes):  # no need to sort
        place = np.zeros(possible, np.intp)
        place[codes] = 1
        pairs = np.flatnonzero(place)
        place[pairs] = np.arange(len(pairs))
        cases = place[codes]
    else:
        pairs, cases = np.unique(codes, return_inverse=True)
    return np.stack(np.divmod(pairs, len(b.table))), cases if len(pairs) > 1 else None


@kernel
def _offsets(strides: Ints) -> Ints:
    """Where each combination of levels lies in two tables, given each variable's strides there."""
    offsets = np.zeros((3 ** len(strides), 2), np.uint64)
    size = 1
    for variable in range(len(strides) - 1, -1, -1):
        for i in range(size, 3 * size):
            for side in range(2):
                offsets[i, side] = offsets[i - size, side] + np.uint64(strides[variable, side])
        size *= 3
    return offsets


@inlined
def _add_terms(x: Floats, y: Floats, places: Ints, terms: Ints, out: Floats) -> None:
    """At each of the places in x, the sum over the terms, three at a time."""
    for place in range(len(places)):
        out[place] = 0
    for term in range(0, len(terms), 3):
        x0, x1, x2 = x[terms[term, 0] :], x[terms[term + 1, 0] :], x[terms[term + 2, 0] :]
        y0, y1, y2 = y[terms[term, 1]], y[terms[term + 1, 1]], y[terms[term + 2, 1]]
        if places[-1, 0] == len(places) - 1:  # they lie in a row, which suits SIMD
            for place in range(len(places)):
                out[place] += x0[place] * y0 + x1[place] * y1 + x2[place] * y2
        else:
            for place in range(len(places)):
                k = places[place, 0]
                out[place] += x0[k] * y0 + x1[k] * y1 + x2[k] * y2


@uncounted
def _contract_at(
    a: Floats, b: Floats, rows: Ints, outer: Ints, inner: Ints, terms: Ints, out: Floats
) -> None:
    for case in range(len(out)):
        for high in range(len(outer)):
            x, y = a[rows[0, case], outer[high, 0] :], b[rows[1, case], outer[high, 1] :]
            sums = out[case, high * len(inner) :]
            if len(inner) == 1:
                total = 0.0
                for term in range(len(terms)):
                    total += x[terms[term, 0]] * y[terms[term, 1]]
                sums[0] = total
            elif len(terms) > 1:
                _add_terms(x, y, inner, terms, sums)
            else:
                for low in range(len(inner)):
                    sums[low] = x[inner[low, 0]] * y[0]


@kernel
def _contract(a: Floats, b: Floats, rows: Ints, kept: Ints, summed: Ints, out: Floats) -> None:
    """For each case, a's row times b's. `kept` and `summed` have their variables' two strides."""
    cut = len(kept)  # the innermost loop takes up to five variables that b lacks
    while cut > max(len(kept) - 5, 0) and kept[cut - 1, 1] == 0:
        cut -= 1
    _contract_at(a, b, rows, _offsets(kept[:cut]), _offsets(kept[cut:]), _offsets(summed), out)


def _by_variable(table: Floats, scope: Scope) -> Floats:
    return table.reshape((len(table),) + (3,) * len(scope))


def _by_case(table: Floats) -> Floats:
    """One row a case, always as one type of array, so that the kernel compiles once."""
    return np.require(table.reshape(len(table), -1), float, ["C", "W"])


def _stride(scope: Scope, variable: int) -> int:
    """How far apart a variable's levels lie in a flat table; 0 if the table lacks it."""
    if variable not in scope:
        return 0
    return 3 ** (len(scope) - 1 - scope.index(variable))


def _strides(a: Factor, b: Factor, variables: Sequence[int]) -> Ints:
    strides = [(_stride(a.scope, v), _stride(b.scope, v)) for v in variables]
    return np.array(strides, np.int64).reshape(-1, 2)


def _joined(a: Factor, b: Factor, kept: Collection[int]) -> Factor:
    """The tables are read where they lie: turning them for a matrix product costs more than it."""
    if len(a.scope) < len(b.scope):
        a, b = b, a
    rows, cases = _aligned(a, b)
    both = [*b.scope, *(variable for variable in a.scope if variable not in b.scope)]
    scope = tuple(variable for variable in both if variable in kept)
    summed = _strides(a, b, [variable for variable in both if variable not in kept])
    table = np.empty((rows.shape[1], 3 ** len(scope)))
    _contract(_by_case(a.table), _by_case(b.table), rows, _strides(a, b, scope), summed, table)
    return _rescaled(Factor(scope, _by_variable(table, scope), cases, log=a.log + b.log))


def _narrowed(factor: Factor, kept: Collection[int]) -> Factor:
    if len(kept) == len(factor.scope):
        return factor
    axes = tuple(1 + axis for axis, variable in enumerate(factor.scope) if variable not in kept)
    scope = tuple(variable for variable in factor.scope if variable in kept)
    return replace(factor, scope=scope, table=factor.table.sum(axis=axes))


def _rescaled(factor: Factor) -> Factor:
    """Hundreds of small chances would underflow if they were simply multiplied."""
    if factor.table.size > 10**5 and factor.table.flat[0] > TINY:  # spares a search for the top
        return factor
    top = float(factor.table.max())
    if 0 < top < TINY:
        return replace(factor, table=factor.table / top, log=factor.log + math.log(top))
    return factor


def _product(factors: Sequence[Factor]) -> Factor:
    """Small ones first. Single numbers go pairwise, which keeps their cases few for longest."""
    pending = sorted(factors, key=lambda factor: factor.table.size)
    while len(pending) > 1:
        a, b = pending.pop(0), pending.pop(0)
        product = _joined(a, b, kept=a.scope + b.scope)
        if product.scope:
            pending.insert(0, product)
        else:
            pending.append(product)
    return pending[0]


def _for_starts(factor: Factor, starts: Ints) -> Factor:
    if factor.cases is None:
        return factor
    return replace(factor, cases=factor.cases[starts], spare=True)


def eliminate(factors: Sequence[Factor], tree: Tree, monitor: Monitor) -> Factor:
    """The product of the factors, summed over the variables that the tree does not keep."""
    narrowed = [_narrowed(*pair) for pair in zip(factors, tree.kept, strict=True)]
    return _join_all(dict(enumerate(narrowed)), dict(enumerate(tree.joins, len(factors))), monitor)


def _parts_needed(a: Factor, b: Factor, join: Join) -> int:
    """Into how many the starts must be parted, for their product to stay small."""
    each = 3 ** len(join.kept)
    if len(a.table) * len(b.table) * each <= MOST_ENTRIES:  # spares counting the cases
        return 1
    cases = int(_aligned(a, b)[0].shape[1])
    return min(cases, math.ceil(cases * each / MOST_ENTRIES))


def _join_all(pending: dict[int, Factor], joins: dict[int, Join], monitor: Monitor) -> Factor:
    """What is small enough is done for all starts at once.

    For the rest the starts are parted, so that those with the same cases stay together, and each
    part goes on alone.
    """
    postponed: dict[int, Join] = {}
    for product, join in joins.items():
        monitor.check()
        waits = join.first in postponed or join.second in postponed
        if waits or _parts_needed(pending[join.first], pending[join.second], join) > 1:
            postponed[product] = join
        else:
            pending[product] = _joined(pending.pop(join.first), pending.pop(join.second), join.kept)
    if not postponed:
        return _product(list(pending.values()))
    needed = {table for join in postponed.values() for table in (join.first, join.second)}
    done = [pending.pop(table) for table in list(pending) if table not in needed]
    too_large = next(iter(postponed.values()))
    a, b = pending[too_large.first], pending[too_large.second]
    keys = [factor.cases for factor in (*pending.values(), a, b) if factor.cases is not None]
    by_cases = np.array_split(np.lexsort(keys), _parts_needed(a, b, too_large))
    return _product([_join_in_parts(pending, postponed, by_cases, monitor), *done])


def _join_in_parts(
    factors: dict[int, Factor], joins: dict[int, Join], parts: Sequence[Ints], monitor: Monitor
) -> Factor:
    """Each part of the starts alone. In the result every start is a case of its own."""
    results = [
        _join_all({n: _for_starts(factor, part) for n, factor in factors.items()}, joins, monitor)
        for part in parts
    ]
    starts = sum(len(part) for part in parts)
    log = max(result.log for result in results)
    table = np.empty((starts, *results[0].table.shape[1:]))
    for part, result in zip(parts, results, strict=True):
        cases = 0 if result.cases is None else result.cases
        table[part] = result.table[cases] * math.exp(result.log - log)
    return Factor(results[0].scope, table, cases=np.arange(starts), log=log)


def for_each_start(result: Factor, starts: int) -> Floats:
    if result.cases is None:
        return result.table[np.zeros(starts, np.intp)]
    return result.table[result.cases]
