"""Finding a gene by the name that someone typed or listed."""

from collections import Counter
from difflib import get_close_matches
from functools import cached_property

from models.errors import InputError, name_list
from models.formats.gene_tables import meanings


class GeneIndex:
    def __init__(self, genes: tuple[str, ...], species: str) -> None:
        self._genes = genes
        self._species = species
        exact = {gene: row for row, gene in enumerate(genes)}
        # Each gene's row, under its name and under that name in lower case.
        self.rows = {gene.casefold(): row for gene, row in exact.items()} | exact

    def _meanings(self, name: str) -> tuple[str, ...]:
        return meanings().get(name.casefold(), ()) if self._species == "human" else ()

    @cached_property
    def _official_rows(self) -> dict[str, int]:
        """Rows by today's symbol, for data that may use yesterday's."""
        symbols = [self._meanings(gene) for gene in self._genes]
        uses = Counter(symbols)
        return {
            found[0]: row
            for row, found in enumerate(symbols)
            if len(found) == 1
            and (uses[found] == 1 or found[0].casefold() == self._genes[row].casefold())
        }

    def find(self, name: str) -> int | None:
        """By the name itself in any letter case, or else through an alias of one gene alone."""
        name = name.strip()
        row = self.rows.get(name, self.rows.get(name.casefold()))
        if row is None and len(symbols := self._meanings(name)) == 1:
            return self._official_rows.get(symbols[0])
        return row

    def find_human(self, symbol: str) -> int | None:
        """The row of a gene that bundled knowledge names by its official human symbol."""
        return self.find(symbol)

    def describe(self, gene: str) -> str:
        return gene

    def require_knowledge(self, what: str) -> None:
        pass

    def require(self, name: str) -> int:
        if (row := self.find(name)) is not None:
            return row
        folded = name.strip().casefold()
        if len(symbols := self._meanings(folded)) > 1:
            raise InputError(
                f"“{name}” is an alias of several genes: {name_list(symbols)}. Type one of them."
            )
        alike = [key for key in self.rows if key[:2] == folded[:2]][:2000]
        close = dict.fromkeys(self._genes[self.rows[k]] for k in get_close_matches(folded, alike))
        hint = f" Did you mean {' or '.join(close)}?" if close else ""
        raise InputError(f"The data has no gene “{name}”.{hint}")
