"""Clearing all that the widgets remember of one project, before the next is shown."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QScrollArea, QTabWidget, QWidget

from gui.widgets.panel import Panel
from gui.widgets.table_view import TableView


def forget_project(window: QWidget) -> None:
    """Controls go back to their start. Those that show the project are filled in again."""
    for widget in window.findChildren(QWidget):
        if isinstance(widget, Panel | TableView):
            widget.forget()
        elif isinstance(widget, QTabWidget):
            widget.setCurrentIndex(0)
        elif isinstance(widget, QScrollArea):
            widget.verticalScrollBar().setValue(0)
        elif isinstance(widget, QComboBox):
            widget.setCurrentIndex(0)  # only the user's own choice acts
        elif isinstance(widget, QCheckBox):
            widget.setChecked(False)
        elif isinstance(widget, QLineEdit) and widget.placeholderText():  # not a spin box's own
            with QSignalBlocker(widget):
                widget.setText("")
