"""The window's actions, shared by menus, toolbar and shortcuts."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox

from analysis.examples import EXAMPLES
from gui.document import Document
from gui.files import Files, recent_projects
from gui.help import Help
from gui.report.action import ask_report
from gui.widgets.basic import literal, tip
from models import VERSION

Key = QKeySequence.StandardKey


def add_action(menu: QMenu, text: str, act: Callable[[], object], keys: Key | str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: act())
    return action


class Menus:
    def __init__(
        self, window: QMainWindow, document: Document, files: Files, workspace: Callable[[], str]
    ) -> None:
        self._workspace = workspace
        self._window = window
        self._document = document
        self._files = files
        bar = window.menuBar()
        menu = self.file = bar.addMenu("&File")
        add_action(menu, "&New project", files.new, Key.New)
        self.open = add_action(menu, "&Open…", files.ask_open, Key.Open)
        add_action(menu, "Open a &folder of samples…", files.ask_folder)
        self._recent = menu.addMenu("Open &recent")
        self._recent.aboutToShow.connect(self._list_recent)
        examples = menu.addMenu("Open an &example")
        for example in EXAMPLES:
            add_action(examples, example.title, partial(files.open_example, example))
        self.other_data = add_action(menu, "Replace the &data…", files.ask_other_data)
        self.other_data.setStatusTip("Keep the settings, lists and pathways, and use other data")
        menu.addSeparator()
        self.save = add_action(menu, "&Save", files.save, Key.Save)
        add_action(menu, "Save &as…", partial(files.save, ask=True), "Ctrl+Shift+S")
        self.report = add_action(
            menu, "Write a re&port…", partial(ask_report, document, window), "Ctrl+R"
        )
        self.report.setIconText("Report")
        self.report.setToolTip("Findings, figures and methods, as a web page, a PDF and a workbook")
        document.changed.connect(self._follow)
        self._follow()
        menu.addSeparator()
        add_action(menu, "&Quit", window.close, "Ctrl+Q")

        menu = bar.addMenu("&Edit")
        self.undo = add_action(menu, "Undo", document.undo.undo, Key.Undo)
        self.redo = add_action(menu, "Redo", document.undo.redo)
        self.redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        document.undo.indexChanged.connect(self._name_undo)
        self._name_undo()

        self.view = bar.addMenu("&View")
        self.help = bar.addMenu("&Help")
        add_action(self.help, "&Help on this workspace", self._help_here, "F1")
        for title in ("Tutorial", "Methods"):
            add_action(self.help, f"&{title}", partial(self._read, title))
        add_action(self.help, "&About Coexpath", self._about)

    @cached_property
    def manual(self) -> Help:
        return Help(self._window)

    def _read(self, title: str) -> None:
        self.manual.turn_to(title)

    def _help_here(self) -> None:
        self.manual.turn_to("The window" if self._workspace() else "Tutorial", self._workspace())

    def _follow(self) -> None:
        self.other_data.setEnabled(self._document.project.dataset is not None)
        self.report.setEnabled(not self._document.project.empty)

    def _name_undo(self) -> None:
        stack = self._document.undo
        for action, verb, what in (
            (self.undo, "Undo", stack.undoText()),
            (self.redo, "Redo", stack.redoText()),
        ):
            action.setEnabled(bool(what))
            action.setIconText(verb)
            action.setText(literal(f"{verb}: {what}" if what else verb))
            action.setToolTip(tip(f"{verb}: {what}" if what else f"Nothing to {verb.lower()}"))

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_projects():
            add_action(self._recent, literal(path.name), partial(self._files.open, [path]))
        if self._recent.isEmpty():
            self._recent.addAction("No saved projects yet").setEnabled(False)

    def _about(self) -> None:
        QMessageBox.about(
            self._window,
            "About Coexpath",
            f"Coexpath {VERSION}\n\nCoexpression, disease networks and pathway interventions, after "
            "Li, Sun and Zhan (2009) and Raza and Jaiswal (2013).\n\nFree software under the MIT "
            "licence. It uses Qt under the LGPL. The manual has the credits.",
        )
