"""The canvas with its tools."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from analysis.steps.data import PREPARE
from analysis.steps.pathway import STATES
from gui.document import Document
from gui.files import Files
from gui.graph.canvas import Canvas
from gui.graph.drawing import COLOURINGS, drawing_of
from gui.graph.scene import Drawing
from gui.widgets.basic import STRETCH, Notice, ask_text, button, choice, column, fill, row
from gui.widgets.figure_button import figure_button
from gui.widgets.gene_field import GeneField
from gui.widgets.panel import Panel
from gui.workspaces.pathway.commands import Commands, edit_pathway
from gui.workspaces.pathway.fit_bar import FitBar
from gui.workspaces.pathway.levels import level_menu
from models.pathway import Pathway


class Editor(Panel):
    def __init__(self, document: Document, files: Files) -> None:
        super().__init__(document)
        self.canvas = Canvas(document.theme)
        self.commands = Commands(document, self.canvas)
        self.canvas.edited.connect(
            lambda label, pathway: edit_pathway(document, label, lambda _: pathway)
        )
        self.canvas.level_clicked.connect(self._ask_level)
        self.canvas.menu_wanted.connect(self.commands.show_menu)
        self.canvas.gene_wanted.connect(self._offer_field)
        self.canvas.curve_wanted.connect(self.commands.open_curve)
        self.names = choice(
            lambda i: document.change("Switch pathway", active_pathway=i, pushes=())
        )
        self.names.setMinimumWidth(170)
        self.colouring = choice(lambda _: self.refresh(), COLOURINGS)
        self._place: tuple[float, float] | None = None
        self.gene = GeneField("Add a gene")
        self.spot_field = GeneField()
        self.gene.setMaximumWidth(160)
        self.spot_field.setParent(self.canvas)
        self.spot_field.hide()
        for field in (self.gene, self.spot_field):
            field.chosen.connect(lambda text, field=field: self._add(field, text))
            field.installEventFilter(self)
        self.fit_bar = FitBar(document)
        self.notice = Notice()
        pathways = button("Pathway", lambda: None, "menu")
        menu = QMenu(self)
        menu.addAction("Open…", files.ask_pathway)
        menu.addAction("Export…", files.export_pathway)
        menu.addSeparator()
        menu.addAction("New", lambda: self._new(Pathway()))
        menu.addAction("Duplicate", lambda: self._new(document.project.pathway))
        menu.addAction("Rename…", self._rename)
        menu.addAction(
            "Delete",
            lambda: document.edit("Delete the pathway", document.project.without_pathway()),
        )
        pathways.setMenu(menu)
        arrange = button(
            "Arrange", self.commands.arrange, help="Lay the genes out from top to bottom"
        )
        fit = button(
            "Fit", self.canvas.fit, help="Zoom to fit (F). The wheel zooms; Alt and a drag pans"
        )
        save = figure_button(document, lambda: self.canvas, "pathway")
        tools = row(self.names, pathways, self.gene, arrange, fit, self.colouring, STRETCH, save)
        layout = column(tools, self.notice, self.fit_bar, self.canvas, margin=6)
        layout.setStretchFactor(self.canvas, 1)
        self.setLayout(layout)

    def forget(self) -> None:
        self.spot_field.hide()
        self.canvas.show_drawing(Drawing(), self.document.theme)

    def _new(self, pathway: Pathway) -> None:
        self.document.edit(
            "Add a pathway", replace(self.document.project.with_new_pathway(pathway), pushes=())
        )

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
        fill(self.names, [pathway.name for pathway in project.pathways], project.active_pathway)
        self.gene.data = self.spot_field.data = document.result(PREPARE)
        self.canvas.show_drawing(
            drawing_of(document, self.colouring.currentIndex()), document.theme
        )
        self.notice.say(document.problem(STATES))
