"""Messages that belong to no dock. Each stays until its topic is settled, or it is dismissed."""

from PySide6.QtWidgets import QWidget

from gui.document import Document, Topic
from gui.widgets.basic import Notice, button, column, holding, row


class Banner(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._messages: dict[Topic, str] = {}
        self.problems = Notice("error")
        self.news = Notice("warning")
        self._bars = []
        for notice, role in ((self.problems, "error"), (self.news, "warning")):
            line = row(notice, button("Dismiss", self._dismiss), margin=4)
            line.setStretch(0, 1)
            self._bars.append(holding(line, role))
        self.setLayout(column(*self._bars, spacing=0))
        document.reported.connect(self._report)
        self._dismiss()

    def _report(self, topic: Topic, text: str) -> None:
        if text != self._messages.get(topic, ""):
            self._messages[topic] = text
            self._show()

    def _dismiss(self) -> None:
        self._messages.clear()
        self._show()

    def _show(self) -> None:
        self.problems.say(*(t for topic, t in self._messages.items() if topic is not Topic.NEWS))
        self.news.say(self._messages.get(Topic.NEWS, ""))
        for bar, notice in zip(self._bars, (self.problems, self.news), strict=True):
            bar.setVisible(bool(notice.text()))
        self.setVisible(any(self._messages.values()))
