"""From a file's row ids to gene names, and the species that they belong to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from analysis.preparation import id_maps
from analysis.preparation.dates import restore_dates
from analysis.preparation.id_maps import PROBE_STYLES, Map
from analysis.preparation.species import named_species, species_of_ids, species_of_symbols
from models.arrays import thinned
from models.errors import InputError, count, name_list, sentences
from models.expression import Input, Source
from models.formats.gene_ids import is_transcript
from models.formats.gene_tables import foremost
from models.names import numbered

BLANKS = {"", "-", "--", "---", "na", "n/a", "#n/a", "null", "?", "--control", "#name?", "<na>"}
NAME_AND_ENTREZ = re.compile(r"([^|]+)\|\d+")  # as in TCGA's files
# DepMap's TP53 (7157); StringTie's MSTRG.1|TP53 and TP53|TP53; the gene-TP53 of NCBI's annotation.
WRAPPED = re.compile(
    r"(?P<a>\S+) \(\d+\)|(?:[A-Z]*STRG\.\d+|\d+|gene-[^|]+)\|(?P<b>[^|]*[A-Za-z][^|]*)"
    r"|(?P<c>[^|]+)\|(?P=c)|gene-(?P<d>[A-Za-z][^|]*)"
)
CODED = re.compile(r"\d+|ENS[A-Z]*\d+.*|[NX][MR]_\d+.*")


@dataclass(frozen=True)
class Naming:
    """A name for each row. An empty one is blank, and None stands for several genes."""

    names: list[str | None]
    account: str
    warnings: list[str]
    species: str
    transcripts: bool = False  # rows of one name are then parts of one gene


def _entrez(source: Source) -> Map:
    organism = source.origin.organism
    if not organism:
        return id_maps.entrez_map(source.ids)
    if not named_species(organism):
        raise InputError(
            f"{source.name} is from {organism}, and the bundled Entrez tables are for human, "
            "mouse and rat."
        )
    return id_maps.entrez_map(source.ids, [named_species(organism)])


def _own_map(source: Source, filling: bool) -> Map:
    """With `filling`, a row that the file leaves blank is named through its Ensembl or RefSeq id."""
    symbols = list(source.symbols)
    for row, symbol in enumerate(symbols if filling else ()):
        if symbol.casefold() in BLANKS or symbol == ".":
            symbols[row] = id_maps.stable_name(source.ids[row]) or ""
    return Map("the file's own annotation", symbols)


def _find_map(item: Input) -> Map | None:
    source = item.source
    choice = item.recipe.names
    if choice == "entrez":
        return _entrez(source)
    if item.annotation:
        return id_maps.through(item.annotation.name, item.annotation.symbols, source.ids)
    if any(symbol.casefold() not in BLANKS for symbol in source.symbols):
        return _own_map(source, filling=choice == "auto")
    if choice == "first-release":
        return id_maps.first_release_map(source)
    return id_maps.bundled_map(source)


def _single(text: str, choosing: bool) -> str | None:
    """The one gene that an annotation names. Affymetrix's Gene ST tables say `id // gene // …`.

    With `choosing`, a gene is not lost to the antisense or LOC gene that is listed beside it.
    """
    genes = {text}
    if "/" in text or ";" in text or "," in text:
        parts = text.split("///") if "//" in text else re.split("[;,]", text)
        genes = {part.split(" // ")[min(1, part.count(" // "))].strip() for part in parts}
    genes = {gene for gene in genes if gene.casefold() not in BLANKS}
    if choosing and len(genes) > 1:
        genes = set(foremost(genes))
    return None if len(genes) > 1 else "".join(genes)


def _own_name(name: str, choosing: bool) -> str | None:
    if "|" in name and (found := NAME_AND_ENTREZ.fullmatch(name)):
        name = found[1]
    elif choosing and (found := WRAPPED.fullmatch(name)):
        name = found[found.lastgroup or 0]
    if "///" in name:
        return _single(name, choosing)
    return "" if name.casefold() in BLANKS else name


def _is_probe(name: str) -> bool:
    return not name.isdigit() and any(style.fullmatch(name) for style in PROBE_STYLES.values())


def _advice(item: Input, unknown: Sequence[str]) -> str:
    source = item.source
    some_ids = thinned(unknown, 50)
    if 2 * sum(bool(_is_probe(n) or CODED.fullmatch(n)) for n in some_ids) <= len(some_ids):
        return ""
    keep = "1 row keeps its id" if len(unknown) == 1 else f"{len(unknown):,} rows keep their ids"
    kept = f"{keep} ({name_list(unknown, 2)}). You can work with those."
    if item.recipe.names == "first-release":
        return f"{kept} Set Gene names to “Map if possible” to try the newer tables."
    platform = source.origin.platform
    if platform.startswith("GPL") and source.kind.startswith("GEO"):
        what = f"download {platform}.annot.gz or {platform}'s full table from GEO"
    elif _is_probe(some_ids[0]):
        what = "download the array's platform table (GPL) from GEO"
    else:
        what = "save a table with the columns ID and Gene symbol"
    return f"{kept} For gene names, {what} and open it as the platform file."


def _told_species(source: Source, found: Map | None, names: Sequence[str]) -> tuple[str, str]:
    """The species, and what tells it. Nothing does where the second is empty."""
    if source.origin.organism:
        return named_species(source.origin.organism), "the file"
    if found and found.species:
        return found.species, "the ids"
    if (species := species_of_ids(source.ids)) is not None:
        return species, "the ids"
    if (species := species_of_symbols(names)) is not None:
        return species, "the gene names"
    return "human", ""


def _species(item: Input, found: Map | None, names: Sequence[str]) -> tuple[str, str]:
    """The species, and a sentence on it."""
    chosen = item.recipe.species
    if chosen != "auto":
        return "" if chosen == "other" else chosen, ""
    species, witness = _told_species(item.source, found, names)
    if not witness:
        return species, "Nothing tells the species, so it is taken for human."
    if not species:
        return species, (
            f"Going by {witness}, the species is not human, mouse or rat: the bundled gene sets, "
            "pairs and regulators do not apply."
        )
    return species, f"Going by {witness}, the species is {species}."


def _without_dates(names: list[str | None]) -> tuple[list[str | None], str, str]:
    """The names with what Excel did undone, what was restored, and what could not be."""
    restored, doubtful = restore_dates([name or "" for name in names])
    account = warning = ""
    if restored:
        names = [restored.get(name, name) if name else name for name in names]
        account = f"Restored from Excel's dates: {name_list(list(restored.values()))}."
    if doubtful:
        # Two rows called 1-Mar are two genes, and must not be collapsed.
        rows = [row for row, name in enumerate(names) if name in doubtful]
        for row, name in zip(rows, numbered([names[row] or "" for row in rows]), strict=True):
            names[row] = name
        listed = name_list(doubtful, 30)
        warning = f"Excel turned names into dates, and no single gene fits these: {listed}."
    return names, account, warning


def _are_transcripts(source: Source) -> bool:
    """An array's probes may bear transcripts' names, but do not add up to their gene."""
    ids = id_maps.stable_ids(source.ids)
    probes = source.kind.startswith("GEO") or any(found[0].endswith("_at") for found in ids)
    return not probes and 2 * sum(map(is_transcript, ids)) > len(ids)


def name_rows(item: Input) -> Naming:
    source = item.source
    unnamed = "The file's row names are used."
    if item.recipe.names == "ids":
        species, why = _species(item, None, source.symbols or source.ids)
        return Naming(list(source.ids), sentences(unnamed, why), [], species)
    today = item.recipe.names != "first-release"
    found = _find_map(item)
    symbols = found.symbols if found else [None] * len(source.ids)
    names = [
        _own_name(own, choosing=today) if symbol is None else _single(symbol, choosing=today)
        for own, symbol in zip(source.ids, symbols, strict=True)
    ]
    unknown = [own for own, symbol in zip(source.ids, symbols, strict=True) if symbol is None]
    names, restored, dates = _without_dates(names)
    species, why = _species(item, found, [name for name in names if name])
    account = f"Named through {found.title}." if found else unnamed
    advice = _advice(item, unknown)
    if advice and found and found.coverage > 0.5 and not item.annotation:
        # Every table lacks some ids, mostly of genes that have no name. That calls for no action.
        account += f" It has no symbol for {count(len(unknown), 'id')}."
        advice = ""
    return Naming(
        names=names,
        account=sentences(account, restored, why),
        warnings=[advice, dates],
        species=species,
        transcripts=today and _are_transcripts(source),
    )
