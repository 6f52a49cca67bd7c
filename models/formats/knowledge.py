"""What is known of human genes: regulons, footprints, drugs. All name genes by official symbol."""

import gzip
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from resources import resource

FOOTPRINT_GENES = 100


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
    origin: str  # such as CollecTRI
    maps: int = 0  # how many pathways draw it


@cache
def known_links() -> Mapping[tuple[str, str], KnownLink]:
    """By source and target."""
    return {(a, b): KnownLink(int(sign), "CollecTRI") for a, b, sign in regulons()}


@cache
def links_to() -> Mapping[str, Mapping[str, KnownLink]]:
    """The signed links that reach each gene, by their source."""
    found: dict[str, dict[str, KnownLink]] = {}
    for (source, target), link in known_links().items():
        if link.sign:
            found.setdefault(target, {})[source] = link
    return found


@cache
def regulators() -> frozenset[str]:
    """The genes that are known to act on another."""
    return transcription_factors().union(source for source, _ in known_links())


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
    for name, target, action, sign, phase, year, mechanism, kind, family, id in rows("drugs"):
        # What parts two proteins is listed as inhibiting both, though it may set one free.
        if int(sign) and kind != "protein protein interaction":
            drug = Drug(name, action, int(sign), int(phase), year, mechanism, int(family), id)
            found.setdefault((target, drug.sign), {}).setdefault(name, drug)

    def order(drug: Drug) -> tuple[int, bool, int, str, str]:
        return -drug.phase, drug.name == drug.chembl_id, drug.family, drug.approved_in, drug.name

    return {key: tuple(sorted(own.values(), key=order)) for key, own in found.items()}
