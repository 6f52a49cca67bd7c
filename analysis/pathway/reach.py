"""Exact H_K, the chance of reaching a target within K steps (Li et al. 2009, Eq. 7 and 8).

With a = (1-p)^n, Eq. 7 is A = aC + Q - aI, where C steps every gene by its table and Q changes
every gene at random. Both factorise by gene, so no 3^n x 3^n matrix is ever made. Scorers return
logarithms, since the chances of large pathways lie below the smallest float.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from analysis.pathway import joins
from analysis.pathway.elimination import Factor, eliminate, for_each_start
from analysis.pathway.orders import WIDEST, Plan, Scope, plan
from models.arrays import Flags, Floats, Ints
from models.monitor import Monitor
from models.results.pathway import GeneTable

Scorer = Callable[[Ints, Monitor], Floats]
Predictors = tuple[Scope, ...]
Sum = dict[str, float]  # words of C, Q and T ("is in the target"), each with its weight
LONGEST_UNROLLED = 6


@dataclass(frozen=True, eq=False)
class Chain:
    """PathwayPro's Markov chain: each gene's table, and each gene's chance p of a random change."""

    tables: list[GeneTable]
    perturbation: float

    @property
    def size(self) -> int:
        return len(self.tables)

    @property
    def calm(self) -> float:
        """The chance a that no gene changes at random in a step."""
        return (1 - self.perturbation) ** self.size

    @cached_property
    def predictors(self) -> Predictors:
        return tuple(table.predictors for table in self.tables)

    @cached_property
    def change(self) -> Floats:
        """One gene's Q."""
        return self.perturbation / 2 + (1 - 1.5 * self.perturbation) * np.eye(3)

    def stepped(self, words: Sum) -> Sum:
        """The words times A."""
        letters = {"C": self.calm, "Q": 1, "": -self.calm} if self.perturbation else {"C": 1}
        longer: Sum = defaultdict(float)
        for word, weight in words.items():
            for letter, factor in letters.items():
                longer[word + letter] += weight * factor
        return longer


def scope(predictors: Predictors, gene: int, layer: int) -> Scope:
    """A gene's predictors in one layer of the unrolled pathway, and itself in the next."""
    size = len(predictors)
    return (*(layer * size + source for source in predictors[gene]), (layer + 1) * size + gene)


def cone(predictors: Predictors, ends: Scope, layers: int, watched: Scope = ()) -> list[Scope]:
    """The genes of each layer that matter to `ends` in the last. `watched` matter in every layer."""
    needed = [ends]
    for _ in range(layers):
        sources = {source for gene in needed[0] for source in predictors[gene]}
        needed.insert(0, tuple(sorted(sources.union(watched))))
    return needed


def _cone_scopes(predictors: Predictors, needed: list[Scope]) -> list[Scope]:
    """Each gene's, layer by layer. The first has one factor a gene, and the last is given."""
    scopes = []
    for layer, genes in enumerate(needed):
        for gene in genes:
            variables = scope(predictors, gene, layer - 1) if layer else (gene,)
            scopes.append(variables[:-1] if layer == len(needed) - 1 else variables)
    return scopes


@lru_cache(maxsize=4096)
def cone_plan(predictors: Predictors, ends: Scope, layers: int, watched: Scope = ()) -> Plan:
    return plan(_cone_scopes(predictors, cone(predictors, ends, layers, watched)))


@lru_cache(maxsize=512)
def cone_tree(predictors: Predictors, ends: Scope, layers: int, watched: Scope = ()) -> joins.Tree:
    """For the cone's factors. A push changes the first layer, at the genes that it predicts."""
    needed = cone(predictors, ends, layers, watched)
    scopes = _cone_scopes(predictors, needed)
    pushed = [predictors[gene] for gene in needed[0]] + [()] * (len(scopes) - len(needed[0]))
    return joins.for_pushes(scopes, cone_plan(predictors, ends, layers, watched), pushed)


