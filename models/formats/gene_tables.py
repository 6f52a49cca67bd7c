"""The bundled tables of human, mouse and rat genes: ids, probes, aliases, names and orthologues."""

import gzip
import re
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from resources import resource

SPECIES = ("human", "mouse", "rat")
SEVERAL = " /// "
# Genes renamed in 2020 because Excel takes their names for dates. As aliases some are ambiguous.
RENAMED = {
    **{f"SEPT{n}": f"SEPTIN{n}" for n in (*range(1, 13), 14)},
    **{f"MARCH{n}": f"MARCHF{n}" for n in range(1, 12)},
    "MARC1": "MTARC1",
    "MARC2": "MTARC2",
    "DEC1": "DELEC1",
    "SEP15": "SELENOF",
}
# HGNC and Ensembl name the mitochondrion's genes otherwise than NCBI, whose tables these are.
MITOCHONDRIAL = {
    **{f"MT-{gene}": gene for gene in ("ATP6", "ATP8", "ND4L", "RNR1", "RNR2")},
    **{f"MT-ND{n}": f"ND{n}" for n in range(1, 7)},
    **{f"MT-CO{n}": f"COX{n}" for n in range(1, 4)},
    "MT-CYB": "CYTB",
}
# Placeholders, and small RNAs that lie within another gene. Rodents' are known by name alone.
PROVISIONAL = re.compile(r"(LOC|Gm|RGD)\d+|Mir\d.*|Snor[ad]\d.*")


class Platform(NamedTuple):
    accession: str
    species: str
    probes: str  # the style of its ids
    array: str


class Orthologue(NamedTuple):
    human: str
    support: int  # how many databases agree


def _columns(name: str) -> list[list[str]]:
    """A table's columns without their headings. One split is several times faster than one a line."""
    text = gzip.decompress(resource(f"genes/{name}.tsv.gz").read_bytes()).decode()
    width = text.count("\t", 0, text.index("\n")) + 1
    cells = text.replace("\n", "\t").split("\t")[:-1]
    return [cells[width + column :: width] for column in range(width)]


class HumanGenes(NamedTuple):
    full_names: dict[str, str]
    coding: frozenset[str]


@cache
def human_genes() -> HumanGenes:
    symbols, names, kinds = _columns("human_genes")
    coding = (s for s, kind in zip(symbols, kinds, strict=True) if kind == "protein-coding")
    return HumanGenes(dict(zip(symbols, names, strict=True)), frozenset(coding))


def _standing(symbol: str) -> tuple[bool, ...]:
    genes = human_genes()
    name = genes.full_names.get(symbol)
    provisional = bool(PROVISIONAL.fullmatch(symbol))
    # A symbol that the table lacks is an old one or another species', and may well be coding.
    minor = name is not None and (symbol not in genes.coding or "readthrough" in name)
    return not (minor or provisional), not provisional, not minor


def foremost(symbols: Collection[str]) -> list[str]:
    """Of the genes at one locus, those left once antisense, readthrough and LOC genes give way."""
    best = max(map(_standing, symbols))
    return [symbol for symbol in symbols if _standing(symbol) == best]


def _grouped(keys: Iterable[str], values: Iterable[str]) -> dict[str, str]:
    """Each key's values, joined by SEVERAL."""
    found: dict[str, str] = {}
    for key, value in zip(keys, values, strict=True):
        known = found.setdefault(key, value)
        if known != value and value not in known.split(SEVERAL):
            found[key] = f"{known}{SEVERAL}{value}"
    return found


def _human_ensembl() -> dict[str, str]:
    """NCBI lists some ids under several genes. One that stays in doubt is left out."""
    listed = _grouped(*_columns("human_ensembl_symbol"))
    table = {key: genes for key, genes in listed.items() if SEVERAL not in genes}
    placed = set(table.values())
    for key, genes in listed.items():
        if SEVERAL in genes:
            likely = foremost(genes.split(SEVERAL))
            likely = [gene for gene in likely if gene not in placed] or likely
            if len(likely) == 1:
                table[key] = likely[0]
    return table


@cache
def id_table(kind: str, species: str = "human") -> dict[str, str]:
    """Symbols by entrez, ensembl, transcript or refseq id. The last two lack some species."""
    if (kind, species) == ("ensembl", "human"):
        return _human_ensembl()
    name = f"{species}_{kind}_symbol"
    if not resource(f"genes/{name}.tsv.gz").exists():
        return {}
    return dict(zip(*_columns(name), strict=True))


@cache
def symbols_of(species: str) -> frozenset[str]:
    """Today's symbols."""
    if species == "human":
        return frozenset(id_table("entrez").values())
    tables = (id_table("entrez", species), id_table("ensembl", species))
    return frozenset(orthologues(species)).union(*(table.values() for table in tables))


@cache
def meanings() -> dict[str, str]:
    """The human genes, joined by SEVERAL, that a name in lower case can stand for.

    An official symbol means itself alone.
    """
    aliases, symbols = _columns("human_alias_symbol")
    found = _grouped(map(str.casefold, aliases), symbols)
    found.update((old.casefold(), new) for old, new in (RENAMED | MITOCHONDRIAL).items())
    _, official = _columns("human_entrez_symbol")
    found.update(zip(map(str.casefold, official), official, strict=True))
    return found


def genes_called(name: str) -> list[str]:
    found = meanings().get(name.casefold())
    return found.split(SEVERAL) if found else []


@cache
def orthologues(species: str) -> dict[str, Orthologue]:
    """The best human orthologue of each mouse or rat gene that has one."""
    rows = zip(*_columns(f"{species}_human_orthologues"), strict=True)
    return {
        own: Orthologue(human, int(support))
        for own, human, support, best in rows
        if human and best == "1"
    }


@cache
def platforms() -> dict[str, Platform]:
    lines = resource("genes/platforms/index.tsv").read_text(encoding="utf-8").splitlines()
    listed = (Platform(*line.split("\t")) for line in lines[1:])
    return {platform.accession: platform for platform in listed}


def probes_of(platform: str) -> list[str]:
    """Those that have a gene. They are not kept, since many platforms are tried for one."""
    return _columns(f"platforms/{platform}")[0]


@cache
def probe_table(platform: str) -> dict[str, str]:
    """Symbols by probe. SEVERAL joins the genes of a probe that has more than one."""
    return _grouped(*_columns(f"platforms/{platform}"))
