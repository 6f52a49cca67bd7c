"""One pair's curve, with the screens and scans that find pairs below it."""

from functools import partial

from analysis.steps.coexpression import CURVES
from gui.document import Document, Place
from gui.files import Files
from gui.widgets.basic import tabs
from gui.widgets.finding import FindingBar, under_offer
from gui.workspaces import Workspace
from gui.workspaces.coexpression.listing import PairListing
from gui.workspaces.coexpression.pair_panel import PairPanel
from gui.workspaces.coexpression.scans import GenePanel, GenomePanel
from gui.workspaces.coexpression.screen import ScreenPanel, ScreenSide
from gui.workspaces.coexpression.side import CurveSide, MethodSide

INVITATION = "Which genes rise and fall together, and which pairs change between the groups?"


def build(document: Document, files: Files) -> Workspace:
    side = tabs(
        {
            "This pair": CurveSide(document),
            "The screen": ScreenSide(document),
            "Method": MethodSide(document),
        }
    )
    screen = ScreenPanel(document, files)
    screen.bar.run.clicked.connect(lambda: side.setCurrentIndex(1))
    below = tabs(
        {
            "Screen a list of pairs": screen,
            "Scan one gene": GenePanel(document),
            "Scan all pairs": GenomePanel(document),
        }
    )

    def finding() -> tuple[str, str]:
        """That of the list below, or else that of the pair."""
        listing = below.currentWidget()
        assert isinstance(listing, PairListing)
        text, caution = listing.finding()
        if text:
            return text, caution
        curves = document.result(CURVES) if all(document.project.pair) else None
        return curves.finding if curves else INVITATION, ""

    onward = "Network", partial(document.workspace_wanted.emit, Place.NETWORK)
    bar = FindingBar(document, finding, onward)
    below.currentChanged.connect(bar.follow)
    return Workspace(
        Place.COEXPRESSION,
        PairPanel(document),
        ("Settings", side),
        ("Pairs", below),
        top=under_offer(bar),
        below_share=0.32,
    )
