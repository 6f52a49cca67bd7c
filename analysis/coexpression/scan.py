"""Searches: one gene against all others, and all ordered pairs of the genome."""

from dataclasses import replace
from functools import reduce
from threading import Lock

import numpy as np

from analysis.coexpression import check_sizes
from analysis.coexpression.pair import p_shuffle
from analysis.coexpression.robust import robust_cod
from analysis.coexpression.scoring import Scores, score, score_many
from analysis.coexpression.tiles import ROUNDING, Targets, searchable
from analysis.parallel import chunks, run_all
from analysis.results import Computation, Step
from analysis.study import Study
from models.arrays import Floats, Ints
from models.coexpression_settings import CurveSettings
from models.errors import InputError
from models.monitor import Monitor
from models.results.scan import SMALLEST_ADJUSTED_P, Scan


def _merit(scores: list[Scores], by: str) -> Floats:
    """What pairs are ranked by; NaN for those that are not ranked."""
    first, last = scores[0], scores[-1]
    merits = {
        "cod": first.cod,
        "nonlinear": first.cod - first.r**2,
        "difference": np.abs(first.cod - last.cod),
    }
    return np.where(first.varies & last.varies, merits[by], np.nan)


class Shortlist:
    """The best pairs so far, with room for those that rounding might have misplaced."""

    def __init__(self, top: int) -> None:
        self.top = top
        self.room = 2 * top + 1000
        self.floor = -np.inf  # no pair below it can still make the list
        self.ids: Ints = np.empty(0, np.int64)
        self._merits: Floats = np.empty(0)
        self._lock = Lock()

    def add(self, ids: Ints, merits: Floats) -> None:
        with self._lock:
            ids, merits = np.append(self.ids, ids), np.append(self._merits, merits)
            ranked = merits >= self.floor
            ids, merits = ids[ranked], merits[ranked]
            if len(ids) >= self.top:
                self.floor = float(np.partition(merits, -self.top)[-self.top]) - ROUNDING
            kept = np.flatnonzero(merits >= self.floor)
            if len(kept) > self.room:
                kept = kept[np.lexsort((ids[kept], -merits[kept]))[: self.room]]
            self.ids = ids[kept]
            self._merits = merits[kept]


