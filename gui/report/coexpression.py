"""The report's part on the screen, the featured pairs and the scans."""

from collections.abc import Iterator

import numpy as np

from analysis.coexpression import methods
from analysis.coexpression.details import detailed
from analysis.results import Computation, Results, Step
from analysis.steps.coexpression import (
    CALLS,
    CURVES,
    GENE_GALLERY,
    GENE_SCAN,
    GENOME_GALLERY,
    GENOME_SCAN,
    PAIR_TEST,
    SCREEN_GALLERY,
)
from gui.figures.gallery import GalleryFigure
from gui.figures.pair import PairFigure, PairView
from gui.figures.screen import ScreenFigure
from gui.report.parts import LEADING, Finding, Listing, Method, Part, Picture, numbered
from models.errors import count, sentences
from models.results.calls import Calls
from models.results.pair import Gallery
from models.settings import Paper

NO_PAIR = "", ""
SCANS = (
    (GENE_SCAN, GENE_GALLERY, "partners", "One gene's partners"),
    (GENOME_SCAN, GENOME_GALLERY, "best-pairs", "The best of all pairs"),
)
COD = (
    "A CoD (coefficient of determination) is the share of the second gene's variance that the "
    "curve explains."
)


def _gallery(work: Computation, stem: str, step: Step[Gallery]) -> Iterator[Part]:
    gallery = work.result(step)
    if gallery and gallery.thumbnails:
        yield Picture(
            stem=f"{stem}-gallery",
            title="The leading pairs",
            legend="The second gene against the first, one point a sample, with the fitted curves. "
            "Each group has its own scales.",
            kind=GalleryFigure,
            view=(gallery, NO_PAIR, work.project.colour_of(gallery.groups[0])),
            paper=Paper(height=75),
        )


def _standing(calls: Calls | None, pair: tuple[str, str]) -> str:
    """A pair's own P does not allow for how it was found."""
    if calls is None or pair not in calls.screen.pairs:
        return "It was chosen by the user, and its P-values do not allow for that choice."
    row = calls.screen.pairs.index(pair)
    if np.isfinite(calls.fdr[row]):
        what, fdr = "the change", calls.fdr[row]
    else:
        what, fdr = "the relation", calls.screen.fdr[:, row].min()
    return (
        f"Among the {count(len(calls.screen.pairs), 'pair')} screened, {what} has FDR = {fdr:.2g}."
    )


def _pair(
    work: Computation, pair: tuple[str, str], calls: Calls | None, stem: str
) -> Iterator[Part]:
    work = work.viewing(pair=pair)
    if (curves := work.result(CURVES)) and (tests := work.result(PAIR_TEST)):
        fit = curves.fitted
        yield Method(methods.curve(work.project.curve))
        yield Picture(
            stem=stem,
            title=f"{fit.target} against {fit.predictor}",
            legend=sentences("One point a sample.", curves.finding, _standing(calls, pair), COD),
            kind=PairFigure,
            view=PairView(curves, tests, work.project.drawn_colour),
            paper=Paper(height=85 if len(tests) < 5 else 140),
        )
    else:
        yield f"The pinned pair {'–'.join(pair)} is not drawn: {work.problem(PAIR_TEST)}"


def _beating_chance(calls: Calls) -> list[tuple[str, str]]:
    """With two groups the question is what changes."""
    passing = calls.differential if len(calls.screen.groups) == 2 else calls.coexpressed
    return [calls.screen.pairs[row] for row in calls.by_interest() if passing[row]]


def _screen(work: Computation, calls: Calls) -> Iterator[Part]:
    screen = calls.screen
    yield Method(methods.curve(work.project.curve))
    yield Method(methods.screen(work.project, calls))
    yield Finding("Coexpression", calls.finding, calls.caution)
    yield f"{screen.coverage} {'. '.join(calls.counts())}."
    order = calls.by_interest()
    listed = [screen.pairs[row] for row in order]
    yield Listing(
        stem="pairs",
        title="The screened pairs",
        table=calls.table().take(order),
        featured=[listed.index(pair) for pair in work.project.pins.pairs if pair in listed],
        without=("robust", "p_", "fisher", "samples", "r2", "fdr_reference", "fdr_case"),
        # The first rows of a list of nothing would pass for finds.
        on_page=bool(calls.calls.any() or calls.coexpressed.any() or work.project.pins.pairs),
    )
    two = len(screen.groups) == 2
    yield Picture(
        stem="screen",
        title="All screened pairs",
        legend=sentences(
            "One point a pair, placed by how closely its genes go together"
            + (" in each group." if two else "."),
            COD,
        ),
        kind=ScreenFigure,
        view=(calls, NO_PAIR),
        paper=Paper(width=100, height=80),
    )
    if _beating_chance(calls):
        yield from _gallery(work, "screen", SCREEN_GALLERY)


def _scans(work: Computation, asked: Results) -> Iterator[Part]:
    for step, gallery, stem, title in SCANS:
        scan = work.result(step) if asked.latest(step, work.project) else None
        if scan is None:
            continue
        if scan.tests is None:
            known = asked.result(step, work.project)
            rows = np.flatnonzero(~np.isnan(known.adjusted_p)) if known else np.arange(0)
            scan = detailed(work, step, np.union1d(rows, np.arange(LEADING))) or scan
        yield Method(methods.curve(work.project.curve))
        yield Method(methods.scan(scan))
        yield Finding(title, scan.finding, scan.caution)
        if scan.passing:
            yield from _gallery(work, stem, gallery)
        wide = ("cod_minus", "difference", "r2") if len(scan.groups) == 2 else ()
        yield Listing(stem=stem, title=title, table=scan.table(), without=wide)
        if step is GENOME_SCAN and scan.by == "difference" and scan.passing:
            title = "The most rewired genes"
            yield Listing(stem="rewired-genes", title=title, table=scan.gene_table())


def coexpression(work: Computation, asked: Results) -> Iterator[Part]:
    """A scan is covered if `asked` has run it."""
    if calls := work.result(CALLS):
        yield from _screen(work, calls)
    else:
        yield Finding("Coexpression", f"Not computed. {work.problem(CALLS)}")
    best = _beating_chance(calls)[:1] if calls else []
    for place, pair in enumerate(work.project.pins.pairs or best):
        yield from _pair(work, pair, calls, numbered("pair", place))
    yield from _scans(work, asked)
