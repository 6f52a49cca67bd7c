"""Variable elimination: sums of products over three-level variables, for many starts at once."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis.kernels import kernel
from models.arrays import Floats, Ints
from models.monitor import Monitor

Scope = tuple[int, ...]
WIDEST = 15  # 3^15 numbers take 115 MB
MOST_ENTRIES = 3**13  # of one product, over all its cases
HOPELESS = WIDEST + 2  # a wider plan is unlikely to fit in any order
TINY = 1e-60  # a table whose entries are all smaller is rescaled


@dataclass(frozen=True, eq=False)
class Factor:
    """A table over some variables. It is held once for each distinct case among the starts."""

    scope: Scope
    table: Floats  # cases x 3 x ... x 3
    cases: Ints | None = None  # each start's case; None where all share one
    log: float = 0  # the table is to be multiplied by e to this power


@dataclass(frozen=True)
class Plan:
    order: Scope
    widest: int  # the most variables in one product
    work: float  # table entries computed for one case


def plan(scopes: Sequence[Scope], keep: Collection[int] = ()) -> Plan:
    """A good order in which to sum the variables out. A costly one is worth a few more tries."""
    first = _least_fill(scopes, keep, salt=1)
    if 10 < first.widest <= HOPELESS and len(first.order) < 300:
        others = [_least_fill(scopes, keep, salt) for salt in range(2, 14)]
        return min([first, *others], key=lambda tried: tried.work)
    return first


def _least_fill(scopes: Sequence[Scope], keep: Collection[int], salt: int) -> Plan:
    """Greedy by fill-in, with ties broken by the salt. It stops once the order is far too wide."""
    neighbours: dict[int, set[int]] = {}
    for scope in scopes:
        for variable in scope:
            neighbours.setdefault(variable, set()).update(scope)

    def priority(variable: int) -> tuple[int, int, int]:
        around = neighbours[variable]
        fill_in = 10**6  # too many to be worth counting
        if len(around) < 25:
            fill_in = sum(len(around - neighbours[other]) for other in around)
        tie_breaker = len(around) if salt == 1 else variable * salt * 7919 % 101
        return fill_in, tie_breaker, variable

    waiting = {variable: priority(variable) for variable in neighbours if variable not in keep}
    order = []
    widest = 0
    work = 0.0
    while waiting and widest <= HOPELESS:
        _, _, variable = min(waiting.values())
        del waiting[variable]
        around = neighbours.pop(variable) - {variable}
        for other in around:
            neighbours[other] = (neighbours[other] | around) - {variable}
        affected = set[int]().union(*(neighbours[other] for other in around))
        for other in affected & waiting.keys():
            waiting[other] = priority(other)
        order.append(variable)
        widest = max(widest, len(around) + 1)
        work += 3.0 ** min(len(around) + 1, 100)
    return Plan(order=tuple(order), widest=widest, work=np.inf if waiting else work)


def _aligned(a: Factor, b: Factor) -> tuple[Floats, Floats, Ints | None]:
    """Both tables over the distinct cases of the two together."""
    if a.cases is None or b.cases is None:
        return a.table, b.table, a.cases if b.cases is None else b.cases
    codes = a.cases * len(b.table) + b.cases
    possible = len(a.table) * len(b.table)
    if not (a.scope or b.scope) and possible > len(codes) / 4:
        return a.table[a.cases], b.table[b.cases], np.arange(len(codes))
    if possible <= 16 * len(codes):  # no need to sort
        place = np.zeros(possible, np.intp)
        place[codes] = 1
        pairs = np.flatnonzero(place)
        place[pairs] = np.arange(len(pairs))
        cases = place[codes]
    else:
        pairs, cases = np.unique(codes, return_inverse=True)
    if len(pairs) == 1:
        return a.table[a.cases[:1]], b.table[b.cases[:1]], None
    return a.table[pairs // len(b.table)], b.table[pairs % len(b.table)], cases


def _blocks(table: Floats, scope: Scope, *groups: list[int]) -> Floats:
    """The table with one axis for its cases and one for each group of variables."""
    axes = [1 + scope.index(variable) for group in groups for variable in group]
    return table.transpose(0, *axes).reshape(len(table), *(3 ** len(group) for group in groups))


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


@kernel
def _contract(a: Floats, b: Floats, strides: Ints, summed: Ints, out: Floats) -> None:
    """For each case, a times b, summed over the variable whose two strides are `summed`."""
    cut = max(len(strides) - 5, 0)  # two short lists of offsets stand for one long one
    outer, inner = _offsets(strides[:cut]), _offsets(strides[cut:])
    da, db = np.uint64(summed[0]), np.uint64(summed[1])
    for case in range(len(out)):
        x = a[min(case, len(a) - 1)]
        y = b[min(case, len(b) - 1)]
        sums = out[case]
        at = np.uint64(0)
        for high in range(len(outer)):
            for low in range(len(inner)):
                i, j = outer[high, 0] + inner[low, 0], outer[high, 1] + inner[low, 1]
                sums[at] = x[i] * y[j] + x[i + da] * y[j + db] + x[i + da + da] * y[j + db + db]
                at += np.uint64(1)


def _joined(a: Factor, b: Factor) -> Factor:
    table_a, table_b, cases = _aligned(a, b)
    shared = [variable for variable in a.scope if variable in b.scope]
    only_a = [variable for variable in a.scope if variable not in shared]
    only_b = [variable for variable in b.scope if variable not in shared]
    blocks_a = _blocks(table_a, a.scope, shared, only_a, [])
    blocks_b = _blocks(table_b, b.scope, shared, [], only_b)
    scope = (*shared, *only_a, *only_b)
    return Factor(scope, _by_variable(blocks_a * blocks_b, scope), cases, log=a.log + b.log)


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


def _summed(a: Factor, b: Factor, variable: int) -> Factor:
    """The tables are read where they lie: turning them for a matrix product costs more than it."""
    table_a, table_b, cases = _aligned(a, b)
    only_b = [other for other in b.scope if other not in a.scope]
    scope = tuple(other for other in (*only_b, *a.scope) if other != variable)
    strides = np.array([(_stride(a.scope, v), _stride(b.scope, v)) for v in (*scope, variable)])
    table = np.empty((max(len(table_a), len(table_b)), 3 ** len(scope)))
    _contract(_by_case(table_a), _by_case(table_b), strides[:-1], summed=strides[-1], out=table)
    return Factor(scope, _by_variable(table, scope), cases, log=a.log + b.log)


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
        product = _rescaled(_joined(pending.pop(0), pending.pop(0)))
        if product.scope:
            pending.insert(0, product)
        else:
            pending.append(product)
    return pending[0]


def _for_starts(factor: Factor, starts: Ints) -> Factor:
    if factor.cases is None:
        return factor
    used, cases = np.unique(factor.cases[starts], return_inverse=True)
    return Factor(factor.scope, factor.table[used], cases if len(used) > 1 else None, factor.log)


def _sum_out(bucket: list[Factor], variable: int) -> Factor:
    *rest, largest = sorted(bucket, key=lambda factor: factor.table.size)
    if not rest:
        rest = [Factor((variable,), np.ones((1, 3)))]
    return _rescaled(_summed(largest, _product(rest), variable))


def eliminate(factors: Sequence[Factor], order: Scope, monitor: Monitor) -> Factor:
    """The product of the factors, summed over the variables of `order`.

    What is small enough is done for all starts at once. For the rest the starts are parted, so
    that those with the same cases stay together, and each part goes on alone.
    """
    starts = max((len(f.cases) for f in factors if f.cases is not None), default=1)
    pending = list(factors)
    postponed: list[int] = []
    blocked: set[int] = set()  # they share a factor with a postponed variable
    excess = 1.0  # how many times too large the first postponed product is
    for variable in order:
        monitor.check()
        bucket = [factor for factor in pending if variable in factor.scope]
        scope = {other for factor in bucket for other in factor.scope}
        cases = min(starts, math.prod(len(factor.table) for factor in bucket))
        entries = cases * 3 ** (len(scope) - 1)
        if variable in blocked or (cases > 1 and entries > MOST_ENTRIES):
            if not postponed:
                excess = entries / MOST_ENTRIES
            postponed.append(variable)
            blocked |= scope
        else:
            pending = [factor for factor in pending if variable not in factor.scope]
            pending.append(_sum_out(bucket, variable))
    if not postponed:
        return _product(pending)
    done = [factor for factor in pending if not factor.scope]
    pending = [factor for factor in pending if factor.scope]
    by_cases = np.lexsort([factor.cases for factor in pending if factor.cases is not None])
    parts = np.array_split(by_cases, min(starts, max(2, math.ceil(excess))))
    return _product([_eliminate_in_parts(pending, tuple(postponed), parts, monitor), *done])


def _eliminate_in_parts(
    factors: list[Factor], order: Scope, parts: Sequence[Ints], monitor: Monitor
) -> Factor:
    """Each part of the starts alone. In the result every start is a case of its own."""
    results = [
        eliminate([_for_starts(factor, part) for factor in factors], order, monitor)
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
