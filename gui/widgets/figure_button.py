"""Saving and copying a figure."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QApplication, QDialog, QPushButton, QWidget

from gui.document import Document
from gui.figures.base import Figure
from gui.figures.export import FIGURE_KINDS, MM, Exportable, drawn, figure_image
from gui.widgets.basic import STRETCH, ask_save, button, column, form, label, row
from gui.widgets.settings_form import NumberField
from models.formats.replacing import write_bytes
from models.settings import Paper

SAVE_HELP = "Save as PNG, SVG or PDF, or copy, on white and at any size"
PREVIEW = 640, 420


class FigureDialog(QDialog):
    def __init__(self, document: Document, figure: Exportable, stem: str, parent: QWidget) -> None:
        super().__init__(parent)
        self._document = document
        self._figure = figure
        self._stem = stem
        self.setWindowTitle("Save or copy the figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.preview = label()
        self.pixels = label(role="muted")
        self.preview.setFixedSize(*PREVIEW)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._redraw = QTimer(self, singleShot=True, interval=40)
        self._redraw.timeout.connect(self._show)
        self.fields = {name: NumberField(spec, True) for name, spec in Paper.specs().items()}
        for name, field in self.fields.items():
            last: Any = QSettings().value(f"paper/{name}", getattr(Paper(), name), int)
            field.setValue(
                self.fields["width"].value() * figure.shape if name == "height" else last
            )
            field.valueChanged.connect(lambda: self._redraw.start())
        self.save = button("Save…", self._save, "primary", "As PNG, SVG or PDF")
        self.copy = button("Copy", self._copy, help="Put the picture on the clipboard")
        self.save.setDefault(True)
        settings = form(*((Paper.specs()[name].label, f) for name, f in self.fields.items()))
        side = column(
            settings, self.pixels, STRETCH, row(button("Close", self.reject), self.copy, self.save)
        )
        self.setLayout(row(self.preview, side, margin=12, spacing=16))
        self._redraw.start()

    @property
    def paper(self) -> Paper:
        return Paper(**{name: int(field.value()) for name, field in self.fields.items()})

    def _show(self) -> None:
        paper = self.paper
        ratio = self.devicePixelRatioF()
        dpi = min(PREVIEW[0] / paper.width, PREVIEW[1] / paper.height) * MM * ratio
        image = figure_image(self._figure, replace(paper, dpi=min(max(int(dpi), 72), 600)))
        room = self.preview.size() * ratio
        smooth = Qt.TransformationMode.SmoothTransformation
        picture = QPixmap.fromImage(image.scaled(room, Qt.AspectRatioMode.KeepAspectRatio, smooth))
        picture.setDevicePixelRatio(ratio)
        self.preview.setPixmap(picture)
        across, down = (round(mm / MM * paper.dpi) for mm in (paper.width, paper.height))
        self.pixels.setText(f"As PNG: {across:,} × {down:,} pixels")

    def accept(self) -> None:
        self._redraw.stop()
        for name, value in vars(self.paper).items():
            QSettings().setValue(f"paper/{name}", value)
        super().accept()

    def _copy(self) -> None:
        QApplication.clipboard().setImage(figure_image(self._figure, self.paper))
        self._document.said.emit("Copied the figure")
        self.accept()

    def _save(self) -> None:
        if path := ask_save(self, "Save the figure", self._stem, FIGURE_KINDS):
            content = drawn(self._figure, path.suffix, self.paper)
            self._document.write(path, lambda _: write_bytes(path, content()))
            self.accept()


def figure_button(document: Document, shown: Callable[[], Exportable], stem: str) -> QPushButton:
    result: QPushButton = button(
        "Save figure…",
        lambda: FigureDialog(document, shown(), stem, result).open(),
        help=SAVE_HELP,
    )
    return result


def offer_saving(document: Document, figure: Figure[Any]) -> None:
    """By a right click, which serves the small plots that have no button."""
    figure.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    figure.addAction(
        "Save or copy the figure…", lambda: FigureDialog(document, figure, "figure", figure).open()
    )
