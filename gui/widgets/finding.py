"""What stands at the top of a workspace: its finding, and what to do next."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from analysis.steps.design import MATCHING
from gui.document import Document
from gui.widgets.basic import button, column, holding, prose, row
from gui.widgets.panel import Panel


class FindingBar(Panel):
    """`finding` gives the text and a caution, and `onward` the next step."""

    def __init__(
        self,
        document: Document,
        finding: Callable[[], tuple[str, str]],
        onward: tuple[str, Callable[[], object]] | None = None,
    ) -> None:
        super().__init__(document)
        self._finding = finding
        self.text = prose(role="finding")
        self.caution = prose()
        for words in (self.text, self.caution):
            words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        line = row(column(self.text, self.caution, spacing=2), spacing=12)
        line.setContentsMargins(10, 6, 8, 6)
        line.setStretch(0, 1)
        if onward:
            self.onward = button(f"{onward[0]} →", onward[1])
            line.addWidget(self.onward, alignment=Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(row(holding(line, "finding")))

    def refresh(self) -> None:
        text, caution = self._finding()
        # While a new one is computed, the last keeps its room, so that the picture does not jump.
        self.text.setMinimumHeight(self.text.height() if self.text.text() and not text else 0)
        self.text.setText(text or "Working…")
        self.caution.setText(caution)
        self.caution.setVisible(bool(caution))


class MatchingOffer(Panel):
    """Says when the samples look matched, until they are analysed so or the user declines."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.text = prose(role="")
        self.accept = button(
            "Analyse them as matched",
            self._accept,
            "primary",
            "Compare within each pair, which finds more",
        )
        self.decline = button("They are not", self._decline)
        line = row(self.text, self.accept, self.decline, margin=6)
        line.setStretch(0, 1)
        self._bar = holding(line, "warning")
        self.setLayout(row(self._bar))

    def _accept(self) -> None:
        if matching := self.document.result(MATCHING):
            project = self.document.project.with_matching(matching.subjects, matching.column)
            self.document.edit("Match the samples", project)

    def _decline(self) -> None:
        self.document.change("Leave the samples unmatched", unmatched=True)

    def refresh(self) -> None:
        matching = self.document.result(MATCHING) if self.document.project.may_be_matched else None
        self._bar.setVisible(bool(matching and matching.pairs))
        if matching:
            self.text.setText(matching.summary)


def under_offer(bar: FindingBar) -> QWidget:
    """The finding, with the offer to match the samples above it."""
    return holding(column(MatchingOffer(bar.document), bar, spacing=0))
