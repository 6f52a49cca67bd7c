"""A network with what is known of it, and its finding."""

from dataclasses import dataclass, replace

import numpy as np

from models.arrays import Flags, Floats
from models.errors import count, sentences
from models.results.network import FEWEST_HUB_EDGES, Network, Shape
from models.results.wording import about
from models.table import Column, Table, Text

FEWEST_IN_MODULE = 4  # genes; a smaller one is not named
LEADERS = 3
FEW_SAMPLES = 16


@dataclass(frozen=True, eq=False, kw_only=True)
class Module:
    genes: tuple[str, ...]  # the best connected first
    gene_set: str  # empty if none fits
    in_set: int
    fdr: float

    @property
    def name(self) -> str:
        return self.gene_set or f"Around {self.genes[0]}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Annotation:
    shape: Shape
    modules: tuple[Module, ...]  # from module 1 on, as far as they are large enough
    known: tuple[str, ...]  # for each edge, the source of knowledge that has it, or nothing
    known_by_chance: float

    @property
    def network(self) -> Network:
        return self.shape.network

    @property
    def is_known(self) -> Flags:
        return np.array([bool(origin) for origin in self.known], bool)

    def _of_edges(self) -> str:
        network = self.network
        linked = np.count_nonzero(network.degree)
        text = (
            f"Of {len(network.genes):,} chosen genes, {linked:,} go together, in "
            f"{count(network.size, 'pair (edge)', 'pairs (edges)')}; chance would give "
            f"{about(network.by_chance)}."
        )
        if known := int(self.is_known.sum()):
            text += (
                f" Earlier studies link {known:,} of these, against "
                f"{about(self.known_by_chance)} at random."
            )
        return text

    @property
    def finding(self) -> str:
        network = self.network
        if not network.size:
            genes = f"{len(network.genes):,} chosen genes"
            if network.scores.proposed:
                return f"No two of the {genes} reach the cutoff of {network.cutoff:g}."
            text = f"No two of the {genes} go together by more than chance."
            groups = network.scores.selection.test.groups
            if (samples := sum(len(group.samples) for group in groups)) < FEW_SAMPLES:
                return f"{text} With {samples} samples, few could."
            return text
        hubs = [network.genes[i] for i in network.hubs()]
        of_hubs = f"No gene has the {FEWEST_HUB_EDGES} edges of a hub."
        if hubs:
            of_hubs = f"Best connected: {', '.join(hubs[:LEADERS])}."
        named = dict.fromkeys(module.gene_set for module in self.modules if module.gene_set)
        of_modules = f"Its clusters point to: {'; '.join(list(named)[:LEADERS])}." if named else ""
        return sentences(self._of_edges(), of_hubs, of_modules)

    @property
    def caution(self) -> str:
        damping = self.network.scores.damping
        if damping is None:
            return ""
        how = "slightly damped" if damping.strength < 0.5 else "damped"
        return (
            f"One hidden factor, such as sample quality or the mix of cells, made "
            f"{damping.largest_share:.0%} of all variation, and was {how}."
        )

    def edge_table(self) -> Table:
        help = "The curated source that also links these two genes, in either direction"
        known = Column("known", "Known from", Text.of(self.known), help)
        return Table((*self.network.table().columns, known))

    def gene_table(self, stays: Floats | None = None) -> Table:
        """The genes that have an edge, hubs first."""
        numbers = self.shape.module
        codes = np.where(numbers <= len(self.modules), numbers - 1, -1)
        names = Text.coded([module.name for module in self.modules], codes)
        help = "The gene set that its cluster of linked genes is richest in"
        columns = list(self.shape.table(stays).columns)
        place = next(i for i, column in enumerate(columns) if column.name == "betweenness")
        columns.insert(place, Column("module_name", "Its module", names, help))
        table = Table(tuple(replace(c, label="") if c.name == "module" else c for c in columns))
        return table.take(self.network.ranked())

    def module_table(self) -> Table:
        modules = self.modules
        sizes = np.array([len(module.genes) for module in modules], int)
        in_set = np.array([module.in_set for module in modules], int)
        fdr = np.array([module.fdr for module in modules], float)
        names = Text.of([module.name for module in modules])
        fdr_help = "The share of chance finds to expect among sets that fit so well"
        return Table(
            (
                Column("module", "Module", np.arange(1, len(modules) + 1), style="d"),
                Column("name", "Name", names, "The gene set that it is richest in, if one fits"),
                Column("size", "Genes", sizes, style="d"),
                Column("in_set", "In the set", in_set, style="d"),
                Column("fdr", "FDR", fdr, fdr_help, ".2g"),
                Column(
                    "genes", "Best connected first", Text.of([", ".join(m.genes) for m in modules])
                ),
            )
        )
