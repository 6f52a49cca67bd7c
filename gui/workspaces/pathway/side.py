"""The verdict on the pathway, the simulation's settings, and what a run will cost."""

from dataclasses import replace

from analysis.steps.pathway import COST, RANKING, SUPPORT
from gui.document import Document
from gui.widgets.basic import STRETCH, Notice, button, column, label, prose
from gui.widgets.panel import Panel
from gui.widgets.progress import RunBar, duration
from gui.widgets.settings_form import SettingsForm
from models.errors import TooManyPushes, name_list
from models.scores import SCORES


class SimulationSide(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.bar = RunBar(document, RANKING, "Run")
        self.verdict = prose(role="info")
        self.cost = prose()
        self.limits = prose()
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
        document = self.document
        pathway = self.document.project.pathway
        support = document.result(SUPPORT)
        cost = document.result(COST)
        problem = document.problem(COST)
        self.verdict.setText(
            support.verdict(pathway)
            if support
            else "How well the data fits the pathway appears here."
        )
        self.bar.needs(problem)
        slow = bool(cost and (cost.seconds > 60 or not cost.exact))
        if cost:
            self.cost.setText(
                f"{SCORES[cost.score].title} of {cost.interventions:,} interventions each way, "
                f"{'exact' if cost.exact else 'sampled, with standard errors'}: about "
                f"{duration(cost.seconds)} and {cost.megabytes:,.0f} MB."
            )
        else:
            self.cost.setText("" if problem else "Estimating the run…")
        offer = "For a quicker or an exact result, push fewer genes, take fewer steps, or choose markers."
        self.notice.say(problem, cost.reason if cost else "", offer if slow else "")
        self.fewer.setVisible(
            (slow or isinstance(document.error(COST), TooManyPushes))
            and document.project.simulation.max_genes > 1
        )
        limited = sorted({gene for gene, _ in pathway.barred})
        facts = []
        if pathway.markers:
            facts.append(f"Markers: {name_list(pathway.markers)}.")
        if limited:
            facts.append(f"Pushes limited for {name_list(limited)}.")
        self.limits.setText(
            " ".join(facts)
            or "Right-click genes to make them markers of the target, or to limit their pushes."
        )