def _search_block(
    groups: list[Targets], part: slice, by: str, best: Shortlist, monitor: Monitor
) -> None:
    floor = max(best.floor, 0.0) if by != "difference" else 0.0
    found = [group.bounds(part, floor, by == "nonlinear", monitor) for group in groups]
    bound = found[0][1]
    if by == "difference":
        (low_a, high_a), (low_b, high_b) = (
            (np.maximum(low, 0), np.maximum(high, 0)) for low, high in found
        )
        bound = np.maximum(high_a - low_b, high_b - low_a)
    elif by == "cod" and not floor:
        bound = np.maximum(bound, 0)
    genes = bound.shape[1]
    bound = bound.ravel()
    bound[part.start :: genes + 1] = np.nan  # a gene with itself
    hopeful = np.flatnonzero(bound >= best.floor)
    settings = groups[0].settings
    # The most hopeful go first, since they raise the floor for the rest.
    while len(hopeful):
        monitor.check()
        size = min(len(hopeful), 4000 if settings.fitted else best.room)
        hopeful = hopeful[np.argpartition(-bound[hopeful], size - 1)]
        now = np.sort(hopeful[:size])
        hopeful = hopeful[size:]
        merits = bound[now]
        ids = now + part.start * genes
        if settings.fitted:  # its bounds are loose
            merits = _merit(
                [score(g.values, ids // genes, ids % genes, settings) for g in groups], by
            )
        best.add(ids, merits)
        hopeful = hopeful[bound[hopeful] >= best.floor]


def _ranked(base: Scan, scores: list[Scores], pairs: Ints, top: int | None) -> Scan:
    merit = _merit(scores, base.by).round(12)
    ranked = np.count_nonzero(~np.isnan(merit))
    rows = np.lexsort((pairs[:, 1], pairs[:, 0], -merit))[:ranked][:top]
    cod = np.array([group.cod[rows] for group in scores])
    r = np.array([group.r[rows] for group in scores])
    unknown = np.full(len(rows), np.nan)
    return replace(base, pairs=pairs[rows], cod=cod, r=r, robust=unknown, adjusted_p=unknown)


def _start(
    study: Study, by: str, settings: CurveSettings, seed: int, monitor: Monitor
) -> tuple[Scan, list[Floats], Ints]:
    """A scan without rows, each group's values, and the genes that can be searched."""
    check_sizes(study)
    genes = study.data.genes
    groups = study.matrices()
    usable = reduce(np.intersect1d, (searchable(values, monitor) for values in groups))
    if len(usable) < 2:
        raise InputError(
            "Fewer than two genes vary in three samples or more, so there is nothing to scan."
        )
    none = np.empty(0)
    empty = Scan(
        groups=study.groups,
        settings=settings,
        seed=seed,
        by=by,
        genes=genes,
        pairs=np.empty(0, int),
        cod=none,
        r=none,
        searched=0,
        skipped=len(genes) - len(usable),
        robust=none,
        adjusted_p=none,
    )
    return empty, groups, usable


def scan_gene(
    study: Study, gene: str, role: str, settings: CurveSettings, seed: int, monitor: Monitor
) -> Scan:
    """One gene's CoD with every other, as their predictor or as their target."""
    if not gene:
        raise InputError("Type a gene to compare with all others.")
    row = study.data.index.require(gene)
    base, (values,), usable = _start(study, "cod", settings, seed, monitor.part(0, 0))
    if row not in usable:
        raise InputError(
            f"{base.genes[row]} is nearly constant, or mostly missing, in {study.groups[0].name}."
        )
    others = usable[usable != row]
    pairs = np.column_stack([np.full_like(others, row), others])
    if role == "target":
        pairs = pairs[:, ::-1]
    scores = score_many(values, pairs[:, 0], pairs[:, 1], settings, monitor)
    return _ranked(replace(base, searched=len(others)), [scores], pairs, None)


def scan_genome(
    study: Study, by: str, top: int, settings: CurveSettings, seed: int, monitor: Monitor
) -> Scan:
    """Predictors go in blocks against all targets, so no genes x genes matrix is ever held."""
    if by == "difference" and len(study.groups) < 2:
        raise InputError("A difference needs two groups. Choose them first.")
    base, matrices, usable = _start(study, by, settings, seed, monitor.part(0, 0))
    gappy = np.isnan(sum(values.sum(axis=1) for values in matrices))[usable]
    usable = usable[np.argsort(gappy, kind="stable")]
    whole = int(np.count_nonzero(~gappy))
    groups = [Targets(matrices.pop(0)[usable], whole, settings, monitor) for _ in study.groups]
    genes = len(usable)
    best = Shortlist(top)
    cost = groups[0].values.shape[1] * (whole + 300 * (genes - whole))
    searching = 0.5 if by == "nonlinear" and cost * genes < 1e11 else 0.99
    blocks = chunks(genes, min(max(10**9 // cost, 4), 64))
    run_all(
        lambda part: _search_block(groups, part, by, best, monitor),
        blocks,
        monitor.part(0, searching),
    )
    predictors, targets = np.divmod(np.sort(best.ids), genes)
    scores = [
        score_many(g.values, predictors, targets, settings, monitor.part(searching, searching))
        for g in groups
    ]
    pairs = usable[np.stack([predictors, targets], axis=1)]
    scan = _ranked(replace(base, searched=genes * (genes - 1)), scores, pairs, top)
    if by != "nonlinear":
        return scan
    scan = with_details(
        study, scan, np.arange(len(scan.pairs)), monitor.part(searching, 1), tests=False
    )
    rows = np.argsort(-scan.robust.round(12), kind="stable")
    return replace(
        scan,
        pairs=scan.pairs[rows],
        cod=scan.cod[:, rows],
        r=scan.r[:, rows],
        robust=scan.robust[rows],
    )


def with_details(
    study: Study, scan: Scan, rows: Ints, monitor: Monitor, tests: bool = True
) -> Scan:
    """The scan with the robust CoD, and the adjusted P, of these rows too."""
    robust = scan.robust.copy()
    adjusted = scan.adjusted_p.copy()

    def detail(part: slice) -> None:
        for row in rows[part].tolist():
            monitor.check()
            stronger = int(scan.cod[:, row].argmax())
            pair = study.matrices(scan.pairs[row])[stronger]
            if np.isnan(robust[row]):
                robust[row] = robust_cod(pair, scan.settings)
            if tests:
                floor = SMALLEST_ADJUSTED_P / scan.searched
                item = (scan.seed, *scan.pair(row))
                spent = study.spent[stronger]
                p = p_shuffle(pair, scan.settings, item, monitor, spent=spent, floor=floor).p
                adjusted[row] = (
                    SMALLEST_ADJUSTED_P if p <= floor * (1 + 1e-6) else min(1.0, p * scan.searched)
                )

    run_all(detail, chunks(len(rows), 2 if tests else 16), monitor)
    return replace(scan, robust=robust, adjusted_p=adjusted)


def detailed(work: Computation, step: Step[Scan], rows: Ints) -> Scan | None:
    """A scan's result with the robust CoDs and P-values of at least these rows."""
    if (scan := work.result(step)) is None:
        return None
    lacking = np.intersect1d(rows, np.flatnonzero(np.isnan(scan.adjusted_p)))
    scan = with_details(
        work.complete(step.of(work.project).inputs["study"]), scan, lacking, work.monitor
    )
    work.keep(step.of(work.project), scan)
    return scan
