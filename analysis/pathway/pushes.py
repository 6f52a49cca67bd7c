"""Pushes as rows of 3 * gene + level + 1, padded with -1."""

from collections.abc import Collection
from itertools import product
from math import comb

import numpy as np

from models.arrays import Floats, Ints
from models.errors import TooManyPushes
from models.monitor import SILENT, Monitor
from models.pathway import LEVELS
from models.results.ranking import Route

MOST_INTERVENTIONS = 5_000_000
TIE = 1e-9
KEY_BASE = 2048  # more than the codes of the largest pathway


def push_codes(route: Route, barred: Collection[tuple[int, int]], halfway: bool) -> Ints:
    """Every way to push one gene off its level at the start.

    `barred` holds genes, each with 1 for up or -1 for down.
    """
    return np.array(
        [
            3 * gene + level + 1
            for gene, (start, target) in enumerate(zip(route.start, route.target, strict=True))
            for level in LEVELS
            if level != start
            and (gene, 1 if level > start else -1) not in barred
            and (halfway or level != 0 or target == 0)
        ],
        dtype=np.int16,
    )


def count_pushes(codes: Ints, most: int) -> int:
    """A little too many, since a gene cannot go both ways at once."""
    return sum(comb(len(codes), size) for size in range(most + 1))


def list_pushes(codes: Ints, most: int, width: int = 0) -> Ints:
    """Every way to combine up to `most` of them: none first, then by size."""
    total = count_pushes(codes, most)
    if total > MOST_INTERVENTIONS:
        raise TooManyPushes(
            f"{len(set(codes // 3))} genes give about {total:,} interventions, and "
            f"{MOST_INTERVENTIONS:,} is the most that can be ranked. Push fewer genes at once, or "
            "search the combinations."
        )
    grown = codes[:, None]
    by_size = [np.full((1, 0), -1, dtype=np.int16), grown]
    for _ in range(most - 1):
        # Only a later gene is added, so that each set comes once.
        rows, added = np.nonzero(grown[:, -1:] // 3 < codes // 3)
        grown = np.column_stack([grown[rows], codes[added]])
        by_size.append(grown)
    padded = [
        np.pad(pushes, ((0, 0), (0, max(most, width) - size)), constant_values=-1)
        for size, pushes in enumerate(by_size)
    ]
    return np.vstack(padded)


def pushed_states(start: Ints, pushes: Ints) -> Ints:
    """Each push's state, as indices into the levels."""
    states = np.tile(np.append(start + 1, 0).astype(np.int8), (len(pushes), 1))
    states[np.arange(len(pushes))[:, None], pushes // 3] = pushes % 3  # padding hits the spare gene
    return states[:, :-1]


def push_keys(pushes: Ints) -> Ints:
    """One number a push, which sorts by size and then by name."""
    keys = np.zeros(len(pushes), dtype=np.int64)
    for part in pushes.T:
        keys = np.where(part >= 0, keys * KEY_BASE + part + 1, keys)
    return keys


def best_part(pushes: Ints, scores: Floats, monitor: Monitor = SILENT) -> Floats:
    """The best score among each push's proper subsets. "None" gets its own."""
    keys = push_keys(pushes)
    order = np.argsort(keys)
    sorted_keys = keys[order]
    best = np.full(len(pushes), np.nan)
    for kept in product((False, True), repeat=pushes.shape[1]):
        monitor.check()
        subset_keys = push_keys(np.where(kept, pushes, -1))
        subset_scores = scores[order[np.searchsorted(sorted_keys, subset_keys)]]
        proper = (subset_keys != keys) | (keys == 0)
        best = np.where(proper, np.fmax(best, subset_scores), best)
    return best


def best_first(pushes: Ints, merits: Floats) -> Ints:
    """Ties go to fewer genes, then by name. What could not be resolved comes last."""
    merits = np.nan_to_num(merits, nan=-2e9, neginf=-1e9)
    order = np.argsort(-merits)
    tie_class = np.cumsum(np.diff(merits[order], prepend=0) < -TIE)
    return order[np.lexsort((push_keys(pushes)[order], tie_class))]
