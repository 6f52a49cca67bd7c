"""What is known about each sample. Selected rows can be put in a group or left out."""

import numpy as np

from analysis.preparation import groups
from gui.document import Document
from gui.widgets.basic import ask_text, button, column, tip
from gui.widgets.panel import Panel
from gui.widgets.table_view import TableView
from gui.workspaces.data.excluding import ExcludeButton
from models.project import Project
from models.table import Column, Table, Text


def _cells(values: list[str]) -> Text | np.ndarray:
    """A column of plain numbers, such as age, sorts as numbers. 01005 is a name."""
    try:
        numbers = np.array([float(value or "nan") for value in values])
    except ValueError:
        return Text.of(values)
    same = all(not value or value == f"{n:.10g}" for value, n in zip(values, numbers, strict=True))
    return numbers if same else Text.of(values)


def sample_table(project: Project, samples: tuple[str, ...]) -> Table:
    sheet = project.sheet
    grouping = project.grouping
    roles = dict.fromkeys(samples, "" if grouping else "yes")
    if grouping and project.dataset:
        for role, group in zip(("reference", "case"), project.design.groups, strict=True):
            roles.update(dict.fromkeys(group.samples, role))
    roles.update(dict.fromkeys(project.dataset.excluded if project.dataset else (), "excluded"))
    names = sorted(sheet.columns, key=lambda name: not grouping or name != grouping.column)
    return Table(
        (
            Column("sample", "Sample", Text.of(samples)),
            Column("used_as", "Used", Text.of([roles[sample] for sample in samples])),
            *(
                Column(n, n, _cells([sheet.columns[n].get(s, "") for s in samples]), style=".10g")
                for n in names
            ),
        )
    )


class SampleTable(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._samples: tuple[str, ...] = ()
        self._following = False
        self.assign = button("Put in a group…", self._assign)
        self.exclude = ExcludeButton(document)
        self.table = TableView(document, "samples", self.assign, self.exclude)
        self.table.view.selectionModel().selectionChanged.connect(self._select)
        self.setLayout(column(self.table))

    def _selected(self) -> frozenset[str]:
        return frozenset(self._samples[row] for row in self.table.selected())

    def _select(self) -> None:
        if not self._following:
            self.document.pick(self._selected())

    def _assign(self) -> None:
        project = self.document.project
        samples = sorted(self._selected())
        column = project.grouping.column if project.grouping else groups.OWN
        known = list(project.sheet.sizes(column, self._samples))
        if name := ask_text(self, "Put in a group", "Pick a group, or type a new name:", known):
            self.document.attempt(
                "Put in a group", lambda p: groups.assigned(p, column, samples, name)
            )

    def refresh(self) -> None:
        project = self.document.project
        picked = self.document.picked
        self._following = True
        if self.table.is_new(project.dataset, project.sheet, project.grouping):
            self._samples = (
                project.dataset.all_samples if project.dataset else tuple(project.sheet.samples)
            )
            self.table.show_table(sample_table(project, self._samples))
        if self._selected() != picked:
            self.table.select(np.flatnonzero([name in picked for name in self._samples]))
        self._following = False
        ready = bool(project.dataset and self._selected())
        self.assign.setEnabled(ready)
        self.assign.setToolTip(tip("" if ready else "Select some rows first"))
