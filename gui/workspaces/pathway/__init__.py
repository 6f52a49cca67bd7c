"""Draw a pathway, and rank the pushes that move it."""

from functools import partial

from gui.document import Document, Place
from gui.files import Files
from gui.report.action import ask_report
from gui.widgets.basic import tabs
from gui.widgets.finding import FindingBar
from gui.workspaces import Workspace
from gui.workspaces.pathway.editor import Editor
from gui.workspaces.pathway.model_panels import LevelsPanel, SteadyPanel, TablesPanel
from gui.workspaces.pathway.ranking import ChartsPanel, RankingPanel, pathway_finding
from gui.workspaces.pathway.side import SimulationSide


def build(document: Document, files: Files) -> Workspace:
    side = SimulationSide(document)
    ranking = RankingPanel(document)
    pages = {
        "Interventions": ranking,
        "Charts": ChartsPanel(document, ranking),
        "Levels": LevelsPanel(document),
        "Gene tables": TablesPanel(document),
        "Steady state": SteadyPanel(document),
    }
    below = tabs({**pages})
    side.bar.run.clicked.connect(lambda: below.setCurrentIndex(0))
    onward = "Report", lambda: ask_report(document, side.window())
    return Workspace(
        Place.PATHWAY,
        Editor(document, files),
        ("Simulation", side),
        ("Results", below),
        top=FindingBar(document, partial(pathway_finding, document), onward),
        below_share=0.3,
    )
