"""Scans that rank by evidence, with an FDR that is checked on shuffled data."""

import math
from dataclasses import replace

import numpy as np

from analysis.coexpression.chance import TAIL, checked_fdr
from analysis.coexpression.difference import TwoGroups
from analysis.coexpression.evidence import Genes, Question, groups_of
from analysis.coexpression.related import RelatedSearch
from analysis.coexpression.rewired import RewiredSearch
from analysis.coexpression.scoring import score_many
from analysis.coexpression.shortlist import Shortlist, best_pairs, search_some
from analysis.kernels import random_for
from analysis.parallel import chunks, in_parallel
from analysis.study import Study
from models.arrays import Floats, Ints
from models.coexpression_settings import PUBLISHED_CURVE
from models.errors import InputError
from models.monitor import Monitor
from models.results.scan import Scan, ScanTests

Tested = RelatedSearch | RewiredSearch
QUESTIONS = {"cod": Question.RELATED, "nonlinear": Question.BENT_IN_RANKS}
# Each round of the control takes other predictors. Relabelled samples differ much from one round
# to the next, as a hidden factor may fall with the groups, so they get many rounds.
CHANCE_PREDICTORS = 200
SHUFFLES, RELABELLINGS = 1, 12
ONE_GENE_ROUNDS = 3


def _search(
    study: Study, groups: list[Genes], by: str, rng: np.random.Generator, monitor: Monitor
) -> Tested:
    if by in QUESTIONS:
        return RelatedSearch(study, groups[0], QUESTIONS[by])
    both = TwoGroups.of(study, np.hstack([group.values for group in groups]), monitor)
    return RewiredSearch(both, both.pooled(rng, monitor))


def _usable(study: Study, monitor: Monitor, wanted: int = -1) -> tuple[list[Genes], Ints]:
    """The genes that are silent in no group, and the one that is wanted."""
    groups = groups_of(study, None, monitor)
    silent = np.any([group.silent for group in groups], axis=0)
    rows = np.flatnonzero(~silent | (np.arange(len(silent)) == wanted))
    if len(rows) < 2:
        raise InputError(
            "Nearly every gene has one value in over a fifth of the samples, so there is nothing "
            "to scan for evidence. Scans that rank by CoD alone take such genes too."
        )
    return [group.take(rows) for group in groups], rows


def _finished(
    base: Scan,
    search: Tested,
    groups: list[Genes],
    *,
    rows: Ints,
    pairs: Ints,
    p: Floats,
    fdr: Floats,
    monitor: Monitor,
) -> Scan:
    order = np.argsort(pairs[:, 0], kind="stable")  # one predictor serves its targets in a row
    back = np.argsort(order)
    scores, splines = (
        [score_many(g.values, pairs[order, 0], pairs[order, 1], curve, monitor) for g in groups]
        for curve in (base.settings, PUBLISHED_CURVE)
    )
    changes = None
    if isinstance(search, RewiredSearch):
        changes = search.both.test(pairs, monitor).changes
    unknown = np.full(len(pairs), np.nan)
    cod_b = np.array([group.cod[back] for group in splines])
    return replace(
        base,
        pairs=rows[pairs],
        cod=np.array([group.cod[back] for group in scores]),
        r=np.array([group.r[back] for group in scores]),
        samples=np.array([group.samples[back] for group in scores]),
        skipped=len(base.genes) - len(rows),
        robust=unknown,
        adjusted_p=unknown,
        tests=ScanTests(p=p, fdr=fdr, cod_b=cod_b, changes=changes),
    )


def _merits(search: Tested, pairs: Ints, monitor: Monitor) -> Floats:
    parts = chunks(len(pairs), 200_000 // len(search.study.group_of))
    found = in_parallel(lambda part: search.merits(pairs[part, 0], pairs[part, 1]), parts, monitor)
    return np.concatenate(list(found))


def scan_gene(study: Study, base: Scan, row: int, as_target: bool, monitor: Monitor) -> Scan:
    groups, rows = _usable(study, monitor, wanted=row)
    own = int(np.searchsorted(rows, row))
    for group, genes in zip(study.groups, groups, strict=True):
        if np.unique(genes.tamed[own][~np.isnan(genes.tamed[own])]).size < 2:
            raise InputError(
                f"{base.genes[row]} is nearly constant, or mostly missing, in {group.name}."
            )
    rng = np.random.default_rng(random_for(base.seed, "scan"))
    search = _search(study, groups, base.by, rng, monitor.quiet())
    others = np.delete(np.arange(len(rows)), own)
    forward = np.column_stack([np.full_like(others, own), others])
    pairs = forward[:, ::-1] if as_target else forward
    merits = _merits(search, pairs, monitor.part(0, 0.2))
    shuffled = [
        _merits(search.by_chance(np.array([own]), rng), forward, monitor.quiet())
        for _ in range(ONE_GENE_ROUNDS)
    ]
    order = np.argsort(-merits.round(12), kind="stable")[: np.count_nonzero(~np.isnan(merits))]
    p = search.p(merits[order])
    by_chance = search.p(np.concatenate(shuffled))
    return _finished(
        replace(base, searched=len(others)),
        search,
        groups,
        rows=rows,
        pairs=pairs[order],
        p=p,
        fdr=checked_fdr(p, tests=len(others), shuffled=by_chance, rounds=ONE_GENE_ROUNDS),
        monitor=monitor.part(0.7, 1),
    )


def _by_chance(
    search: Tested, top: int, rng: np.random.Generator, monitor: Monitor
) -> tuple[Floats, float]:
    """The smallest P of a search in shuffled data, and how many whole searches that was worth."""
    rounds = RELABELLINGS if isinstance(search, RewiredSearch) else SHUFFLES
    each = min(search.size, CHANCE_PREDICTORS)
    worth = rounds * each / search.size
    best = Shortlist(TAIL + 1 + math.ceil(top * worth))
    for done in range(rounds):
        predictors = np.sort(rng.choice(search.size, each, replace=False))
        other = search.by_chance(predictors, rng).for_all_pairs(monitor.quiet())
        search_some(other, predictors, best, monitor.part(done / rounds, (done + 1) / rounds))
    return search.p(best.best()[1]), worth


def scan_genome(study: Study, base: Scan, top: int, monitor: Monitor) -> Scan:
    """Two genes are listed once, in the direction with more evidence."""
    groups, rows = _usable(study, monitor)
    rng = np.random.default_rng(random_for(base.seed, "scan"))
    search = _search(study, groups, base.by, rng, monitor.quiet()).for_all_pairs(monitor.quiet())
    pairs, merits = best_pairs(search, 2 * top, monitor.part(0, 0.8))
    first = np.unique(np.sort(pairs) @ [search.size, 1], return_index=True)[1]
    kept = np.sort(first)[:top]
    p = search.p(merits[kept])
    searched = search.size * (search.size - 1)
    shuffled, rounds = _by_chance(search, top, rng, monitor.part(0.8, 0.97))
    return _finished(
        replace(base, searched=searched),
        search,
        groups,
        rows=rows,
        pairs=pairs[kept],
        p=p,
        fdr=checked_fdr(p, tests=searched, shuffled=shuffled, rounds=rounds),
        monitor=monitor.part(0.97, 1),
    )
