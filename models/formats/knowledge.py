"""What is known of human genes: regulons, footprints, drugs. All name genes by official symbol."""

import gzip
from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

from models.formats.library import library
from resources import resource

FOOTPRINT_GENES = 100
MOST_PAIRS = 20  # an arrow between two larger families does not say which gene acts on which
REGULATOR_MAPS = 2


def rows(name: str) -> list[list[str]]:
    text = gzip.decompress(resource(f"knowledge/{name}.tsv.gz").read_bytes()).decode()
    return [line.split("\t") for line in text.splitlines()[1:]]


@cache
def regulons() -> tuple[tuple[str, str, float], ...]:
    """CollecTRI: a transcription factor, its target, and the sign."""
    return tuple((source, target, float(sign)) for source, target, sign in rows("regulons"))


@cache
def transcription_factors() -> frozenset[str]:
    return frozenset(row[0] for row in rows("transcription_factors"))


class KnownLink(NamedTuple):
    sign: int
    in_regulon: bool  # CollecTRI has it, so it acts on the mRNA
    maps: int = 0  # how many pathways draw it

    @property
    def origin(self) -> str:
        sources = {"CollecTRI": self.in_regulon, "WikiPathways": self.maps > 0}
        return ", ".join(name for name, knows in sources.items() if knows)


def _drawn_signs() -> dict[tuple[str, str], list[int]]:
    """For each two genes, the sign in each of the library's maps that joins them."""
    signs: dict[tuple[str, str], list[int]] = {}
    for map in library().values():
        for source, target, sign in map.edges:
            sources, targets = map.nodes[source], map.nodes[target]
            if min(len(sources), len(targets)) == 1 or len(sources) * len(targets) <= MOST_PAIRS:
                for ends in product(sources, targets):
                    signs.setdefault(ends, []).append(sign)
    return signs


@cache
def known_links() -> Mapping[tuple[str, str], KnownLink]:
    """By source and target. Each map has one vote on the sign, as has CollecTRI; a tie gives 0."""
    link = cache(KnownLink)  # there are few different ones
    links = {(a, b): link(int(sign), True) for a, b, sign in regulons()}
    for ends, signs in _drawn_signs().items():
        in_regulon = ends in links
        votes = sum(signs) + (links[ends].sign if in_regulon else 0)
        links[ends] = link(max(-1, min(votes, 1)), in_regulon, len(signs))
    return links


def _signed_links(by: int) -> Mapping[str, Mapping[str, KnownLink]]:
    found: dict[str, dict[str, KnownLink]] = {}
    for ends, link in known_links().items():
        if link.sign:
            found.setdefault(ends[by], {})[ends[1 - by]] = link
    return found


@cache
def links_to() -> Mapping[str, Mapping[str, KnownLink]]:
    """The signed links that reach each gene, by their source."""
    return _signed_links(by=1)


@cache
def links_from() -> Mapping[str, Mapping[str, KnownLink]]:
    """The signed links that leave each gene, by their target."""
    return _signed_links(by=0)


@cache
def regulators() -> frozenset[str]:
    """The genes that are known to act on another. One map alone is too little to go by."""
    maps = Counter(gene for map in library().values() for gene in map.actors)
    drawn = (gene for gene, number in maps.items() if number >= REGULATOR_MAPS)
    return transcription_factors().union(drawn, (source for source, _, _ in regulons()))


@cache
def pathway_footprints() -> tuple[tuple[str, str, float], ...]:
    """PROGENy: a signalling pathway, one of the genes that respond to it best, and the weight."""
    taken: Counter[str] = Counter()
    links = []
    for source, target, weight, _ in rows("footprints"):
        taken[source] += 1
        if taken[source] <= FOOTPRINT_GENES:
            links.append((source, target, float(weight)))
    return tuple(links)


@cache
def footprint_genes() -> Mapping[str, tuple[str, ...]]:
    """The genes that each pathway's footprint speaks for."""
    genes: dict[str, tuple[str, ...]] = {}
    for footprint, gene in rows("footprint_genes"):
        genes[footprint] = (*genes.get(footprint, ()), gene)
    return genes


@cache
def essential_genes() -> frozenset[str]:
    return frozenset(row[0] for row in rows("essential_genes"))


class Drug(NamedTuple):
    name: str
    action: str  # such as antagonist
    sign: int  # -1 inhibits its target and 1 activates it
    phase: int  # 4 is approved, and 0 unknown
    approved_in: str
    mechanism: str
    family: int  # how many genes the mechanism names
    chembl_id: str


@cache
def drugs() -> Mapping[tuple[str, int], tuple[Drug, ...]]:
    """ChEMBL, by target and sign: the furthest developed first, then the most selective."""
    found: dict[tuple[str, int], dict[str, Drug]] = {}
    listed = list(rows("drugs"))
    druggable = {row[1] for row in listed if row[7] == "single protein"}
    for name, target, action, sign, phase, year, mechanism, kind, family, id in listed:
        if kind == "chimeric protein" and target not in druggable:
            continue  # a fusion's drug does nothing to the kinase's partner, such as NPM1
        # What parts two proteins is listed as inhibiting both, though it may set one free.
        if int(sign) and kind != "protein protein interaction":
            if name == id:
                name = f"compound {id}"
            drug = Drug(name, action, int(sign), int(phase), year, mechanism, int(family), id)
            found.setdefault((target, drug.sign), {}).setdefault(name, drug)

    def order(drug: Drug) -> tuple[int, bool, int, str, str]:
        return (
            -drug.phase,
            drug.name.endswith(drug.chembl_id),
            drug.family,
            drug.approved_in,
            drug.name,
        )

    return {key: tuple(sorted(own.values(), key=order)) for key, own in found.items()}
