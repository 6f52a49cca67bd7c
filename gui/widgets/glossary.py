"""A workspace's terms of art, explained one click away."""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from gui.widgets.basic import column, label, prose
from gui.widgets.panel import folded

FDR = "The false discovery rate: the share of chance finds to expect among those that pass."
RELABELLINGS = (
    "The same samples, dealt to the groups at random, to show what chance gives. Rotations do the "
    "same where there are too few samples to deal."
)


def glossary(terms: Mapping[str, str]) -> QWidget:
    lines = [line for term, text in terms.items() for line in (label(term, "heading"), prose(text))]
    return folded("What the terms mean", column(*lines, spacing=1))
