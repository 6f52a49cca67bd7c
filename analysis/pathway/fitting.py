"""Fitting a pathway to the data: matching its genes, and cutting away what is not wanted."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from models.errors import InputError, count, name_list
from models.expression import Expression
from models.formats import knowledge
from models.formats.gene_ids import entrez_symbols
from models.names import ordinary
from models.pathway import Edge, Node, Pathway, is_metabolite, joined

# Nearly every reaction takes or gives one of these, so a path through them means nothing.
CURRENCY = re.compile(
    r"\[\d* ?([ACGU][DT]P|NADP?H?|FAD(H2)?|H2O|water|H|O2|CO2|P?Pi|(di|pyro)?phosphate|CoA(-?SH)?"
    r"|coenzyme A|ubiquitin|Ub) ?[+]?\]",
    re.IGNORECASE,
)
MOST_THROUGH = 30  # edges that may take the place of one molecule
Preference = Mapping[str, float]  # among a node's genes, the lowest number wins


def measured_options(node: Node, data: Expression) -> list[str]:
    """The genes in the data that a node could stand for, as the data spells them."""
    names = node.members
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


def better_members(pathway: Pathway, data: Expression, preference: Preference) -> dict[str, str]:
    """For each node that has one, the measured gene that should rather stand for it."""
    better = {}
    for node in pathway.nodes:
        options = measured_options(node, data) if node.options else []
        ranked = [gene for gene in options if gene in preference]
        if (best := min(ranked, key=preference.__getitem__, default=node.gene)) != node.gene:
            better[node.gene] = best
    return better


def represented(pathway: Pathway, data: Expression, preference: Preference) -> Pathway:
    return matched(pathway.renamed(better_members(pathway, data, preference)), data)


def human_symbols(pathway: Pathway, data: Expression) -> dict[str, str]:
    """Of its measured genes."""
    rows = ((gene, data.index.find(gene)) for gene in pathway.genes)
    return {gene: data.index.human_symbol(row) for gene, row in rows if row is not None}


def with_known_signs(pathway: Pathway, data: Expression) -> Pathway:
    """A map may say that JAK2 phosphorylates STAT1, and leave it to others what that does."""
    symbols = human_symbols(pathway, data)
    signed = []
    for edge in pathway.edges:
        if edge.directed and not edge.sign and all(end in symbols for end in edge.ends):
            link = knowledge.known_links().get((symbols[edge.source], symbols[edge.target]))
            if link and link.maps and link.sign:
                signed.append(replace(edge, sign=link.sign))
    if not signed:
        return pathway
    names = name_list([f"{e.source} {'→' if e.sign > 0 else '⊣'} {e.target}" for e in signed], 20)
    note = f"Drawn without a sign, and given the one that other maps draw: {names}."
    return replace(pathway.with_edges(signed), notes=(*pathway.notes, note))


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


def _genes_beyond(start: str, steps: Mapping[str, list[str]], others: Collection[str]) -> int:
    """How many genes it reaches through nothing but the others."""
    seen = {start}
    waiting = [start]
    while waiting:
        new = set(steps.get(waiting.pop(), ())) - seen
        seen |= new
        waiting += [name for name in new if name in others]
    return sum(name not in others for name in seen)


def without_hubs(pathway: Pathway, molecules: Collection[str]) -> Pathway:
    """Without those of these non-genes whose bypass would join everything to everything."""
    pathway = pathway.without({name for name in molecules if CURRENCY.fullmatch(ordinary(name))})
    while True:
        forward: dict[str, list[str]] = {}
        backward: dict[str, list[str]] = {}
        for edge in pathway.edges:
            if edge.directed:
                forward.setdefault(edge.source, []).append(edge.target)
                backward.setdefault(edge.target, []).append(edge.source)
        hubs = [
            name
            for name in pathway.genes
            if name in molecules
            and _genes_beyond(name, forward, molecules) * _genes_beyond(name, backward, molecules)
            > MOST_THROUGH
        ]
        if not hubs:
            return pathway
        # Without the busiest, its neighbours may be no hubs any more.
        busiest = max(hubs, key=lambda name: len(forward[name]) * len(backward[name]))
        pathway = pathway.without([busiest])


def simulated_part(pathway: Pathway) -> Pathway:
    """The edges that have a direction, and their genes."""
    pathway = replace(pathway, edges=tuple(edge for edge in pathway.edges if edge.directed))
    return pathway.without(set(pathway.unconnected))


def trimmed(pathway: Pathway, measured: Collection[str]) -> Pathway:
    """Ready to simulate, with notes of what that took."""
    lacking = [gene for gene in pathway.genes if gene not in measured]
    spared = without_hubs(pathway, set(filter(is_metabolite, lacking)))
    whole = bypassed(spared, set(lacking))
    ready = simulated_part(whole)
    if not ready.nodes:
        raise InputError(f"In {pathway.name}, no arrow joins two genes that the data has.")
    losses = {
        "Bypassed, as the data lacks them": [gene for gene in lacking if gene in spared.genes],
        "Dropped, as they would join too many genes": sorted({*pathway.genes} - {*spared.genes}),
        "Dropped, as no arrow joins them": sorted({*whole.genes} - {*ready.genes}),
    }
    notes = [f"{what}: {name_list(genes, 20)}." for what, genes in losses.items() if genes]
    if loose := len(whole.edges) - len(ready.edges):
        notes.append(f"Dropped, for want of a direction: {count(loose, 'edge')}.")
    return replace(ready, notes=(*pathway.notes, *notes))


def related(pathway: Pathway, genes: Collection[str], downstream: bool) -> set[str]:
    """The genes, and all that lies downstream of them, or upstream."""
    steps = [
        edge.ends if downstream else edge.reversed().ends for edge in pathway.edges if edge.directed
    ]
    found = set(genes)
    while more := {to for start, to in steps if start in found} - found:
        found |= more
    return found
