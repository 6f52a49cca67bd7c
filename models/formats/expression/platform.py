"""Which column of a platform's table names the genes."""

import re
from collections.abc import Sequence

from models.arrays import thinned
from models.formats.cells import plain
from models.formats.expression.headings import SYMBOLS
from models.formats.gene_ids import STABLE_ID, counts_up, symbol_for
from models.formats.gene_tables import SEVERAL, SPECIES, meanings, symbols_of

# Headings over symbols or genes' ids on some platforms, and over anything else on others.
POSSIBLE = (
    re.compile(r".*symbols?|(associated)?genenames?"),
    re.compile(r"gene|orf|.*entrez.*|(ncbi)?geneids?|locuslink(id)?"),
    re.compile(r"ensembl.*|genestableid|refseq.*|gb(acc|list)"),
    re.compile(r"spotid\d?|mrnaassignment|name|description|definition"),
)
NUMBERED_GENES = POSSIBLE[1]  # other columns of numbers hold positions and the like
IN_BRACKETS = re.compile(r"\(([\w.-]+)\)(?:, | \[|$)")
PROBED = 500


def name_columns(header: Sequence[str]) -> list[int]:
    """The columns that may name the genes, the likeliest first. The first holds the probes."""
    names = [plain(heading) for heading in header]
    likely = [names.index(name) for name in SYMBOLS if name in names]
    possible = [i for kind in POSSIBLE for i, name in enumerate(names) if kind.fullmatch(name)]
    return [column for column in dict.fromkeys((*likely, *possible)) if column]


def _is_symbol(name: str) -> bool:
    return name.casefold() in meanings() or any(name in symbols_of(s) for s in SPECIES[1:])


def _symbol(text: str) -> str:
    """From a symbol, an id, or a description such as “Homo sapiens tumor protein p53 (TP53), mRNA”."""
    if text.isdigit() or STABLE_ID.fullmatch(text):
        return symbol_for(text) or ""
    if " " not in text:
        return text
    return next(filter(_is_symbol, IN_BRACKETS.findall(text)), "")


def _symbols(cell: str) -> str:
    """Clariom's cells list every transcript near the probe, with its own gene first."""
    if " // " in cell:
        return _symbol(cell)
    parts = cell.split("///") if "///" in cell or " " in cell else re.split("[,;]", cell)
    return SEVERAL.join(dict.fromkeys(filter(None, (_symbol(part.strip()) for part in parts))))


def _most(flags: Sequence[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def gene_names(headings: Sequence[str], columns: Sequence[Sequence[str]]) -> list[str]:
    """Each probe's gene, from the best of the `name_columns`. Empty if none names genes."""
    for heading, column in zip(map(plain, headings), columns, strict=True):
        # Ids that went through a column of floats.
        cells = [cell.removesuffix(".0") for cell in column]
        given = [cell for cell in cells if cell.strip("- ")]
        some = thinned(given, PROBED)
        numbers = _most([cell.isdigit() for cell in some])
        if numbers and (not NUMBERED_GENES.fullmatch(heading) or counts_up(given)):
            continue
        # Under such a heading they may be any species' symbols, so they need not be known ones.
        promised = heading in SYMBOLS or POSSIBLE[0].fullmatch(heading)
        if promised and _most([" " not in cell or "//" in cell for cell in some]):
            return cells
        if _most([_is_symbol(_symbols(cell).partition(SEVERAL)[0]) for cell in some]):
            return [_symbols(cell) for cell in cells]
    return []
