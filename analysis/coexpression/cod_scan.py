"""Scans that rank by the CoD alone, as published."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from analysis.coexpression.details import with_details
from analysis.coexpression.scoring import Scores, score, score_many
from analysis.coexpression.shortlist import ROUNDING, best_pairs
from analysis.coexpression.tiles import Targets, searchable
from analysis.study import Study
from models.arrays import Floats, Ints
from models.errors import InputError
from models.monitor import Monitor
from models.results.scan import Scan


def _merit(scores: list[Scores], by: str) -> Floats:
    """What pairs are ranked by; NaN for those that are not ranked."""
    first, last = scores[0], scores[-1]
    merits = {
        "cod": first.cod,
        "nonlinear": first.cod - first.r**2,
        "difference": np.abs(first.cod - last.cod),
    }
    return np.where(first.varies & last.varies, merits[by], np.nan)


@dataclass(frozen=True, eq=False)
class CodSearch:
    groups: list[Targets]
    by: str

    @property
    def size(self) -> int:
        return len(self.groups[0].values)

    @property
    def samples(self) -> int:
        return sum(group.values.shape[1] for group in self.groups)

    @property
    def block(self) -> int:
        group = self.groups[0]
        gap_cost = 300 if group.settings.fitted else 10
        cost = group.values.shape[1] * (group.whole + gap_cost * (self.size - group.whole))
        return min(max(10**9 // cost, 4), 128)

    def hope_needed(self, floor: float) -> float:
        return floor - ROUNDING

    def _least_cod(self, floor: float) -> float:
        return 0.0 if self.by == "difference" else max(self.hope_needed(floor), 0.0)

    def candidates(self, predictors: Ints, floor: float, monitor: Monitor) -> tuple[Ints, Floats]:
        needed = self.hope_needed(floor)
        least = self._least_cod(floor)
        found = [g.bounds(predictors, least, self.by, monitor) for g in self.groups]
        bound = found[0][1]
        if self.by == "difference":
            (low_a, high_a), (low_b, high_b) = (
                (np.maximum(low, 0), np.maximum(high, 0)) for low, high in found
            )
            bound = np.maximum(high_a - low_b, high_b - low_a)
        elif self.by == "cod" and not least:
            bound = np.maximum(bound, 0)
        bound[np.arange(len(predictors)), predictors] = np.nan  # a gene with itself
        rows, targets = np.divmod(np.flatnonzero(bound >= needed), self.size)
        return predictors[rows] * self.size + targets, bound[rows, targets]

    def merits(self, predictors: Ints, targets: Ints, floor: float = -np.inf) -> Floats:
        possible = self.groups[0].may_reach(predictors, targets, self._least_cod(floor))
        pairs = predictors[possible], targets[possible]
        merits = np.full(len(predictors), np.nan)
        merits[possible] = _merit(
            [score(g.values, *pairs, g.settings) for g in self.groups], self.by
        )
        return merits


def _ranked(base: Scan, scores: list[Scores], pairs: Ints, top: int | None) -> Scan:
    merit = _merit(scores, base.by).round(12)
    ranked = np.count_nonzero(~np.isnan(merit))
    rows = np.lexsort((pairs[:, 1], pairs[:, 0], -merit))[:ranked][:top]
    unknown = np.full(len(rows), np.nan)
    return replace(
        base,
        pairs=pairs[rows],
        cod=np.array([group.cod[rows] for group in scores]),
        r=np.array([group.r[rows] for group in scores]),
        samples=np.array([group.samples[rows] for group in scores]),
        robust=unknown,
        adjusted_p=unknown,
    )


def _usable(study: Study, monitor: Monitor) -> tuple[list[Floats], Ints]:
    """Each group's values, and the genes that can be searched."""
    groups = study.matrices()
    usable = reduce(np.intersect1d, (searchable(values, monitor) for values in groups))
    if len(usable) < 2:
        raise InputError(
            "Fewer than two genes vary in three samples or more, so there is nothing to scan."
        )
    return groups, usable


def scan_gene(study: Study, base: Scan, row: int, as_target: bool, monitor: Monitor) -> Scan:
    groups, usable = _usable(study, monitor)
    if row not in usable:
        where = " or ".join(group.name for group in study.groups)
        raise InputError(f"{base.genes[row]} is nearly constant, or mostly missing, in {where}.")
    others = usable[usable != row]
    pairs = np.column_stack([np.full_like(others, row), others])
    if as_target:
        pairs = pairs[:, ::-1]
    scores = [score_many(v, pairs[:, 0], pairs[:, 1], base.settings, monitor) for v in groups]
    base = replace(base, searched=len(others), skipped=len(base.genes) - len(usable))
    return _ranked(base, scores, pairs, None)


def scan_genome(study: Study, base: Scan, top: int, monitor: Monitor) -> Scan:
    matrices, usable = _usable(study, monitor)
    gaps = np.array([np.count_nonzero(np.isnan(values), axis=1)[usable] for values in matrices])
    usable = usable[np.lexsort(gaps)]  # targets with as many gaps share their bounds
    whole = int(np.count_nonzero(~gaps.any(axis=0)))
    settings = base.settings
    groups = [Targets(matrices.pop(0)[usable], whole, settings, monitor) for _ in study.groups]
    genes = len(usable)
    searching = 0.7 if base.by == "nonlinear" else 0.99
    pairs, _ = best_pairs(CodSearch(groups, base.by), top, monitor.part(0, searching))
    pairs = pairs[np.argsort(pairs[:, 0], kind="stable")]
    quiet = monitor.quiet()
    scores = [score_many(g.values, pairs[:, 0], pairs[:, 1], settings, quiet) for g in groups]
    base = replace(base, searched=genes * (genes - 1), skipped=len(base.genes) - genes)
    scan = _ranked(base, scores, usable[pairs], top)
    if base.by != "nonlinear":
        return scan
    everything = np.arange(len(scan.pairs))
    scan = with_details(study, scan, everything, monitor.part(searching, 1), tests=False)
    return scan.take(np.argsort(-scan.robust.round(12), kind="stable"))
