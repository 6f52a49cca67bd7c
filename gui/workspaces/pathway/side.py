"""The verdict on the pathway, the simulation's settings, and what a run will cost."""

from dataclasses import replace

from analysis.steps.pathway import COST, RANKING, SUPPORT
from gui.document import Document
from gui.widgets.basic import STRETCH, Notice, button, column, prose, tip
from gui.widgets.glossary import RELABELLINGS, glossary
from gui.widgets.panel import Panel, folded
from gui.widgets.progress import RunBar
from gui.widgets.settings_form import SettingsForm
from models.errors import TooManyPushes, duration, name_list
from models.settings import LevelSettings

TERMS = {
    "Push": "To hold a gene low or high, as a drug or a knock-down would, while the model runs.",
    "Level": "Each gene is low, average or high. A card shows its level in each group.",
    "Of the way": "How much of the pathway's difference between the groups a push undoes in the "
    "model. Genes count by the evidence that they differ.",
    "Downstream": "The part of that which comes through other genes than the pushed ones.",
    "Level by footprint": "The gene's level is read from the genes that it is known to move, and "
    "not from its own mRNA alone.",
    "Table by signs": "A gene's table says how it follows its regulators. This one rests on the "
    "drawn arrows more than on your samples.",
    "Relabellings": RELABELLINGS,
    "Marker": "With markers, only those genes make up the state to reach.",
}


class SimulationSide(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.bar = RunBar(document, RANKING, "Run")
        self.verdict = prose(role="info")
        self.cost = prose()
        self.limits = prose()
        self.notice = Notice()
        self.fewer = button("Push fewer genes at once", self._push_fewer)
        self.form = SettingsForm(document, "simulation", "max_genes", "allowed", "search")
        self.more = SettingsForm(document, "simulation", "score", "steps", "perturbation")
        self.preset = button("", self._switch)
        levels = SettingsForm(document, "levels", "threshold", "baseline", "smoothing")
        self.setLayout(
            column(
                self.verdict,
                self.form,
                self.bar,
                self.cost,
                self.notice,
                self.fewer,
                self.limits,
                self.preset,
                folded("More settings", column(self.more, levels)),
                glossary(TERMS),
                STRETCH,
                spacing=5,
            )
        )

    def _switch(self) -> None:
        project = self.document.project
        other = project.with_pathway_preset(not project.published_pathway)
        self.document.edit("Switch the pathway model", replace(other, pushes=()))

    def _push_fewer(self) -> None:
        settings = self.document.project.simulation
        self.document.change(
            "Push fewer genes", simulation=replace(settings, max_genes=settings.max_genes - 1)
        )

    def refresh(self) -> None:
        document = self.document
        pathway = self.document.project.pathway
        published = document.project.published_pathway
        self.preset.setText("Back to the default model" if published else "As published")
        self.preset.setToolTip(tip(LevelSettings.specs()["model"].help))
        support = document.result(SUPPORT)
        cost = document.result(COST)
        problem = document.problem(COST)
        self.verdict.setText(
            support.verdict(pathway, published)
            if support and pathway.nodes
            else "How well the data fits the pathway appears here."
        )
        self.bar.needs(problem)
        slow = bool(cost and (cost.seconds > 60 or (published and not cost.exact)))
        if cost:
            self.cost.setText(
                f"{cost.summary}. Both ways take about {duration(cost.seconds)} and {cost.megabytes:,.0f} MB."
            )
        else:
            self.cost.setText("" if problem else "Estimating the run…")
        offer = "For a quicker or an exact result, push fewer genes, take fewer steps, or choose markers."
        self.notice.say(
            problem if pathway.nodes else "", cost.reason if cost else "", offer if slow else ""
        )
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
