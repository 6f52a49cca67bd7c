"""The scans' tables. Robust CoDs and P-values fill in afterwards, visible rows first."""

import time
from functools import partial
from pkgutil import resolve_name

import numpy as np
from PySide6.QtWidgets import QWidget

from analysis.results import Step
from analysis.steps.coexpression import GENE_SCAN, GENOME_SCAN
from analysis.steps.data import PREPARE
from gui.document import Document, Topic
from gui.tasks import Task
from gui.widgets.basic import prose
from gui.widgets.gene_field import GeneField
from gui.widgets.panel import ResultPanel
from gui.widgets.progress import RunBar
from gui.widgets.settings_form import SettingsForm
from models.errors import duration
from models.monitor import Monitor
from models.results.scan import Scan
from models.table import Table

BATCH_SECONDS = 0.4
SAMPLE_PAIRS_A_SECOND = 2e10  # on two cores; once it runs, the true pace takes over
GAP_COST = 300


class ScanPanel(ResultPanel):
    def __init__(self, document: Document, step: Step[Scan], stem: str, *tools: QWidget) -> None:
        self.within = SettingsForm(document, "scan", "within").inline()
        super().__init__(document, step, stem, *tools[:-1], self.within, tools[-1])
        self.summary = prose()
        self.layout().addWidget(self.summary)  # type: ignore[union-attr]
        self._scan: Scan | None = None
        self._table = Table(())
        self._batch = 4
        self.table.row_chosen.connect(self._open)

    def forget(self) -> None:
        self._scan = None

    def _open(self, row: int) -> None:
        if self._scan and row >= 0:
            project = self.document.project
            pooled = project.scan.within == "both" and self._scan.by != "difference"
            gene = project.scanned_gene
            if self.step is GENE_SCAN:  # it stays, though it may have been the pair's predictor
                gene = gene or project.pair[0]
            self.document.look_at(
                pair=self._scan.pair(row),
                panels="both" if pooled else project.panels.replace("both", "two"),
                scanned_gene=gene,
            )

    def _continue(self, scan: Scan) -> None:
        """One short batch at a time, so that scrolling is followed and other runs get their turn."""
        data = self.document.result(PREPARE)
        open_ = np.isnan(scan.adjusted_p)
        running = self.document.runner.find(self)
        if data is None or not open_.any() or (running and running.key is scan):
            return
        study = self.step.of(self.document.project).inputs["study"]
        results = self.document.results
        visible = self.table.visible() if self.table.model.table is self._table else np.arange(0)
        rows = visible[open_[visible]] if open_[visible].any() else np.flatnonzero(open_)
        rows = rows[: self._batch]
        began = time.monotonic()

        def work(monitor: Monitor) -> Scan:
            return resolve_name("analysis.coexpression.scan:with_details")(
                study.compute(results), scan, rows, monitor
            )

        def done(fuller: Scan) -> None:
            pace = len(rows) / max(time.monotonic() - began, 0.01)
            self._batch = int(np.clip(pace * BATCH_SECONDS, 2, 4 * self._batch))
            self.document.refine(self.step, scan, fuller)

        self.document.runner.submit(
            Task(
                id=self,
                title=f"Adding P-values to the {self.table.stem}",
                lane="long",
                work=work,
                done=done,
                failed=partial(self.document.report, Topic.EDIT),
                key=scan,
            )
        )

    def show_scan(self, invitation: str) -> None:
        self.within.setVisible(self.document.project.grouping is not None)
        scan = self.document.latest(self.step) if self.showing(invitation) else None
        self.summary.setVisible(scan is not None)
        if scan is None:
            return
        if self.table.is_new(scan):
            if not (self._scan is not None and scan.pairs is self._scan.pairs):
                self._batch = 4
            self._scan = scan
            self._table = scan.table()
            self.table.show_table(self._table, subject=scan.pairs)
        left = np.count_nonzero(np.isnan(scan.adjusted_p))
        current = self.document.result(self.step)
        to_go = f" P-values: {left:,} to go." if left and current else ""
        self.summary.setText(scan.summary + to_go)
        if current:
            self._continue(scan)


class GenePanel(ScanPanel):
    def __init__(self, document: Document) -> None:
        self.gene = GeneField()
        self.gene.setMaximumWidth(130)
        self.gene.chosen.connect(lambda gene: document.look_at(scanned_gene=gene))
        self.role = SettingsForm(document, "scan", "role").inline()
        super().__init__(document, GENE_SCAN, "partners", self.gene, self.role, QWidget())

    def refresh(self) -> None:
        project = self.document.project
        self.gene.data = self.document.result(PREPARE)
        self.gene.show_gene(project.scanned_gene or project.pair[0])
        self.show_scan("Type a gene to compare with all others.")


class GenomePanel(ScanPanel):
    def __init__(self, document: Document) -> None:
        self.bar = RunBar(document, GENOME_SCAN, "Scan")
        self.by, top = (SettingsForm(document, "scan", name).inline() for name in ("by", "top"))
        super().__init__(document, GENOME_SCAN, "best pairs", self.by, top, self.bar)

    def refresh(self) -> None:
        project = self.document.project
        data = self.document.result(PREPARE)
        invitation = ""
        if data:
            genes = len(data.genes)
            design = GENOME_SCAN.of(project).inputs["study"].inputs["design"]
            work = (
                genes
                * (genes + GAP_COST * data.gappy)
                * sum(len(g.samples) + 30 for g in design.groups)
            )
            time_ = duration(work / SAMPLE_PAIRS_A_SECOND)
            invitation = (
                f"Search all {genes * (genes - 1):,} ordered pairs. It takes about {time_}."
            )
        self.show_scan(invitation)
        self.within.setVisible(project.grouping is not None and project.scan.by != "difference")
