"""Small builders that keep the user's text plain and the docks' code short."""

import html
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFileDialog,
    QFormLayout,
    QInputDialog,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QTabWidget,
    QWidget,
)

from models.names import file_stem

STRETCH = None


def tip(text: str) -> str:
    """Text for a tooltip, which would otherwise render names as HTML."""
    if not text:
        return ""
    wrap = "pre" if max(map(len, text.splitlines())) < 60 else "pre-wrap"
    return f"<p style='white-space:{wrap}'>{html.escape(text)}</p>"


def literal(text: str) -> str:
    """Text for a button or a menu, which would otherwise take & for a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    return result


def prose(text: str = "", role: str = "muted") -> QLabel:
    """Wrapped text that a long name cannot widen."""
    result = label(text, role, wrap=True)
    result.setMinimumWidth(1)
    return result


def tabs(pages: dict[str, QWidget]) -> QTabWidget:
    result = QTabWidget()
    for name, page in pages.items():
        page.setContentsMargins(0, 5, 0, 0)
        result.addTab(page, name)
    return result


def confirmed(parent: QWidget, question: str, yes: QMessageBox.StandardButton) -> bool:
    """Before something is lost. Enter cancels."""
    no = QMessageBox.StandardButton.Cancel
    return QMessageBox.warning(parent, "Coexpath", question, yes | no, no) == yes


def ask_lines(parent: QWidget, title: str, question: str) -> str:
    text, accepted = QInputDialog.getMultiLineText(parent, title, question)
    return text if accepted else ""


def ask_text(parent: QWidget, title: str, question: str, offers: Sequence[str] = ()) -> str:
    """What the user typed or picked; empty if they gave up."""
    text, accepted = QInputDialog.getItem(parent, title, question, list(offers) or [""])
    return text.strip() if accepted else ""


def button(text: str, action: Callable[[], object], role: str = "", help: str = "") -> QPushButton:
    result = QPushButton(literal(text))
    result.setProperty("role", role)
    result.setToolTip(tip(help))
    result.clicked.connect(lambda: action())
    return result


def card(title: str, text: str, action: Callable[[], object], height: int = 112) -> QPushButton:
    """A large button, with an explanation."""
    result = button("", action, "card")
    result.setAccessibleName(title)
    words = (label(title, "title", wrap=True), label(text, "muted", wrap=True))
    result.setLayout(column(*words, STRETCH, margin=min(height // 7, 16), spacing=height // 18))
    result.setFixedSize(262, height)
    return result


def choice(action: Callable[[int], object], items: Sequence[str] = (), help: str = "") -> QComboBox:
    """A drop-down list that acts only when the user picks, and that long names cannot widen."""
    box = QComboBox()
    box.addItems(items)
    if not items:
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(8)
    box.setToolTip(tip(help))
    box.activated.connect(action)
    return box


def fill(box: QComboBox, items: Sequence[str], current: int) -> None:
    with QSignalBlocker(box):
        if [box.itemText(i) for i in range(box.count())] != list(items):
            box.clear()
            box.addItems(items)
            box.view().setMinimumWidth(min(box.view().sizeHintForColumn(0) + 24, 600))
        box.setCurrentIndex(current)


def _box(
    direction: QBoxLayout.Direction,
    items: Sequence[QWidget | QLayout | None],
    margin: int,
    spacing: int,
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def row(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, margin, spacing)


def column(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margin, spacing)


def holding(layout: QLayout, role: str = "") -> QWidget:
    widget = QWidget()
    widget.setProperty("role", role)
    widget.setLayout(layout)
    return widget


def form(*rows: tuple[str, QWidget]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setVerticalSpacing(5)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, widget in rows:
        caption = label(name)
        caption.setMinimumWidth(104)
        caption.setToolTip(widget.toolTip())
        widget.setAccessibleName(name)
        layout.addRow(caption, widget)
    return layout


class Notice(QLabel):
    """An inline message that takes no room while it has nothing to say."""

    def __init__(self, role: str = "warning") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", role)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setMinimumWidth(1)  # or one long name would widen its dock
        self.hide()

    def say(self, *messages: str) -> None:
        self.setText(text := "\n".join(filter(None, messages)))
        self.setVisible(bool(text))


def _remember(name: str) -> Path:
    QSettings().setValue("folder", str(Path(name).parent))
    return Path(name)


def ask_open(parent: QWidget, title: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(QSettings().value("folder", "")))
    return [_remember(name) for name in names]


def ask_folder(parent: QWidget, title: str) -> list[Path]:
    name = QFileDialog.getExistingDirectory(parent, title, str(QSettings().value("folder", "")))
    return [_remember(name)] if name else []


def ask_save(parent: QWidget, title: str, stem: str, kinds: dict[str, str]) -> Path | None:
    """Ask for a file of one of the kinds, given as suffix: description."""
    suffixes = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    dialog = QFileDialog(parent, title, str(QSettings().value("folder", "")))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    # The dialog adds the suffix itself, so that it asks before replacing that very file.
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(file_stem(stem))
    while dialog.exec():
        path = _remember(dialog.selectedFiles()[0])
        if path.suffix.lower() in kinds:
            return path
        # The dialog took the end of a name such as “study v1.2” for a suffix.
        path = path.with_name(path.name + suffixes[dialog.selectedNameFilter()])
        if not path.exists():
            return path
        dialog.selectFile(path.name)  # so that it asks before replacing
    return None
