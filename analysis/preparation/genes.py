"""Finding a gene by the name that someone typed or listed."""

from collections import Counter
from difflib import get_close_matches
from weakref import WeakKeyDictionary

from models.errors import InputError, name_list
from models.expression import Expression
from models.formats.gene_tables import meanings

_official: WeakKeyDictionary[Expression, dict[str, int]] = WeakKeyDictionary()


def _official_rows(data: Expression) -> dict[str, int]:
    """Rows by today's symbol, for data that may use yesterday's."""
    if data not in _official:
        known = meanings()
        symbols = [known.get(gene.casefold(), ()) for gene in data.genes]
        uses = Counter(symbols)
        _official[data] = {
            found[0]: row
            for row, found in enumerate(symbols)
            if len(found) == 1
            and (uses[found] == 1 or found[0].casefold() == data.genes[row].casefold())
        }
    return _official[data]


def find_row(data: Expression, name: str) -> int | None:
    """By the name itself in any letter case, or else through an alias of one human gene alone."""
    name = name.strip()
    row = data.rows.get(name, data.rows.get(name.casefold()))
    if row is None and data.human and len(symbols := meanings().get(name.casefold(), ())) == 1:
        return _official_rows(data).get(symbols[0])
    return row


def row_of(data: Expression, name: str) -> int:
    row = find_row(data, name)
    if row is None:
        folded = name.strip().casefold()
        if data.human and len(symbols := meanings().get(folded, ())) > 1:
            raise InputError(
                f"“{name}” is an alias of several genes: {name_list(symbols)}. Type one of them."
            )
        alike = [key for key in data.rows if key[:2] == folded[:2]][:2000]
        close = dict.fromkeys(data.genes[data.rows[k]] for k in get_close_matches(folded, alike))
        hint = f" Did you mean {' or '.join(close)}?" if close else ""
        raise InputError(f"The data has no gene “{name}”.{hint}")
    return row
