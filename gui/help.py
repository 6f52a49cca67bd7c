"""The manual, read from the same Markdown files as in the repository."""

from itertools import product
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import (
    QImage,
    QImageReader,
    QTextBlock,
    QTextBlockFormat,
    QTextCursor,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from gui.widgets.basic import row
from resources import resource

ROOT = resource("").parent
PAGES = {
    "Tutorial": "docs/tutorial.md",
    "The window": "docs/window.md",
    "Expression files": "docs/files.md",
    "Genes and sheets": "docs/names.md",
    "Pathway library": "docs/library.md",
    "Projects": "docs/projects.md",
    "Methods": "docs/methods.md",
    "On real data": "docs/evidence.md",
    "Commands": "docs/commands.md",
    "What is new": "CHANGELOG.md",
    "Installing": "docs/installing.md",
    "Credits": "resources/CREDITS.md",
}
PICTURE_WIDTH = 740
MARGIN = 18


class Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        picture = QImage(ROOT / "docs" / QUrl(name).path())
        ratio = self.devicePixelRatioF()
        smooth = Qt.TransformationMode.SmoothTransformation
        picture = picture.scaledToWidth(int(PICTURE_WIDTH * ratio), smooth)
        picture.setDevicePixelRatio(ratio)
        return picture

    def _size_pictures(self) -> None:
        """So that each is read only when it comes into view."""
        text = self.document()
        found = QTextCursor(text)
        while not (found := text.find("\N{OBJECT REPLACEMENT CHARACTER}", found)).isNull():
            picture = found.charFormat().toImageFormat()
            size = QImageReader(str(ROOT / "docs" / picture.name())).size()
            picture.setWidth(PICTURE_WIDTH)
            picture.setHeight(round(PICTURE_WIDTH * size.height() / size.width()))
            found.setCharFormat(picture)

    def _stripe(self, table: QTextTable) -> None:
        look = table.format()
        look.setCellPadding(5)
        look.setCellSpacing(0)
        look.setBorder(0)
        look.setTopMargin(8)
        look.setBottomMargin(8)
        table.setFormat(look)
        for line, place in product(range(0, table.rows(), 2), range(table.columns())):
            shade = table.cellAt(line, place).format()
            shade.setBackground(self.palette().alternateBase())
            table.cellAt(line, place).setFormat(shade)

    def _headings(self) -> list[QTextBlock]:
        """Those below the title."""
        headings = []
        block = self.document().begin()
        while block.isValid():
            if block.blockFormat().headingLevel() > 1:
                headings.append(block)
            block = block.next()
        return headings

    def show_text(self, markdown: str, heading: str) -> None:
        text = self.document()
        text.setLayoutEnabled(False)
        self.setMarkdown(markdown)
        edit = QTextCursor(text)
        edit.beginEditBlock()
        for frame in text.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                self._stripe(frame)
        while not (bar := text.find("\\|")).isNull():  # Qt leaves a table's escapes in code
            bar.insertText("|")
        room = QTextBlockFormat()
        room.setTopMargin(20)
        room.setBottomMargin(8)
        wanted = text.begin()
        for block in self._headings():
            QTextCursor(block).mergeBlockFormat(room)
            if block.text().casefold() == heading.casefold():
                wanted = block
        self._size_pictures()
        edit.endEditBlock()
        text.setLayoutEnabled(True)
        text.setDocumentMargin(MARGIN)
        text.size()  # lays out the whole page, so that the scroll bar knows its length
        top = text.documentLayout().blockBoundingRect(wanted).top()
        self.verticalScrollBar().setValue(int(top) - MARGIN)


class Help(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("The Coexpath manual")
        self.titles = QListWidget()
        self.page = Page(openLinks=False)
        self.titles.addItems(list(PAGES))
        self.titles.setFixedWidth(140)
        self.titles.setSpacing(3)
        self.titles.currentTextChanged.connect(self.turn_to)
        self.page.anchorClicked.connect(self._follow)
        self.setLayout(row(self.titles, self.page, margin=8))
        self.resize(970, 680)

    def turn_to(self, title: str, heading: str = "") -> None:
        self.show()
        self.raise_()
        with QSignalBlocker(self.titles):
            self.titles.setCurrentRow(list(PAGES).index(title))
        self.page.show_text((ROOT / PAGES[title]).read_text("utf-8"), heading)

    def _follow(self, link: QUrl) -> None:
        for title, name in PAGES.items():
            if name.endswith(f"/{link.fileName()}"):
                self.turn_to(title, link.fragment().replace("-", " "))
