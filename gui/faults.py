"""Where every unexpected error goes: to a log file, and to the user with details to copy."""

import faulthandler
import functools
import logging
import platform
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from types import FunctionType, TracebackType
from typing import Any

import platformdirs
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QWidget
from shiboken6 import Shiboken

from gui.widgets.basic import STRETCH, button, column, label, prose, row
from models import VERSION
from models.errors import NO_MEMORY

log = logging.Logger("coexpath")


def _guarded(method: FunctionType) -> Callable[..., Any]:
    @functools.wraps(method)
    def guarded(*arguments: Any, **options: Any) -> Any:
        try:
            return method(*arguments, **options)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            # Qt still needs a value of the promised type.
            kind = method.__annotations__.get("return")
            return kind() if isinstance(kind, type) and kind is not Any else None

    return guarded


def _overrides_qt(kind: type[Any], name: str) -> bool:
    qt_bases = [base for base in kind.__mro__ if base.__module__.startswith("PySide6")]
    return not name.startswith("_") and any(name in vars(base) for base in qt_bases)


def guard_overrides(kind: type[Any] = Shiboken.Object) -> None:
    """PySide6 crashes where an exception escapes a method that Qt calls, so none may."""
    for subclass in kind.__subclasses__():
        guard_overrides(subclass)
        if subclass.__module__.startswith("gui."):
            for name, method in vars(subclass).items():
                unguarded = type(method) is FunctionType and not hasattr(method, "__wrapped__")
                if unguarded and _overrides_qt(subclass, name):
                    setattr(subclass, name, _guarded(method))


class FaultDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Coexpath")
        self.text = prose(role="")
        self.details = QPlainTextEdit(readOnly=True)
        self.copy = button(
            "Copy the details", lambda: QApplication.clipboard().setText(self.details.toPlainText())
        )
        buttons = row(STRETCH, self.copy, button("Go on", self.accept, "primary"))
        title = label("Something went wrong", "title")
        self.setLayout(column(title, self.text, self.details, buttons, margin=14, spacing=10))
        self.resize(620, 380)


class Faults(QObject):
    happened = Signal(str, str)

    def __init__(self, window: QWidget, keep_work: Callable[[], None]) -> None:
        super().__init__(window)
        self._window = window
        self._keep_work = keep_work
        self._seen: set[str] = set()
        self._file = platformdirs.user_state_path("Coexpath", False) / "faults.log"
        self.dialog: FaultDialog | None = None
        # The error may come on any thread, or in the middle of painting.
        self.happened.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        with suppress(OSError):  # without a log the dialog still has the details
            self._file.parent.mkdir(parents=True, exist_ok=True)
            handler = RotatingFileHandler(
                self._file, maxBytes=2**20, backupCount=1, encoding="utf-8"
            )
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            log.addHandler(handler)
            faulthandler.enable(handler.stream)  # type: ignore[arg-type]
        sys.excepthook = self.handle
        threading.excepthook = lambda e: self.handle(e.exc_type, e.exc_value, e.exc_traceback)
        guard_overrides()

    def handle(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        if details not in self._seen:  # a fault in painting comes again with every frame
            self._seen.add(details)
            details = f"Coexpath {VERSION}, {platform.platform()}\n{details}"
            log.error(details)
            cause = f"That {NO_MEMORY}" if kind is MemoryError else "This is a fault in Coexpath."
            self.happened.emit(cause, details)

    def _tell(self, cause: str, details: str) -> None:
        self._keep_work()
        self.dialog = self.dialog or FaultDialog(self._window)
        self.dialog.text.setText(
            f"{cause} Your work is still open, and you can go on or save it. "
            f"The details are also in {self._file}."
        )
        self.dialog.details.setPlainText(details)
        self.dialog.show()
