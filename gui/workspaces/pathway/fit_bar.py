"""What keeps the pathway from being simulated, with the one-step remedies. Else it takes no room."""

from dataclasses import replace

from analysis.library.changes import Changes
from analysis.pathway import fitting
from analysis.steps.data import PREPARE
from analysis.steps.pathway import STATES
from gui.document import Document
from gui.widgets.basic import button, holding, prose, row, tip
from gui.widgets.panel import Panel
from gui.workspaces.pathway.commands import Commands, directed_both_ways, edit_pathway
from models.errors import count, name_list
from models.pathway import CIRCULAR, SOURCES, Pathway
from models.samples import Grouping

FEW_STRAYS = 2  # so many unconnected genes may just have been added


def _dismissed(pathway: Pathway) -> Pathway:
    return replace(
        pathway, notes=tuple(note for note in pathway.notes if note in (SOURCES, CIRCULAR))
    )


class FitBar(Panel):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__(document)
        self._commands = commands
        self._chosen_for: dict[object, Grouping | None] = {}  # by the pathway's identity
        self.text = prose()
        self.ready = button(
            "Make it ready",
            commands.make_ready,
            "primary",
            "Bypass what the data lacks, drop what no arrow joins, and lay the rest out",
        )
        self.bypass = button("Only bypass", self._bypass, help="A → X → B becomes A → B")
        self.direct = button(
            "Use undirected both ways",
            lambda: edit_pathway(document, "Direct the edges", directed_both_ways),
            help="The simulation ignores edges without a direction. "
            "To direct one, select it and press A, I or R",
        )
        self.choose = button("Choose again", self._choose_again, "primary")
        self.dismiss = button("Leave it", self._dismiss)
        line = row(self.text, self.ready, self.bypass, self.direct, self.choose, self.dismiss)
        line.setStretch(0, 1)
        self._line = holding(line)
        self.setLayout(row(self._line))

    def forget(self) -> None:
        self._chosen_for.clear()

    def _bypass(self) -> None:
        if data := self.document.result(PREPARE):

            def change(pathway: Pathway) -> Pathway:
                pathway = fitting.matched(pathway, data)
                return fitting.bypassed(pathway, set(pathway.genes).difference(data.genes))

            edit_pathway(self.document, "Bypass unmeasured genes", change)

    def _settle_choice(self) -> None:
        project = self.document.project
        self._chosen_for[project.pathway.identity] = project.grouping
        self.refresh()

    def _choose_again(self) -> None:
        self._settle_choice()
        self._commands.choose_again()

    def _dismiss(self) -> None:
        if self.choose.isVisible():
            self._settle_choice()
        else:
            edit_pathway(self.document, "Dismiss the notes", _dismissed)

    def _outdated_families(self) -> int:
        """Only after the comparison has changed, since the user may have chosen their genes."""
        project = self.document.project
        pathway = project.pathway
        same = self._chosen_for.setdefault(pathway.identity, project.grouping) == project.grouping
        if same or not any(node.options for node in pathway.nodes):
            return 0
        data, changes = self.document.result(PREPARE), Changes.of(self.document)
        if not (data and changes):
            return 0
        return len(fitting.better_members(pathway, data, changes.preference))

    def refresh(self) -> None:
        pathway = self.document.project.pathway
        states = self.document.result(STATES)
        self.setEnabled(states is not None or not self.document.project.dataset)
        if not self.isEnabled():  # it keeps its place while the genes are matched again
            return
        found = zip(states.genes, states.measured, strict=True) if states else ()
        lacking = [gene for gene, measured in found if not measured]
        loose = sum(not edge.directed for edge in pathway.edges)
        is_new = pathway.notes != _dismissed(pathway).notes
        strays = len(pathway.unconnected) if is_new and pathway.edges else 0
        untidy = strays > FEW_STRAYS
        outdated = self._outdated_families()
        facts = []
        if lacking:
            facts.append(f"Not in the data: {name_list(lacking, 3)}.")
        if untidy:
            facts.append(f"{strays:,} unconnected.")
        if loose:
            facts.append(f"{count(loose, 'edge')} without a direction, not simulated.")
        if any(edge.suggested for edge in pathway.edges):
            facts.append("Dash-dotted arrows are suggested by the data.")
        if outdated:
            families = count(outdated, "family has", "families have")
            facts.append(f"In this comparison, {families} a more informative gene.")
        self._line.setVisible(bool(facts))
        self.text.setText(" ".join(facts))
        self.text.setToolTip(tip(", ".join(lacking)))
        has_arrows = loose < len(pathway.edges)
        self.ready.setVisible(bool(states and has_arrows and (lacking or untidy or loose)))
        self.bypass.setVisible(bool(lacking))
        self.direct.setVisible(bool(loose))
        self.choose.setVisible(bool(outdated))
        self.dismiss.setVisible(bool(outdated or (untidy and not lacking)))
