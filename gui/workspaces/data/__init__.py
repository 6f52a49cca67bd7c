"""Open the data, see what was read, and choose the groups."""

from gui.document import Document, Place
from gui.files import Files
from gui.widgets.basic import tabs
from gui.widgets.finding import MatchingOffer
from gui.workspaces import Workspace
from gui.workspaces.data.design import design_page
from gui.workspaces.data.overview import OverviewPanel
from gui.workspaces.data.preview import Preview
from gui.workspaces.data.sample_table import SampleTable
from gui.workspaces.data.side import DataSide


def build(document: Document, files: Files) -> Workspace:
    below = tabs(
        {
            "Samples": SampleTable(document),
            "Values as analysed": Preview(document),
            "Design": design_page(document),
        }
    )
    side = DataSide(document, files)
    return Workspace(
        Place.DATA,
        OverviewPanel(document, files),
        ("What was read", side),
        ("Tables", below),
        top=MatchingOffer(document),
    )
