"""The verdict on the pathway, the simulation's settings, and what a run will cost."""

from dataclasses import replace

from analysis.steps import COST, RANKING, SUPPORT
from gui.document import Document
from gui.widgets.basic import STRETCH, Notice, button, column, label, prose
from gui.widgets.panel import Panel
from gui.widgets.progress import RunBar, duration
from gui.widgets.settings_form import SettingsForm
from models.errors import name_list


class SimulationSide(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.bar = RunBar(document, RANKING, "Run")
        self.verdict, self.cost, self.limits = prose(role="info"), prose(), prose()
        self.notice = Notice()
        self.fewer = button("Push fewer genes at once", self._push_fewer)
        self.form = SettingsForm(document, "simulation")
        self.setLayout(
            column(
                *(
                    self.verdict,
                    self.form,
                    self.bar,
                    self.cost,
                    self.notice,
                    self.fewer,
                    self.limits,
                ),
                *(label("Levels and tables", "heading"), SettingsForm(document, "levels"), STRETCH),
                spacing=5,
            )
        )

    def _push_fewer(self) -> None:
        settings = self.document.project.simulation
        self.document.change(
            "Push fewer genes", simulation=replace(settings, max_genes=settings.max_genes - 1)
        )

    def refresh(self) -> None:
        document, pathway = self.document, self.document.project.pathway
        support, cost, problem = (
            document.result(SUPPORT),
            document.result(COST),
            document.problem(COST),
        )
        self.verdict.setText(
            support.verdict(pathway)
            if support
            else "How well the data fits the pathway appears here."
        )
        self.bar.needs(problem)
        slow = bool(cost and (cost.seconds > 60 or not cost.exact))
        if cost:
            self.cost.setText(
                f"{cost.score.capitalize()} of {cost.interventions:,} interventions each way, "
                f"{'exact' if cost.exact else 'sampled, with standard errors'}: about "
                f"{duration(cost.seconds)} and {cost.megabytes:,.0f} MB."
            )
        else:
            self.cost.setText("" if problem else "Estimating the run…")
        offer = "For a quicker or an exact result, push fewer genes, take fewer steps, or choose markers."
        self.notice.say(problem, cost.reason if cost else "", offer * slow)
        self.fewer.setVisible(
            (slow or "fewer genes" in problem) and document.project.simulation.max_genes > 1
        )
        limited = sorted({gene for gene, _ in pathway.barred})
        facts = (
            f"Markers: {name_list(pathway.markers)}." * bool(pathway.markers),
            f"Pushes limited for {name_list(limited)}." * bool(limited),
        )
        self.limits.setText(
            " ".join(facts).strip()
            or "Right-click genes to make them markers of the target, or to limit their pushes."
        )
