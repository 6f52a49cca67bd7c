"""What the user has chosen for the report to feature."""

from dataclasses import dataclass, replace
from typing import Any

Pushes = tuple[tuple[str, int], ...]  # genes with their levels


@dataclass(frozen=True)
class Pins:
    genes: tuple[str, ...] = ()
    pairs: tuple[tuple[str, str], ...] = ()
    targets: tuple[str, ...] = ()
    pushes: tuple[Pushes, ...] = ()  # each is featured in every pathway that ranks it

    def holds(self, kind: str, item: Any) -> bool:
        return item in getattr(self, kind)

    def toggled(self, kind: str, item: Any) -> Pins:
        others = tuple(pinned for pinned in getattr(self, kind) if pinned != item)
        return replace(self, **{kind: others if self.holds(kind, item) else (*others, item)})
