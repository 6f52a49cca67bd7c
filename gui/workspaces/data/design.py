"""Matched samples and covariates, beside the sheet columns that shape the data."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QMenu,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from analysis.preparation.groups import titles
from analysis.steps.design import FACTORS, MATCHING
from analysis.study import check_design
from gui.comparisons import ask_comparison
from gui.document import Document
from gui.widgets.basic import (
    STRETCH,
    Notice,
    button,
    choice,
    column,
    fill,
    form,
    holding,
    literal,
    prose,
    row,
)
from gui.widgets.panel import Panel, ResultPanel
from models.design import Covariate, covariate_of, holds_numbers, matched_samples
from models.errors import InputError
from models.project import Project

MOST_OFFERED = 60


class MatchingDialog(QDialog):
    """Samples that are given one subject are matched."""

    def __init__(self, project: Project, subjects: dict[str, str], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Match the samples")
        listed = [
            (sample, group.name) for group in project.design.groups for sample in group.samples
        ]
        listed.sort(key=lambda item: subjects.get(item[0], "\uffff"))
        self._samples = [sample for sample, _ in listed]
        named = titles(project.sheet, self._samples)
        self.table = QTableWidget(len(listed), 3)
        self.table.setHorizontalHeaderLabels(["Sample", "Group", "Patient or subject"])
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for line, (sample, group) in enumerate(listed):
            for place, text in enumerate((named[sample], group, subjects.get(sample, ""))):
                item = QTableWidgetItem(text)
                if place < 2:
                    item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                self.table.setItem(line, place, item)
        hint = prose(
            "Type one name for the samples of one patient. A blank leaves a sample unmatched."
        )
        buttons = row(
            STRETCH, button("Cancel", self.reject), button("Match", self.accept, "primary")
        )
        self.setLayout(column(hint, self.table, buttons, margin=12))
        self.resize(720, 520)

    @property
    def subjects(self) -> dict[str, str]:
        items = (self.table.item(line, 2) for line in range(len(self._samples)))
        cells = zip(
            self._samples, (item.text().strip() if item else "" for item in items), strict=True
        )
        return {sample: subject for sample, subject in cells if subject}


class DesignForm(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._columns: list[str] = []
        self.matched = choice(self._match_by, help="The column that names each sample's patient")
        self.edit = button(
            "Edit…", self._edit_matching, help="Say by hand which samples belong together"
        )
        self.allowed = button(
            "", lambda: None, "menu", "A batch, age or sex. Every analysis allows for it"
        )
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._list_columns)
        self.allowed.setMenu(self._menu)
        self.summary = prose()
        self.notice = Notice("error")
        more = button("Add a comparison…", partial(ask_comparison, document, self))
        matching = row(self.matched, self.edit)
        matching.setStretch(0, 1)
        fields = form(("Matched by", holding(matching)), ("Allow for", self.allowed))
        self.setLayout(column(fields, self.summary, self.notice, row(more, STRETCH), STRETCH))
        self.setFixedWidth(370)
        self._tried: tuple[Project, str] | None = None

    def _attempt(self, label: str, project: Project) -> None:
        """A design that cannot be fitted is refused here, where it was asked for."""
        try:
            check_design(project.design)
        except InputError as error:
            self._tried = self.document.project, str(error)
            self.refresh()
        else:
            self.document.edit(label, project)

    def _match_by(self, index: int) -> None:
        name = self._columns[index - 1] if index else ""
        project = replace(self.document.project, paired_by=name, unmatched=not name)
        self._attempt("Match the samples", project)

    def _edit_matching(self) -> None:
        project = self.document.project
        proposed = self.document.result(MATCHING)
        subjects = dict(project.design.subjects or (proposed.subjects if proposed else {}))
        dialog = MatchingDialog(project, subjects, self)

        def match() -> None:
            others = {s: v for s, v in subjects.items() if s not in project.design.samples}
            edited = self.document.project.with_matching(others | dialog.subjects)
            self._attempt("Match the samples", edited)

        dialog.accepted.connect(match)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _toggle(self, covariate: Covariate) -> None:
        project = self.document.project
        if covariate in project.covariates:
            kept = tuple(item for item in project.covariates if item != covariate)
            self.document.change(f"Stop allowing for {covariate.column}", covariates=kept)
        else:
            self._attempt(f"Allow for {covariate.column}", project.allowing_for(covariate))

    def _list_columns(self) -> None:
        project = self.document.project
        self._menu.clear()
        offered = list(project.covariates)
        for name, cells in list(project.sheet.columns.items())[:MOST_OFFERED]:
            values = list(cells.values())
            if name == project.paired_by or (project.grouping and name == project.grouping.column):
                continue
            usual = covariate_of(name, values)
            if holds_numbers(values) and len(set(values)) > 2:
                offered += [usual, replace(usual, numeric=not usual.numeric)]
            elif project.sheet.divides(name, project.data.samples):
                offered.append(usual)
        for covariate in dict.fromkeys(offered):
            kind = "as a number" if covariate.numeric else "as labels"
            action = self._menu.addAction(
                literal(f"{covariate.column}, {kind}"), partial(self._toggle, covariate)
            )
            action.setCheckable(True)
            action.setChecked(covariate in project.covariates)
        if not offered:
            self._menu.addAction("The sheet has no other column").setEnabled(False)

    def refresh(self) -> None:
        project = self.document.project
        self.setEnabled(project.dataset is not None)
        if project.dataset is None:
            return
        design = project.design
        self._columns = [
            name
            for name, cells in project.sheet.columns.items()
            if name == project.paired_by
            or (
                project.grouping
                and matched_samples(cells, design.groups)
                and len(set(cells.values())) > 1
            )
        ]
        at = self._columns.index(project.paired_by) + 1 if project.paired_by in self._columns else 0
        fill(self.matched, ["Not matched", *self._columns], at)
        for widget in (self.matched, self.edit):
            widget.setEnabled(project.grouping is not None)
        names = ", ".join(item.column for item in design.covariates)
        self.allowed.setText(literal(names[:30] or "Nothing else"))
        self.summary.setText(
            f"Every analysis takes {', '.join(filter(None, (design.comparison, design.allowances)))}."
        )
        refused = self._tried[1] if self._tried and self._tried[0] is project else ""
        try:
            check_design(design)
        except InputError as error:
            refused = str(error)
        self.notice.say(refused)


class FactorsPanel(ResultPanel):
    def __init__(self, document: Document) -> None:
        super().__init__(document, FACTORS, "sheet columns and principal components")
        self.finding = prose(role="")
        self.table.lead_with(self.finding)

    def refresh(self) -> None:
        project = self.document.project
        factors = self.document.result(FACTORS) if self.showing("") else None
        self.finding.setText(factors.finding(project.allowed_for) if factors else "")
        if factors and self.table.is_new(factors):
            self.table.show_table(factors.table())


def design_page(document: Document) -> QWidget:
    return holding(row(DesignForm(document), FactorsPanel(document), spacing=18))
