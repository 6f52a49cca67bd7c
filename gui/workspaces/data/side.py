"""What was read, the groups, and each step of the preparation with its counts."""

from collections.abc import Callable
from typing import Any

from analysis.steps.data import PREPARE
from gui.document import Document
from gui.files import Files
from gui.widgets.basic import (
    STRETCH,
    Notice,
    button,
    choice,
    column,
    fill,
    holding,
    label,
    prose,
    row,
)
from gui.widgets.panel import Panel
from gui.widgets.settings_form import SettingsForm
from gui.workspaces.data.groups import GroupChooser
from models.expression import Choices, Input
from models.recipe import Recipe


class RecipeForm(SettingsForm):
    """Edits the recipe of whichever input is shown."""

    def __init__(self, document: Document, shown: Callable[[], int], *names: str) -> None:
        self._shown = shown
        super().__init__(document, "", *names)

    @property
    def _settings(self) -> Recipe:
        dataset = self.document.project.dataset
        return dataset.inputs[self._shown()].recipe if dataset else Recipe()

    def _store(self, label: str, settings: Any) -> None:
        self.document.change(
            label, dataset=self.document.project.data.with_input(self._shown(), recipe=settings)
        )


class DataSide(Panel):
    def __init__(self, document: Document, files: Files) -> None:
        super().__init__(document)
        self._files = files
        self.inputs = choice(
            lambda _: document.changed.emit(), help="The data set whose steps are shown"
        )
        self.parts = choice(self._choose_part, help="The sheet or platform to read")
        self.name = prose(role="heading")
        self.summary = prose()
        self.result = prose(role="info")
        self.warnings = Notice()
        self.groups = GroupChooser(document, files)
        self.forms = {name: RecipeForm(document, self._index, name) for name in Recipe.specs()}
        self.scaling = prose()
        self.gaps = prose()
        self.naming = prose()
        self.remove = button("Remove this data set", self._remove)
        self.turn = button(
            "Swap rows and columns", self._turn, help="Use this if genes were taken for samples"
        )
        platform = button(
            "Platform file…", files.ask_platform, help="A table of probes and gene symbols"
        )
        more = button(
            "Add a data set…", files.ask_more_data, help="Join a second study on the shared genes"
        )
        self.content = holding(
            column(
                *(self.inputs, self.name, self.parts, self.summary, self.result, self.warnings),
                *(label("Groups", "heading"), self.groups, label("Preparation", "heading")),
                *(self.forms["scale"], self.forms["min_count"], self.scaling),
                *(self.forms["most_missing"], self.gaps),
                *(self.forms["species"], self.forms["names"], self.naming),
                *(row(platform, more), self.turn, self.remove),
                spacing=5,
            )
        )
        self.waiting = prose()
        self.setLayout(column(self.waiting, self.content, STRETCH))

    def _index(self) -> int:
        return min(max(self.inputs.currentIndex(), 0), len(self.document.project.data.inputs) - 1)

    def _input(self) -> Input:
        return self.document.project.data.inputs[self._index()]

    def _choose_part(self, index: int) -> None:
        self._files.read_again(self._index(), Choices(self._input().source.parts[index]))

    def _turn(self) -> None:
        source = self._input().source
        self._files.read_again(self._index(), Choices(source.part, not source.samples_in_rows))

    def _remove(self) -> None:
        self.document.edit("Remove a data set", self.document.project.without_input(self._index()))
        self.document.pick(frozenset())  # the names may now be other samples'

    def refresh(self) -> None:
        dataset = self.document.project.dataset
        self.content.setVisible(dataset is not None)
        self.waiting.setVisible(dataset is None)
        if dataset is None:
            self.waiting.setText("No expression values yet.")
            return
        source = self._input().source
        several = len(dataset.inputs) > 1
        fill(self.inputs, [item.source.name for item in dataset.inputs], self._index())
        fill(
            self.parts,
            source.parts,
            source.parts.index(source.part) if source.part in source.parts else -1,
        )
        self.name.setText(source.name)
        self.summary.setText(" ".join(filter(None, (source.summary, *source.notes, source.credit))))
        data = self.document.result(PREPARE)
        step = data.steps[self._index()] if data else None
        self.scaling.setText(step.scaling if step else "")
        self.gaps.setText(step.gaps if step else "")
        self.naming.setText(step.naming if step else "")
        self.warnings.say(self.document.problem(PREPARE), *(step.warnings if step else ()))
        self.result.setText(
            f"Analysed: {data.shape}. {data.joining}".strip() if data else "Not prepared yet."
        )
        for widget, shown in (
            (self.inputs, several),
            (self.remove, several),
            (self.name, not several),
            (self.parts, len(source.parts) > 1),
            (self.turn, source.kind in ("Table", "Excel workbook")),
            (
                self.forms["min_count"],
                step.scale == "counts" if step else bool(self.document.problem(PREPARE)),
            ),
        ):
            widget.setVisible(shown)
