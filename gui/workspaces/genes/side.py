"""The thresholds, the test, and what the heat map and the gene sets take."""

from analysis.steps.data import PREPARE
from gui.document import Document, Topic
from gui.files import Files
from gui.widgets.basic import STRETCH, button, choice, column, fill, form, holding, label, prose
from gui.widgets.gene_field import GeneField
from gui.widgets.glossary import FDR, glossary
from gui.widgets.panel import Panel, folded
from gui.widgets.settings_form import SettingsForm
from models.errors import InputError

TERMS = {
    "Fold change": "How many times as much there is in the case. On the log2 scale, +1 is twice as "
    "much and −1 half.",
    "P": "The chance of so clear a change if there were none, for this gene alone.",
    "FDR": FDR,
    "Volcano": "Genes far from the middle change much, and those high up change surely.",
    "Gene set": "Genes that share a process or a type of cell. It moves if they rise or fall more "
    "than other genes do.",
    "Running plot": "It walks down all genes, from the most raised to the most lowered, and climbs "
    "at each gene of the set. Those before its peak are the leading genes.",
}


class GenesSide(Panel):
    def __init__(self, document: Document, files: Files) -> None:
        super().__init__(document)
        self.search = GeneField("Find a gene")
        self.search.chosen.connect(self._find)
        self.thresholds = SettingsForm(document, "genes", "adjust", "alpha", "fold")
        self.heat_map = SettingsForm(document, "heat_map")
        self.against = choice(lambda _: document.look_at(against=self.against.currentText()))
        self._second = holding(
            column(label("Two comparisons", "heading"), form(("Against", self.against)))
        )
        more = column(
            SettingsForm(document, "genes", "test", "trend"),
            SettingsForm(document, "sets", "smallest", "largest"),
        )
        self.setLayout(
            column(
                self.search,
                self.thresholds,
                prose("You can also drag the volcano's dashed lines."),
                label("Heat map", "heading"),
                self.heat_map,
                label("Gene sets", "heading"),
                SettingsForm(document, "sets", "collection"),
                button("Add your own sets…", files.ask_gene_sets, help="A GMT or GMX file"),
                self._second,
                folded("More settings", more),
                glossary(TERMS),
                STRETCH,
                spacing=5,
            )
        )

    def _find(self, name: str) -> None:
        if name and (data := self.search.data):
            try:
                self.document.show_gene(data.genes[data.index.require(name)])
            except InputError as error:
                self.document.report(Topic.EDIT, error)

    def refresh(self) -> None:
        project = self.document.project
        self.search.data = self.document.result(PREPARE)
        names = [kept.name for kept in project.comparisons if kept.grouping != project.grouping]
        fill(self.against, names, names.index(project.against) if project.against in names else 0)
        self._second.setVisible(len(names) > 1)
