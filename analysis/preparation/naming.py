"""From a file's row ids to gene names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from analysis.preparation.dates import restore_dates
from analysis.preparation.scale import PROBE
from models.errors import InputError, count, name_list
from models.expression import Input, Source
from models.formats.cells import plain
from models.formats.gene_tables import id_table
from models.names import numbered

BLANKS = {"", "-", "--", "---", "na", "n/a", "#n/a", "null", "?", "--control", "#name?", "<na>"}
ENSEMBL = re.compile(r"(ENSG\d{11})(\.\d+)?")
NAME_AND_ENTREZ = re.compile(r"([^|]+)\|\d+")  # as in TCGA's files
CHIPS = {"hgu95av2": "HG-U95A", "hgu133a": "HG-U133A"}


@dataclass(frozen=True)
class Naming:
    """A name for each row. An empty one is blank, and None stands for several genes."""

    names: list[str | None]
    account: str
    warnings: list[str]
    species: str
    transcripts: bool = False  # rows of one name are then parts of one gene


@dataclass(frozen=True)
class Map:
    title: str
    symbols: Sequence[str | None]  # None where the map does not know the id

    @property
    def coverage(self) -> float:
        return 1 - self.symbols.count(None) / len(self.symbols)


def _through(title: str, table: Mapping[str, str], keys: Sequence[str]) -> Map:
    return Map(title, [table.get(key) for key in keys])


def _entrez(source: Source) -> Map:
    return _through("the bundled human Entrez table", id_table("entrez"), source.ids)


def _bundled(source: Source) -> Map | None:
    ids = source.ids
    some_ids = source.ids[:: 1 + len(source.ids) // 200]

    def mostly(pattern: re.Pattern[str]) -> bool:
        return 2 * sum(bool(pattern.fullmatch(name)) for name in some_ids) > len(some_ids)

    if mostly(ENSEMBL):
        keys = [match[1] if (match := ENSEMBL.fullmatch(name)) else name for name in ids]
        return _through("the bundled Ensembl table", id_table("ensembl"), keys)
    if mostly(PROBE):
        old, new = (
            _through(f"the bundled {chip} table", id_table(key), ids) for key, chip in CHIPS.items()
        )
        best = max(old, new, key=lambda found: found.coverage)
        if best.coverage > 0.7:  # it is that very chip, and the table omits probes without a gene
            return Map(best.title, [symbol or "" for symbol in best.symbols])
        return new if new.coverage > 0.3 else None  # U133 Plus 2 holds all of U133A
    if mostly(re.compile(r"[0-9]{1,10}")):
        heading = plain(source.id_name)
        if re.search("probe|idref|feature|spot|reporter|cluster", heading):
            return None
        found = _entrez(source)
        if re.search("entrez|ncbi", heading):
            return found if found.coverage > 0.3 else None
        # Probe and row numbers run on without holes, and many are Entrez ids by chance.
        numbers = {
            int(name) for name in ids if name.isascii() and name.isdigit() and len(name) < 11
        }
        dense = len(numbers) > 0.9 * (max(numbers) - min(numbers) + 1)
        return found if found.coverage > 0.9 and not dense else None
    return None


def _find_map(item: Input) -> Map | None:
    source = item.source
    choice = item.recipe.names
    if choice == "entrez":
        if not source.origin.human:
            raise InputError(
                f"{source.name} is from {source.origin.organism}, so the human table does not fit."
            )
        return _entrez(source)
    if choice == "ids":
        return None
    if item.annotation:
        return _through(item.annotation.name, item.annotation.symbols, source.ids)
    if any(symbol.casefold() not in BLANKS for symbol in source.symbols):
        return Map("the file's own annotation", source.symbols)
    return _bundled(source) if source.origin.human else None


def _single(text: str) -> str | None:
    """The one gene that an annotation names. Affymetrix's Gene ST tables say `id // gene // …`."""
    genes = {text}
    if "/" in text or ";" in text or "," in text:
        parts = text.split("///") if "//" in text else re.split("[;,]", text)
        genes = {part.split(" // ")[min(1, part.count(" // "))].strip() for part in parts}
    genes = {gene for gene in genes if gene.casefold() not in BLANKS}
    return None if len(genes) > 1 else "".join(genes)


def _own_name(name: str) -> str | None:
    if "|" in name and (found := NAME_AND_ENTREZ.fullmatch(name)):
        name = found[1]
    return _single(name) if "///" in name else "" if name.casefold() in BLANKS else name


def _advice(source: Source, unknown: list[str]) -> str:
    some_ids = unknown[:: 1 + len(unknown) // 50]
    coded = sum(
        bool(PROBE.fullmatch(n) or re.fullmatch(r"\d+|ENS[A-Z]*\d+.*", n)) for n in some_ids
    )
    if 2 * coded <= len(some_ids):
        return ""
    platform = source.origin.platform
    if platform.startswith("GPL") and source.kind.startswith("GEO"):
        what = f"download {platform}.annot.gz or {platform}'s full table from GEO"
    elif PROBE.fullmatch(some_ids[0]):
        what = "download the array's platform table (GPL) from GEO"
    else:
        what = "save a table with the columns ID and Gene symbol"
    return (
        f"{count(len(unknown), 'row')} keep their ids ({name_list(unknown, 2)}). You can work with "
        f"those. For gene names, {what} and open it as the platform file."
    )


def _species(item: Input) -> str:
    if item.recipe.species == "auto":
        return "human" if item.source.origin.human else ""
    return "" if item.recipe.species == "other" else item.recipe.species


def name_rows(item: Input) -> Naming:
    source = item.source
    found = _find_map(item)
    symbols = found.symbols if found else [None] * len(source.ids)
    names = [
        _own_name(own) if s is None else _single(s)
        for own, s in zip(source.ids, symbols, strict=True)
    ]
    account = f"Named through {found.title}." if found else "The file's row names are used."
    species = _species(item)
    if item.recipe.names == "ids":
        return Naming(list(source.ids), account, [], species)
    unknown = [own for own, symbol in zip(source.ids, symbols, strict=True) if symbol is None]
    warnings = [_advice(source, unknown)]
    restored, doubtful = restore_dates([name or "" for name in names])
    if restored:
        names = [restored.get(name, name) if name else name for name in names]
        account += f" Restored from Excel's dates: {name_list(list(restored.values()))}."
    if doubtful:
        # Two rows called 1-Mar are two genes, and must not be collapsed.
        rows = [row for row, name in enumerate(names) if name in doubtful]
        for row, name in zip(rows, numbered([names[row] or "" for row in rows]), strict=True):
            names[row] = name
        warnings.append(
            f"Excel turned names into dates, and no single gene fits these: {name_list(doubtful, 30)}."
        )
    return Naming(names, account, warnings, species)
