"""Colours, type and the look of the widgets, in light and dark."""

from dataclasses import dataclass, replace
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette, QPen
from PySide6.QtWidgets import QApplication

from resources import resource

# For values above and below zero. Neither is a group's colour.
WARM = "#b02a72"
COLD = "#1f9580"


@dataclass(frozen=True)
class Theme:
    window: str
    paper: str
    text: str
    muted: str
    line: str
    accent: str
    tint: str  # behind what is selected
    warning: str  # behind a warning
    error: str  # behind an error
    highlight: str
    # After Okabe and Ito, safe for colour-blind readers. The reference and the case come first.
    groups: tuple[str, ...]

    pixel_ratio: float = 1.0

    def pen(self, name: str, width: float = 1, opacity: float = 1) -> QPen:
        """A pen for plots, whose width ignores the axes. Qt counts such widths in device pixels."""
        result = pen(name, width * self.pixel_ratio, opacity)
        result.setCosmetic(True)
        return result

    def group(self, index: int) -> str:
        return self.groups[index % len(self.groups)]


LIGHT = Theme(
    window="#f3f4f7",
    paper="#ffffff",
    text="#1b2230",
    muted="#5f6b7c",
    line="#d8dce4",
    accent="#3a4fb8",
    tint="#e4e8fa",
    warning="#fdf3d7",
    error="#fde4e1",
    highlight="#f5c542",
    groups=("#0072b2", "#d55e00", "#009e73", "#b5588f", "#c98a00", "#3d9fd6", "#6b6b6b"),
)
DARK = Theme(
    window="#1b1e25",
    paper="#232730",
    text="#e7eaf0",
    muted="#9aa4b5",
    line="#3a404d",
    accent="#8fa2ff",
    tint="#343c5c",
    warning="#4a3f1c",
    error="#552a28",
    highlight="#c79a1e",
    groups=("#56b4e9", "#f58a42", "#2fc49a", "#e096c0", "#f0c344", "#a3d4f2", "#b0b0b0"),
)


def system_theme() -> Theme:
    dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return replace(
        DARK if dark else LIGHT, pixel_ratio=QApplication.primaryScreen().devicePixelRatio()
    )


def colour(name: str, opacity: float = 1) -> QColor:
    result = QColor(name)
    result.setAlphaF(opacity)
    return result


def pen(name: str, width: float = 1, opacity: float = 1) -> QPen:
    return QPen(
        colour(name, opacity), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin
    )


@cache
def _load_fonts() -> None:
    for path in resource("fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(path))


def font(pixels: int = 13, bold: bool = False) -> QFont:
    _load_fonts()
    result = QFont("Inter")
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    # Inter would otherwise draw "1x2" with a multiplication sign and "->" as an arrow.
    result.setFeature(QFont.Tag("calt"), 0)
    return result


def _palette(theme: Theme) -> QPalette:
    Role = QPalette.ColorRole
    palette = QPalette(QColor(theme.paper), QColor(theme.window))
    for roles, name in (
        ((Role.Base, Role.Button, Role.ToolTipBase), theme.paper),
        ((Role.Text, Role.WindowText, Role.ButtonText, Role.ToolTipText), theme.text),
        ((Role.HighlightedText,), theme.text),
        ((Role.Highlight,), theme.tint),
        ((Role.Accent, Role.Link), theme.accent),
        ((Role.PlaceholderText,), theme.muted),
        ((Role.AlternateBase,), theme.window),
    ):
        for role in roles:
            palette.setColor(role, QColor(name))
    for role in (Role.Text, Role.WindowText, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, colour(theme.muted, 0.6))
    return palette


def apply_theme(app: QApplication, theme: Theme) -> None:
    app.setStyle("Fusion")
    app.setFont(font())
    app.setPalette(_palette(theme))
    sheet = resource("style.qss").read_text(encoding="utf-8")
    for key, value in {**vars(theme), "icons": resource("icons").as_posix()}.items():
        sheet = sheet.replace(f"@{key}", str(value))
    app.setStyleSheet(sheet)
    # Windows and macOS give these fonts of their own, and again whenever the style changes.
    for kind in (
        "QAbstractItemView",
        "QHeaderView",
        "QMenu",
        "QMenuBar",
        "QStatusBar",
        "QTipLabel",
    ):
        app.setFont(font(), kind)  # type: ignore[arg-type]
