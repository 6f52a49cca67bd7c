"""Copies of unsaved work, and their recovery after a crash.

Each running Coexpath writes to a folder of its own and holds that folder's lock. A folder whose
lock is free was left by one that died.
"""

import secrets
import shutil
import time
from collections.abc import Callable
from pathlib import Path

import platformdirs
from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from analysis.results import Results
from analysis.saving import save
from gui.document import Document, Topic
from gui.files import Files
from gui.tasks import Task
from gui.widgets.basic import button, confirmed, holding, prose, row
from models.errors import InputError
from models.formats.failures import file_errors
from models.monitor import Monitor
from models.names import file_stem
from models.project import SUFFIX, Project

WAIT_MS = 3000


class Shelf:
    """One program's folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lock = QLockFile(f"{folder}.lock")
        self.lock.setStaleLockTime(0)  # only its owner's death frees it, never its age

    def newest(self) -> Path | None:
        return max(self.folder.glob(f"*{SUFFIX}"), key=lambda p: p.stat().st_mtime, default=None)

    def put(self, name: str, project: Project, results: Results) -> None:
        with file_errors(self.folder):
            self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            if not (self.lock.isLocked() or self.lock.tryLock(0)):
                raise OSError("it cannot be written")
            self.folder.mkdir(exist_ok=True)
            save(project, results, path := self.folder / f"{name}{SUFFIX}")
            for older in set(self.folder.iterdir()) - {path}:
                older.unlink()

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.lock.unlock()


def _root() -> Path:
    return platformdirs.user_state_path("Coexpath", False) / "unsaved"


class Autosave(QObject):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._shelf = Shelf(_root() / secrets.token_hex(8))
        self._kept: object = None  # the state that is on the shelf, or on its way there
        self._failing = False
        self._timer = QTimer(self, singleShot=True, interval=WAIT_MS)
        self._timer.timeout.connect(self.keep)
        document.changed.connect(self._follow)

    def _state(self) -> object:
        document = self._document
        return (document.snapshot()[0], document.revision) if document.modified else None

    def _follow(self) -> None:
        if (state := self._state()) != self._kept:
            if state is None:
                self.keep()
            elif not self._timer.isActive():
                self._timer.start()

    def keep(self, then: Callable[[], None] = lambda: None) -> None:
        """Bring the shelf up to date: it holds the work exactly while that is unsaved."""
        document = self._document
        self._kept = state = self._state()
        self._timer.stop()
        name = file_stem(document.name)
        work = document.snapshot()

        def write(_: Monitor) -> float:
            began = time.monotonic()
            if state:
                self._shelf.put(name, *work)
            else:
                self._shelf.clear()
            return time.monotonic() - began

        def done(seconds: float) -> None:
            self._failing = False
            document.report(Topic.AUTOSAVE)
            self._timer.setInterval(max(WAIT_MS, int(20_000 * seconds)))  # a twentieth of the time
            then()

        def failed(problem: InputError) -> None:
            if not self._failing:
                document.report(
                    Topic.AUTOSAVE, f"No copy of your unsaved work could be kept. {problem}"
                )
            self._failing = True

        document.runner.submit(
            Task(title="Keeping a copy", lane="saving", work=write, done=done, failed=failed)
        )

    def close(self) -> None:
        """After the runner has closed, so that nothing is writing."""
        self._timer.stop()
        self._document.changed.disconnect(self._follow)
        self._shelf.clear()


class RecoveryBar(QWidget):
    """Offers the work that a crash left, the newest first. It stays until recovered or discarded."""

    def __init__(self, document: Document, files: Files, autosave: Autosave) -> None:
        super().__init__()
        self._document = document
        self._files = files
        self._autosave = autosave
        self._left: list[tuple[float, Path, Shelf]] = []
        for shelf in map(Shelf, _root().glob("[0-9a-f]" * 16)):
            if shelf.lock.tryLock(0):
                if path := shelf.newest():
                    self._left.append((path.stat().st_mtime, path, shelf))
                else:
                    shelf.clear()
        self._left.sort(key=lambda left: left[:2])
        self.text = prose(role="")
        self.recover = button("Recover it", self._recover, "primary")
        self.discard = button("Discard", self._discard)
        line = row(self.text, self.recover, self.discard, button("Later", self.hide), margin=8)
        line.setStretch(0, 1)
        self.setLayout(row(holding(line, "warning")))
        self._offer()

    def _offer(self) -> None:
        if not self._left:
            self.hide()
            return
        when, path, _ = self._left[-1]
        moment = time.strftime("%d %B at %H:%M", time.localtime(when))
        self.text.setText(f"Coexpath closed with unsaved work on “{path.stem}”, from {moment}.")

    def _recover(self) -> None:
        left = self._left[-1]

        def recovered() -> None:
            self._document.mark_unsaved()
            self._autosave.keep(then=left[2].clear)
            self._left = [other for other in self._left if other is not left]
            self._offer()

        self._files.open_saved(left[1], then=recovered)

    def _discard(self) -> None:
        if confirmed(self, "Discard that work for good?", QMessageBox.StandardButton.Discard):
            self._left.pop()[2].clear()
            self._offer()
