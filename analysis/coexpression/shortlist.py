"""The best of all ordered pairs. Predictors go in blocks, so no genes x genes matrix is ever held."""

import math
from threading import Lock
from typing import Protocol

import numpy as np

from analysis.parallel import chunks, run_all
from models.arrays import Floats, Ints
from models.monitor import Monitor

ROUNDING = 2e-4  # float32 errors stay well below this
BATCH = 250_000  # pairs times samples that are scored between two looks at the floor, and at Cancel
LARGEST_FIRST_BATCH = 2000  # pairs
PILOT_BLOCK = 4
STAGES = (1 / 128, 1 / 32, 1 / 8, 1 / 3, 1)  # shares of the predictors; the first is the pilot
FEWEST_TO_PILOT = 2000  # genes


class Search(Protocol):
    """A cheap bound that spares most pairs their exact merit. A pair's id is predictor x size + target."""

    @property
    def size(self) -> int:
        """How many genes it has."""

    @property
    def samples(self) -> int: ...

    @property
    def block(self) -> int:
        """How many predictors it takes at once."""

    def candidates(self, predictors: Ints, floor: float, monitor: Monitor) -> tuple[Ints, Floats]:
        """The ids of all their pairs that may reach the floor, and a hope for each."""

    def hope_needed(self, floor: float) -> float: ...

    def merits(self, predictors: Ints, targets: Ints, floor: float = -np.inf) -> Floats:
        """Exact. NaN for a pair that is not ranked; one below the floor may get NaN too."""


class Shortlist:
    """The best pairs so far. Of those with one merit, the least ids stay."""

    def __init__(self, top: int) -> None:
        self.top = top
        self.floor = -np.inf  # no pair below it can still make the list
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
                self.prune()

    def prune(self) -> None:
        """Raise the floor as far as the pairs allow."""
        ids, merits = np.concatenate(self._ids), np.concatenate(self._merits)
        if len(ids) >= self.top:
            self.floor = float(np.partition(merits, -self.top)[-self.top])
        kept = np.flatnonzero(merits >= self.floor)
        if len(kept) > 2 * self.top:
            kept = kept[np.lexsort((ids[kept], -merits[kept]))[: self.top]]
        self._ids = [ids[kept]]
        self._merits = [merits[kept]]
        self._unsorted = 0

    def forget(self, predictors: Ints, size: int) -> None:
        """Their pairs are about to be found again, so the floor stays."""
        self.prune()
        others = ~np.isin(self._ids[0] // size, predictors)
        self._ids, self._merits = [self._ids[0][others]], [self._merits[0][others]]

    def best(self) -> tuple[Ints, Floats]:
        """The ids and their merits, best first."""
        self.prune()
        ids, merits = self._ids[0], self._merits[0]
        order = np.lexsort((ids, -merits))[: self.top]
        return ids[order], merits[order]


def _search_block(
    search: Search, predictors: Ints, best: Shortlist, aim: float, monitor: Monitor
) -> None:
    ids, hopes = search.candidates(predictors, max(best.floor, aim), monitor)
    # The most hopeful go first, since they raise the floor for the rest.
    size = least = min(1 + BATCH // search.samples, LARGEST_FIRST_BATCH)
    while len(ids):
        monitor.check()
        order = np.argpartition(-hopes, min(size, len(ids)) - 1)
        now = np.sort(ids[order[:size]])
        best.add(now, search.merits(*np.divmod(now, search.size), max(best.floor, aim)))
        rest = order[size:]
        if len(rest):
            rest = rest[hopes[rest] >= search.hope_needed(max(best.floor, aim))]
        ids, hopes = ids[rest], hopes[rest]
        size = min(2 * size, 4 * least)


def search_some(
    search: Search, predictors: Ints, best: Shortlist, monitor: Monitor, aim: float = -np.inf
) -> None:
    """It may leave out the pairs below the aim."""
    # Until there is a floor, every pair of a block is a candidate.
    first = 2 * PILOT_BLOCK if max(best.floor, aim) == -np.inf else 0
    blocks = [predictors[part] for part in chunks(min(first, len(predictors)), PILOT_BLOCK)]
    rest = predictors[first:]
    blocks += [rest[part] for part in chunks(len(rest), min(search.block, 1 + len(rest) // 8))]
    run_all(lambda block: _search_block(search, block, best, aim, monitor), blocks, monitor)


def _foreseen(top: int, seen: int, size: int) -> int:
    """The rank, among the pairs of the predictors seen, that is most likely below the last floor."""
    return 30 + math.ceil(top * seen / size * (1 + 10 / math.sqrt(seen)))


def _search_in_stages(search: Search, best: Shortlist, monitor: Monitor) -> None:
    """Each stage aims at the floor that those before it foresee, and so need not climb to it.

    One that turns out to have aimed too high is made again, so the result does not depend on them.
    """
    ends = [math.ceil(share * search.size) for share in STAGES]
    stages = np.split(np.random.default_rng(0).permutation(search.size), ends[:-1])
    pilot = Shortlist(2 * _foreseen(best.top, ends[0], search.size))
    search_some(search, stages[0], pilot, monitor.part(0, STAGES[0]))
    best.add(*pilot.best())
    aims = [np.nextafter(pilot.floor, np.inf)]  # it may have dropped ties
    for done, stage in enumerate(stages[1:]):
        merits = best.best()[1][: _foreseen(best.top, ends[done], search.size)]
        aims.append(merits[-1] if len(merits) else -np.inf)
        search_some(search, stage, best, monitor.part(*STAGES[done : done + 2]), aims[-1])
    for stage, aim in zip(stages, aims, strict=True):
        best.prune()
        if aim > best.floor:
            best.forget(stage, search.size)
            search_some(search, stage, best, monitor.quiet())


def best_pairs(search: Search, top: int, monitor: Monitor) -> tuple[Ints, Floats]:
    """The predictors and targets of the best pairs, and their merits."""
    best = Shortlist(top)
    if search.size >= FEWEST_TO_PILOT:
        _search_in_stages(search, best, monitor)
    else:
        search_some(search, np.arange(search.size), best, monitor)
    ids, merits = best.best()
    return np.column_stack(np.divmod(ids, search.size)), merits
