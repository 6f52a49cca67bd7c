"""The report's part on the pair, the screen and the scans."""

from collections.abc import Iterator

import numpy as np

from analysis.coexpression import methods
from analysis.coexpression.details import detailed
from analysis.results import Computation, Results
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
from gui.report.parts import LEADING, Listing, Part, Picture
from models.errors import sentences
from models.results.pair import Gallery
from models.settings import Paper

NO_PAIR = "", ""
SCANS = (
    (GENE_SCAN, GENE_GALLERY, "partners", "One gene's partners"),
    (GENOME_SCAN, GENOME_GALLERY, "best-pairs", "The best of all pairs"),
)


def _gallery(work: Computation, stem: str, gallery: Gallery | None) -> Iterator[Part]:
    if gallery and gallery.thumbnails:
        caption = (
            "The leading pairs with their fitted curves, the second gene against the first. Each "
            "group has its own scales."
        )
        view = gallery, NO_PAIR, work.project.colour_of(gallery.groups[0])
        yield Picture(f"{stem}-gallery", caption, GalleryFigure, view, Paper(height=75))


def _pair(work: Computation) -> Iterator[Part]:
    if (curves := work.result(CURVES)) and (tests := work.result(PAIR_TEST)):
        fit = curves.fitted
        yield curves.finding
        caption = (
            f"{fit.target} against {fit.predictor}, one point a sample. A CoD is the share of "
            f"{fit.target}'s variance that a curve explains."
        )
        view = PairView(curves, tests, work.project.drawn_colour)
        yield Picture(
            "pair", caption, PairFigure, view, Paper(height=85 if len(tests) < 5 else 140)
        )


def _screen(work: Computation, said: list[str]) -> Iterator[Part]:
    if (calls := work.result(CALLS)) is None:
        yield f"The screen. Not computed: {work.problem(CALLS)}"
        return
    said.append(methods.screen(work.project, calls))
    yield calls.finding
    yield f"The screen: {calls.screen.coverage} {'. '.join(calls.counts())}."
    paper = Paper(width=100, height=80)
    yield Picture("screen", "The screened pairs.", ScreenFigure, (calls, NO_PAIR), paper)
    if calls.calls.any() or calls.coexpressed.any():
        yield from _gallery(work, "screen", work.result(SCREEN_GALLERY))
    wide = ("robust", "p_", "fisher", "samples", "r2", "fdr_reference", "fdr_case")
    yield Listing(
        "pairs", "The screened pairs", calls.table().take(calls.by_interest()), without=wide
    )


def _scans(work: Computation, asked: Results, said: list[str]) -> Iterator[Part]:
    for step, gallery, stem, title in SCANS:
        scan = work.result(step) if asked.latest(step, work.project) else None
        if scan is None:
            continue
        if scan.tests is None:
            known = asked.result(step, work.project)
            rows = np.flatnonzero(~np.isnan(known.adjusted_p)) if known else np.arange(0)
            scan = detailed(work, step, np.union1d(rows, np.arange(LEADING))) or scan
        said.append(methods.scan(scan))
        yield sentences(scan.finding, scan.caution)
        if scan.passing:
            yield from _gallery(work, stem, work.result(gallery))
        wide = ("cod_minus", "difference", "r2") if len(scan.groups) == 2 else ()
        yield Listing(stem, title, scan.table(), without=wide)
        if step is GENOME_SCAN and scan.by == "difference" and scan.passing:
            yield Listing("rewired-genes", "The most rewired genes", scan.gene_table())


def coexpression(work: Computation, asked: Results, said: list[str]) -> Iterator[Part]:
    """The methods' paragraphs are added to `said`. A scan is covered if `asked` has run it."""
    said.append(methods.curve(work.project.curve))
    yield from _screen(work, said)
    yield from _pair(work)
    yield from _scans(work, asked, said)
