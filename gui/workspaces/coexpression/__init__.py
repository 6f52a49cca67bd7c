"""One pair's curve, with the screens and scans that find pairs below it."""

from gui.document import Document, Place
from gui.files import Files
from gui.widgets.basic import tabs
from gui.workspaces import Workspace
from gui.workspaces.coexpression.pair_panel import PairPanel
from gui.workspaces.coexpression.scans import GenePanel, GenomePanel
from gui.workspaces.coexpression.screen import ScreenPanel, ScreenSide
from gui.workspaces.coexpression.side import CurveSide


def build(document: Document, files: Files) -> Workspace:
    side = tabs({"Curve": CurveSide(document), "Screen results": ScreenSide(document)})
    screen = ScreenPanel(document, files)
    screen.bar.run.clicked.connect(lambda: side.setCurrentIndex(1))
    below = tabs(
        {
            "Screen a list of pairs": screen,
            "Scan one gene": GenePanel(document),
            "Scan all pairs": GenomePanel(document),
        }
    )
    return Workspace(Place.COEXPRESSION, PairPanel(document), ("Settings", side), ("Pairs", below))
