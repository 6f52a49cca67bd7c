"""Pathways that are drawn from known edges."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from analysis.library.changes import Changes
from analysis.library.opening import showing
from analysis.pathway.fitting import human_symbols
from analysis.pathway.layout import arranged
from analysis.results import Computation
from analysis.steps.data import PREPARE
from analysis.steps.genes import GENE_TEST
from analysis.steps.targets import TARGETS
from models.errors import InputError
from models.expression import Expression
from models.formats import knowledge
from models.pathway import CIRCULAR, SOURCES, Edge, Node, Pathway
from models.project import Project

MOST_REGULATORS = 4  # of a gene that is sent to a pathway
WELL_DRAWN = 2  # maps
LEAST_GENES, MOST_GENES = 10, 24
MOST_ABOVE, MOST_RELAYS, MOST_DIRECT = 6, 3, 8


def _is_minor_way(source: str, target: str) -> bool:
    """Maps draw a complex's making both ways, so a few draw STAT1 → JAK1."""
    links = knowledge.known_links()
    back = links.get((target, source))
    return back is not None and 0 < 2 * links[source, target].maps < back.maps


def with_known_edges(pathway: Pathway, data: Expression, genes: Collection[str]) -> Pathway:
    """Add the best known edges between these of its genes and any of them. Drawn edges stay."""
    symbols = {symbol: gene for gene, symbol in human_symbols(pathway, data).items()}
    drawn = {edge.ends for edge in pathway.edges}
    edges: list[Edge] = []
    for target, gene in symbols.items():
        found = [
            (link.maps, Edge(symbols[source], gene, link.sign))
            for source, link in knowledge.links_to().get(target, {}).items()
            if source in symbols and source != target and not _is_minor_way(source, target)
        ]
        found.sort(key=lambda item: -item[0])
        wanted = (e for _, e in found if e.ends not in drawn and any(g in genes for g in e.ends))
        edges += islice(wanted, MOST_REGULATORS)
    if edges and SOURCES not in pathway.notes:
        pathway = replace(pathway, notes=(*pathway.notes, SOURCES))
    return pathway.with_edges(edges)


def with_genes(work: Computation, genes: Sequence[str]) -> Project:
    """Add them to the pathway in view, with their known edges."""
    before = pathway = work.project.pathway
    data = work.result(PREPARE)
    for gene in filter(None, genes):
        if data and (row := data.index.find(gene)) is not None:
            gene = data.genes[row]
        pathway = pathway.with_gene(gene, *pathway.free_place())
    if data:
        pathway = with_known_edges(pathway, data, set(pathway.genes).difference(before.genes))
    if pathway.edges and not before.nodes:
        pathway = arranged(pathway)
    return work.project.with_pathway(pathway)


