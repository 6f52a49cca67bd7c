"""The genes and the gene sets as tables. A row shows its plot."""

import numpy as np
from PySide6.QtWidgets import QCheckBox

from analysis.steps.data import PREPARE
from analysis.steps.genes import GENE_TEST, GENE_VALUES, SET_COURSE, SET_TEST
from gui.document import Document
from gui.widgets.basic import button, choice, label, tip
from gui.widgets.panel import ResultPanel
from gui.widgets.pin import PinButton
from models.arrays import Ints
from models.formats.library import Map, closest_map
from models.results.sets import SetCourse


class GenesTable(ResultPanel):
    def __init__(self, document: Document) -> None:
        shown = (
            "All genes",
            "Those that pass",
            "Higher in the case",
            "Lower in the case",
            "In the selected set",
        )
        self.rows = choice(lambda _: self.refresh(), shown)
        self.send = button("To pathway", lambda: document.send_to_pathway(sorted(document.genes)))
        hint = label("Select rows to name them in the picture.", "muted")
        self.pin = PinButton(document, "genes", self._gene_in_view)
        super().__init__(document, GENE_TEST, "genes", self.rows, self.send, self.pin, hint)
        self._order: Ints = np.arange(0)
        self._following = False
        self.table.view.selectionModel().selectionChanged.connect(self._pick)

    def _gene_in_view(self) -> str:
        values = self.document.result(GENE_VALUES)
        return values.gene if values else ""

    def _pick(self) -> None:
        test = self.document.result(GENE_TEST)
        if test and not self._following and len(rows := self.table.selected()):
            current = self.table.chosen if self.table.chosen in rows else rows[0]
            picked = frozenset(test.genes[row] for row in self._order[rows[:500]].tolist())
            self.document.show_gene(test.genes[self._order[current]], picked)

    def refresh(self) -> None:
        document = self.document
        self.send.setEnabled(bool(document.genes))
        self.send.setToolTip(tip("" if document.genes else "Select some genes first"))
        test = document.result(GENE_TEST) if self.showing("") else None
        if test is None:
            return
        kind = self.rows.currentIndex()
        settings = document.project.genes if kind else None
        course = document.result(SET_COURSE) if kind == self.rows.count() - 1 else None
        self._following = True
        if self.table.is_new(test, kind, settings, course):
            self._order = test.by_evidence() if len(test.groups) > 1 else np.argsort(-test.variance)
            passing = test.passing(document.project.genes)
            in_set = np.isin(test.genes, course.genes if course else ())
            kinds = (None, passing, passing & (test.t > 0), passing & (test.t < 0), in_set)
            keep = kinds[kind]
            table = test.table().take(self._order)
            self.table.show_table(table, None if keep is None else keep[self._order], test)
        gene = document.project.gene
        chosen = self.table.chosen
        shown = test.genes[self._order[chosen]] if chosen >= 0 else ""
        if gene != shown and gene in document.genes and gene in test.genes:
            self.table.choose(int(np.argmax(self._order == test.genes.index(gene))))
        self._following = False


class SetsTable(ResultPanel):
    def __init__(self, document: Document) -> None:
        self.ways = choice(lambda _: self.refresh(), ("Up and down", "Up", "Down"))
        self.fold = QCheckBox("Show near-duplicates")
        self.fold.setToolTip(tip("Sets that share about half of their genes with a better one"))
        self.open = button("Open its pathway", self._open)
        self._course: SetCourse | None = None
        self._map: Map | None = None
        super().__init__(document, SET_TEST, "gene sets", self.ways, self.fold, self.open)
        self.fold.toggled.connect(self.follow)
        self.table.row_chosen.connect(self._choose)

    def _choose(self, row: int) -> None:
        test = self.document.result(SET_TEST)
        if test and row >= 0 and test.key(row) != self.document.project.gene_set:
            self.document.look_at(gene_set=test.key(row))

    def _open(self) -> None:
        if self._map:
            self.document.open_from_library(self._map.id)

    def _offer_pathway(self) -> None:
        course, data = self.document.result(SET_COURSE), self.document.result(PREPARE)
        test = self.document.result(SET_TEST)
        if not (course and data and test):
            self._course = self._map = None
        elif course is not self._course:
            self._course = course
            index = data.index
            symbols = {index.human_symbol(index.rows[gene]) for gene in course.genes}
            row = test.row_of(self.document.project.gene_set) or 0
            self._map = closest_map(test.names[row], symbols)
        self.open.setEnabled(self._map is not None)
        lack = "No pathway of the library shares enough of this set's genes"
        self.open.setToolTip(tip(self._map.title if self._map else lack))

    def forget(self) -> None:
        self._course = self._map = None

    def refresh(self) -> None:
        self._offer_pathway()
        test = self.document.result(SET_TEST) if self.showing("") else None
        if test is None:
            return
        way = self.ways.currentIndex()
        if self.table.is_new(test, way, self.fold.isChecked()):
            keep = (test.like < 0) | self.fold.isChecked()
            keep &= (True, test.shift > 0, test.shift <= 0)[way]
            self.table.show_table(test.table(), keep, test)
        row = test.row_of(self.document.project.gene_set)
        if row is not None and row != self.table.chosen:
            self.table.choose(row)
