"""The files that the system hands over: as arguments and, on macOS, as one event each."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

GATHERING_MS = 50
LAUNCH_MS = 3000


class GivenFiles(QObject):
    """Gathers the files that arrive together, so that they open together and once."""

    gathered = Signal(list)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: list[Path] = []
        self._arguments: set[Path] = set()
        self._started = False
        self._pause = QTimer(self, singleShot=True, interval=GATHERING_MS)
        self._pause.timeout.connect(self._hand_over)

    def start(self, arguments: list[Path]) -> None:
        """Nothing is handed over before this, when there is no window to take it."""
        early = self._waiting
        self._waiting = list(arguments)
        # macOS repeats each argument as an event. Later on, the user means to open it again.
        self._arguments = {path.resolve() for path in arguments}
        QTimer.singleShot(LAUNCH_MS, self, self._arguments.clear)
        self._started = True
        self._pause.start()
        for path in early:
            self.add(path)

    def add(self, path: Path) -> None:
        if path.resolve() in self._arguments or path in self._waiting:
            return
        self._waiting.append(path)
        if self._started:
            self._pause.start()

    def _hand_over(self) -> None:
        paths = self._waiting
        self._waiting = []
        if paths:
            self.gathered.emit(paths)
