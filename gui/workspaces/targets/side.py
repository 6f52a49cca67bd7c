"""The filters, the selected target's drugs, and the user's regulons."""

from PySide6.QtWidgets import QHeaderView, QToolTip, QTreeWidget, QTreeWidgetItem

from analysis.steps.data import PREPARE
from analysis.steps.targets import TARGET_DETAIL, TARGETS
from gui.document import Document, Topic
from gui.files import Files
from gui.widgets.basic import button, column, label, prose, row, tip
from gui.widgets.gene_field import GeneField
from gui.widgets.glossary import RELABELLINGS
from gui.widgets.panel import Panel
from gui.widgets.pin import PinButton
from gui.widgets.settings_form import SettingsForm
from gui.workspaces.targets.onward import ToPathway
from models.errors import InputError
from models.results.targets import DRUGS_HELP, EVIDENCE_HELP, DrugRow

TERMS = {
    "Activity": "How strongly a gene's protein acts, read from the genes that it is known to move.",
    "Regulon": "The genes that one transcription factor controls.",
    "Footprint": "The genes that respond when a signalling pathway is on. Genes that share one "
    "cannot be told apart.",
    "Relabellings": RELABELLINGS,
    "Evidence": EVIDENCE_HELP,
}


class DrugList(QTreeWidget):
    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self._shown: tuple[DrugRow, ...] = ()

    def show_drugs(self, drugs: tuple[DrugRow, ...]) -> None:
        if drugs == self._shown:
            return
        self._shown = drugs
        self.clear()
        through = ""
        for drug in drugs:
            if drug.through != through:
                through = drug.through
                heading = QTreeWidgetItem(self, [through])
                heading.setFirstColumnSpanned(True)
                font = heading.font(0)
                font.setBold(True)
                heading.setFont(0, font)
            item = QTreeWidgetItem(self, [drug.name, drug.stage])
            item.setToolTip(0, tip(f"{drug.name}: {drug.mechanism}"))
            item.setToolTip(1, tip(DRUGS_HELP))


class TargetsSide(Panel):
    def __init__(self, document: Document, files: Files) -> None:
        super().__init__(document)
        self.search = GeneField("Find a gene")
        self.search.chosen.connect(self._find)
        self.pin = PinButton(document, "targets", self._target_in_view)
        self.filters = SettingsForm(document, "targets")
        self.name = label(role="heading", wrap=True)
        self.why = prose(role="")
        self.drugs_of = label(role="heading", wrap=True)
        self.drugs = DrugList()
        self.onward = ToPathway(document)
        self.own = prose()
        self.add = button(
            "Add your own regulons…",
            files.ask_regulons,
            help="A table of source, target and sign, or a GMT file",
        )
        self.remove = button(
            "Remove", lambda: document.change("Remove the regulons", regulons=None), "link"
        )
        self.terms = button("Terms…", self._explain, "link", "What the terms mean")
        layout = column(
            row(self.search, self.pin),
            self.filters,
            self.name,
            self.why,
            self.drugs_of,
            self.drugs,
            self.onward,
            row(self.add, self.terms),
            row(self.own, self.remove),
            spacing=5,
        )
        layout.setStretchFactor(self.drugs, 1)
        self.setLayout(layout)

    def _target_in_view(self) -> str:
        targets, detail = self.document.result(TARGETS), self.document.result(TARGET_DETAIL)
        return targets.genes[detail.place] if targets and detail else ""

    def _explain(self) -> None:
        """Over the window, since the list of drugs needs the room."""
        text = "\n\n".join(f"{term}: {meaning}" for term, meaning in TERMS.items())
        QToolTip.showText(
            self.terms.mapToGlobal(self.terms.rect().topLeft()), tip(text), self.terms
        )

    def _find(self, name: str) -> None:
        targets = self.document.result(TARGETS)
        if not (name and targets and (data := self.search.data)):
            return
        try:
            gene = name.upper()  # a regulator need not be measured itself
            if gene not in targets.place_of:
                gene = data.genes[data.index.require(name)]
            if gene not in targets.place_of:
                raise InputError(f"{gene} could not be tested, and has no footprint.")
        except InputError as error:
            self.document.report(Topic.EDIT, error)
        else:
            self.document.report(Topic.EDIT)
            self.document.look_at(target=gene)

    def refresh(self) -> None:
        document = self.document
        regulons = document.project.regulons
        self.own.setText(f"With the regulons of {regulons.name}" if regulons else "")
        self.own.setVisible(bool(regulons))
        self.remove.setVisible(bool(regulons))
        self.search.data = data = document.result(PREPARE)
        targets = document.result(TARGETS)
        detail = document.result(TARGET_DETAIL)
        if targets and detail and data:
            self.name.setText(data.index.describe(targets.genes[detail.place]))
            self.why.setText(targets.explanation(detail.place))
            self.drugs_of.setText(detail.drugs_of)
            self.drugs.show_drugs(detail.drugs)
        elif not targets:
            for text in (self.name, self.why, self.drugs_of):
                text.clear()
            self.drugs.show_drugs(())
