"""Asks what a file's numbers are, where they cannot tell."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from analysis.preparation.proposal import fitting_scales
from gui.document import Document
from gui.figures.scale import ScaleFigure
from gui.widgets.basic import STRETCH, card, column, label, prose, row
from models.scales import SCALES, ScaleUnknown


class ScaleQuestion(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._index = 0
        self.doubt = prose(role="")
        self.figure = ScaleFigure(document.theme)
        self.answers: dict[str, QPushButton] = {}
        self._offers = row(STRETCH, spacing=10)
        layout = column(
            label("What are these numbers?", "title"),
            self.doubt,
            self._offers,
            self.figure,
            margin=8,
        )
        layout.setStretchFactor(self.figure, 1)
        self.setLayout(layout)

    def _answer(self, scale: str) -> None:
        dataset = self._document.project.data
        recipe = replace(dataset.inputs[self._index].recipe, scale=scale)
        self._document.change("Set Scale", dataset=dataset.with_input(self._index, recipe=recipe))

    def _offer(self, names: tuple[str, ...]) -> None:
        for old in self.answers.values():
            old.hide()
            old.deleteLater()
        self.answers = {}
        for place, name in enumerate(names):
            scale = SCALES[name]
            answer = card(scale.answer, scale.meaning, partial(self._answer, name), height=84)
            self._offers.insertWidget(place, answer)
            self.answers[name] = answer

    def ask(self, question: ScaleUnknown) -> None:
        inputs = self._document.project.data.inputs
        self._index = next(
            i for i, item in enumerate(inputs) if len(fitting_scales(item).scales) > 1
        )
        self.doubt.setText(f"{question.doubt} Every result depends on the answer.")
        if tuple(self.answers) != question.scales:
            self._offer(question.scales)
        self.figure.show_result(inputs[self._index].source.profile, self._document.theme)