class Surroundings:
    """The measured genes next to a gene, by their human symbols."""

    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._rank = {symbol: rank for rank, symbol in enumerate(changes.place_of)}

    def _usable(self, source: str, target: str) -> bool:
        measured = source in self._rank and target in self._rank
        return measured and source != target and not _is_minor_way(source, target)

    def _is_signalled(self, source: str, target: str) -> bool:
        """Its activity has changed, and the edge is more than a step of transcription."""
        link = knowledge.known_links()[source, target]
        drawn = link.maps >= WELL_DRAWN or not link.in_regulon
        return drawn and bool(self._changes.telling[self._changes.place_of[target]])

    def below(self, gene: str) -> list[str]:
        """The most changed first, whether or not they go the way that the sign predicts."""

        def order(target: str) -> tuple[int, float]:
            if self._is_signalled(gene, target):
                return 0, self._rank[target]
            return 1, -abs(self._changes.t[self._changes.place_of[target]])

        targets = knowledge.links_from().get(gene, {})
        return sorted((target for target in targets if self._usable(gene, target)), key=order)

    def changed_below(self, gene: str) -> list[str]:
        differs, place_of = self._changes.differs, self._changes.place_of
        return [t for t in self.below(gene) if differs[place_of[t]] or self._is_signalled(gene, t)]

    def above(self, gene: str) -> list[str]:
        """The most often drawn first."""
        links = knowledge.links_to().get(gene, {})
        sources = (source for source in links if self._usable(source, gene))
        return sorted(sources, key=lambda source: (-links[source].maps, self._rank[source]))

    def drugged_above(self, gene: str) -> list[str]:
        """Those with a drug that would move the gene back towards the reference."""
        wanted = self._changes.targets.action[self._changes.place_of[gene]]
        links = knowledge.links_to().get(gene, {})
        return [s for s in self.above(gene) if (s, links[s].sign * wanted) in knowledge.drugs()]

    def relays(self, gene: str) -> list[str]:
        """What it signals through. They count even if their own mRNA stays put."""
        links = knowledge.links_from().get(gene, {})
        relays = [
            target
            for target in self.below(gene)
            if self._is_signalled(gene, target)
            or (links[target].maps >= WELL_DRAWN and not links[target].in_regulon)
        ]
        relays.sort(key=lambda target: -links[target].maps)
        return [target for target in relays if self.changed_below(target)]


def _links_around(target: str, near: Surroundings) -> list[tuple[str, str]]:
    genes = {target}
    links: list[tuple[str, str]] = []

    def add(offered: Iterable[tuple[str, str]], most: int) -> None:
        """Only links that bring a new gene."""
        for ends in islice((e for e in offered if not genes.issuperset(e)), max(most, 0)):
            links.append(ends)
            genes.update(ends)

    add(((source, target) for source in near.drugged_above(target)), MOST_ABOVE)
    relays = [gene for gene in near.relays(target) if gene not in genes][:MOST_RELAYS]
    add(((target, relay) for relay in relays), MOST_RELAYS)
    direct = [(target, gene) for gene in near.changed_below(target)]
    add(direct, MOST_DIRECT)
    onward = ([(relay, gene) for gene in near.changed_below(relay)] for relay in relays)
    add((ends for turn in zip_longest(*onward) for ends in turn if ends), MOST_GENES - len(genes))
    add(direct, MOST_GENES - len(genes))
    # Where little changes or little is known, any neighbour will do, and then any of theirs.
    for gene in (target, *near.below(target), *near.above(target)):
        if gene in genes:
            add(((gene, other) for other in near.below(gene)), LEAST_GENES - len(genes))
            add(((other, gene) for other in near.above(gene)), LEAST_GENES - len(genes))
    shared = [(relay, gene) for relay in relays for gene in near.below(relay) if gene in genes]
    known = knowledge.known_links()
    return links + [ends for ends in shared if known[ends].maps >= WELL_DRAWN and ends not in links]


def pathway_around(gene: str, changes: Changes) -> Pathway:
    """Its drugged regulators, and the changed genes one or two steps below it."""
    targets = changes.targets
    if gene not in changes.preference:
        raise InputError(f"The data has no values for {gene} that could be compared.")
    symbol = targets.symbols[targets.place_of[gene]]
    links = _links_around(symbol, Surroundings(changes))
    if not links:
        raise InputError(f"No known edge joins {gene} to a gene that the data has.")
    names = {s: targets.genes[changes.place_of[s]] for ends in links for s in ends}
    edges = (Edge(names[a], names[b], knowledge.known_links()[a, b].sign) for a, b in links)
    nodes = tuple(map(Node, names.values()))
    return arranged(Pathway(f"Around {gene}", nodes, tuple(edges), notes=(SOURCES, CIRCULAR)))


def with_pathway_around(work: Computation, gene: str) -> Project:
    work.require(PREPARE).index.require_knowledge("edges")
    changes = Changes(work.require(GENE_TEST), work.require(TARGETS))
    return showing(work.project, pathway_around(gene, changes))
