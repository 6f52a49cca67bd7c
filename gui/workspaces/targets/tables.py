"""The targets, and every regulator's activity in every sample."""

import numpy as np

from analysis.steps.targets import ACTIVITIES, TARGETS
from gui.document import Document
from gui.widgets.basic import label
from gui.widgets.panel import ResultPanel


class TargetsTable(ResultPanel):
    def __init__(self, document: Document) -> None:
        super().__init__(document, TARGETS, "targets", label("Select a row to see why.", "muted"))
        self._following = False
        self.table.row_chosen.connect(self._choose)

    def _choose(self, row: int) -> None:
        targets = self.document.result(TARGETS)
        if targets and row >= 0 and not self._following:
            self.document.look_at(target=targets.genes[targets.together[row]])

    def refresh(self) -> None:
        project = self.document.project
        targets = self.document.result(TARGETS) if self.showing("") else None
        if targets is None:
            return
        self._following = True
        order = targets.together
        if self.table.is_new(targets, project.targets):
            kept = targets.kept(project.targets)[order]
            self.table.show_table(targets.table().take(order), kept, targets)
        row = int(np.argmax(order == targets.chosen(project.target, project.targets)))
        if row != self.table.chosen:
            self.table.choose(row)
        self._following = False


class ActivitiesTable(ResultPanel):
    def __init__(self, document: Document) -> None:
        hint = label("Each sample's score; positive is more active than in the others.", "muted")
        super().__init__(document, ACTIVITIES, "activities", hint)

    def refresh(self) -> None:
        activities = self.document.result(ACTIVITIES) if self.showing("") else None
        if activities and self.table.is_new(activities):
            self.table.show_table(activities.table())
