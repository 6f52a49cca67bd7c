"""The best of all ordered pairs. Predictors go in blocks, so no genes x genes matrix is ever held."""

import math
from threading import Lock
from typing import Protocol

import numpy as np

from analysis.parallel import chunks, run_all
from models.arrays import Floats, Ints
from models.monitor import Monitor

ROUNDING = 2e-4  # float32 errors stay well below this
BATCH = 2000  # pairs that are scored between two looks at the floor
PILOT_BLOCK = 4
PILOT_EVERY = 64  # predictors
FEWEST_TO_PILOT = 2000  # genes


class Search(Protocol):
    """A cheap bound that spares most pairs their exact merit. A pair's id is predictor x size + target."""

    @property
    def size(self) -> int:
        """How many genes it has."""

    @property
    def block(self) -> int:
        """How many predictors it takes at once."""

    def candidates(self, predictors: Ints, floor: float, monitor: Monitor) -> tuple[Ints, Floats]:
        """The ids of all their pairs that may reach the floor, and a hope for each."""

    def hope_needed(self, floor: float) -> float: ...

    def merits(self, predictors: Ints, targets: Ints) -> Floats:
        """Exact. NaN for a pair that is not ranked."""


class Shortlist:
    """The best pairs so far. Of those with one merit, the least ids stay."""

    def __init__(self, top: int, floor: float = -np.inf) -> None:
        self.top = top
        self.floor = floor  # no pair below it can still make the list
        self._ids: list[Ints] = [np.empty(0, np.int64)]
        self._merits: list[Floats] = [np.empty(0)]
        self._unsorted = 0
        self._lock = Lock()

    def add(self, ids: Ints, merits: Floats) -> None:
        merits = merits.round(12)
        with self._lock:
            kept = merits >= self.floor
            self._ids.append(ids[kept])
            self._merits.append(merits[kept])
            self._unsorted += len(self._ids[-1])
            if 4 * self._unsorted > self.top:
                self._prune()

    def _prune(self) -> None:
        ids, merits = np.concatenate(self._ids), np.concatenate(self._merits)
        if len(ids) >= self.top:
            self.floor = float(np.partition(merits, -self.top)[-self.top])
        kept = np.flatnonzero(merits >= self.floor)
        if len(kept) > 2 * self.top:
            kept = kept[np.lexsort((ids[kept], -merits[kept]))[: self.top]]
        self._ids = [ids[kept]]
        self._merits = [merits[kept]]
        self._unsorted = 0

    def best(self) -> tuple[Ints, Floats]:
        """The ids and their merits, best first."""
        ids, merits = np.concatenate(self._ids), np.concatenate(self._merits)
        order = np.lexsort((ids, -merits))[: self.top]
        return ids[order], merits[order]


def _search_block(search: Search, predictors: Ints, best: Shortlist, monitor: Monitor) -> None:
    ids, hopes = search.candidates(predictors, best.floor, monitor)
    # The most hopeful go first, since they raise the floor for the rest.
    size = BATCH
    while len(ids):
        monitor.check()
        order = np.argpartition(-hopes, min(size, len(ids)) - 1)
        now = np.sort(ids[order[:size]])
        best.add(now, search.merits(*np.divmod(now, search.size)))
        rest = order[size:]
        if len(rest):
            rest = rest[hopes[rest] >= search.hope_needed(best.floor)]
        ids, hopes = ids[rest], hopes[rest]
        size = min(2 * size, 8 * BATCH)


def search_some(search: Search, predictors: Ints, best: Shortlist, monitor: Monitor) -> Shortlist:
    # Until there is a floor, every pair of a block is a candidate.
    first = 2 * PILOT_BLOCK if best.floor == -np.inf else 0
    blocks = [predictors[part] for part in chunks(min(first, len(predictors)), PILOT_BLOCK)]
    rest = predictors[first:]
    blocks += [rest[part] for part in chunks(len(rest), min(search.block, 1 + len(rest) // 8))]
    run_all(lambda block: _search_block(search, block, best, monitor), blocks, monitor)
    return best


def best_pairs(search: Search, top: int, monitor: Monitor) -> tuple[Ints, Floats]:
    """The predictors and targets of the best pairs, and their merits.

    A pilot on a few predictors foresees the floor, so that the search does not have to climb to
    it. If it has aimed too high, the search is made again from lower down.
    """
    everyone = np.arange(search.size)
    floors = [-np.inf]
    if search.size >= FEWEST_TO_PILOT:
        share = 30 + math.ceil(2 * top / PILOT_EVERY)
        pilot = Shortlist(4 * share)
        search_some(search, everyone[::PILOT_EVERY], pilot, monitor.part(0, 0.04))
        floors[:0] = pilot.best()[1][share - 1 :: 3 * share].tolist()
    for floor in floors:
        found = search_some(search, everyone, Shortlist(top, floor), monitor.part(0.04, 1))
        ids, merits = found.best()
        if len(ids) == top:
            break
    return np.column_stack(np.divmod(ids, search.size)), merits
