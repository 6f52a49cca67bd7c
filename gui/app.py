"""Starting the application."""

import gc
import sys
from functools import partial
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon, QPixmapCache
from PySide6.QtWidgets import QApplication

from gui.document import Topic
from gui.faults import Faults
from gui.given_files import GivenFiles
from gui.scheduler import WARM_UP
from gui.tasks import Task
from gui.theme import apply_theme, system_theme
from gui.window import Window
from models.monitor import Monitor
from resources import resource
lazy from analysis.warm_up import warm_up as load_kernels

TITLE_BAR = 30


def warm_up(window: Window) -> None:
    """Load the libraries and kernels while the user is still reading the first screen."""

    def work(monitor: Monitor) -> None:
        load_kernels(monitor)

    # Frozen, the libraries' objects are passed over by collections, which would hold the window.
    task = Task(
        id=WARM_UP,
        title="Getting ready",
        lane="warming",
        work=work,
        done=lambda _: gc.freeze(),
        failed=partial(window.document.report, Topic.EDIT),
    )
    window.document.runner.submit(task)


class Application(QApplication):
    def __init__(self) -> None:
        super().__init__(sys.argv[:1])
        self.given = GivenFiles(self)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.given.add(Path(event.file()))
        return super().event(event)


def make_application() -> Application:
    app = Application()
    app.setDesktopFileName("coexpath")
    app.setOrganizationName("Coexpath")
    app.setApplicationName("Coexpath")
    app.setWindowIcon(QIcon(str(resource("icons/coexpath.svg"))))
    apply_theme(app, system_theme())
    # Qt gives up the interpreter's lock at many calls, and would wait 5 ms to get it back.
    sys.setswitchinterval(0.0002)
    QPixmapCache.setCacheLimit(100_000)  # in kB; the canvas keeps a picture of each gene
    # A collection on a worker thread could destroy Qt objects, so this one runs on a timer.
    app.setProperty("collector", GarbageCollector(interval=0.5))
    return app


def launch(paths: list[Path]) -> int:
    app = make_application()
    window = Window(system_theme())
    Faults(window, window.autosave.keep).install()

    def follow_system() -> None:
        apply_theme(app, system_theme())
        window.document.theme = system_theme()
        window.document.changed.emit()

    app.styleHints().colorSchemeChanged.connect(follow_system)
    app.given.gathered.connect(window.files.open)
    if window.height() > window.screen().availableGeometry().height() - TITLE_BAR:
        window.setWindowState(Qt.WindowState.WindowMaximized)
    window.show()
    app.given.start(paths)
    QTimer.singleShot(100, lambda: warm_up(window))
    QTimer.singleShot(100, window, window.build_ahead)
    return app.exec()
