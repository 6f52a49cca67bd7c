"""What was read, the groups, and each step of the preparation with its counts."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt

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
from gui.workspaces.data.columns import ColumnsDialog
from gui.workspaces.data.groups import GroupChooser
from models.errors import sentences
from models.expression import Choices, Input, Preparation
from models.recipe import Recipe
from models.scales import ScaleUnknown

# The settings that are one click away, each with the scales that it bears on; none means all.
RARE = {
    "offset": ("take-log",),
    "min_count": ("counts",),
    "gene_filter": ("counts",),
    "zeros": ("take-log", "log2", "log10", "ln", "ct"),
    "most_missing": (),
    "controls": (),
}
NOT_PREPARED = Preparation(scale="", scaling="", gaps="", naming="", warnings=())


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
        self.parts = choice(self._choose_part, help="The sheet, platform or file to read")
        self.measures = choice(self._choose_measure, help="Which of each sample's columns to read")
        self.name = prose(role="heading")
        self.summary = prose()
        self.result = prose(role="info")
        self.warnings = Notice()
        self.groups = GroupChooser(document, files)
        self.forms = {name: RecipeForm(document, self._index, name) for name in Recipe.specs()}
        self.scaling = prose()
        self.normalising = prose()
        self.gaps = prose()
        self.naming = prose()
        self.remove = button("Remove this data set", self._remove)
        self.columns = button(
            "Columns…", self._edit_columns, help="See and change what each column was taken for"
        )
        self.turn = button(
            "Swap rows and columns", self._turn, help="Use this if genes were taken for samples"
        )
        self.more = button("More settings", self.refresh, "link")
        self.more.setCheckable(True)
        platform = button(
            "Platform file…", files.ask_platform, help="A table of probes and gene symbols"
        )
        add = button(
            "Add a data set…", files.ask_more_data, help="Join a second study on the shared genes"
        )
        read = (self.inputs, self.name, self.parts, self.measures, self.summary)
        self.content = holding(
            column(
                *(*read, row(self.columns, self.turn), self.result, self.warnings),
                *(label("Groups", "heading"), self.groups, label("Preparation", "heading")),
                *(self.forms["scale"], self.scaling, self.gaps),
                *(self.forms["normalise"], self.normalising),
                *(self.forms["species"], self.forms["names"], self.naming),
                row(self.more, STRETCH),
                *(self.forms[name] for name in RARE),
                *(row(platform, add), self.remove),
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

    def _choose_measure(self, index: int) -> None:
        source = self._input().source
        choices = replace(source.choices, measure=source.measures[index], roles={})
        self._files.read_again(self._index(), choices)

    def _turn(self) -> None:
        source = self._input().source
        self._files.read_again(self._index(), Choices(source.part, not source.samples_in_rows))

    def _edit_columns(self) -> None:
        index = self._index()
        source = self._input().source
        dialog = ColumnsDialog(source, self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def apply() -> None:
            dataset = self.document.project.dataset
            still_open = dataset and source in (item.source for item in dataset.inputs[index:][:1])
            if still_open and dialog.choices != source.choices:
                self._files.read_again(index, dialog.choices)

        dialog.accepted.connect(apply)
        dialog.open()

    def _remove(self) -> None:
        self.document.edit("Remove a data set", self.document.project.without_input(self._index()))
        self.document.pick(frozenset())  # the names may now be other samples'

    def _show_file(self) -> None:
        inputs = self.document.project.data.inputs
        source = self._input().source
        fill(self.inputs, [item.source.name for item in inputs], self._index())
        for box, offers, chosen in (
            (self.parts, source.parts, source.part),
            (self.measures, source.measures, source.measure),
        ):
            fill(box, offers, offers.index(chosen) if chosen in offers else -1)
            box.setVisible(len(offers) > 1)
        self.name.setText(source.name)
        self.summary.setText(sentences(source.summary, *source.notes, source.credit))
        self.inputs.setVisible(len(inputs) > 1)
        self.remove.setVisible(len(inputs) > 1)
        self.name.setVisible(len(inputs) == 1)
        self.columns.setVisible(bool(source.columns))
        self.turn.setVisible(source.kind in ("Table", "Excel workbook"))

    def _show_steps(self) -> None:
        data = self.document.result(PREPARE)
        error = self.document.error(PREPARE)
        problem = "" if isinstance(error, ScaleUnknown) else str(error or "")  # it is asked beside
        step = data.steps[self._index()] if data else NOT_PREPARED
        self.scaling.setText(step.scaling)
        self.gaps.setText(step.gaps)
        self.normalising.setText(step.normalising)
        self.naming.setText(step.naming)
        self.warnings.say(problem, *step.warnings)
        self.result.setText(
            sentences(f"Analysed: {data.shape}.", data.joining) if data else "Not prepared yet."
        )
        self.more.setText("Fewer settings" if self.more.isChecked() else "More settings")
        for name, scales in RARE.items():
            applies = not scales or step.scale in scales or data is None
            self.forms[name].setVisible(bool(problem) or (applies and self.more.isChecked()))

    def refresh(self) -> None:
        has_data = self.document.project.dataset is not None
        self.content.setVisible(has_data)
        self.waiting.setVisible(not has_data)
        if has_data:
            self._show_file()
            self._show_steps()
        else:
            self.waiting.setText("No expression values yet.")
