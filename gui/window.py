"""The main window. It only assembles workspaces, docks and actions."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QPoint, QSettings, Qt, QTimer
from PySide6.QtGui import QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QMainWindow,
    QScrollArea,
    QStackedWidget,
    QTabWidget,
    QToolBar,
    QWidget,
)

from gui.autosave import Autosave, RecoveryBar
from gui.banner import Banner
from gui.comparisons import ComparisonChooser
from gui.document import Document, Place
from gui.figures.base import Figure
from gui.files import Files
from gui.menus import Menus, add_action
from gui.theme import Theme
from gui.welcome import Welcome
from gui.widgets.basic import column, holding, row
from gui.widgets.figure_button import offer_saving
from gui.widgets.forgetting import forget_project
from gui.widgets.progress import status_progress
from gui.workspaces import Workspace, coexpression, data, genes, network, pathway, targets

BUILDERS: dict[str, Callable[[Document, Files], Workspace]] = {
    Place.DATA: data.build,
    Place.GENES: genes.build,
    Place.COEXPRESSION: coexpression.build,
    Place.NETWORK: network.build,
    Place.TARGETS: targets.build,
    Place.PATHWAY: pathway.build,
}
BUILDING_PAUSE_MS = 40
SIDE_WIDTH = 312
Area = Qt.DockWidgetArea
SIDES = (Area.LeftDockWidgetArea, Area.RightDockWidgetArea)


class Window(QMainWindow):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.document = Document(theme, self)
        self.files = Files(self.document, self)
        self.autosave = Autosave(self.document)
        self.recovery = RecoveryBar(self.document, self.files, self.autosave)
        self.menus = Menus(self, self.document, self.files, lambda: self.current)
        self.welcome = Welcome(self.document, self.files)
        self._built: dict[str, Workspace] = {}
        self._page_of: dict[str, QWidget] = {"": self.welcome}
        self._docks: dict[str, list[QDockWidget]] = {}
        self.current = ""
        self._leaving = False
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._add_toolbar()
        self.banner = Banner(self.document)
        centre = column(self.banner, self.recovery, self._pages, spacing=0)
        centre.setStretch(2, 1)
        self.setCentralWidget(holding(centre))
        self.setCorner(Qt.Corner.BottomRightCorner, Area.RightDockWidgetArea)
        self.statusBar().addPermanentWidget(status_progress(self.document.runner))
        self.statusBar().setFixedHeight(26)
        self.setAcceptDrops(True)
        self.document.changed.connect(self._follow)
        self.document.replaced.connect(self._forget)
        self.document.said.connect(lambda text: self.statusBar().showMessage(text, 6000))
        self.document.workspace_wanted.connect(self.show_workspace)
        self._follow()
        self.resize(1366, 768)
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def _workspace(self, name: str) -> Workspace:
        """Each is built when it is first needed, so that the first screen need not wait."""
        if name not in self._built:
            workspace = self._built[name] = BUILDERS[name](self.document, self.files)
            self._docks[name] = self._add_workspace(workspace)
            for part in (self._page_of[name], *self._docks[name]):
                for figure in part.findChildren(Figure):
                    offer_saving(self.document, figure)
        return self._built[name]

    @property
    def workspaces(self) -> dict[str, Workspace]:
        return {name: self._workspace(name) for name in BUILDERS}

    def build_ahead(self) -> None:
        """One workspace at a time, while the user reads the first screen."""
        if name := next((name for name in BUILDERS if name not in self._built), ""):
            self._workspace(name)
            QTimer.singleShot(BUILDING_PAUSE_MS, self, self.build_ahead)

    def _add_workspace(self, workspace: Workspace) -> list[QDockWidget]:
        page = column(*filter(None, [workspace.top]), spacing=0)
        page.addWidget(workspace.centre, 1)
        self._page_of[workspace.name] = holding(page)
        self._pages.addWidget(self._page_of[workspace.name])
        scroll = QScrollArea(widgetResizable=True)
        scroll.setMinimumWidth(SIDE_WIDTH)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setWidget(holding(column(workspace.side[1], margin=8)))
        contents: list[tuple[str, QWidget]] = [(workspace.side[0], scroll)]
        if workspace.below:
            contents.append((workspace.below[0], holding(column(workspace.below[1], margin=6))))
        docks = []
        for title, content in contents:
            dock = QDockWidget(title, self)
            dock.setObjectName(f"{workspace.name} {title}")
            dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetMovable)
            dock.setWidget(content)
            if content.findChild(QTabWidget):  # its tabs are its title; a thin grip still moves it
                dock.setTitleBarWidget(holding(row(margin=2)))
            dock.hide()
            docks.append(dock)
        return docks

    def _add_toolbar(self) -> None:
        bar = QToolBar("Workspaces", movable=False)
        bar.setObjectName("workspaces")
        bar.toggleViewAction().setVisible(False)
        self.addToolBar(bar)
        self.tabs = QActionGroup(self)
        for number, name in enumerate(BUILDERS, 1):
            action = add_action(
                self.menus.view, name, partial(self.show_workspace, name), f"Ctrl+{number}"
            )
            action.setCheckable(True)
            bar.addAction(self.tabs.addAction(action))
            bar.widgetForAction(action).setProperty("role", "tab")
        self.menus.view.addSeparator()
        self.large = add_action(self.menus.view, "&Large picture", self._enlarge, "Ctrl+L")
        self.large.setCheckable(True)
        self.large.setToolTip("Hide the results below, to give the picture the whole height")
        add_action(self.menus.view, "&Reset the layout", self._reset_layout)
        self.comparison = ComparisonChooser(self.document)
        bar.addWidget(self.comparison)
        bar.addActions(
            [
                self.large,
                self.menus.undo,
                self.menus.redo,
                self.menus.open,
                self.menus.save,
                self.menus.report,
            ]
        )
        bar.widgetForAction(self.large).setProperty("role", "")
        self.toolbar = bar

    def _reset_layout(self) -> None:
        QSettings().remove("layout")
        self._place_docks()

    def _shown_docks(self) -> list[QDockWidget]:
        return self._docks.get(self.current, [])[: 1 if self.large.isChecked() else None]

    def _place_docks(self) -> None:
        """Qt's own saved state would bring back other workspaces' docks, and widen the window."""
        for dock in self._docks.get(self.current, []):
            self.removeDockWidget(dock)
        share = self._built[self.current].below_share if self.current else 0
        usual = (
            (Area.RightDockWidgetArea, SIDE_WIDTH),
            (Area.BottomDockWidgetArea, int(share * self.height())),
        )
        for dock, (area, size) in zip(self._shown_docks(), usual, strict=False):
            if isinstance(kept := QSettings().value(f"layout/{dock.objectName()}"), QPoint):
                area = Area(kept.x())
                size = kept.y()
            self.addDockWidget(area, dock)
            dock.show()
            way = Qt.Orientation.Horizontal if area in SIDES else Qt.Orientation.Vertical
            self.resizeDocks([dock], [size], way)
        self.layout().activate()  # type: ignore[union-attr]

    def _keep_layout(self) -> None:
        for dock in self._docks.get(self.current, []):
            if dock.isVisible():
                area = self.dockWidgetArea(dock)
                size = dock.width() if area in SIDES else dock.height()
                QSettings().setValue(f"layout/{dock.objectName()}", QPoint(area.value, size))

    def _enlarge(self) -> None:
        self._keep_layout()
        self._place_docks()

    def show_workspace(self, name: str) -> None:
        """Show a workspace, or the first screen for no name."""
        if name == self.current:
            return
        self._keep_layout()
        for dock in self._docks.get(self.current, []):
            self.removeDockWidget(dock)
        if name:
            self._workspace(name)
        self.current = name
        self._pages.setCurrentWidget(self._page_of[name])
        self._place_docks()
        for action in self.tabs.actions():
            action.setChecked(action.text() == name)

    def _follow(self) -> None:
        document = self.document
        started = not document.project.empty
        self.setWindowTitle(f"{document.name}[*] – Coexpath" if started else "Coexpath[*]")
        self.setWindowModified(document.modified)
        self.tabs.setEnabled(started)
        self.toolbar.setVisible(started)
        if started != bool(self.current):
            self.show_workspace(Place.DATA if started else "")

    def _forget(self) -> None:
        self.document.blockSignals(True)  # or the old project would be shown, only to be dropped
        forget_project(self)
        self.document.blockSignals(False)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.open(
            [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        )

    def leave(self) -> None:
        """Close without asking."""
        self._leaving = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._leaving:
            self.files.unless_unsaved(self.leave)
        event.setAccepted(self._leaving)
        if self._leaving:
            self._keep_layout()
            QSettings().setValue("geometry", self.saveGeometry())
            self.hide()  # the work under way may take a moment to stop
            self.document.close()
            self.autosave.close()
