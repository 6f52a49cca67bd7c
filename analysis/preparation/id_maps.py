"""Which bundled table names a matrix's rows, judged by its platform and by the ids themselves."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from analysis.preparation.species import named_species
from models.arrays import thinned
from models.expression import Source
from models.formats import gene_ids
from models.formats.cells import plain
from models.formats.gene_ids import ENTREZ, STABLE_ID
from models.formats.gene_tables import SPECIES, id_table, platforms, probe_table, probes_of

# Ids that tell their array. Agilent's feature numbers do not, and need the accession.
PROBE_STYLES = {
    "affymetrix": re.compile(r".*_(at|st)"),
    "illumina": re.compile(r"ILMN_\d+"),
    "agilent": re.compile(r"A_\d+_P\d+"),
    "cluster": re.compile(r"X?\d{7,8}"),
}
PROBE_HEADING = re.compile("probe|idref|feature|spot|reporter|cluster")
ENTREZ_HEADING = re.compile("entrez|ncbi")
FIRST_CHIPS = {"hgu95av2": "HG-U95A", "hgu133a": "HG-U133A"}
# What annotation files put around an id, and what stands beside one without being a symbol.
ID_PREFIX = re.compile(r"^(gene|transcript|rna)[:-]")
NO_SYMBOL = re.compile(r"ENS[A-Z]*\d{11}.*|OTT[A-Z]+\d+.*|\d+|-|ref|gi|NA|MSTRG\..*")
GENCODE_SYMBOL = 5  # its place in the name of a GENCODE sequence


@dataclass(frozen=True)
class Map:
    title: str
    symbols: Sequence[str | None]  # None where the map does not know the id
    species: str | None = None  # if the table tells

    @property
    def coverage(self) -> float:
        return 1 - self.symbols.count(None) / len(self.symbols)

    def complete(self) -> Map:
        """For the table of that very array, which omits the probes that have no gene."""
        return replace(self, symbols=[symbol or "" for symbol in self.symbols])


def through(
    title: str, table: Mapping[str, str], keys: Sequence[str], species: str | None = None
) -> Map:
    return Map(title, [table.get(key) for key in keys], species)


def mostly(pattern: re.Pattern[str], ids: Sequence[str]) -> bool:
    some_ids = thinned(ids, 200)
    return 2 * sum(bool(pattern.fullmatch(name)) for name in some_ids) > len(some_ids)


def entrez_map(ids: Sequence[str], among: Sequence[str] = SPECIES) -> Map:
    species = gene_ids.entrez_species(thinned(ids, 2000), among)
    return through(f"the bundled {species} Entrez table", id_table("entrez", species), ids, species)


def _numbers_map(source: Source, among: Sequence[str]) -> Map | None:
    heading = plain(source.id_name)
    found = entrez_map(source.ids, among)
    if PROBE_HEADING.search(heading):
        return None
    if ENTREZ_HEADING.search(heading):
        return found if found.coverage > 0.3 else None
    return found if gene_ids.are_entrez(source.ids, found.species or "") else None


def _platform_map(accession: str, keys: Sequence[str], stated: bool) -> Map | None:
    platform = platforms()[accession]
    table = probe_table(accession)
    title = f"the bundled table of {platform.array} ({accession})"
    found = through(title, table, keys, platform.species)
    has_every_probe = found.coverage * len(keys) > 0.8 * len(table)
    if found.coverage > (0.1 if stated else 0.7) or has_every_probe:
        return found.complete()
    return found if found.coverage > 0.3 else None  # a sister array, or a larger one


def _guessed_platform(ids: Sequence[str], among: Sequence[str]) -> Map | None:
    """The array that has the most of the probes, and of two such the smaller."""
    style = next((name for name, pattern in PROBE_STYLES.items() if mostly(pattern, ids)), None)
    if style is None:
        return None
    # R puts an X before a number, and arrays on plates have _PM in the ids of their cartridge.
    keys = [re.sub(r"^X(?=\d)|_PM(?=_)", "", name) for name in ids]
    wanted = set(keys)
    merits = {}
    for platform in platforms().values():
        if platform.probes == style and platform.species in among:
            probes = probes_of(platform.accession)
            merits[platform.accession] = len(wanted.intersection(probes)), -len(probes)
    if not merits:
        return None
    return _platform_map(max(merits, key=merits.__getitem__), keys, stated=False)


def _brainarray_map(ids: Sequence[str], among: Sequence[str]) -> Map | None:
    """Brainarray's probe sets are Entrez ids with _at."""
    numbers = [name.removesuffix("_at") for name in ids]
    if not all(ENTREZ.fullmatch(n) or n.startswith("AFFX") for n in thinned(numbers, 200)):
        return None
    found = entrez_map(numbers, among)
    return found if gene_ids.are_entrez(numbers, found.species or "") else None


