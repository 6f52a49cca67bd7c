"""The report's part on the network."""

from collections.abc import Iterator

import numpy as np

from analysis.network import methods
from analysis.results import Computation, Results
from analysis.steps.network import ANNOTATION, HUB_STABILITY, VALIDATION
from gui.figures.network import NetworkFigure, NetworkView
from gui.report.parts import Listing, Part, Picture
from models.errors import sentences
from models.settings import Paper


def network(work: Computation, asked: Results, said: list[str]) -> Iterator[Part]:
    """The methods' paragraph is added to `said`. The hubs are resampled if `asked` has done so."""
    project = work.project
    if (found := work.result(ANNOTATION)) is None:
        yield f"Not computed: {work.problem(ANNOTATION)}"
        return
    resampled = asked.latest(HUB_STABILITY, project) is not None
    stays = work.result(HUB_STABILITY) if resampled else None
    said.append(methods.network(project, found, stays is not None))
    yield sentences(found.finding, found.caution)
    yield "; ".join(found.network.funnel) + "."
    if not found.network.size:
        return
    view = NetworkView(found.network, found, frozenset(), project.moves)
    caption = "The network, coloured by module, with its hubs in bold."
    yield Picture("network", caption, NetworkFigure, view, Paper(height=110))
    wide = ("closeness", "clustering", "component")
    yield Listing("hubs", "The best connected genes", found.gene_table(stays), without=wide)
    if found.modules:
        yield Listing("modules", "The modules", found.module_table())
    yield Listing("edges", "The edges", found.edge_table())
    if known := work.result(VALIDATION):
        yield known.overlap
        yield Listing("gene-sets", "Gene sets in the network", known.enrichment)
        notes = known.notes(found.shape, project.gene_notes)
        noted = np.argsort([not note for note in notes["note"].values.tolist()], kind="stable")
        yield Listing("gene-notes", "Gene by gene", notes, noted)
