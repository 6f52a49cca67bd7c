"""The canvas with its tools, or the library in its place."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLayout, QMenu, QStackedLayout

from analysis.steps.data import PREPARE
from analysis.steps.pathway import STATES
from gui.document import Document
from gui.files import Files
from gui.graph.canvas import Canvas
from gui.graph.drawing import COLOURINGS, drawing_of
from gui.graph.scene import Drawing
from gui.widgets.basic import (
    Notice,
    ask_text,
    button,
    choice,
    column,
    fill,
    holding,
    row,
    tip,
)
from gui.widgets.figure_button import figure_button
from gui.widgets.gene_field import GeneField
from gui.widgets.panel import Panel
from gui.workspaces.pathway.commands import Commands, edit_pathway
from gui.workspaces.pathway.fit_bar import FitBar
from gui.workspaces.pathway.levels import level_menu
from gui.workspaces.pathway.library import LibraryPanel
from models.errors import count
from models.pathway import Pathway

HINT = (
    "Double-click to add a gene. Drag one gene onto another to connect them. Right-click for more."
)


class Editor(Panel):
    def __init__(self, document: Document, files: Files) -> None:
        super().__init__(document)
        self.canvas = Canvas(document.theme)
        self.canvas.setStatusTip(HINT)
        self.commands = Commands(document, self.canvas)
        self.canvas.edited.connect(
            lambda label, pathway: edit_pathway(document, label, lambda _: pathway)
        )
        self.canvas.level_clicked.connect(self._ask_level)
        self.canvas.menu_wanted.connect(self.commands.show_menu)
        self.canvas.gene_wanted.connect(self._offer_field)
        self.canvas.curve_wanted.connect(self.commands.open_curve)
        self.names = choice(lambda i: document.change("Switch pathway", active_pathway=i))
        self.names.setMinimumWidth(130)
        self.colouring = choice(lambda _: self.refresh(), COLOURINGS)
        self._place: tuple[float, float] | None = None
        self.gene = GeneField("Add a gene")
        self.spot_field = GeneField()
        self.gene.setMaximumWidth(110)
        self.spot_field.setParent(self.canvas)
        self.spot_field.hide()
        for field in (self.gene, self.spot_field):
            field.chosen.connect(lambda text, field=field: self._add(field, text))
            field.installEventFilter(self)
        self.fit_bar = FitBar(document, self.commands)
        self.notice = Notice()
        self.library = LibraryPanel(document, files, self._draw_own, self._leave_library)
        self._browsing = False
        self._on_canvas: object = None  # the pathway last shown, which stays though it is emptied
        document.pathway_wanted.connect(self._leave_library)
        self.to_library = button("Library", self._browse, help="Open a known pathway")
        self.notes_button = button("", self._show_notes, "link")
        self.notes_button.setCheckable(True)
        self.notes = Notice("info")
        sheet = column(self._tools(files), self.notice, self.notes, self.fit_bar, spacing=4)
        sheet.addWidget(self.canvas, 1)
        sheet.setContentsMargins(6, 6, 6, 0)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(holding(sheet))
        self._pages.addWidget(self.library)

    def _tools(self, files: Files) -> QLayout:
        document = self.document
        pathways = button("Pathway", lambda: None, "menu")
        menu = QMenu(self)
        menu.addAction("Open…", files.ask_pathway)
        menu.addAction("Export…", files.export_pathway)
        menu.addSeparator()
        menu.addAction("New", self._draw_own)
        menu.addAction("Duplicate", lambda: self._new(document.project.pathway))
        menu.addAction("Rename…", self._rename)
        menu.addAction(
            "Delete",
            lambda: document.edit("Delete the pathway", document.project.without_pathway()),
        )
        menu.addSeparator()
        menu.addAction("Choose the families' genes again", self.commands.choose_again)
        pathways.setMenu(menu)
        arrange = button("Arrange", self.commands.arrange, help="Lay the genes out afresh")
        fit = button(
            "Fit", self.canvas.fit, help="Zoom to fit (F). The wheel zooms; Alt and a drag pans"
        )
        save = figure_button(document, lambda: self.canvas, "pathway")
        tools = row(self.to_library, self.names, pathways, self.gene, arrange, fit, self.colouring)
        tools.setStretchFactor(self.names, 1)
        tools.addWidget(self.notes_button)
        tools.addWidget(save)
        return tools

    def forget(self) -> None:
        self._browsing = False
        self.notes_button.setChecked(False)
        self.spot_field.hide()
        self.canvas.show_drawing(Drawing(), self.document.theme)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # another workspace may open a pathway
            self._browsing = False

    def _browse(self) -> None:
        self._browsing = True
        self.refresh()
        self.library.search.setFocus()

    def _leave_library(self) -> None:
        self._browsing = False
        self._on_canvas = self.document.project.pathway.identity
        self.follow()

    def _draw_own(self) -> None:
        self._new(Pathway())
        self._leave_library()
        self.canvas.setFocus()

    def _show_notes(self) -> None:
        notes = self.document.project.pathway.notes
        self.notes_button.setText(count(len(notes), "note"))
        self.notes_button.setToolTip(tip("\n".join(notes)))
        self.notes_button.setVisible(bool(notes))
        self.notes.say(" ".join(notes) if self.notes_button.isChecked() else "")

    def _shows_library(self) -> bool:
        project = self.document.project
        if project.pathway.identity is self._on_canvas:
            return self._browsing
        self._browsing = False
        if not any(pathway.nodes for pathway in project.pathways):
            return True
        self._on_canvas = project.pathway.identity
        return False

    def _new(self, pathway: Pathway) -> None:
        self.document.edit("Add a pathway", self.document.project.with_new_pathway(pathway))

    def _rename(self) -> None:
        if name := ask_text(
            self, "Rename the pathway", "Its name:", [self.document.project.pathway.name]
        ):
            edit_pathway(self.document, "Rename", lambda pathway: replace(pathway, name=name))

    def _offer_field(self, at: QPoint) -> None:
        place = self.canvas.mapToScene(at)
        self._place = (place.x(), place.y())
        self.canvas.fitted = False
        self.spot_field.setGeometry(at.x() - 65, at.y() - 14, 130, 28)
        self.spot_field.show()
        self.spot_field.setFocus()

    def _add(self, field: GeneField, text: str) -> None:
        before = self.document.project
        if text:
            self.commands.add_text(text, self._place if field is self.spot_field else None)
        if self.document.project != before or not text:
            field.clear()
            if field is self.spot_field:
                self.canvas.setFocus()
                field.hide()

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        left = event.type() == QEvent.Type.FocusOut and not QApplication.activePopupWidget()
        pressed = (
            event if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress else None
        )
        if field is self.spot_field and (left or (pressed and pressed.key() == Qt.Key.Key_Escape)):
            self.spot_field.clear()
            self.spot_field.setModified(False)
            self.spot_field.hide()
        pasted = pressed and pressed.matches(QKeySequence.StandardKey.Paste)
        if (
            pasted and "\n" in QApplication.clipboard().text().strip()
        ):  # a field would join the lines
            self.commands.add_text(QApplication.clipboard().text())
            return True
        return False

    def _ask_level(self, gene: str, group: int, at: QPoint) -> None:
        if states := self.document.result(STATES):
            menu = level_menu(self.document, states, gene, group, self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.popup(at)

    def refresh(self) -> None:
        document = self.document
        project = self.document.project
        browsing = self._shows_library()
        self._pages.setCurrentIndex(browsing)
        if browsing:
            return
        self._show_notes()
        fill(self.names, [pathway.name for pathway in project.pathways], project.active_pathway)
        self.gene.data = self.spot_field.data = document.result(PREPARE)
        self.canvas.show_drawing(
            drawing_of(document, self.colouring.currentIndex()), document.theme
        )
        self.notice.say(document.problem(STATES))
