"""How disturbed each pathway of the library is."""

import math

import numpy as np
from scipy.special import ndtri

from analysis.library.changes import Changes
from analysis.stats import midranks
from models.errors import InputError
from models.formats.library import library
from models.monitor import Monitor
from models.results.genes import GeneTest
from models.results.library import Shelf
from models.results.targets import NONE, Targets

EVIDENCE_WEIGHT = 3
LEAST_NODES = 5  # that are measured
LEADING = 5


def _pooled(values: list[float]) -> float:
    """Stouffer's sum, whose spread does not grow with their number."""
    return sum(values) / math.sqrt(len(values))


def _finding(changes: Changes) -> str:
    reference, case = changes.targets.groups
    if not (changes.differs.any() or changes.targets.evidence.max() > NONE):
        return (
            f"No gene differs between {case.name} and {reference.name} beyond chance, so this "
            "order is a hint at most."
        )
    return f"Most disturbed in {case.name} against {reference.name} first. The order is no test."


def order_library(test: GeneTest, targets: Targets, monitor: Monitor) -> Shelf:
    """Each gene brings the normal score of its |t| among the library's genes.

    One for which Targets has evidence brings that too. Genes of one family, or that rest on one
    footprint, are pooled first: else every map with a JAK and a STAT would lead, on any labels.
    """
    changes = Changes(test, targets)
    maps = list(library().values())
    drawn = frozenset().union(*(map.genes for map in maps))
    symbols = [symbol for symbol in changes.place_of if symbol in drawn]
    # From here on a gene is its number among those, so the lowest is the most informative.
    number = {symbol: i for i, symbol in enumerate(symbols)}
    measured = [
        [own for node in map.nodes if (own := [number[g] for g in node if g in number])]
        for map in maps
    ]
    if max(map(len, measured)) < LEAST_NODES:
        raise InputError(
            "The library is for human, mouse and rat genes, and the data has too few of them to "
            "order it."
        )
    places = np.array([changes.place_of[symbol] for symbol in symbols])
    z = ndtri((midranks(np.abs(changes.t[places])) - 0.5) / len(places)).tolist()
    strength = np.log1p(np.abs(targets.activity)) * (targets.evidence > NONE)

    def score(nodes: list[list[int]]) -> float:
        if len(nodes) < LEAST_NODES:
            return math.nan
        by_footprint: dict[int, list[float]] = {}
        for place in places[[min(node) for node in nodes]].tolist():
            by_footprint.setdefault(targets.leader[place], []).append(strength[place])
        evidence = sum(_pooled(shared) for shared in by_footprint.values())
        change = sum(_pooled([z[gene] for gene in node]) for node in nodes)
        return (change + EVIDENCE_WEIGHT * evidence) / math.sqrt(len(nodes))

    def leading(nodes: list[list[int]]) -> str:
        best = places[sorted(min(node) for node in nodes)[:LEADING]].tolist()
        return ", ".join(f"{targets.genes[p]} {'↑' if changes.rises[p] else '↓'}" for p in best)

    scores = np.array([score(nodes) for nodes in measured])
    order = np.argsort(-scores, kind="stable").tolist()
    return Shelf(
        ids=tuple(maps[i].id for i in order),
        size=np.array([len(measured[i]) for i in order]),
        score=scores[order],
        leading=tuple(leading(measured[i]) for i in order),
        finding=_finding(changes),
    )
