"""From differential genes to a network, its hubs, and on to a pathway."""

from gui.document import Document, Place
from gui.files import Files
from gui.widgets.basic import tabs
from gui.workspaces import Workspace
from gui.workspaces.network.picture import Picture
from gui.workspaces.network.side import NetworkSide
from gui.workspaces.network.tables import EdgesPanel, HubsPanel, NotesPanel, SetsPanel


def build(document: Document, files: Files) -> Workspace:
    below = tabs(
        {
            "Hubs": HubsPanel(document),
            "Edges": EdgesPanel(document),
            "Gene sets of the modules": SetsPanel(document, files),
            "Notes on each gene": NotesPanel(document),
        }
    )
    return Workspace(
        Place.NETWORK,
        Picture(document),
        ("Genes and edges", NetworkSide(document, files)),
        ("Results", below),
    )
