"""Everything that can be done to the selection. Menu, keys and buttons share these actions."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from analysis.pathway import fitting
from analysis.results import Computation
from analysis.steps.data import PREPARE, STUDY
from analysis.steps.pathway import STATES
from gui.document import Document
from gui.graph.canvas import Canvas
from gui.widgets.basic import literal
from gui.workspaces.pathway.levels import level_menu
from models.pathway import Edge, Pathway
from models.project import Project
lazy from analysis.library.opening import preference_of
lazy from analysis.network.onward import with_suggestions
lazy from analysis.opening.pathways import readied, with_typed
lazy from analysis.pathway.layout import arranged
lazy from models.formats.pathway.edge_list import as_typed

Change = Callable[[Pathway], Pathway]
NUDGES = {"Left": (-12, 0), "Right": (12, 0), "Up": (0, -12), "Down": (0, 12)}


def edit_pathway(document: Document, label: str, change: Change) -> None:
    document.attempt(label, lambda project: project.with_pathway(change(project.pathway)))


class Commands:
    def __init__(self, document: Document, canvas: Canvas) -> None:
        self._document = document
        self._canvas = canvas
        act = self._action
        self.for_edges = [
            act("Show the curve", self.open_curve),
            act(
                "Activates",
                partial(
                    self._edit_edges, "Change the sign", lambda e: [Edge(e.source, e.target, 1)]
                ),
                "A",
            ),
            act(
                "Inhibits",
                partial(
                    self._edit_edges, "Change the sign", lambda e: [Edge(e.source, e.target, -1)]
                ),
                "I",
            ),
            act("Reverse", partial(self._edit_edges, "Reverse", lambda e: [e.reversed()]), "R"),
        ]
        self.for_genes = [
            act(
                "Marker of the target, or not",
                lambda: self._edit("Choose markers", lambda p: p.with_markers(self._genes)),
                "M",
            ),
            act("Suggest predictors from the data", self._suggest),
            act("Add an edge to itself", self._loop, "L"),
            act("Keep only the selection", partial(self._keep, None), "K"),
            act("Keep what lies downstream", partial(self._keep, True)),
            act("Keep what lies upstream", partial(self._keep, False)),
            act(
                "Bypass",
                lambda: self._edit("Bypass", lambda p: fitting.bypassed(p, self._genes)),
                "B",
            ),
            act("Copy", self._copy, "Ctrl+C"),
            act("Cut", self._cut, "Ctrl+X"),
        ]
        self.delete = act("Delete", self._delete, "Del", "Backspace")
        self.always = [
            act(
                "Add a gene",
                lambda: canvas.gene_wanted.emit(canvas.rect().center()),
                "Return",
                "Ins",
            ),
            act("Paste", self._paste, "Ctrl+V"),
            act("Select all", lambda: canvas.select(canvas.pathway.genes), "Ctrl+A"),
            act("Arrange", self.arrange),
            act("Zoom to fit", canvas.fit, "F"),
        ]
        act("Next gene", self._next, "N")
        for keys, factor in ((("+", "="), 1.25), (("-",), 0.8)):
            act("Zoom", lambda factor=factor: canvas.zoom(factor, canvas.rect().center()), *keys)  # type: ignore[misc]
        for key, shift in NUDGES.items():
            act("Move", partial(self._nudge, *shift), key)

    def _action(self, text: str, act: Callable[[], object], *keys: str) -> QAction:
        action = QAction(text, self._canvas)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: act())
        self._canvas.addAction(action)
        return action

    @property
    def _genes(self) -> list[str]:
        return self._canvas.graph.selection[0]

    def _edit(self, label: str, change: Change) -> None:
        edit_pathway(self._document, label, change)

    def _edit_edges(self, label: str, change: Callable[[Edge], list[Edge]]) -> None:
        chosen = self._canvas.graph.selection[1]
        new = [
            each
            for edge in self._canvas.pathway.edges
            if edge.ends in chosen
            for each in change(edge)
        ]
        self._edit(label, lambda pathway: pathway.without(edges=chosen).with_edges(new))
        self._canvas.select(self._genes, [edge.ends for edge in new])

    def open_curve(self) -> None:
        if edges := self._canvas.graph.selection[1]:
            self._document.show_pair(edges[0])

    def _edit_later(
        self,
        label: str,
        change: Callable[[Computation, Pathway], Pathway],
        then: Callable[[], None] = lambda: None,
    ) -> None:
        """Of the pathway that is in view now, whichever is by the time it is done."""
        identity = self._document.project.pathway.identity

        def work(known: Computation) -> Project:
            for pathway in known.project.pathways:
                if pathway.identity is identity:
                    return known.project.with_pathway(change(known, pathway))
            return known.project

        self._document.edit_later(label, work, then)

    def _suggest(self) -> None:
        genes = self._genes

        def change(known: Computation, pathway: Pathway) -> Pathway:
            return with_suggestions(
                pathway, known.require(STUDY), genes, known.project.seed, known.monitor
            )

        self._edit_later("Suggest predictors", change)

    def _loop(self) -> None:
        self._edit(
            "Add a loop", lambda pathway: pathway.with_edges([Edge(g, g) for g in self._genes])
        )

    def _keep(self, downstream: bool | None) -> None:
        if genes := self._genes:
            pathway = self._canvas.pathway
            kept = genes if downstream is None else fitting.related(pathway, genes, downstream)
            self._edit("Cut the pathway down", lambda pathway: pathway.only(kept))
            self._canvas.fit()

    def _delete(self) -> None:
        self._edit("Delete", lambda pathway: pathway.without(*self._canvas.graph.selection))

    def _copy(self) -> None:
        if self._genes:
            QApplication.clipboard().setText(as_typed(self._canvas.pathway.only(self._genes)))

    def _cut(self) -> None:
        self._copy()
        self._delete()

    def add_text(self, text: str, at: tuple[float, float] | None = None) -> None:
        data = self._document.result(PREPARE)
        self._edit("Add to the pathway", lambda pathway: with_typed(pathway, data, text, at))

    def _paste(self) -> None:
        self.add_text(QApplication.clipboard().text())

    def arrange(self) -> None:
        def change(_: Computation, pathway: Pathway) -> Pathway:
            return arranged(pathway)

        self._edit_later("Arrange", change, self._canvas.fit)

    def make_ready(self) -> None:
        def change(known: Computation, pathway: Pathway) -> Pathway:
            return readied(known, pathway)

        self._edit_later("Make the pathway ready", change, self._canvas.fit)

    def choose_again(self) -> None:
        def change(known: Computation, pathway: Pathway) -> Pathway:
            preference = preference_of(known)
            return fitting.represented(pathway, known.require(PREPARE), preference)

        self._edit_later("Choose the families' genes", change)

    def _nudge(self, dx: float, dy: float) -> None:
        genes = self._genes
        self._edit(
            "Move",
            lambda p: p.moved({n.gene: (n.x + dx, n.y + dy) for n in p.nodes if n.gene in genes}),
        )

    def _next(self) -> None:
        if genes := self._canvas.pathway.genes:
            at = genes.index(self._genes[0]) + 1 if self._genes else 0
            self._canvas.select([genes[at % len(genes)]])

    def _add_gene_menus(self, menu: QMenu, gene: str) -> None:
        data = self._document.result(PREPARE)
        states = self._document.result(STATES)
        node = next(node for node in self._canvas.pathway.nodes if node.gene == gene)
        if others := [
            name for name in (fitting.measured_options(node, data) if data else ()) if name != gene
        ]:
            instead = menu.addMenu("Use another gene")
            for name in others:
                change: Change = partial(Pathway.renamed, names={gene: name})
                instead.addAction(literal(name), partial(self._edit, f"Use {name}", change))
        if states and states.measured[states.genes.index(gene)]:
            if self._document.project.grouping:
                build = partial(self._document.build_around, gene)
                menu.addAction("Build a pathway around this gene", build)
            for group in range(len(states.groups)):
                menu.addMenu(level_menu(self._document, states, gene, group, menu))

    def show_menu(self, at: QPoint) -> None:
        genes, edges = self._canvas.graph.selection
        menu = QMenu(self._canvas)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if len(genes) == 1:
            self._add_gene_menus(menu, genes[0])
        if genes:
            pushes = menu.addMenu("May be pushed")
            for name, ways in (
                ("Either way", (-1, 1)),
                ("Up only", (1,)),
                ("Down only", (-1,)),
                ("Never", ()),
            ):
                limit: Change = partial(Pathway.allowing, genes=genes, ways=ways)
                pushes.addAction(name, partial(self._edit, "Limit the pushes", limit))
            others: Change = partial(
                Pathway.allowing, genes=set(self._canvas.pathway.genes) - set(genes), ways=()
            )
            pushes.addAction("These genes only", partial(self._edit, "Limit the pushes", others))
        for actions, shown in (
            (self.for_edges, edges),
            (self.for_genes, genes),
            ([self.delete], genes or edges),
            (self.always, not (genes or edges)),
        ):
            menu.addSeparator()
            menu.addActions(actions if shown else [])
        menu.popup(at)


def directed_both_ways(pathway: Pathway) -> Pathway:
    loose = [replace(edge, directed=True) for edge in pathway.edges if not edge.directed]
    return pathway.with_edges([*loose, *(edge.reversed() for edge in loose)])
