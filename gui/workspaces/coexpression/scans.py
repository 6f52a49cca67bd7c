"""The scans' tables. Where they rank by CoD, P-values fill in afterwards, visible rows first."""

import time
from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from analysis.results import Step
from analysis.steps.coexpression import GENE_GALLERY, GENE_SCAN, GENOME_GALLERY, GENOME_SCAN
from analysis.steps.data import PREPARE
from gui.document import Document, Topic
from gui.tasks import Task
from gui.widgets.gene_field import GeneField
from gui.widgets.progress import RunBar
from gui.widgets.settings_form import SettingsForm
from gui.workspaces.coexpression.listing import BY_GENE, PairListing
from models.errors import duration, sentences
from models.monitor import Monitor
from models.results.pair import Gallery
from models.results.scan import Scan
from models.table import Table
lazy from analysis.coexpression.details import with_details

BATCH_SECONDS = 0.4
# On two cores; once a scan runs, the true pace takes over.
SAMPLE_PAIRS_A_SECOND = 3e10
GAP_COST = 300  # where a pair with gaps must be scored on its own


class ScanPanel(PairListing):
    def __init__(
        self,
        document: Document,
        steps: tuple[Step[Scan], Step[Gallery]],
        stem: str,
        before: Sequence[QWidget] = (),
        after: Sequence[QWidget] = (),
    ) -> None:
        self.by, self.within = (
            SettingsForm(document, "scan", n).inline() for n in ("by", "within")
        )
        tools = *before, self.by, self.within, *after
        super().__init__(document, steps, stem, *tools, by_gene=steps[0] is GENOME_SCAN)
        self._scan: Scan | None = None
        self._table = Table(())
        self._batch = 4
        self.table.row_chosen.connect(self._open)

    def forget(self) -> None:
        self._scan = None

    def finding(self) -> tuple[str, str]:
        scan = self.document.result(self.step)
        if scan is None:
            return "", ""
        left = 0 if scan.tests else np.count_nonzero(np.isnan(scan.adjusted_p))
        return scan.finding, sentences(scan.caution, f"P-values: {left:,} to go." if left else "")

    def _open(self, row: int) -> None:
        if self._scan is None or row < 0:
            return
        if self.views.currentIndex() == BY_GENE:
            gene = self._scan.genes.index(str(self._table["gene"].values[row]))
            row = int(np.flatnonzero((self._scan.pairs == gene).any(axis=1))[0])
        self.open_pair(self._scan.pair(row))

    def _pooled(self) -> bool:
        settings = self.document.project.scan
        return settings.within == "both" and settings.by != "difference"

    def open_pair(self, pair: tuple[str, str]) -> None:
        project = self.document.project
        gene = project.scanned_gene
        if self.step is GENE_SCAN:  # it stays, though it may have been the pair's predictor
            gene = gene or project.pair[0]
        panels = "both" if self._pooled() else project.panels.replace("both", "two")
        self.document.look_at(pair=pair, panels=panels, scanned_gene=gene)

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
            return with_details(study.compute(results), scan, rows, monitor)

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
        project = self.document.project
        self.within.setVisible(project.grouping is not None and project.scan.by != "difference")
        scan = self.document.latest(self.step) if self.showing(invitation) else None
        self.views.setVisible(scan is not None)
        if scan is None:
            return
        by_gene = self.views.currentIndex() == BY_GENE
        if self.table.is_new(scan, by_gene):
            if not (self._scan is not None and scan.pairs is self._scan.pairs):
                self._batch = 4
            self._scan = scan
            self._table = scan.gene_table() if by_gene else scan.table()
            self.table.show_table(self._table, subject=None if by_gene else scan.pairs)
        if by_gene and not len(self._table):
            self.stack.prompt(
                "Genes are counted by their pairs that beat chance, and there are none."
            )
        elif self.document.result(self.step) and not (scan.tests or by_gene):
            self._continue(scan)
        self.show_gallery()


class GenePanel(ScanPanel):
    def __init__(self, document: Document) -> None:
        self.gene = GeneField()
        self.gene.setMaximumWidth(100)
        self.gene.chosen.connect(lambda gene: document.look_at(scanned_gene=gene))
        self.role = SettingsForm(document, "scan", "role").inline()
        self.role.rows.labelForField(self.role.fields["role"]).hide()
        super().__init__(document, (GENE_SCAN, GENE_GALLERY), "partners", (self.gene, self.role))

    def refresh(self) -> None:
        project = self.document.project
        self.gene.data = self.document.result(PREPARE)
        self.gene.show_gene(project.scanned_gene or project.pair[0])
        self.show_scan("Type a gene to compare with all others.")


class GenomePanel(ScanPanel):
    def __init__(self, document: Document) -> None:
        self.bar = RunBar(document, GENOME_SCAN, "Scan")
        super().__init__(document, (GENOME_SCAN, GENOME_GALLERY), "best pairs", after=(self.bar,))

    def refresh(self) -> None:
        invitation = ""
        if data := self.document.result(PREPARE):
            genes = len(data.genes)
            inputs = GENOME_SCAN.of(self.document.project).inputs
            targets = genes + (GAP_COST * data.gappy if inputs["rule"] == "cod" else 0)
            samples = sum(
                len(group.samples) + 30 for group in inputs["study"].inputs["design"].groups
            )
            wait = duration(genes * targets * samples / SAMPLE_PAIRS_A_SECOND)
            invitation = f"Search all {genes * (genes - 1) // 2:,} pairs. It takes about {wait}."
        self.show_scan(invitation)
