"""What each column of a table was taken for. The user can say otherwise."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from gui.widgets.basic import Notice, button, column, label, row
from models.errors import count
from models.expression import ROLES, Choices, Role, Source

NAME, ROLE, REASON, EXAMPLE = range(4)
Buttons = QDialogButtonBox.StandardButton


class ColumnsDialog(QDialog):
    def __init__(self, source: Source, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("The file's columns")
        self._source = source
        self._roles = [entry.role for entry in source.columns]
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setHeaderLabels(["Column", "Used as", "Why", "First cells"])
        self.list.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.items = [
            QTreeWidgetItem([entry.name, ROLES[entry.role], entry.reason, entry.example])
            for entry in source.columns
        ]
        self.list.addTopLevelItems(self.items)
        for place, width in ((NAME, 220), (ROLE, 110), (REASON, 250)):
            self.list.setColumnWidth(place, width)
        self.list.itemSelectionChanged.connect(self._follow)
        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.textChanged.connect(self._show_matching)
        self.assign = {
            role: button(name, partial(self._assign, role)) for role, name in ROLES.items()
        }
        self.merge = QCheckBox("Columns of one name are repeats of one sample")
        self.merge.setChecked(bool(source.repeats_merged))
        self.merge.setHidden(source.repeats_merged is None)
        self.total = label(role="muted")
        self.problem = Notice()
        self.buttons = QDialogButtonBox(Buttons.Ok | Buttons.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        for answer in self.buttons.buttons():
            answer.setIcon(QIcon())
        for assign in self.assign.values():
            assign.setAutoDefault(False)
        tools = row(self.filter, label("Use the selected as"), *self.assign.values())
        below = row(self.total, self.buttons)
        self.setLayout(column(tools, self.list, self.merge, self.problem, below, margin=10))
        self.resize(860, 520)
        self._follow()

    def _selected(self) -> list[int]:
        return [i for i, item in enumerate(self.items) if item.isSelected() and not item.isHidden()]

    def _show_matching(self, text: str) -> None:
        for item in self.items:
            item.setHidden(text.casefold() not in item.text(NAME).casefold())

    def _set(self, index: int, role: Role) -> None:
        self._roles[index] = role
        self.items[index].setText(ROLE, ROLES[role])
        self.items[index].setText(REASON, "")

    def _assign(self, role: Role) -> None:
        if role in ("id", "symbol") and role in self._roles:  # only one column can be that
            self._set(self._roles.index(role), "ignore")
        for index in self._selected():
            self._set(index, role)
        self._follow()

    def _follow(self) -> None:
        selected = len(self._selected())
        for role, assign in self.assign.items():
            assign.setEnabled(selected == 1 if role in ("id", "symbol") else selected > 0)
        samples = self._roles.count("sample")
        self.total.setText(f"{count(samples, 'column')} of samples, among {len(self._roles):,}.")
        self.problem.say(
            "" if samples > 1 else "At least two columns must be samples.",
            "" if {"id", "symbol"} & set(self._roles) else "One column must name the rows.",
        )
        self.buttons.button(Buttons.Ok).setEnabled(not self.problem.text())

    @property
    def choices(self) -> Choices:
        source = self._source
        changed = {
            entry.name: role
            for entry, role in zip(source.columns, self._roles, strict=True)
            if role != entry.role
        }
        choices = replace(source.choices, roles={**source.choices.roles, **changed})
        if self.merge.isChecked() != bool(source.repeats_merged):
            choices = replace(choices, merge_repeats=self.merge.isChecked())
        return choices
