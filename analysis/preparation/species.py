"""Which species a matrix is from: human, mouse, rat, or "" for any other."""

import re
from collections.abc import Sequence

from models.arrays import thinned
from models.formats.expression.headings import GENE_ID
from models.formats.gene_tables import SPECIES, meanings, symbols_of

ORGANISMS = {
    "human": re.compile(r"homo sapiens|human", re.IGNORECASE),
    "mouse": re.compile(r"mus musculus|mouse", re.IGNORECASE),
    "rat": re.compile(r"rattus norvegicus|rat\b", re.IGNORECASE),
}
# Ensembl, miRBase and UniProt; then the databases of fly, worm, plants, yeast and E. coli.
ID_STYLES = {
    "human": re.compile(r"ENS[GTP]\d{11}|^hsa-|_HUMAN\b"),
    "mouse": re.compile(r"ENSMUS[GTP]\d{11}|^mmu-|_MOUSE\b"),
    "rat": re.compile(r"ENSRNO[GTP]\d{11}|^rno-|_RAT\b"),
    "": re.compile(
        r"ENS[A-Z]{3,4}[GTP]\d{11}|^[a-z]{3}-(miR|mir|let)|^FB(gn|tr)\d|^WBGene\d|^A[Tt]\d[Gg]\d{5}"
        r"|Os\d\dg\d|^Solyc\d|^Zm\d{5}|^Y[A-P][LR]\d{3}[CW]|^b\d{4}$"
    ),
}
# Accessions, clones and an assembler's own numbers, which are spelled alike in every species.
NO_SYMBOL = re.compile(r"\d{5}(?!\w\d\dRik)|[.:|]|^\d+$")
PROBED = 2000
TELLING = 200  # fewer unknown names than this may be anything


def named_species(organism: str) -> str:
    return next((name for name, pattern in ORGANISMS.items() if pattern.match(organism)), "")


def species_of_ids(ids: Sequence[str]) -> str | None:
    some_ids = thinned(ids, 200)
    for species, style in ID_STYLES.items():
        if 2 * sum(bool(style.search(name)) for name in some_ids) > len(some_ids):
            return species
    return None


def _known(names: Sequence[str], species: str) -> tuple[float, float]:
    """The shares of the names that are its symbols: as spelled, and in any letter case."""
    symbols = symbols_of(species)
    folded = meanings().keys() if species == "human" else set(map(str.casefold, symbols))
    exact = sum(name in symbols for name in names)
    loose = sum(name.casefold() in folded for name in names)
    return exact / len(names), loose / len(names)


def species_of_symbols(names: Sequence[str]) -> str | None:
    """By the spelling (TP53, Trp53, Tp53) and by the genes that one species alone has."""
    words = [n for n in thinned(names, PROBED) if not (NO_SYMBOL.search(n) or GENE_ID.fullmatch(n))]
    if not words:
        return None
    if len(symbols_of("human").intersection(words)) > 0.95 * len(words):  # no other table is read
        return "human"
    shares = {"human": _known(words, "human")}
    exact, loose = shares["human"]
    if exact > 0.8 and loose > 0.95:  # the rodents' tables need not be read
        return "human"
    shares.update((species, _known(words, species)) for species in SPECIES[1:])
    best = max(shares, key=lambda species: 0.1 * shares[species][0] + shares[species][1])
    exact, loose = shares[best]
    if exact > 0.3 or loose > 0.75:
        return best
    # A table of unknown words with a few namesakes among them is another species' symbols.
    return "" if len(words) >= TELLING and 2 * len(words) > len(thinned(names, PROBED)) else None
