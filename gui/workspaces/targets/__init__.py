"""Which gene drives the difference, and which drugs act on it."""

from functools import partial

from analysis.steps.targets import TARGETS
from gui.document import Document, Place
from gui.files import Files
from gui.widgets.basic import tabs
from gui.widgets.finding import FindingBar, under_offer
from gui.widgets.pictures import Pictures
from gui.workspaces import Workspace
from gui.workspaces.targets.pages import ActivityMapPage, WhyPage
from gui.workspaces.targets.side import TargetsSide
from gui.workspaces.targets.tables import ActivitiesTable, TargetsTable


def build(document: Document, files: Files) -> Workspace:
    def finding() -> tuple[str, str]:
        targets = document.result(TARGETS)
        return (targets.finding, targets.caution) if targets else (document.problem(TARGETS), "")

    pages = {
        "Why this target": WhyPage(document),
        "Heat map of activities": ActivityMapPage(document),
    }
    below = tabs({"Targets": TargetsTable(document), "All regulators": ActivitiesTable(document)})
    onward = "Pathway", partial(document.workspace_wanted.emit, Place.PATHWAY)
    return Workspace(
        Place.TARGETS,
        Pictures(document, pages),
        ("Targets and their drugs", TargetsSide(document, files)),
        ("Results", below),
        top=under_offer(FindingBar(document, finding, onward)),
        below_share=0.34,
    )
