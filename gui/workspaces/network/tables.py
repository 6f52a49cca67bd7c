"""The network's tables. A row picks its gene, or opens its pair."""

from typing import Any

from PySide6.QtWidgets import QInputDialog, QWidget

from analysis.results import Step
from analysis.steps.network import ANNOTATION, HUB_STABILITY, SHAPE, VALIDATION
from gui.document import Document
from gui.figures.edge_scores import DegreeFigure
from gui.files import Files
from gui.widgets.basic import button, holding, label, prose, row
from gui.widgets.panel import ResultPanel
from gui.widgets.progress import RunBar
from gui.widgets.settings_form import SettingsForm
from models.table import Table


class NetworkTable(ResultPanel):
    def __init__(self, document: Document, step: Step[Any], stem: str, *tools: QWidget) -> None:
        super().__init__(document, step, stem, *tools)
        self.table.view.clicked.connect(self._pick)
        self.table.view.activated.connect(self._pick)

    def _pick(self) -> None:
        names = [
            c.values
            for c in self.table.model.table.columns
            if c.name in ("gene", "source", "target", "genes")
        ]
        cells = (str(values[i]) for values in names for i in self.table.selected()[:500].tolist())
        self.document.pick_genes(frozenset(gene for cell in cells for gene in cell.split(", ")))

    def extras(self) -> object:
        """What the table depends on besides the step's result."""
        return None

    def build(self, result: Any) -> Table:
        raise NotImplementedError

    def refresh(self) -> None:
        if self.showing("Working…"):
            result = self.document.result(self.step)
            if self.table.is_new(result, self.extras()):
                self.table.show_table(self.build(result))


class HubsPanel(NetworkTable):
    def __init__(self, document: Document) -> None:
        self.bar = RunBar(document, HUB_STABILITY, "Do the hubs survive resampling?")
        super().__init__(document, ANNOTATION, "hubs", self.bar)
        self.degrees = DegreeFigure(document.theme)
        self.degrees.setFixedWidth(200)
        self.layout().addWidget(holding(row(self.table, self.degrees)))  # type: ignore[union-attr]

    def refresh(self) -> None:
        super().refresh()
        annotation = self.document.result(ANNOTATION)
        found = bool(annotation and annotation.network.size)
        self.degrees.setVisible(found)
        self.bar.needs("" if found else "It needs a network.")

    def extras(self) -> object:
        return self.document.result(HUB_STABILITY)

    def build(self, result: Any) -> Table:
        self.degrees.show_result(result.network, self.document.theme)
        return result.gene_table(self.extras())


class ModulesPanel(NetworkTable):
    def __init__(self, document: Document) -> None:
        hint = label("Clusters of linked genes. Click one to ring its genes.", "muted")
        super().__init__(document, ANNOTATION, "modules", hint)

    def build(self, result: Any) -> Table:
        return result.module_table()


class EdgesPanel(NetworkTable):
    def __init__(self, document: Document) -> None:
        super().__init__(
            document, ANNOTATION, "edges", label("Double-click a row for its curve.", "muted")
        )
        self.table.view.doubleClicked.connect(self._open)

    def build(self, result: Any) -> Table:
        return result.edge_table()

    def _open(self) -> None:
        table = self.table.model.table
        at = self.table.chosen
        self.document.show_pair(tuple(str(table[name].values[at]) for name in ("source", "target")))


class SetsPanel(NetworkTable):
    def __init__(self, document: Document, files: Files) -> None:
        forms = (SettingsForm(document, "enrichment", name).inline() for name in ("sets", "module"))
        reference = button(
            "Reference network…",
            files.ask_reference,
            help="See how many edges a known network shares",
        )
        super().__init__(
            document,
            VALIDATION,
            "gene sets",
            *forms,
            button("GMT file…", files.ask_gene_sets),
            reference,
        )
        self.overlap = prose()
        self.layout().addWidget(self.overlap)  # type: ignore[union-attr]

    def build(self, result: Any) -> Table:
        self.overlap.setText(result.overlap)
        self.overlap.setVisible(bool(result.overlap))
        return result.enrichment


class NotesPanel(NetworkTable):
    def __init__(self, document: Document) -> None:
        super().__init__(
            document,
            VALIDATION,
            "gene notes",
            label("Double-click a row to write a note.", "muted"),
        )
        self.table.view.doubleClicked.connect(self._write)

    def extras(self) -> object:
        return self.document.project.gene_notes

    def _write(self) -> None:
        gene = str(self.table.model.table["gene"].values[self.table.chosen])
        old = self.document.project.gene_notes.get(gene, "")
        note, accepted = QInputDialog.getText(self, "Note", "Your note on this gene:", text=old)
        if accepted:
            notes = {**self.document.project.gene_notes, gene: note}
            self.document.change(f"Note on {gene}", gene_notes=notes)

    def build(self, result: Any) -> Table:
        return result.notes(self.document.result(SHAPE), self.extras())