class Unrolled:
    """Sums over the paths to the target. Its cost follows the pathway's width, not its size."""

    batch = 30_000

    def __init__(self, chain: Chain, steps: int, markers: Flags) -> None:
        self.chain = chain
        self.steps = steps
        self.whole = bool(markers.all())  # the target is a whole state
        self.markers = tuple(np.flatnonzero(markers).tolist())

    def _plan(self, layers: int) -> Plan:
        return cone_plan(self.chain.predictors, self.markers, layers, watched=self.markers)

    def seconds(self, starts: int) -> float:
        if self.steps > LONGEST_UNROLLED or self.widest > WIDEST:
            return math.inf
        words = (2 if self.whole else 4) ** self.steps
        wide = self._plan(self.steps - 1).work * min(starts, 3 * starts**0.85) * 5e-10 * words / 8
        return wide + words * self.chain.size * (2e-4 + 2e-8 * starts)

    @property
    def widest(self) -> int:
        for layers in range(min(self.steps, LONGEST_UNROLLED)):
            if self._plan(layers).widest > WIDEST:
                return self._plan(layers).widest
        return self._plan(self.steps - 1).widest

    def _with_checks(self, stage: str, level: int) -> Floats:
        """A marker's 3 x 3 matrix for a run of Q and T, where T keeps its target level alone."""
        in_target = np.diag(np.arange(3) == level)
        matrix = np.eye(3)
        for letter in stage:
            matrix = matrix @ (in_target if letter == "T" else self.chain.change)
        return matrix

    def _word(
        self, word: str, starts: Ints, rows: list[Ints], target: Ints, monitor: Monitor
    ) -> Floats:
        """ln of the chance of ending in the target by this word.

        Each C opens a layer of variables. The Qs and Ts after it act on each gene alone.
        """
        chain = self.chain
        stages = word.split("C")
        opens_by_table = word.startswith("C")
        if opens_by_table:  # the starts are known, so this C only looks up rows of the tables
            stages = stages[1:]
        last = len(stages) - 1
        needed = cone(chain.predictors, self.markers, last, watched=self.markers)
        scopes = iter(_cone_scopes(chain.predictors, needed))
        factors = []
        for layer, (stage, genes) in enumerate(zip(stages, needed, strict=True)):
            unchecked = np.linalg.matrix_power(chain.change, stage.count("Q"))
            for gene in genes:
                table = chain.tables[gene]
                variables = next(scopes)
                after = unchecked
                if "T" in stage and gene in self.markers:
                    after = self._with_checks(stage, target[gene])
                if layer == last:  # the gene's own level is given
                    after = after[:, target[gene]]
                if layer:
                    factors.append(Factor(variables, (table.dense @ after)[None]))
                elif opens_by_table:
                    factors.append(Factor(variables, table.chances @ after, cases=rows[gene]))
                else:
                    factors.append(Factor(variables, after, cases=starts[:, gene].astype(np.intp)))
        tree = cone_tree(chain.predictors, self.markers, last, watched=self.markers)
        result = eliminate(factors, tree, monitor)
        with np.errstate(divide="ignore"):
            return np.log(for_each_start(result, len(starts))) + result.log

    def _sums(
        self, sums: Sequence[Sum], starts: Ints, target: Ints, monitor: Monitor
    ) -> tuple[list[Floats], Floats]:
        """Each sum for each start, in units of e to the power that comes with them."""
        rows = [table.rows(starts) for table in self.chain.tables]
        logs = {
            word: self._word(word, starts, rows, target, monitor)
            for word in sorted(set().union(*sums))
        }
        unit: Floats = np.nan_to_num(np.stack(list(logs.values())).max(axis=0), neginf=0)
        totals: list[Floats] = []
        for words in sums:
            terms = [weight * np.exp(logs[word] - unit) for word, weight in words.items()]
            totals.append(np.sum(terms, axis=0))
        return totals, unit

    def towards(self, target: Ints, monitor: Monitor) -> Scorer:
        """A function that gives ln H_K (Eq. 8) for each of many starts.

        A whole state's first passages are its visits less those that are returns. With markers,
        the paths that were in the target earlier are taken out of the words themselves.
        """
        sums = []
        alive: Sum = {"": 1.0}
        for _ in range(self.steps):
            stepped = self.chain.stepped(alive)
            sums.append(stepped)
            alive = defaultdict(float, stepped)
            if not self.whole:
                for word, weight in stepped.items():
                    alive[word.removesuffix("T") + "T"] -= weight
        returns = np.zeros(self.steps)
        if self.whole:
            from_target, unit = self._sums(sums, target[None], target, monitor)
            returns = np.ravel(from_target) * np.exp(unit)

        def score(starts: Ints, monitor: Monitor) -> Floats:
            passages: list[Floats] = []
            visits, unit = self._sums(sums, starts, target, monitor)
            for k, visit in enumerate(visits):
                returned = sum(passages[j] * returns[k - j - 1] for j in range(k))
                passages.append(visit - returned)
            with np.errstate(divide="ignore"):
                return np.log(np.maximum(np.sum(passages, axis=0), 0)) + unit

        return score


