"""Pairs and triples grown from the best smaller pushes, where there are too many to try."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from analysis.pathway.pushes import TIE, push_keys
from models.arrays import Floats, Ints
from models.monitor import Monitor
from models.results.ranking import Scored

BEST_SINGLES = 20  # are all paired with each other
LEADERS = 3  # are paired with every push that does anything
BEST_PAIRS = 14  # get a third gene

Scorer = Callable[[Ints, Monitor], Scored]


def expected_count(singles: int, most: int) -> int:
    pairs = BEST_SINGLES**2 // 2 + LEADERS * singles // 2
    return singles + (0, pairs, pairs + BEST_PAIRS * BEST_SINGLES)[most - 1]


def _grown(parts: Ints, codes: Ints, size: int) -> Ints:
    """Each of the parts, which have `size` genes, with each code of another gene."""
    rows, added = np.nonzero((parts[:, None, :size] // 3 != codes[:, None] // 3).all(axis=2))
    grown = parts[rows]
    grown[:, size] = codes[added]
    grown[:, : size + 1].sort(axis=1)
    return grown


def _best(pushes: Ints, merit: Floats, size: int) -> Ints:
    rows = np.flatnonzero((pushes >= 0).sum(axis=1) == size)
    return rows[np.argsort(-np.nan_to_num(merit[rows], nan=-np.inf), kind="stable")]


def guided(singles: Ints, score: Scorer, monitor: Monitor) -> tuple[Ints, Scored]:
    """From no push and every single one, padded to the most genes. Each row comes with its parts."""
    pushes = singles
    found = score(singles, monitor.part(0, 0.2))

    def add(new: Ints, part: Monitor) -> None:
        nonlocal pushes, found
        keys, first = np.unique(push_keys(new), return_index=True)
        new = new[first[~np.isin(keys, push_keys(pushes))]]
        if len(new):
            pushes = np.vstack([pushes, new])
            found = Scored(*map(np.concatenate, zip(found, score(new, part), strict=True)))

    order = _best(pushes, found.merit, 1)
    with np.errstate(invalid="ignore"):  # Reach may be 0 with and without the push
        acting = singles[np.abs(found.merit - found.merit[0]) > TIE, 0]
    best = singles[order[:BEST_SINGLES]]
    pairs = _grown(best, best[:, 0], 1), _grown(best[:LEADERS], acting, 1)
    add(np.vstack(pairs), monitor.part(0.2, 0.6))
    if singles.shape[1] > 2:
        best_pairs = pushes[_best(pushes, found.merit, 2)[:BEST_PAIRS]]
        triples = _grown(best_pairs, np.union1d(best[:, 0], best_pairs[:, :2]), 2)
        parts = [
            np.pad(triples[:, kept], ((0, 0), (0, 1)), constant_values=-1)
            for kept in combinations(range(3), 2)
        ]
        add(np.vstack([triples, *parts]), monitor.part(0.6, 1))
    return pushes, found
