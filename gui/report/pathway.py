"""The report's part on one pathway."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from analysis.pathway import methods
from analysis.results import Computation, Results
from analysis.steps.pathway import (
    COST,
    RANKING,
    SINGLES,
    STABILITY,
    STEADY,
    SUPPORT,
    TABLES,
    VERDICT,
)
from gui.figures.pathway import ChartsFigure, ChartsView, LevelsFigure
from gui.graph.drawing import drawing_of
from gui.report.parts import Finding, Listing, Method, Part, Picture
from models.errors import count, sentences
from models.results.ranking import Ranking, Stability
from models.results.ranking_table import easier_way, pair_note, ranking_table, stability_note
from models.settings import Paper

MOST_UNASKED_SECONDS = 60


def _drawing(work: Computation, stem: str, ranking: Ranking | None = None, row: int = -1) -> Part:
    """With the paths of the ranking's row, if it has one."""
    project = work.project
    title = project.pathway.name
    legend = "Arrows activate and bars inhibit. A stack of cards is a family, shown by one gene."
    if ranking and row >= 0:
        work = work.viewing(pushes=ranking.pushed(row))
        codes = ranking.pushes[row, : ranking.sizes[row]]
        title += f", with the push to {' and '.join(map(ranking.action, codes))}"
        legend += " The genes and arrows through which the push does not act are faded."
    support = work.result(SUPPORT)
    backing = support.verdict(project.pathway, project.published_pathway) if support else ""
    rows = np.ptp([node.y for node in project.pathway.nodes])
    return Picture(
        stem=stem,
        title=title,
        legend=sentences(f"{project.pathway.size}.", legend, backing),
        kind=None,
        view=drawing_of(work, 0),
        paper=Paper(height=int(np.clip(rows / 6 + 25, 55, 150))),
    )


def _pushes(
    ranking: Ranking, stem: str, featured: list[int], stability: Stability | None
) -> Listing:
    route = ranking.route
    rows = np.flatnonzero(ranking.drivers)
    # Combinations outscore single pushes, and would leave no room for them.
    by_size = [rows[ranking.sizes[rows] == size] for size in (1, 2, 3)]
    first = np.concatenate([by_size[0][:6], by_size[1][:2], by_size[2][:2]])
    return Listing(
        stem=stem,
        title=f"The best pushes from {route.start_name} to {route.target_name}",
        table=ranking_table(ranking, stability),
        rows=np.concatenate([first, rows[~np.isin(rows, first)]]),
        featured=featured,
        without=("levels",),
    )


def _ranked(
    work: Computation, asked: Results, stem: str, rankings: tuple[Ranking, ...]
) -> Iterator[Part]:
    project = work.project
    ranking = rankings[project.reverse]
    resampled = project.published_pathway or asked.latest(STABILITY, project) is not None
    whole = work.results.result(RANKING, project) is rankings
    stability = work.result(STABILITY) if resampled and whole else None
    verdict = work.require(VERDICT)
    yield Method(methods.pathway(project, ranking, stability))
    control = sentences(verdict.control, stability_note(ranking, stability))
    yield Finding(f"Pathway: {project.pathway.name}", verdict.text, control)
    yield sentences(pair_note(ranking) if verdict.found else "", work.require(COST).reason)
    headline = [] if ranking.headline is None else [ranking.headline]
    pinned = [row for row in map(ranking.row_of, project.pins.pushes) if row >= 0]
    shown = pinned or (headline if verdict.found else [])
    for place, row in enumerate(shown or [-1]):
        yield _drawing(work, f"{stem}-push-{place + 1}" if place else stem, ranking, row)
    stems = f"{stem}-interventions", f"{stem}-interventions-reverse"
    yield _pushes(ranking, stems[project.reverse], [*pinned, *headline], stability)
    other = _pushes(rankings[not project.reverse], stems[not project.reverse], [], None)
    yield replace(other, on_page=project.published_pathway)
    # A guided search favours its leaders, so its combinations say little when counted.
    if ranking.complete and (ranking.drivers & (ranking.sizes > 1)).any():
        yield Picture(
            stem=f"{stem}-charts",
            title="Which genes work together",
            legend=sentences(
                "Left: in how many combinations each gene adds something. Right: the best score "
                "of each two genes, with single pushes on the diagonal.",
                easier_way(rankings),
            ),
            kind=ChartsFigure,
            view=ChartsView(rankings, project.reverse, False, 0, None),
            paper=Paper(height=65),
        )


def _rankings(work: Computation, asked: Results) -> tuple[Ranking, ...] | None:
    """A slow search is covered only if the user has run it."""
    project = work.project
    cost = work.result(COST)
    if cost and (cost.seconds <= MOST_UNASKED_SECONDS or asked.result(RANKING, project)):
        return work.result(RANKING)
    return None if project.published_pathway else work.result(SINGLES)


def pathway(work: Computation, asked: Results, stem: str) -> Iterator[Part]:
    project = work.project
    if rankings := _rankings(work, asked):
        yield from _ranked(work, asked, stem, rankings)
    else:
        why = f"Not computed. {work.problem(COST)}"
        if cost := work.result(COST):
            why = f"Its {count(cost.interventions, 'intervention')} take long, and were not ranked."
        yield Finding(f"Pathway: {project.pathway.name}", why)
        yield _drawing(work, stem)
    if model := work.result(TABLES):
        genes = len(project.pathway.nodes)
        yield Picture(
            stem=f"{stem}-levels",
            title="The levels from which the model was counted",
            legend="Each row is a gene of the pathway, and each column a sample.",
            kind=LevelsFigure,
            view=model,
            paper=Paper(height=int(np.clip(3.4 * genes + 20, 45, 150))),
        )
    if asked.result(STEADY, project) and (steady := work.result(STEADY)):
        yield steady.summary
        title = f"The steady state at p = {project.simulation.perturbation:g}"
        yield Listing(stem=f"{stem}-steady-state", title=title, table=steady.table())
