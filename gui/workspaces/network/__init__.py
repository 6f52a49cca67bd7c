"""From differential genes to a network, its hubs, and on to a pathway."""

from functools import partial

from analysis.steps.network import ANNOTATION
from gui.document import Document, Place
from gui.files import Files
from gui.widgets.basic import tabs
from gui.widgets.finding import FindingBar
from gui.workspaces import Workspace
from gui.workspaces.network.picture import Picture
from gui.workspaces.network.side import NetworkSide
from gui.workspaces.network.tables import EdgesPanel, HubsPanel, ModulesPanel, NotesPanel, SetsPanel


def build(document: Document, files: Files) -> Workspace:
    below = tabs(
        {
            "Hubs": HubsPanel(document),
            "Modules": ModulesPanel(document),
            "Edges": EdgesPanel(document),
            "Gene sets of the modules": SetsPanel(document, files),
            "Notes on each gene": NotesPanel(document),
        }
    )

    def finding() -> tuple[str, str]:
        if found := document.result(ANNOTATION):
            return found.finding, found.caution
        problem = document.problem(ANNOTATION)
        last = None if problem else document.latest(ANNOTATION)
        return problem, last.caution if last else ""  # which keeps the picture from jumping

    places = list(Place)
    following = places[places.index(Place.NETWORK) + 1]
    onward = following.value, partial(document.workspace_wanted.emit, following)
    return Workspace(
        Place.NETWORK,
        Picture(document),
        ("Genes and edges", NetworkSide(document, files)),
        ("Results", below),
        top=FindingBar(document, finding, onward),
        below_share=0.3,
    )
