"""The order in which to sum variables out, and what it costs. It depends on the topology alone."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

Scope = tuple[int, ...]
WIDEST = 15  # 3^15 numbers take 115 MB
HOPELESS = WIDEST + 2  # a wider plan is unlikely to fit in any order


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
