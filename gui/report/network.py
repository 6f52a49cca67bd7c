"""The report's part on the network."""

from collections.abc import Iterator

import numpy as np

from analysis.network import methods
from analysis.results import Computation, Results
from analysis.steps.network import ANNOTATION, HUB_STABILITY, VALIDATION
from gui.figures.network import NetworkFigure, NetworkView
from gui.report.parts import Finding, Listing, Method, Part, Picture
from models.settings import Paper


def network(work: Computation, asked: Results) -> Iterator[Part]:
    """The hubs are resampled if `asked` has done so."""
    project = work.project
    if (found := work.result(ANNOTATION)) is None:
        yield Finding("Network", f"Not computed. {work.problem(ANNOTATION)}")
        return
    resampled = asked.latest(HUB_STABILITY, project) is not None
    stays = work.result(HUB_STABILITY) if resampled else None
    yield Method(methods.network(project, found, stays is not None))
    yield Finding("Network", found.finding, found.caution)
    yield "; ".join(found.network.funnel) + "."
    if not found.network.size:
        return
    yield Picture(
        stem="network",
        title="The network",
        legend="Each point is a gene, and each line joins two that go together. A colour marks a "
        "module: genes more closely linked to each other than to the rest. The hubs, which have "
        "most links, are named in bold.",
        kind=NetworkFigure,
        view=NetworkView(found.network, found, frozenset(), project.moves),
        paper=Paper(height=110),
    )
    yield Listing(
        stem="hubs",
        title="The best connected genes",
        table=found.gene_table(stays),
        without=("closeness", "clustering", "component"),
    )
    if found.modules:
        yield Listing(stem="modules", title="The modules", table=found.module_table())
    yield Listing(stem="edges", title="The edges", table=found.edge_table(), on_page=False)
    if known := work.result(VALIDATION):
        yield known.overlap
        title = "Gene sets in the network"
        yield Listing(stem="gene-sets", title=title, table=known.enrichment, on_page=False)
        notes = known.notes(found.shape, project.gene_notes)
        yield Listing(
            stem="gene-notes",
            title="Notes on the network's genes",
            table=notes,
            rows=np.flatnonzero([bool(note) for note in notes["note"].values.tolist()]),
        )
