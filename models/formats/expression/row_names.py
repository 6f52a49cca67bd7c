"""Which of a table's columns name its rows."""

from models.expression import Role
from models.formats.expression import headings
from models.formats.expression.head import Head, NoMatrix


def text_columns(head: Head, numbers: list[int]) -> list[int]:
    taken = set(numbers)
    return [i for i in range(len(head.header)) if i not in taken and any(head.cells(i))]


def names_column(head: Head, numbers: list[int]) -> int:
    """The first column, unless that is a sample and the genes stand elsewhere."""
    first = head.header[0]
    if 0 not in numbers or not first or headings.describes_genes(first, False):
        return 0
    named = [i for i, name in enumerate(head.header) if headings.names_genes(name)]
    # Sample names such as “transgene 1” come in numbers.
    at_the_end = 0 < len(named) < 3 and named[-1] >= len(head.header) - 2
    return named[0] if at_the_end and not headings.is_about_samples(first) else 0


def counts_rows(head: Head, column: int) -> bool:
    """Whether it holds the row numbers that R and pandas write."""
    cells = head.cells(column)
    from_start = ([str(i + start) for i in range(len(cells))] for start in (0, 1))
    return not head.header[column] and cells in from_start


def is_distinct(head: Head, column: int) -> bool:
    given = head.given(column)
    return 2 * len(set(given)) > len(given)


def _id_column(head: Head, others: list[int]) -> int:
    """The first that tells the rows apart, and is more than their numbers."""
    if not others:
        raise NoMatrix("no column names the genes.")
    if others[0]:  # the samples come first
        others = sorted(others, key=lambda i: not headings.names_genes(head.header[i]))

    def is_no_name(column: int) -> bool:
        numbered = not head.header[column] and all(map(str.isdigit, head.cells(column)))
        ids_follow = any(headings.share(headings.GENE_ID, head.cells(i)) > 0.5 for i in others[:4])
        classifies = head.plain_header[column] in headings.CONTROL_FLAGS
        return counts_rows(head, column) or (numbered and ids_follow) or classifies

    named = [column for column in others[:4] if not is_no_name(column)]
    return (named or others)[0]


def _symbol_column(head: Head, others: list[int], ids: int) -> int | None:
    """“Gene name” and “Description” hold symbols in some files, and phrases in others."""
    found = headings.symbol_column(head.header)
    wordy = [i for i in others if head.plain_header[i] in headings.PERHAPS_SYMBOLS]
    for column in [found, *wordy]:
        if column is None or column == ids or column not in others:
            continue
        given = head.given(column)
        short = sum(" " not in cell or "//" in cell for cell in given) > 0.8 * len(given)
        varied = is_distinct(head, column) or (column == found and len(set(given)) > 1)
        if short and varied and given != head.cells(ids):
            return column
    return None


def naming_columns(
    head: Head, numbers: list[int], chosen: dict[int, Role]
) -> tuple[int, int | None]:
    """Of the ids, and of the gene symbols."""
    picked = {role: column for column, role in chosen.items()}
    others = [i for i in text_columns(head, numbers) if i not in chosen]
    if "id" in picked:
        ids = picked["id"]
    else:
        ids = picked["symbol"] if "symbol" in picked and not others else _id_column(head, others)
    return ids, picked["symbol"] if "symbol" in picked else _symbol_column(head, others, ids)
