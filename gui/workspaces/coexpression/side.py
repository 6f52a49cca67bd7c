"""The curve's settings, how much the result depends on them, and the pair's shuffles."""

from analysis.steps.coexpression import CHOICE_MAP, PAIR, PAIR_TEST
from gui.document import Document
from gui.figures.choice_map import ChoiceMapFigure, MapView
from gui.figures.shuffles import ShufflesFigure
from gui.widgets.basic import STRETCH, column, holding, label, prose
from gui.widgets.panel import Panel, commit_on_release
from gui.widgets.settings_form import SettingsForm
from gui.workspaces.coexpression.dragging import RESHAPE, preview_curve


class CurveSide(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.form = SettingsForm(document, "curve")
        self.map = ChoiceMapFigure(document.theme)
        self.map.dragged.connect(lambda m, k: preview_curve(document, interval=m, order=k))
        commit_on_release(document, self.map, RESHAPE)
        self.shuffles = ShufflesFigure(document.theme)
        hint = prose("Drag across the map to set both.")
        self._choices = holding(
            column(label("Does it depend on M and k?", "heading"), self.map, hint, spacing=3)
        )
        self._chance = holding(
            column(label("Could it be chance?", "heading"), self.shuffles, spacing=3)
        )
        self.setLayout(column(self.form, self._choices, self._chance, STRETCH))

    def refresh(self) -> None:
        document = self.document
        project = self.document.project
        for name in ("interval", "order"):
            self.form.rows.setRowVisible(self.form.fields[name], not project.curve.fitted)
        fit = document.result(PAIR)
        choices = document.result(CHOICE_MAP) if fit and not project.curve.fitted else None
        tests = document.result(PAIR_TEST) if fit else None
        if fit and choices:
            used = tuple((group.interval, group.order) for group in fit.groups)
            self.map.show_result(MapView(choices, used, project.drawn_colour), document.theme)
        if tests:
            self.shuffles.show_result((tests, project.drawn_colour), document.theme)
        self._choices.setVisible(bool(fit and self.map.result and not project.curve.fitted))
        self._chance.setVisible(bool(fit and self.shuffles.result))
        # They keep their place while new ones are computed, but fade.
        self.map.set_stale(choices is None)
        self.shuffles.set_stale(tests is None)
