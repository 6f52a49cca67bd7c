"""Leaving samples out: those that are selected, and those that look failed."""

from dataclasses import replace

from analysis.preparation.account import failures
from analysis.steps.data import PREPARE
from gui.document import Document
from gui.widgets.basic import button, holding, literal, prose, row, tip
from gui.widgets.panel import Panel
from models.errors import count


class ExcludeButton(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.button = button("Exclude", self._toggle)
        self.setLayout(row(self.button))

    def _state(self) -> tuple[list[str], bool]:
        """The selected samples, and whether all of them are excluded already."""
        dataset = self.document.project.dataset
        picked = (
            [name for name in dataset.all_samples if name in self.document.picked]
            if dataset
            else []
        )
        return picked, bool(dataset and picked and set(picked) <= set(dataset.excluded))

    def _toggle(self) -> None:
        dataset = self.document.project.data
        picked, back = self._state()
        out = set(dataset.excluded) - set(picked) if back else {*dataset.excluded, *picked}
        self.document.change(
            self.button.text(), dataset=replace(dataset, excluded=tuple(sorted(out)))
        )

    def refresh(self) -> None:
        picked, back = self._state()
        which = count(len(picked), "sample") if len(picked) > 1 else "".join(picked)[:24]
        self.button.setText(literal(f"{'Include' if back else 'Exclude'} {which}".strip()))
        self.button.setEnabled(bool(picked))
        self.button.setToolTip(
            tip("" if picked else "Click a sample in a plot or in the table first")
        )


class FailedSamples(Panel):
    """Points them out. Only the user excludes a sample."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.text = prose(role="")
        self.point = button("Show", lambda: document.pick(frozenset(self._failed())))
        self.exclude = button("Exclude", self._exclude, "primary")
        line = row(self.text, self.point, self.exclude, margin=6)
        line.setStretch(0, 1)
        self._bar = holding(line, "warning")
        self.setLayout(row(self._bar))

    def _failed(self) -> tuple[str, ...]:
        data = self.document.result(PREPARE)
        return data.failed if data else ()

    def _exclude(self) -> None:
        dataset = self.document.project.data
        excluded = tuple(sorted({*dataset.excluded, *self._failed()}))
        self.document.change("Exclude failed samples", dataset=replace(dataset, excluded=excluded))

    def refresh(self) -> None:
        data = self.document.result(PREPARE)
        self.text.setText(failures(data) if data else "")
        self._bar.setVisible(bool(self.text.text()))