def _sweep_scopes(predictors: Predictors) -> list[Scope]:
    """Each gene's table, and then the next state."""
    size = len(predictors)
    return [
        *(scope(predictors, gene, layer=0) for gene in range(size)),
        tuple(range(size, 2 * size)),
    ]


@lru_cache(maxsize=16)
def _sweep_plan(predictors: Predictors) -> Plan:
    if len(predictors) >= WIDEST:
        return Plan(order=(), widest=WIDEST + 1, work=math.inf)
    return plan(_sweep_scopes(predictors), keep=range(len(predictors)))


class Sweep:
    """Steps one number for every state back from the target. It suits small pathways at any K."""

    batch = 30_000

    def __init__(self, chain: Chain, steps: int, markers: Flags) -> None:
        self.chain = chain
        self.steps = steps
        self.markers = markers
        self.plan = _sweep_plan(chain.predictors)
        self.widest = self.plan.widest

    def seconds(self, starts: int) -> float:
        if self.widest > WIDEST:
            return math.inf
        work = self.plan.work + 3.0**self.chain.size * self.chain.size
        return (work * 4e-9 + 1e-3) * self.steps

    @cached_property
    def _tree(self) -> joins.Tree:
        scopes = _sweep_scopes(self.chain.predictors)
        return joins.in_order(scopes, self.plan.order, keep=range(self.chain.size))

    def _by_tables(self, values: Floats, monitor: Monitor) -> Floats:
        """C @ values. A gene that predicts nothing gets an axis of length 1."""
        chain = self.chain
        genes = range(chain.size)
        scopes = _sweep_scopes(chain.predictors)
        tables = [*(table.dense for table in chain.tables), values]
        factors = [Factor(own, table[None]) for own, table in zip(scopes, tables, strict=True)]
        result = eliminate(factors, self._tree, monitor)
        stepped = result.table[0].transpose(np.argsort(result.scope)) * math.exp(result.log)
        return stepped.reshape([3 if gene in result.scope else 1 for gene in genes])

    def _by_chance(self, values: Floats) -> Floats:
        """(Q - aI) @ values, built up gene by gene from positive terms, so that no digits cancel."""
        chain = self.chain
        p = chain.perturbation
        if not p:
            return np.zeros(values.shape)
        moves = chain.change * (1 - np.eye(3))
        changed = np.zeros(values.size)
        unchanged = values.ravel()
        for done in range(chain.size):
            # Each product with a 3 x 3 matrix also turns the axes one place, so n turn them back.
            changed = (
                changed.reshape(3, -1).T @ chain.change
                + unchanged.reshape(3, -1).T @ (moves * (1 - p) ** done)
            ).ravel()
            unchanged = unchanged.reshape(3, -1).T.ravel()
        return changed.reshape(values.shape)

    def towards(self, target: Ints, monitor: Monitor) -> Scorer:
        """A function that gives ln H_K (Eq. 8) for each of many starts."""
        reach: Floats = np.zeros((3,) * self.chain.size)
        arrived = tuple(
            level if marked else slice(None)
            for level, marked in zip(target, self.markers, strict=True)
        )
        for _ in range(self.steps):
            reach[arrived] = 1
            reach = self.chain.calm * self._by_tables(reach, monitor) + self._by_chance(reach)

        def score(starts: Ints, _: Monitor) -> Floats:
            with np.errstate(divide="ignore"):
                return np.log(reach[tuple(starts.T)])

        return score


def cheapest_engine(chain: Chain, steps: int, markers: Flags, starts: int) -> Unrolled | Sweep:
    unrolled = Unrolled(chain, steps, markers)
    sweep = Sweep(chain, steps, markers)
    return unrolled if unrolled.seconds(starts) < sweep.seconds(starts) else sweep
