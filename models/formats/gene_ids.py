"""Database ids of genes and transcripts, and the symbols that they stand for."""

import re
from collections.abc import Collection, Sequence

from models.formats.gene_tables import SPECIES, id_table

# With what may follow one: a version, GENCODE's mark for Y, a repeat's number or Brainarray's _at.
STABLE_ID = re.compile(
    r"(?<![A-Za-z\d])(?P<key>ENS(?P<organism>[A-Z]{3})?(?P<kind>[GT])\d{11}|[NX][MR]_\d{6,9})"
    r"(\.\d+)?(_PAR_Y|_at|_\d+)?(?![A-Za-z\d])"
)
ENSEMBL_SPECIES = {None: "human", "MUS": "mouse", "RNO": "rat"}
ENTREZ = re.compile(r"[0-9]{1,10}")
ROW_NUMBERS_END = 100_000  # few lists of probes or rows count beyond this


def is_transcript(found: re.Match[str]) -> bool:
    return found["kind"] != "G"


def stable_symbol(found: re.Match[str]) -> str | None:
    """The symbol for a match of STABLE_ID, if a bundled table has it."""
    if not found["kind"]:
        return id_table("refseq").get(found["key"])
    if species := ENSEMBL_SPECIES.get(found["organism"]):
        kind = "transcript" if is_transcript(found) else "ensembl"
        return id_table(kind, species).get(found["key"])
    return None


def symbol_for(name: str) -> str | None:
    """For what is known to be an id: Ensembl's, RefSeq's or Entrez's, which no two species share."""
    if found := STABLE_ID.fullmatch(name):
        return stable_symbol(found)
    if ENTREZ.fullmatch(name):
        symbols = (id_table("entrez", species).get(name) for species in SPECIES)
        return next(filter(None, symbols), None)
    return None


def known_share(numbers: Collection[str], species: str) -> float:
    table = id_table("entrez", species)
    return sum(number in table for number in numbers) / max(len(numbers), 1)


def entrez_species(numbers: Collection[str], among: Sequence[str] = SPECIES) -> str:
    """The species whose Entrez table knows the most of them."""
    shares = {}
    for species in among:
        shares[species] = known_share(numbers, species)
        if shares[species] > 0.5:
            break
    return max(shares, key=shares.__getitem__)


def counts_up(names: Collection[str]) -> bool:
    """Probe and row numbers run on without holes, and many are Entrez ids by chance."""
    numbers = {int(name) for name in names if ENTREZ.fullmatch(name)}
    return bool(numbers) and len(numbers) > 0.9 * (max(numbers) - min(numbers) + 1)


def are_entrez(names: Collection[str], species: str) -> bool:
    """Whether bare numbers are this species' Entrez ids. An old list has many withdrawn ones."""
    if counts_up(names):
        return False
    large = [name for name in names if ENTREZ.fullmatch(name) and int(name) > ROW_NUMBERS_END]
    telling = len(large) > max(20, len(names) / 10)
    return known_share(names, species) > 0.9 or (telling and known_share(large, species) > 0.5)


def entrez_symbols(names: Collection[str]) -> dict[str, str]:
    """Symbols for a list's numbers, if it is a list of Entrez ids. KEGG writes them as hsa:7157."""
    numbers = {name: re.sub("^(hsa|mmu|rno):", "", name) for name in names}
    numbers = {name: number for name, number in numbers.items() if ENTREZ.fullmatch(number)}
    if 2 * len(numbers) <= len(names):
        return {}
    species = entrez_species(numbers.values())
    if not are_entrez(numbers.values(), species):
        return {}
    table = id_table("entrez", species)
    return {name: table[number] for name, number in numbers.items() if number in table}
