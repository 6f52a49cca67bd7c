"""Beside the picture: what the pair shows and how far that holds, and the method."""

from functools import partial

from analysis.steps.coexpression import CHOICE_MAP, CURVES, PAIR_TEST
from gui.document import Document
from gui.figures.choice_map import ChoiceMapFigure, MapView
from gui.figures.shuffles import ShufflesFigure
from gui.widgets.basic import STRETCH, Notice, button, column, holding, label, prose, row
from gui.widgets.glossary import glossary
from gui.widgets.panel import Panel, commit_on_release
from gui.widgets.settings_form import SettingsForm
from gui.workspaces.coexpression.dragging import RESHAPE, preview_curve
from models.results import wording

TERMS = {
    "CoD": f"The coefficient of determination. {wording.COD_HELP}.",
    "Fitted CoD": "That of the best of a line, a parabola and a spline, fitted to all samples.",
    "CoD-B": "That of the published spline, which a few samples steer: its control points.",
    "M and k": "Every M-th sample is a control point, and k of them shape each stretch of the "
    "spline. A greater M or k makes it smoother.",
    "R²": f"{wording.R2_HELP}.",
    "Robust": f"{wording.ROBUST_HELP}.",
    "P": "The chance of so strong a result if there were nothing to find.",
    "FDR": f"The false discovery rate. {wording.FDR_HELP}.",
    "Mismatched": "The list's own genes, paired at random. If they give as many finds, those come "
    "from what all genes share, such as the mix of cells, and not from the pairs.",
    "Gained, lost, reversed, reshaped": f"{wording.CHANGE_HELP}.",
}


class CurveSide(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.finding = Notice("info")
        self.form = SettingsForm(document, "curve", "interval", "order")
        self.map = ChoiceMapFigure(document.theme)
        self.map.dragged.connect(lambda m, k: preview_curve(document, interval=m, order=k))
        commit_on_release(document, self.map, RESHAPE)
        self.shuffles = ShufflesFigure(document.theme)
        title = label("The published spline (CoD-B)", "heading")
        hint = prose(
            "Every M-th sample steers it, and k smooths it. Drag across the map to set both."
        )
        self._chance = holding(
            column(label("Could it be chance?", "heading"), self.shuffles, spacing=3)
        )
        self.setLayout(
            column(
                self.finding,
                glossary(TERMS),
                self._chance,
                title,
                hint,
                self.form,
                self.map,
                STRETCH,
                spacing=4,
            )
        )

    def refresh(self) -> None:
        document = self.document
        project = document.project
        curves = document.result(CURVES)
        choices = document.result(CHOICE_MAP) if curves else None
        tests = document.result(PAIR_TEST) if curves else None
        if curves or document.error(CURVES):
            self.finding.say(curves.finding if curves else "")
        if curves and choices:
            used = tuple((group.interval, group.order) for group in curves.spline.groups)
            self.map.show_result(MapView(choices, used, project.drawn_colour), document.theme)
        if tests:
            self.shuffles.show_result((tests, project.drawn_colour), document.theme)
        self.map.setVisible(bool(curves and self.map.result))
        self._chance.setVisible(bool(curves and self.shuffles.result))
        # They keep their place while new ones are computed, but fade.
        self.map.set_stale(choices is None)
        self.shuffles.set_stale(tests is None)


class MethodSide(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.published = button(
            "As published",
            partial(self._preset, True),
            help="CoD-B, each pair's own P, and scans by the CoD alone",
        )
        self.curve = SettingsForm(document, "curve", "method", "tail")
        self.calling = SettingsForm(document, "calling", "rule", "min_r2", "min_difference")
        self.scan = SettingsForm(document, "scan", "rule", "top")
        self.setLayout(
            column(
                row(self.published, button("Defaults", partial(self._preset, False))),
                self.curve,
                label("The screen", "heading"),
                self.calling,
                label("The scans", "heading"),
                self.scan,
                glossary(TERMS),
                STRETCH,
            )
        )

    def _preset(self, published: bool) -> None:
        self.document.edit("Choose a preset", self.document.project.with_pairs_preset(published))

    def refresh(self) -> None:
        project = self.document.project
        by_cods = not project.calling.by.compares_curves
        for form, name, shown in (
            (self.curve, "tail", project.curve.fitted),
            (self.calling, "min_r2", by_cods),
            (self.calling, "min_difference", by_cods),
            (self.scan, "rule", project.curve.fitted),
        ):
            form.rows.setRowVisible(form.fields[name], shown)
