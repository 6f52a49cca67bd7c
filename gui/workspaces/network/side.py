"""The funnel, and the settings that choose genes and edges."""

from dataclasses import replace
from functools import partial

from analysis.steps.network import NETWORK, SELECTION
from gui.document import Document
from gui.figures.edge_scores import CutoffFigure
from gui.files import Files
from gui.widgets.basic import (
    STRETCH,
    ask_lines,
    button,
    column,
    holding,
    prose,
    row,
    tabs,
)
from gui.widgets.glossary import FDR, glossary
from gui.widgets.panel import Panel, commit_on_release, folded
from gui.widgets.settings_form import SettingsForm
from models.errors import count
from models.formats.cells import names_in
from models.results.network import HUB_HELP

LISTS = {"gene_list": "Gene list", "regulators": "Regulator list"}
TERMS = {
    "Edge": "Two genes that rise and fall together, or against each other. It need not be a direct "
    "effect of one on the other.",
    "Hub": f"{HUB_HELP}.",
    "Module": "A cluster of genes with many edges among them. It is named by the gene set that it "
    "is richest in, if one fits.",
    "Hidden factor": "Something that moves thousands of genes at once, such as sample quality or "
    "the mix of cells.",
    "FDR": FDR,
}


class NetworkSide(Panel):
    def __init__(self, document: Document, files: Files) -> None:
        super().__init__(document)
        self.funnel = prose(role="info")
        self.published = button(
            "As published",
            partial(self._preset, True),
            help="Welch's P ≤ 0.001, five-fold, |r| ≥ 0.85 over both groups",
        )
        self.lists = {
            name: button(title, partial(self._ask_list, name)) for name, title in LISTS.items()
        }
        self.histogram = CutoffFigure(document.theme)
        self.histogram.setFixedHeight(130)
        self.histogram.dragged.connect(self._drag)
        commit_on_release(document, self.histogram, "Move the cutoff")
        self.genes = SettingsForm(document, "genes", "test", "adjust", "alpha", "fold", "most")
        self.edges = SettingsForm(document, "edges", "method", "hidden_factors")
        self.sources = SettingsForm(document, "edges", "sources")
        more = column(SettingsForm(document, "edges", "edges_in", "failed_samples"))
        self.pages = tabs(
            {
                "Edges": holding(
                    column(
                        self.edges,
                        self.sources,
                        self.lists["regulators"],
                        self.histogram,
                        SettingsForm(document, "cut"),
                        folded("More settings", more),
                        glossary(TERMS),
                        STRETCH,
                    )
                ),
                "Genes": holding(
                    column(
                        self.genes,
                        SettingsForm(document, "edges", "balance"),
                        self.lists["gene_list"],
                        STRETCH,
                    )
                ),
            }
        )
        self.setLayout(
            column(
                self.funnel,
                row(self.published, button("Defaults", partial(self._preset, False))),
                self.pages,
                STRETCH,
            )
        )

    def _preset(self, published: bool) -> None:
        self.document.edit("Choose a preset", self.document.project.with_network_preset(published))

    def _ask_list(self, name: str) -> None:
        had = getattr(self.document.project, name)
        names = () if had else names_in(ask_lines(self, LISTS[name], "Paste the gene names."))
        self.document.change(f"Set the {LISTS[name].lower()}", **{name: names})

    def _drag(self, cutoff: float) -> None:
        self.document.preview(
            replace(
                self.document.project,
                cut=replace(self.document.project.cut, cutoff=round(cutoff, 4), top=0),
            )
        )

    def refresh(self) -> None:
        document = self.document
        project = self.document.project
        network = document.result(NETWORK)
        steps = network or document.result(SELECTION)
        self.funnel.setText(
            "\n↓ ".join(steps.funnel)
            if steps
            else "How many genes and edges pass each step appears here."
        )
        for name, control in self.lists.items():
            had = getattr(project, name)
            control.setText(
                f"Drop the list of {count(len(had), 'gene')}" if had else f"{LISTS[name]}…"
            )
        self.lists["regulators"].setVisible(project.edges.scorer.directed)
        self.sources.setVisible(project.edges.scorer.directed and not project.regulators)
        self.histogram.set_stale(network is None)
        if network:
            self.histogram.show_result(network, document.theme)
