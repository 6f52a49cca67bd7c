"""Open the data, see what was read, and choose the groups."""

from functools import partial

from analysis.preparation import account
from analysis.steps.data import PREPARE
from analysis.steps.design import FACTORS
from gui.document import Document, Place
from gui.files import Files
from gui.widgets.basic import tabs
from gui.widgets.finding import FindingBar, under_offer
from gui.workspaces import Workspace
from gui.workspaces.data.design import design_page
from gui.workspaces.data.overview import OverviewPanel
from gui.workspaces.data.preview import Preview
from gui.workspaces.data.sample_table import SampleTable
from gui.workspaces.data.side import DataSide

LONG_NAME = 40


def _finding(document: Document) -> tuple[str, str]:
    project = document.project
    if (data := document.result(PREPARE)) is None:
        return "The data cannot be analysed yet." if document.problem(PREPARE) else "", ""
    factors = document.result(FACTORS) if project.grouping else None
    is_long = any(len(group.name) > LONG_NAME for group in project.design.groups)
    hint = "Every finding and figure will repeat these names: Rename the groups, at the right."
    return account.finding(project, data, factors), hint if is_long else ""


def build(document: Document, files: Files) -> Workspace:
    below = tabs(
        {
            "Samples": SampleTable(document),
            "Values as analysed": Preview(document),
            "Design": design_page(document),
        }
    )
    side = DataSide(document, files)
    onward = "Genes", partial(document.workspace_wanted.emit, Place.GENES)
    finding = FindingBar(document, partial(_finding, document), onward)
    return Workspace(
        Place.DATA,
        OverviewPanel(document, files),
        ("What was read", side),
        ("Tables", below),
        top=under_offer(finding),
    )
