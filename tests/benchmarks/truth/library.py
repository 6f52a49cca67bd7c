"""Whether the first pathways of the library hold the known cause, and what shuffled labels favour."""

from collections import Counter

import numpy as np

from analysis.library.changes import Changes
from analysis.steps.data import PREPARE
from analysis.steps.library import SHELF
from models.formats.library import library
from tests.benchmarks.truth.cohorts import cohort, known_causes, shuffled

FIRST = 5
SHUFFLED = ("tcga_luad_paired", "ra_GSE55457", "all_BCR_ABL")
RUNS = 20


def _by_mean_t(work):
    changes = Changes.of(work)
    t = {symbol: abs(changes.t[place]) for symbol, place in changes.place_of.items()}
    return sorted(
        library().values(), key=lambda map: -np.mean([t[g] for g in map.genes if g in t] or [0])
    )


def run():
    orders = {
        "Disturbance": lambda work: work.require(SHELF).maps,
        "Mean absolute t": _by_mean_t,
        "Largest first": lambda _: sorted(library().values(), key=lambda map: -len(map.nodes)),
    }
    shares = {name: [] for name in (*orders, "At random")}
    for name, causes in known_causes().items():
        work = cohort(name)
        index = work.require(PREPARE).index
        symbols = {g if (row := index.find(g)) is None else index.human_symbol(row) for g in causes}
        holding = {map for map in library().values() if symbols & map.actors}
        if holding:
            for order, maps_of in orders.items():
                shares[order].append(len(holding.intersection(maps_of(work)[:FIRST])) / FIRST)
            shares["At random"].append(len(holding) / len(library()))
    print(
        f"\n| Order | Share of the first {FIRST} in which the cause acts | Comparisons with any |"
    )
    print("|---|---|---|")
    for order, found in shares.items():
        with_any = f"{np.count_nonzero(found)} of {len(found)}" if order in orders else ""
        print(f"| {order} | {np.mean(found):.0%} | {with_any} |")
    firsts = [
        map
        for name in SHUFFLED
        for other in shuffled(cohort(name), RUNS)
        for map in other.require(SHELF).maps[:FIRST]
    ]
    sizes = [np.median([len(map.nodes) for map in maps]) for maps in (firsts, library().values())]
    commonest, times = Counter(firsts).most_common(1)[0]
    print(
        f"\nIn {len(firsts) // FIRST} shuffled runs, {len(set(firsts))} different pathways come "
        f"among the first {FIRST}, with a median of {sizes[0]:g} nodes (the library's is "
        f"{sizes[1]:g}). The commonest, {commonest.title}, comes {times} times."
    )
