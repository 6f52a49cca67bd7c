"""What the data says of a pathway's genes and edges."""

from dataclasses import dataclass
from functools import cached_property

from models.arrays import Floats
from models.errors import count
from models.pathway import Edge, Pathway

ALPHA = 0.05


@dataclass(frozen=True, eq=False)
class Support:
    genes: tuple[str, ...]
    r: Floats  # genes x genes, with each group's mean removed
    p: Floats
    fold_change: Floats  # log2, case over reference

    @cached_property
    def index(self) -> dict[str, int]:
        return {gene: i for i, gene in enumerate(self.genes)}

    def of(self, edge: Edge) -> tuple[float, float]:
        place = self.index[edge.source], self.index[edge.target]
        return float(self.r[place]), float(self.p[place])

    def judge(self, edge: Edge) -> int:
        """1 if the data supports the edge, -1 if it shows the opposite sign, and 0 if neither."""
        r, p = self.of(edge)
        if not p < ALPHA or edge.source == edge.target:
            return 0
        return -1 if r * edge.sign < 0 else 1

    def verdict(self, pathway: Pathway, published: bool) -> str:
        edges = [e for e in pathway.edges if e.directed and e.source != e.target]
        found = [self.judge(edge) for edge in edges if not edge.suggested]
        circular = ""
        if len(found) < len(edges):
            circular = (
                f"{count(len(edges) - len(found), 'edge')} came from this same data, so it cannot "
                "test them: the ranking only explores."
            )
        if not found:
            return circular or "The pathway has no directed edges."
        supported, contradicted = found.count(1), found.count(-1)
        text = (
            f"Within the groups, the data supports {supported:,} of {count(len(found), 'edge')} "
            f"(P < {ALPHA}) and contradicts the drawn sign of {contradicted or 'none'}."
        )
        if not published:
            text += " Most edges act on proteins, and need not show in expression."
        elif supported < len(found) / 4 or supported < contradicted:
            text += " That is a poor fit: treat the ranking with caution."
        if circular:
            text += f" Another {circular}"
        return text
