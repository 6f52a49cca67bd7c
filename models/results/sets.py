"""Gene sets that move up or down together."""

import re
from dataclasses import dataclass

import numpy as np

from models.arrays import Flags, Floats, Ints
from models.errors import count, name_list
from models.samples import Group
from models.settings import COLLECTIONS
from models.table import Column, Table, Text

SET_FDR = 0.05
NAMED_SETS = 2  # of each direction, in the finding
MARKERS = "cell_markers"
ACCESSION = re.compile(r"\s*\((GO:\d+|WP\d+)\)$")
# Hallmark's names are in capitals, of which these stay so.
ABBREVIATION = re.compile(r"\w*\d\w*|DNA|UV|TGF|TNFA|NFKB|MYC|KRAS|JAK|AKT|MTOR|WNT|DN")


def readable(name: str) -> str:
    """A set's name for a sentence or a picture."""
    if name.startswith("HALLMARK_"):
        words = name.split("_")[1:]
        name = " ".join(word if ABBREVIATION.fullmatch(word) else word.lower() for word in words)
    name = ACCESSION.sub("", name)
    first = name.partition(" ")[0]
    return name[:1].upper() + name[1:] if first.islower() and first.isalpha() else name


@dataclass(frozen=True, eq=False, kw_only=True)
class SetTest:
    """Best first."""

    groups: tuple[Group, ...]
    gene_z: Floats  # each gene's moderated t as a z; NaN if it is untested
    names: tuple[str, ...]
    collections: tuple[str, ...]
    collection: Ints
    size: Ints
    shift: Floats  # the mean z of its genes, less that of all others
    correlation: Floats  # between its genes, within the groups
    p: Floats
    fdr: Floats
    like: Ints  # the better set that it nearly repeats, or -1

    @property
    def called(self) -> Flags:
        return self.fdr <= SET_FDR

    def key(self, row: int) -> tuple[str, str]:
        return self.collections[self.collection[row]], self.names[row]

    def row_of(self, key: tuple[str, str]) -> int | None:
        rows = (row for row, name in enumerate(self.names) if name == key[1])
        return next((row for row in rows if self.key(row) == key), None)

    def of_collection(self, name: str) -> Flags:
        return np.array([collection == name for collection in self.collections])[self.collection]

    def leading(self, rising: bool, most: int, among: Flags | None = None) -> Ints:
        """The best sets of a direction, without near-duplicates."""
        wanted = (self.like < 0) if among is None else among
        return np.flatnonzero(wanted & ((self.shift > 0) == rising))[:most]

    def _named(self, among: Flags, most: int) -> str:
        parts = []
        for word, rising in (("Up", True), ("Down", False)):
            if len(rows := self.leading(rising, most, among)):
                parts.append(f"{word}: {'; '.join(readable(self.names[row]) for row in rows)}.")
        return " ".join(parts)

    @property
    def finding(self) -> str:
        case = self.groups[1].name
        distinct = self.called & (self.like < 0)
        if not distinct.any():
            return (
                f"None of {count(len(self.p), 'gene set')} moves in {case} beyond chance "
                f"(FDR ≤ {SET_FDR:g}). The first rows are hints at most."
            )
        return (
            f"{self.called.sum():,} of {count(len(self.p), 'gene set')} move in {case} more than "
            f"other genes do (FDR ≤ {SET_FDR:g}); {distinct.sum():,} without near-duplicates. "
            + self._named(distinct, NAMED_SETS)
        )

    @property
    def mix_of_cells(self) -> str:
        """A warning, where the markers of a type of cell move together."""
        moved = self.called & self.of_collection(MARKERS)
        parts = []
        for word, rising in (("higher", True), ("lower", False)):
            cells = [self.names[row].partition(" (")[0] for row in self.leading(rising, 3, moved)]
            if cells:
                parts.append(f"{word} for {name_list(list(dict.fromkeys(cells)))}")
        if not parts:
            return ""
        return (
            f"The tissue's mix of cells may differ: markers are {' and '.join(parts)}. Some changes "
            "may then show which cells are there, not what they do."
        )

    def table(self) -> Table:
        shown = [readable(name) for name in self.names]
        titles = [COLLECTIONS.get(name, name) for name in self.collections]
        repeats = np.bincount(self.like[self.like >= 0], minlength=len(self.like))
        return Table(
            (
                Column("collection", "", Text.coded(self.collections, self.collection)),
                Column("set", "", Text.of(self.names)),
                Column("", "Gene set", Text.of(shown)),
                Column("", "From", Text.coded(titles, self.collection)),
                Column("size", "Genes", self.size, help="Those that were tested", style="d"),
                Column(
                    "direction",
                    "Direction",
                    Text.coded(("down", "up"), (self.shift > 0).astype(int)),
                    help="In the case group",
                ),
                Column("p", "P", self.p, style=".2g"),
                Column("fdr", "FDR", self.fdr, help="Over all sets tested", style=".2g"),
                Column("shift", "", self.shift),
                Column("correlation", "", self.correlation),
                Column(
                    "",
                    "Similar sets",
                    np.where(repeats > 0, repeats, np.nan),
                    help="How many near-duplicates are folded into this one",
                    style=".0f",
                ),
                Column("similar_to", "", Text.coded(self.names, self.like)),
            )
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class SetCourse:
    """One set along all genes, from the most raised to the most lowered."""

    name: str
    case: str
    caption: str
    total: int  # genes
    genes: tuple[str, ...]  # the set's, in that order
    places: Ints
    running: Floats  # the enrichment score just after each
    leading: tuple[str, ...]  # those up to its peak, strongest first
