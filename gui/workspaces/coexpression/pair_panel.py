"""The choice of a pair, and its curve in each group."""

from analysis.steps.coexpression import CURVES, PAIR_TEST, SCREEN
from analysis.steps.data import PREPARE
from gui.document import Document
from gui.figures.pair import PairFigure, PairView
from gui.widgets.basic import STRETCH, button, choice, column, fill, label, row
from gui.widgets.figure_button import figure_button
from gui.widgets.gene_field import GeneField
from gui.widgets.panel import Panel, Prompted, commit_on_release
from gui.widgets.pin import PinButton
from gui.workspaces.coexpression.dragging import RESHAPE, preview_curve

PANELS = {"two": "The two groups", "every": "Every group", "both": "Both together"}


class PairPanel(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.fields = GeneField(), GeneField()
        for side, field in enumerate(self.fields):
            field.setMaximumWidth(150)
            field.chosen.connect(lambda gene, side=side: self._choose(side, gene))
        self.figure = PairFigure(document.theme)
        self.figure.interval_dragged.connect(lambda m: preview_curve(document, interval=m))
        self.figure.order_dragged.connect(lambda k: preview_curve(document, order=k))
        commit_on_release(document, self.figure, RESHAPE)
        self.stack = Prompted(self.figure)
        swap = button(
            "Swap",
            lambda: document.look_at(pair=document.project.pair[::-1]),
            help="Exchange predictor and target",
        )
        self.panels = choice(
            lambda i: document.look_at(panels=list(PANELS)[i]), list(PANELS.values())
        )
        send = button(
            "To pathway",
            lambda: document.send_to_pathway([field.text() for field in self.fields]),
            help="Add both genes to the pathway",
        )
        self.save = figure_button(document, lambda: self.figure, "coexpression")
        self.pin = PinButton(document, "pairs", self._pair_in_view)
        tools = row(
            label("Predictor"),
            self.fields[0],
            label("  Target"),
            self.fields[1],
            swap,
            self.panels,
            STRETCH,
            self.pin,
            send,
            self.save,
        )
        self.setLayout(column(tools, self.stack, margin=6))

    def _pair_in_view(self) -> tuple[str, str] | None:
        curves = self.document.result(CURVES)
        return (curves.spline.predictor, curves.spline.target) if curves else None

    def _choose(self, side: int, gene: str) -> None:
        pair = list(self.document.project.pair)
        pair[side] = gene
        self.document.look_at(pair=tuple(pair))

    def refresh(self) -> None:
        document = self.document
        data = document.result(PREPARE)
        curves = document.result(CURVES)
        fit = curves.spline if curves else None
        names = (fit.predictor, fit.target) if fit else document.project.pair
        for field, name in zip(self.fields, names, strict=True):
            field.data = data
            field.show_gene(name)
        fill(self.panels, list(PANELS.values()), list(PANELS).index(document.project.panels))
        self.panels.setVisible(document.project.grouping is not None)
        self.save.setEnabled(fit is not None)
        if data and not any(document.project.pair):
            invitation = "Type a predictor and a target, or run the screen below to find a pair."
            self.stack.prompt(document.problem(SCREEN) or invitation)
            return
        if curves is None:
            self.stack.prompt(document.problem(CURVES) or "Fitting the curve…")
            return
        view = PairView(curves, document.result(PAIR_TEST), document.project.drawn_colour)
        self.figure.show_result(view, document.theme)
        self.stack.reveal()
