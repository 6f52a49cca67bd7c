"""What changed between the groups: which genes, and in which processes."""

from functools import partial

from gui.document import Document, Place
from gui.files import Files
from gui.widgets.basic import tabs
from gui.widgets.finding import FindingBar, under_offer
from gui.widgets.pictures import Pictures
from gui.workspaces import Workspace
from gui.workspaces.genes.pages import AgreementPage, HeatMapPage, SetsPage, VolcanoPage
from gui.workspaces.genes.side import GenesSide
from gui.workspaces.genes.tables import GenesTable, SetsTable


def build(document: Document, files: Files) -> Workspace:
    volcano = VolcanoPage(document)
    sets = SetsPage(document)
    pictures = Pictures(
        document,
        {
            "Volcano": volcano,
            "Heat map": HeatMapPage(document),
            "Gene sets": sets,
            "Two comparisons": AgreementPage(document),
        },
    )
    below = tabs({"Genes": GenesTable(document), "Gene sets": SetsTable(document)})
    onward = "Coexpression", partial(document.workspace_wanted.emit, Place.COEXPRESSION)
    finding = FindingBar(document, lambda: pictures.page.finding(), onward)

    def follow_picture() -> None:
        if pictures.page in (sets, volcano):
            below.setCurrentIndex(int(pictures.page is sets))
        finding.follow()

    def follow_table(index: int) -> None:
        if index or pictures.page is sets:
            pictures.setCurrentWidget(sets if index else volcano)

    pictures.currentChanged.connect(follow_picture)
    below.currentChanged.connect(follow_table)
    return Workspace(
        Place.GENES,
        pictures,
        ("What counts as a change", GenesSide(document, files)),
        ("Results", below),
        top=under_offer(finding),
        below_share=0.28,
    )
