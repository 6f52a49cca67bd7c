"""The comparison that is in view with every result, and the list of those that are kept."""

from PySide6.QtWidgets import QDialog, QLineEdit, QSizePolicy, QWidget

from analysis.preparation.groups import likely_grouping
from gui.document import Document, Place
from gui.widgets.basic import STRETCH, button, choice, column, fill, form, row, tip
from gui.widgets.panel import Panel
from models.design import Comparison
from models.errors import sentences
from models.names import numbered
from models.project import Project
from models.samples import Grouping
from models.shortening import short_names


class ComparisonDialog(QDialog):
    def __init__(self, project: Project, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add a comparison")
        self._project = project
        sheet = project.sheet
        self._columns = [
            name for name in sheet.columns if sheet.divides(name, project.data.samples)
        ]
        self._values: list[str] = []
        self.column = choice(lambda _: self._list_groups(), self._columns)
        self.case = choice(lambda _: self._check(), help="The diseased or treated group")
        self.reference = choice(lambda _: self._check(), help="The healthy or untreated group")
        self.name = QLineEdit()
        self.name.setMinimumWidth(320)
        self.add = button("Add", self.accept, "primary")
        self.add.setDefault(True)
        fields = form(
            ("Group by", self.column),
            ("Case", self.case),
            ("Against", self.reference),
            ("Name", self.name),
        )
        self.setLayout(
            column(fields, row(STRETCH, button("Cancel", self.reject), self.add), margin=12)
        )
        if project.grouping and project.grouping.column in self._columns:
            self.column.setCurrentIndex(self._columns.index(project.grouping.column))
        self._list_groups()

    def _list_groups(self) -> None:
        """It offers the same case against a group that has not been used yet."""
        project, name = self._project, self.column.currentText()
        sizes = project.sheet.sizes(name, project.data.samples)
        self._values = [value for value, _ in sizes.most_common()]
        start = likely_grouping(project.sheet, name, project.data.samples)
        offered = [start.case, start.reference] if start else self._values[:2]
        if (now := project.grouping) and now.column == name and now.case in self._values:
            unused = (value for value in self._values if value not in (now.case, now.reference))
            offered = [now.case, next(unused, offered[1])]
        for box, value in zip((self.case, self.reference), offered, strict=False):
            fill(box, [f"{v} ({sizes[v]})" for v in self._values], self._values.index(value))
        self._check()

    def _sides(self) -> list[str]:
        return [self._values[box.currentIndex()] for box in (self.reference, self.case)]

    def _check(self) -> None:
        self.add.setEnabled(self.case.currentIndex() != self.reference.currentIndex())
        if self._values:
            self.name.setPlaceholderText(" against ".join(reversed(self._sides())))

    @property
    def comparison(self) -> Comparison:
        grouping = Grouping(self.column.currentText(), *self._sides())
        others = [kept.name for kept in self._project.comparisons if kept.grouping != grouping]
        name = self.name.text().strip() or self.name.placeholderText()
        return Comparison(numbered([*others, name])[-1], grouping)


def ask_comparison(document: Document, parent: QWidget) -> None:
    def add() -> None:
        document.attempt("Add a comparison", lambda p: p.with_comparison(dialog.comparison))

    if document.project.dataset:
        dialog = ComparisonDialog(document.project, parent)
        dialog.accepted.connect(add)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()


class ComparisonChooser(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._groupings: list[Grouping | None] = []
        self.box = choice(self._choose)
        self.box.setAccessibleName("Comparison")
        self.box.setMaximumWidth(420)
        self.box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        line = row(STRETCH, self.box, STRETCH)
        line.setStretch(1, 20)
        self.setLayout(line)

    def _choose(self, index: int) -> None:
        document = self.document
        past = index - len(self._groupings)
        if past < 0:
            document.change("Switch comparison", grouping=self._groupings[index], pushes=())
        elif past == 0:
            document.workspace_wanted.emit(Place.DATA)
        elif past == 1:
            ask_comparison(document, self)
        else:
            kept = [c for c in document.project.comparisons if c != document.project.comparison]
            other = kept[0].grouping if kept else document.project.grouping
            document.change("Remove the comparison", comparisons=tuple(kept), grouping=other)
        self.refresh()

    def _text(self, project: Project, grouping: Grouping | None) -> str:
        if grouping is None:
            return "All samples, in no groups"
        plain = f"{grouping.case} against {grouping.reference}"
        direction = " against ".join(short_names([grouping.case, grouping.reference], 22))
        name = next((kept.name for kept in project.comparisons if kept.grouping == grouping), plain)
        return direction if name == plain else f"{name}: {direction}"

    def refresh(self) -> None:
        project = self.document.project
        self.box.setVisible(project.dataset is not None)
        if project.dataset is None:
            return
        self._groupings = [kept.grouping for kept in project.comparisons]
        if project.comparison is None:
            self._groupings.insert(0, project.grouping)
        items = [self._text(project, grouping) for grouping in self._groupings]
        items += ["Choose other groups…", "Add a comparison…"]
        if project.comparison:
            items.append("Remove this comparison")
        fill(self.box, items, self._groupings.index(project.grouping))
        self.box.setToolTip(tip(sentences(project.design.comparison, project.design.allowances)))
