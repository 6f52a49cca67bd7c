"""How the pathway's nodes match the data, with the one-step remedies."""

from dataclasses import replace

from analysis.pathway import fitting
from analysis.steps.data import PREPARE
from analysis.steps.pathway import STATES
from gui.document import Document
from gui.widgets.basic import button, prose, row, tip
from gui.widgets.panel import Panel
from gui.workspaces.pathway.commands import directed_both_ways, edit_pathway
from models.errors import count, name_list
from models.pathway import Pathway


class FitBar(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.text = prose()
        self.bypass = button(
            "Bypass the unmeasured", self._bypass, "primary", "A → X → B becomes A → B"
        )
        self.direct = button(
            "Use undirected both ways",
            lambda: edit_pathway(document, "Direct the edges", directed_both_ways),
            help="The simulation ignores edges without a direction. "
            "To direct one, select it and press A, I or R",
        )
        self.prune = button(
            "Drop the unconnected",
            lambda: edit_pathway(
                document, "Drop unconnected genes", lambda p: p.without(p.unconnected)
            ),
        )
        self.dismiss = button(
            "OK",
            lambda: edit_pathway(document, "Dismiss the notes", lambda p: replace(p, notes=())),
        )
        layout = row(self.text, self.bypass, self.direct, self.prune, self.dismiss)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def _bypass(self) -> None:
        if data := self.document.result(PREPARE):

            def change(pathway: Pathway) -> Pathway:
                pathway = fitting.matched(pathway, data)
                return fitting.bypassed(pathway, set(pathway.genes).difference(data.genes))

            edit_pathway(self.document, "Bypass unmeasured genes", change)

    def refresh(self) -> None:
        pathway = self.document.project.pathway
        states = self.document.result(STATES)
        self.setEnabled(states is not None or not self.document.project.dataset)
        if not self.isEnabled():  # it keeps its place while the genes are matched again
            return
        lacking = (
            [g for g, found in zip(states.genes, states.measured, strict=True) if not found]
            if states
            else []
        )
        several = sum(bool(node.options) and node.gene not in lacking for node in pathway.nodes)
        loose = sum(not edge.directed for edge in pathway.edges)
        facts = []
        if lacking:
            matched = len(pathway.nodes) - len(lacking)
            facts.append(f"{matched:,} of {count(len(pathway.nodes), 'node')} matched.")
            facts.append(f"Not in the data: {name_list(lacking, 4)}.")
        if several:
            facts.append(f"{several:,} stand for several genes: right-click to choose.")
        if loose:
            facts.append(f"{count(loose, 'edge')} without a direction, not simulated.")
        if any(edge.suggested for edge in pathway.edges):
            facts.append("Dash-dotted arrows are suggested by the data.")
        facts += pathway.notes
        hint = "Double-click to add a gene. Drag one gene onto another to connect them. Right-click for more."
        self.text.setText(" ".join(facts) or hint)
        self.text.setToolTip(tip(", ".join(lacking)))
        self.bypass.setVisible(bool(lacking))
        self.direct.setVisible(bool(loose) and not lacking)
        self.prune.setVisible(
            bool(pathway.notes and pathway.edges and pathway.unconnected) and not lacking
        )
        self.dismiss.setVisible(bool(pathway.notes) and not lacking)
