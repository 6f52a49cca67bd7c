"""The library's pathways, by how disturbed they are."""

from dataclasses import dataclass, field

import numpy as np

from models.arrays import Flags, Floats, Ints
from models.formats.library import Map, library
from models.table import Column, Table, Text

SCORE_HELP = (
    "How much more its genes change than the library's others, and how much evidence Targets has "
    "for them. It sets the order, and is no test"
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Shelf:
    """Most disturbed first or, where nothing is compared, by name."""

    ids: tuple[str, ...]
    size: Ints  # its measured nodes
    score: Floats  # NaN where too few are measured, or nothing is compared
    leading: tuple[str, ...] = field(compare=False)
    finding: str = field(compare=False)

    @staticmethod
    def by_name() -> Shelf:
        maps = sorted(library().values(), key=lambda map: map.name.casefold())
        return Shelf(
            ids=tuple(map.id for map in maps),
            size=np.array([len(map.nodes) for map in maps]),
            score=np.full(len(maps), np.nan),
            leading=("",) * len(maps),
            finding="",
        )

    @property
    def maps(self) -> list[Map]:
        return [library()[id] for id in self.ids]

    def acted_in(self, symbol: str) -> list[Map]:
        """Those in which the gene acts on another."""
        return [map for map in self.maps if symbol in map.actors]

    def matching(self, query: str, symbols: dict[str, str]) -> Flags:
        """Each word is in the name, is the id, or stands for a gene in it, as `symbols` says."""

        def has(map: Map, word: str) -> bool:
            named = word.casefold() in map.name.casefold() or word.upper() == map.id
            return named or symbols.get(word) in map.genes

        return np.array([all(has(map, word) for word in query.split()) for map in self.maps])

    def table(self) -> Table:
        columns = [
            Column("pathway", "Pathway", Text.of([map.name for map in self.maps])),
            Column("id", "Id", Text.of(self.ids), help="In WikiPathways"),
            Column("genes", "Genes", self.size, help="A family counts as one", style="d"),
        ]
        if np.isfinite(self.score).any():
            columns += [
                Column("disturbance", "Disturbance", self.score, help=SCORE_HELP, style="z.1f"),
                Column(
                    "leading_genes",
                    "Leading genes",
                    Text.of(self.leading),
                    help="↑ is more active or more expressed in the case, and ↓ less",
                ),
            ]
        return Table(tuple(columns))
