"""A gene network: every pair's score, the edges that pass, and what their shape says."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from models.arrays import Floats, Ints
from models.errors import count
from models.network_settings import EdgeSettings
from models.project import Moves
from models.results.genes import Selection
from models.results.wording import about
from models.table import Column, Table, Text

HUBS = 10
HUB_RESAMPLES = 50
FEWEST_HUB_EDGES = 3
HUB_HELP = f"One of the {HUBS} best connected genes, with {FEWEST_HUB_EDGES} edges or more"


@dataclass(frozen=True)
class Damping:
    largest_share: float  # of all genes' variance, that the strongest hidden factor had
    strength: float  # from 0 to 1


@dataclass(frozen=True, eq=False, kw_only=True)
class EdgeScores:
    """The strongest pairs of the chosen genes, best first."""

    selection: Selection
    settings: EdgeSettings
    seed: int
    values: Floats  # chosen genes x samples, as they were scored
    group_of: Ints  # samples
    sources: Ints  # the genes that may predict
    pairs: Ints  # rows x 2, into the chosen genes
    weights: Floats
    signs: Ints
    reverse: Floats  # the weight from the target to the source
    by_chance: Floats  # how many pairs would score this much by chance
    histogram: tuple[Ints, Floats]  # of all pairs: counts and edges
    proposed: int  # how many edges to start with
    damping: Damping | None  # where hidden factors were damped
    places: Floats = field(compare=False)  # genes x 2; rounding moves them far, and harmlessly

    @property
    def directed(self) -> bool:
        return self.settings.scorer.directed

    def placed(self, moves: Moves) -> Floats:
        """The places with the user's moves. One that was made on another layout is passed over."""
        places = self.places.copy()
        for i, gene in enumerate(self.selection.genes):
            if (move := moves.get(gene)) and np.allclose(move[:2], places[i]):
                places[i] = move[2:]
        return places


@dataclass(frozen=True, eq=False)
class Network:
    scores: EdgeScores
    size: int  # the first this many pairs are its edges
    cutoff: float

    @property
    def genes(self) -> tuple[str, ...]:
        return self.scores.selection.genes

    @property
    def edges(self) -> Ints:
        return self.scores.pairs[: self.size]

    @property
    def degree(self) -> Ints:
        return np.bincount(self.edges.ravel(), minlength=len(self.scores.values))

    @property
    def by_chance(self) -> float:
        """So many of its edges."""
        return float(min(self.scores.by_chance[self.size - 1], self.size)) if self.size else 0.0

    def ranked(self) -> Ints:
        """The genes with an edge: most edges first, and then the strongest."""
        weights = np.repeat(self.scores.weights[: self.size], 2)
        strength = np.bincount(self.edges.ravel(), weights, minlength=len(self.scores.values))
        return np.lexsort((-strength, -self.degree))[: np.count_nonzero(self.degree)]

    def hubs(self) -> Ints:
        leading = self.ranked()[:HUBS]
        return leading[self.degree[leading] >= FEWEST_HUB_EDGES]

    @property
    def funnel(self) -> tuple[str, ...]:
        if not self.size:
            return (*self.scores.selection.funnel, "no edge passes the cutoff")
        edges = f"{count(self.size, 'edge')} among {np.count_nonzero(self.degree):,} genes"
        return (*self.scores.selection.funnel, f"{edges}; {about(self.by_chance)} by chance")

    def table(self) -> Table:
        scores = self.scores
        labels = ("Source", "Target") if scores.directed else ("Gene", "Partner")
        positive = (scores.signs[: self.size] > 0).astype(int)
        columns = [
            Column("source", labels[0], Text.coded(self.genes, self.edges[:, 0])),
            Column("target", labels[1], Text.coded(self.genes, self.edges[:, 1])),
            Column("sign", "Sign", Text.coded("-+", positive), "Whether the two rise together"),
            Column(
                "weight", "Weight", scores.weights[: self.size], "Its score, from 0 to 1", ".3f"
            ),
        ]
        if not scores.settings.scorer.correlation:
            reverse = scores.reverse[: self.size]
            columns.append(Column("reverse_weight", "The other way", reverse, style=".3f"))
        return Table(tuple(columns))


@dataclass(frozen=True, eq=False, kw_only=True)
class Shape:
    """One entry for each chosen gene."""

    network: Network
    betweenness: Floats
    closeness: Floats
    clustering: Floats
    component: Ints  # from 1, largest first; 0 for a gene without edges
    module: Ints

    def table(self, stays: Floats | None = None) -> Table:
        """In the order of the chosen genes."""
        network = self.network
        selection = network.scores.selection
        is_hub = np.isin(np.arange(len(self.module)), network.hubs())
        columns = [
            Column("gene", "Gene", Text.of(network.genes)),
            Column("degree", "Edges", network.degree, help="Its degree", style="d"),
            Column("hub", "Hub", Text.coded(("no", "yes"), is_hub.astype(int)), help=HUB_HELP),
            Column(
                "log2_fold_change",
                "log2 fold change",
                selection.test.fold_change[selection.rows],
                help="Case over reference: +1 is twice as much, and −1 half",
                style=".2f",
            ),
            Column(
                "betweenness",
                "Betweenness",
                self.betweenness,
                help="Its share of the shortest paths",
                style=".3f",
            ),
            Column(
                "closeness",
                "Closeness",
                self.closeness,
                help="How near it is to all other genes",
                style=".3f",
            ),
            Column(
                "clustering",
                "Clustering",
                self.clustering,
                help="How many of its partners are partners too",
                style=".2f",
            ),
            Column(
                "component", "Component", self.component, "Its separate piece of the network", "d"
            ),
            Column("module", "Module", self.module, help="Its cluster of linked genes", style="d"),
        ]
        if network.scores.directed:
            leaving, entering = (
                np.bincount(e, minlength=len(self.module)) for e in network.edges.T
            )
            columns[2:2] = [
                Column("in_degree", "In", entering, style="d"),
                Column("out_degree", "Out", leaving, style="d"),
            ]
        if stays is not None:
            help = "The share of resamples in which it is among the ten best connected genes"
            stays = np.where(network.degree >= FEWEST_HUB_EDGES, stays, np.nan)
            columns.insert(3, Column("stays_hub", "Stays a hub", stays, help=help, style=".0%"))
        return Table(tuple(columns))


@dataclass(frozen=True, eq=False)
class Validation:
    enrichment: Table
    sets_of: Mapping[str, str]  # each gene's sets, most enriched first
    overlap: str  # with the reference network

    def notes(self, shape: Shape, own: Mapping[str, str]) -> Table:
        """Gene by gene, as in the paper's Table 1."""
        gene, degree = shape.table().take(shape.network.ranked()).columns[:2]
        texts = (("note", "Your note", own), ("sets", "Its gene sets", self.sets_of))
        columns = (
            Column(name, title, Text.of([cells.get(g, "") for g in gene.values.tolist()]))
            for name, title, cells in texts
        )
        return Table((gene, degree, *columns))