def _symbol_beside(name: str, found: re.Match[str]) -> str | None:
    """From ENSG…|TP53, TP53_ENSG…, TP53 (ENSG…), or the name of a GENCODE sequence."""
    rest = ID_PREFIX.sub("", f"{name[: found.start()]}|{name[found.end() :]}")
    parts = [part.strip("_:;,()[] ") for part in rest.split("|")]
    if len(fields := name.split("|")) > GENCODE_SYMBOL + 1:
        parts = [fields[GENCODE_SYMBOL]]
    return next((part for part in parts if part and not NO_SYMBOL.fullmatch(part)), None)


def stable_name(name: str) -> str | None:
    found = STABLE_ID.search(name)
    if found is None:
        return None
    beside = None if found[0] == name else _symbol_beside(name, found)
    return beside or gene_ids.stable_symbol(found)


def stable_ids(ids: Sequence[str]) -> list[re.Match[str]]:
    """Some of the Ensembl or RefSeq ids in the names, if a good part of them has one."""
    some_ids = thinned(ids, 200)
    found = [match for name in some_ids if (match := STABLE_ID.search(name))]
    return found if 5 * len(found) > len(some_ids) else []


def _stable_map(ids: Sequence[str], example: re.Match[str]) -> Map | None:
    database = "Ensembl" if example["kind"] else "human RefSeq"
    beside = _symbol_beside(example.string, example)
    title = "the symbols beside the ids" if beside else f"the bundled {database} table"
    found = Map(title, [stable_name(name) for name in ids])
    return found if found.coverage else None


def bundled_map(source: Source) -> Map | None:
    ids = source.ids
    accession = source.origin.platform
    if accession in platforms() and (found := _platform_map(accession, ids, stated=True)):
        return found
    if examples := stable_ids(ids):
        return _stable_map(ids, examples[0])
    among: Sequence[str] = SPECIES
    if source.origin.organism:
        among = [name for name in SPECIES if name == named_species(source.origin.organism)]
    if not among:
        return None
    if mostly(ENTREZ, ids):
        return _numbers_map(source, among) or _guessed_platform(ids, among)
    found_maps = filter(None, (_guessed_platform(ids, among), _brainarray_map(ids, among)))
    return max(found_maps, key=lambda each: sum(map(bool, each.symbols)), default=None)


def first_release_map(source: Source) -> Map | None:
    """As projects of format 1 were named: by four human tables."""
    ids = source.ids
    if not source.origin.human:
        return None
    if mostly(re.compile(r"ENSG\d{11}(\.\d+)?"), ids):
        keys = [re.sub(r"\.\d+$", "", name) for name in ids]
        return through("the bundled Ensembl table", id_table("ensembl"), keys)
    if mostly(PROBE_STYLES["affymetrix"], ids):
        old, new = (
            through(f"the bundled {chip} table", probe_table(key), ids)
            for key, chip in FIRST_CHIPS.items()
        )
        best = max(old, new, key=lambda found: found.coverage)
        if best.coverage > 0.7:
            return best.complete()
        return new if new.coverage > 0.3 else None
    found = _numbers_map(source, ["human"]) if mostly(ENTREZ, ids) else None
    if found and (found.coverage > 0.9 or ENTREZ_HEADING.search(plain(source.id_name))):
        return found
    return None
