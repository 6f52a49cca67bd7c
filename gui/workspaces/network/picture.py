"""The network, with its tools."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from analysis.results import Computation
from analysis.steps.data import PREPARE, STUDY
from analysis.steps.network import ANNOTATION, EDGE_SCORES, NETWORK
from gui.document import Document, Place, Topic
from gui.figures.network import NetworkFigure, NetworkView
from gui.widgets.basic import STRETCH, ask_save, button, choice, column, row, tip
from gui.widgets.figure_button import figure_button
from gui.widgets.gene_field import GeneField
from gui.widgets.panel import Panel, Prompted, commit_on_release
from models.errors import InputError, Stopped
from models.project import Project
lazy from analysis.network.onward import pathway_of
lazy from models.formats.network import write_network

PICTURES = ("Colour: module", "Colour: up or down")
EXPORTS = {".graphml": "GraphML, with all attributes", ".sif": "SIF", ".tsv": "Edge table"}


class Picture(Panel):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.network = NetworkFigure(document.theme)
        self.stack = Prompted(self.network)
        self.network.gene_clicked.connect(self._pick)
        self.network.edge_clicked.connect(self._open_edge)
        self.network.gene_moved.connect(self._move)
        commit_on_release(document, self.network, "Move a gene")
        self.pictures = choice(lambda _: self.refresh(), PICTURES)
        self.search = GeneField("Find a gene")
        self.search.setMaximumWidth(110)
        self.search.chosen.connect(self._find)
        self.grow = button("Add neighbours", self._grow)
        self.send = button("Send to pathway", self._send)
        self.export = button("Export…", self._export, help="The network, for Cytoscape")
        self.save = figure_button(document, lambda: self.network, "network")
        tools = row(
            self.pictures,
            self.search,
            self.grow,
            self.send,
            button("Fit", self.network.fit),
            STRETCH,
            self.export,
            self.save,
        )
        self.setLayout(column(tools, self.stack, margin=6))

    def forget(self) -> None:
        self.network.result = None  # with its zoom

    def _move(self, gene: str, move: tuple[float, float, float, float]) -> None:
        project = self.document.project
        self.document.preview(replace(project, moves={**project.moves, gene: move}))

    def _pick(self, gene: str) -> None:
        more = QApplication.keyboardModifiers() & (
            Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
        )
        self.document.pick_genes(self.document.genes ^ {gene} if more else frozenset([gene]))

    def _find(self, name: str) -> None:
        if name and (data := self.search.data):
            try:
                self.document.pick_genes(frozenset([data.genes[data.index.require(name)]]))
            except InputError as error:
                self.document.report(Topic.EDIT, error)

    def _open_edge(self, edge: int) -> None:
        if network := self.document.result(NETWORK):
            self.document.show_pair(tuple(network.genes[i] for i in network.edges[edge]))

    def _grow(self) -> None:
        if network := self.document.result(NETWORK):
            genes = np.array(network.genes)
            touched = np.isin(genes, list(self.document.genes))[network.edges].any(axis=1)
            self.document.pick_genes(
                self.document.genes | set(genes[network.edges[touched]].ravel().tolist())
            )

    def _send(self) -> None:
        genes = sorted(self.document.genes)

        def work(known: Computation) -> Project:
            pathway = pathway_of(known.require(STUDY), genes, known.project.seed, known.monitor)
            return known.project.with_new_pathway(pathway)

        show = partial(self.document.workspace_wanted.emit, Place.PATHWAY)
        self.document.edit_later("Send to a pathway", work, show)

    def _export(self) -> None:
        found = self.document.result(ANNOTATION)
        if found and (path := ask_save(self, "Export the network", "network", EXPORTS)):
            self.document.write(path, lambda _: write_network(found, path))

    def refresh(self) -> None:
        document = self.document
        self.search.data = document.result(PREPARE)
        for widget, least in ((self.grow, 1), (self.send, 2)):
            widget.setEnabled(len(document.genes) >= least)
            widget.setToolTip(
                tip("" if widget.isEnabled() else "Click or Shift-click some genes first")
            )
        self.export.setEnabled(document.result(ANNOTATION) is not None)
        network = document.result(NETWORK)
        self.save.setEnabled(bool(network and network.size))
        if network and network.size:
            known = document.latest(ANNOTATION)
            view = NetworkView(
                network,
                known if known and known.network.scores is network.scores else None,
                document.genes,
                document.project.moves,
                by_module=not self.pictures.currentIndex(),
            )
            self.network.show_result(view, document.theme)
            self.stack.reveal()
        elif isinstance(error := document.error(NETWORK), Stopped):
            self.stack.prompt(str(error), "Score the edges", lambda: document.run(EDGE_SCORES))
        elif network:
            self.stack.prompt(
                "No pair is stronger than chance would make it. A lower cutoff would draw edges, "
                "but many of them would be chance."
            )
        else:
            self.stack.prompt(str(error or "Working…"))
