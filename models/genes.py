"""Finding a gene by the name that someone typed or listed, or by its human symbol."""

from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cached_property

from models.errors import InputError, name_list
from models.formats.gene_ids import STABLE_ID, stable_symbol
from models.formats.gene_tables import (
    SEVERAL,
    genes_called,
    human_genes,
    id_table,
    meanings,
    orthologues,
    symbols_of,
)

RODENTS = ("mouse", "rat")


def load_names() -> None:
    """Read the tables behind finding and describing genes, so that no hover waits for them."""
    meanings()
    describe_symbol("")  # no table has it, so all are read


def _with_full_name(gene: str, human: str, rodent: bool) -> str:
    name = human_genes().full_names.get(human)
    if name is None:
        return gene
    if rodent:
        return f"{gene} (human {human}): {name}"
    return f"{gene}: {name}" if gene == human else f"{gene} (now {human}): {name}"


def describe_symbol(gene: str) -> str:
    """As `GeneIndex.describe`, where the species is not at hand: only today's spelling counts."""
    if gene not in human_genes().full_names:
        for species in RODENTS:
            if found := orthologues(species).get(gene):
                return _with_full_name(gene, found.human, rodent=True)
    return _with_full_name(gene, gene, rodent=False)


class GeneIndex:
    def __init__(self, genes: tuple[str, ...], species: str) -> None:
        self._genes = genes
        self._species = species
        exact = {gene: row for row, gene in enumerate(genes)}
        # Each gene's row, under its name and under that name in lower case.
        self.rows = {gene.casefold(): row for gene, row in exact.items()} | exact

    def _own_row(self, name: str) -> int | None:
        row = self.rows.get(name)
        return self.rows.get(name.casefold()) if row is None else row

    def meanings(self, name: str) -> list[str]:
        """The human genes that a name can stand for. Other species have no aliases."""
        return genes_called(name) if self._species else []

    @cached_property
    def _official_rows(self) -> dict[str, int]:
        """Rows by today's symbol, for human data that may use yesterday's."""
        known = meanings()
        symbols = [known.get(gene.casefold(), "") for gene in self._genes]
        uses = Counter(symbols)
        return {
            symbol: row
            for row, symbol in enumerate(symbols)
            if symbol
            and SEVERAL not in symbol
            and (uses[symbol] == 1 or symbol.casefold() == self._genes[row].casefold())
        }

    def _with_old_names(self, rows: dict[str, int], others: list[int]) -> dict[str, int]:
        """An old symbol of several genes means the one that has no row of its own, as CDC2 does."""
        claims: dict[str, list[int]] = {}
        for row in others:
            free = [s for s in genes_called(self._genes[row]) if s not in rows]
            if len(free) == 1:
                claims.setdefault(free[0], []).append(row)
        return rows | {symbol: found[0] for symbol, found in claims.items() if len(found) == 1}

    @cached_property
    def _orthologue_rows(self) -> dict[str, int]:
        """Of several measured orthologues the namesake wins, and else the best supported."""
        best = orthologues(self._species)
        known = meanings()
        ranks: dict[str, tuple[bool, int]] = {}
        rows: dict[str, int] = {}
        others = []
        for row, gene in enumerate(self._genes):
            namesake = gene.upper()
            if found := best.get(gene) or best.get(gene.capitalize()):
                human = found.human
                rank = (human == namesake, found.support)
            elif known.get(gene.casefold()) == namesake:  # only orthologues are given one name
                human = namesake
                rank = (False, 0)
            else:
                others.append(row)
                continue
            if human not in ranks or rank > ranks[human]:
                ranks[human] = rank
                rows[human] = row
        # Rodents' symbols were mostly renamed along with the human ones: Ctgf became Ccn2.
        current = set(id_table("entrez", self._species).values())
        return self._with_old_names(rows, [r for r in others if self._genes[r] not in current])

    @cached_property
    def _human_rows(self) -> dict[str, int]:
        """Rows by official human symbol. No row is there twice."""
        if self._species in RODENTS:
            return self._orthologue_rows
        if not self._species:
            return {}
        known = meanings()
        placed = set(self._official_rows.values())
        others = [row for row in range(len(self._genes)) if row not in placed]
        # A symbol that the tables lack may be newer than they are.
        newer = {self._genes[r]: r for r in others if self._genes[r].casefold() not in known}
        return self._with_old_names(self._official_rows, others) | newer

    @cached_property
    def _human_symbols(self) -> dict[int, str]:
        return {row: symbol for symbol, row in self._human_rows.items()}

    def _through_human(self, name: str) -> int | None:
        """For a name that no row of mouse or rat data has."""
        own = orthologues(self._species).get(name)
        row = self.find_human(own.human if own else name)
        current = symbols_of(self._species)
        if row is not None and name in current and self._genes[row] in current:
            return None  # a gene that was not measured must not become its paralogue
        return row

    def find(self, name: str) -> int | None:
        """By the name in any letter case, an id, an alias of one gene alone, or an orthologue."""
        name = name.strip()
        if (row := self._own_row(name)) is not None or not self._species:
            return row
        if (found := STABLE_ID.fullmatch(name)) and (symbol := stable_symbol(found)):
            return self.find(symbol)
        if self._species in RODENTS:
            return self._through_human(name)
        symbols = self.meanings(name)
        return self._official_rows.get(symbols[0]) if len(symbols) == 1 else None

    def find_human(self, symbol: str) -> int | None:
        """The row of a gene that bundled knowledge names by its official human symbol."""
        row = self._human_rows.get(symbol)
        if row is None and len(symbols := self.meanings(symbol)) == 1:
            return self._human_rows.get(symbols[0])
        return row

    def human_rows(self, symbols: Sequence[str]) -> list[int]:
        """As `find_human` for thousands, with -1 for none."""
        rows = list(map(self._human_rows.get, symbols))
        for place in [place for place, row in enumerate(rows) if row is None]:
            rows[place] = self.find_human(symbols[place])
        return [-1 if row is None else row for row in rows]

    def human_symbol(self, row: int) -> str:
        """The symbol for which `find_human` gives this row, or none."""
        return self._human_symbols.get(row, "")

    def describe(self, gene: str) -> str:
        """The symbol with its full name, which for mouse and rat is the human orthologue's."""
        rodent = self._species in RODENTS
        if rodent and (found := orthologues(self._species).get(gene)):
            return _with_full_name(gene, found.human, rodent)
        if self._species == "human" and gene in human_genes().full_names:
            return _with_full_name(gene, gene, rodent)
        row = self._own_row(gene)
        return gene if row is None else _with_full_name(gene, self.human_symbol(row), rodent)

    def require_knowledge(self, what: str) -> None:
        """`what` is plural, such as “gene sets”."""
        if not self._species:
            raise InputError(
                f"The bundled {what} are for human, mouse and rat genes, and this data is of "
                "another species, for which Coexpath has no orthologues. Lists, gene sets and "
                "pathways of your own work, under the data's gene names. If the species is "
                "wrong, set it in Data or with --species."
            )

    def require(self, name: str) -> int:
        if (row := self.find(name)) is not None:
            return row
        folded = name.strip().casefold()
        if len(symbols := self.meanings(folded)) > 1:
            raise InputError(
                f"“{name}” is an alias of several genes: {name_list(symbols)}. Type one of them."
            )
        alike = [key for key in self.rows if key[:2] == folded[:2]][:2000]
        close = dict.fromkeys(self._genes[self.rows[k]] for k in get_close_matches(folded, alike))
        hint = f" Did you mean {' or '.join(close)}?" if close else ""
        raise InputError(f"The data has no gene “{name}”.{hint}")
