"""Fitting a pathway to the data: matching its genes, and cutting away what is not wanted."""

from collections.abc import Collection
from dataclasses import replace

from models.expression import Expression
from models.formats.gene_ids import entrez_symbols
from models.pathway import Edge, Node, Pathway, joined


def measured_options(node: Node, data: Expression) -> list[str]:
    """The genes in the data that a node could stand for, as the data spells them."""
    names = node.options or (node.gene,)
    if not node.options and data.index.find(node.gene) is None:
        names = tuple(data.index.meanings(node.gene))
    rows = (data.index.find(name) for name in names)
    return list(dict.fromkeys(data.genes[row] for row in rows if row is not None))


def matched(pathway: Pathway, data: Expression) -> Pathway:
    """A node of several genes takes the first that is measured. An ambiguous alias takes none."""
    names = {}
    symbols = entrez_symbols(pathway.genes)
    for node in pathway.nodes:
        spellings = (node.gene, symbols.get(node.gene, node.gene), *node.options)
        rows = (data.index.find(name) for name in spellings)
        if (row := next((row for row in rows if row is not None), None)) is not None:
            names[node.gene] = data.genes[row]
    return pathway.renamed(names)


def bypassed(pathway: Pathway, genes: Collection[str]) -> Pathway:
    """Without these genes, where A → X → B becomes A → B. A drawn edge keeps its own sign."""
    leaving: dict[str, list[Edge]] = {}
    for edge in pathway.edges:
        if edge.directed:
            leaving.setdefault(edge.source, []).append(edge)
    kept = pathway.without(genes)
    drawn = {edge.ends for edge in kept.edges if edge.directed}
    new = []
    for source in kept.genes:
        reached = [
            (edge.target, edge.sign) for edge in leaving.get(source, ()) if edge.target in genes
        ]
        seen = set(reached)
        for gene, sign in reached:  # grows while it is walked
            if gene in genes:
                onward = [(edge.target, sign * edge.sign) for edge in leaving.get(gene, ())]
                reached += [step for step in onward if step not in seen]
                seen.update(onward)
            elif gene != source and (source, gene) not in drawn:
                new.append(Edge(source, gene, sign))
    return replace(kept, edges=joined([*kept.edges, *new]))


def related(pathway: Pathway, genes: Collection[str], downstream: bool) -> set[str]:
    """The genes, and all that lies downstream of them, or upstream."""
    steps = [
        edge.ends if downstream else edge.reversed().ends for edge in pathway.edges if edge.directed
    ]
    found = set(genes)
    while more := {to for start, to in steps if start in found} - found:
        found |= more
    return found
