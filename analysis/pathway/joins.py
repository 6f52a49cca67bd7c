"""Which tables to multiply, two at a time.

A product is computed once for each distinct case among the starts. So the best tree keeps its wide
tables apart from most of the pushed genes, and annealing finds one.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from analysis.kernels import Random, inlined, kernel, random_for, uniform
from analysis.pathway.orders import WIDEST, Plan, Scope
from models.arrays import Ints

WORTH_ANNEALING = 100_000  # entries for one case
MOST_MOVES = 2_000_000
HOTTEST, COLDEST = 2, 10  # a move to r times the cost is made with a chance of r to minus this
Pairs = list[tuple[int, int]]


class Join(NamedTuple):
    """Two tables, numbered in the order of their scopes and then of the joins that make them."""

    first: int
    second: int
    kept: frozenset[int]  # the variables that are not summed out


class Tree(NamedTuple):
    kept: tuple[frozenset[int], ...]  # of each of the given tables
    joins: tuple[Join, ...]


def _tree(scopes: Sequence[Scope], pairs: Pairs, keep: Collection[int]) -> Tree:
    """A variable is summed out once all the tables that have it are in the product."""
    everywhere = Counter(variable for scope in scopes for variable in scope)

    def still_needed(within: Counter[int]) -> Counter[int]:
        return Counter({v: n for v, n in within.items() if n < everywhere[v] or v in keep})

    tables = [still_needed(Counter(scope)) for scope in scopes]
    for a, b in pairs:
        tables.append(still_needed(tables[a] + tables[b]))
    kept = [frozenset(table) for table in tables]
    made = zip(pairs, kept[len(scopes) :], strict=True)
    return Tree(tuple(kept[: len(scopes)]), tuple(Join(*pair, left) for pair, left in made))


def in_order(scopes: Sequence[Scope], order: Scope, keep: Collection[int] = ()) -> Tree:
    """For each variable in turn, the tables that have it are joined, the narrowest first."""
    pending = {table: set(scope) for table, scope in enumerate(scopes)}
    pairs: Pairs = []
    for variable in order:
        bucket = [table for table, scope in pending.items() if variable in scope]
        product, *others = sorted(bucket, key=lambda table: len(pending[table]))
        for other in others:
            pending[len(scopes) + len(pairs)] = pending.pop(product) | pending.pop(other)
            pairs.append((product, other))
            product = len(scopes) + len(pairs) - 1
        pending[product].remove(variable)
    return _tree(scopes, pairs, keep)


def _as_bits(sets: Sequence[Collection[int]]) -> Ints:
    """sets x words of 32 bits."""
    size = 1 + max(max(members, default=0) for members in sets)
    bits = np.zeros((len(sets), size // 32 + 1), np.int64)
    for row, members in zip(bits, sets, strict=True):
        for member in members:
            row[member // 32] |= 1 << member % 32
    return bits


@inlined
def _in_either(bits: Ints, a: int, b: int) -> int:
    count = 0
    for word in range(bits.shape[1]):
        left = bits[a, word] | bits[b, word]
        while left:
            left &= left - 1
            count += 1
    return count


@inlined
def _cost(variables: Ints, genes: Ints, a: int, b: int, product: int) -> float:
    """Multiplications and entries written, for all the pushes of two genes."""
    entries = 3.0 ** _in_either(variables, a, b) + 3.0 ** _in_either(variables, product, product)
    return entries * (1 + 2 * _in_either(genes, a, b) ** 2)


@kernel
def _anneal(parts: Ints, variables: Ints, genes: Ints, moves: int, random: Random) -> float:
    """Each move turns (a b) c into (a c) b. `parts` has each table's two, or -1 for a given one.

    The last row of the bits is spare, and holds the product that is being tried. It returns the
    cost that was saved.
    """
    tried = len(parts)
    saved = 0.0
    for move in range(moves):
        choice = int(uniform(random) * 4 * len(parts))
        whole, side, inner_side = choice // 4, choice % 2, choice // 2 % 2
        inner, c = parts[whole, side], parts[whole, 1 - side]
        if inner < 0 or parts[inner, 0] < 0:
            continue
        a, b = parts[inner, inner_side], parts[inner, 1 - inner_side]
        for word in range(variables.shape[1]):
            outside = variables[b, word] | variables[whole, word]
            variables[tried, word] = (variables[a, word] | variables[c, word]) & outside
        for word in range(genes.shape[1]):
            genes[tried, word] = genes[a, word] | genes[c, word]
        if _in_either(variables, tried, tried) >= WIDEST:
            continue
        before = _cost(variables, genes, a, b, inner) + _cost(variables, genes, inner, c, whole)
        after = _cost(variables, genes, a, c, tried) + _cost(variables, genes, tried, b, whole)
        coldness = HOTTEST + (COLDEST - HOTTEST) * move / moves
        if after <= before or uniform(random) < (before / after) ** coldness:
            saved += before - after
            parts[inner, 1 - inner_side], parts[whole, 1 - side] = c, b
            for word in range(variables.shape[1]):
                variables[inner, word] = variables[tried, word]
            for word in range(genes.shape[1]):
                genes[inner, word] = genes[tried, word]
    return saved


def for_pushes(scopes: Sequence[Scope], plan: Plan, genes: Sequence[Scope]) -> Tree:
    """`genes` has, for each scope, those whose pushes change its table."""
    tree = in_order(scopes, plan.order)
    if plan.work < WORTH_ANNEALING:
        return tree
    given = len(scopes)
    parts = np.array([(-1, -1)] * given + [join[:2] for join in tree.joins])
    reaching = [set(own) for own in genes]
    for join in tree.joins:
        reaching.append(reaching[join.first] | reaching[join.second])
    variables = _as_bits([*tree.kept, *(join.kept for join in tree.joins), ()])
    moves = min(int(plan.work), MOST_MOVES)
    if _anneal(parts, variables, _as_bits([*reaching, ()]), moves, random_for("joins")) <= 0:
        return tree
    # The moves may have put a product before its parts, so they are numbered anew.
    pairs: Pairs = []
    numbers = {table: table for table in range(given)}
    waiting = list(range(given, len(parts)))
    while waiting:
        for table in waiting:
            a, b = parts[table].tolist()
            if a in numbers and b in numbers:
                numbers[table] = given + len(pairs)
                pairs.append((numbers[a], numbers[b]))
        waiting = [table for table in waiting if table not in numbers]
    return _tree(scopes, pairs, keep=())
