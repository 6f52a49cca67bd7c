"""From the first lines of a table: where its header is, which way round it lies, and what is what."""

import re
from collections import Counter
from dataclasses import dataclass

from models.errors import InputError, name_list
from models.formats.cells import Row, plain
from models.formats.expression import headings
from models.formats.expression.numbers import Columns, find_decimal, is_gap, is_number
from models.formats.gene_tables import meanings

PROBED = 40  # columns and rows that are looked at
ORANGE_TYPE = re.compile(r"continuous|discrete|string|time|[cdst]")
VARIANTS = {"ref", "alt"}


class NoMatrix(InputError):
    """The file is readable, but holds something else."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"it holds no expression matrix: {reason}")


@dataclass(frozen=True)
class Layout:
    columns: Columns
    first_line: int  # of the body
    transposed: bool  # samples are in rows
    ids: int | None  # the column that names the rows
    symbols: int | None
    classes: dict[str, list[str]]  # what lines near the header say of each number column
    set_aside: list[str]  # columns of numbers that are no samples
    kind: str


def _spread(cells: list[str]) -> list[str]:
    return cells[:: 1 + len(cells) // PROBED]


def _numeric(row: Row) -> bool:
    cells = [cell for cell in _spread(row.cells[1:]) if not is_gap(cell)]
    return 3 * sum(map(is_number, cells)) > len(cells) or sum(map(is_number, cells)) > 1


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _find_header(rows: list[Row]) -> int:
    """The last full line of distinct names before the numbers; or the first full line at all."""
    width = Counter(len(row.cells) for row in rows[-PROBED:]).most_common(1)[0][0]
    used = max(_filled(row) for row in rows[-PROBED:] if len(row.cells) == width)
    full = [
        i
        for i, row in enumerate(rows)
        if _filled(row) >= max(used - 1, 1) * 0.7 and len(row.cells) >= width - 1
    ]
    full = [i for i in full if _filled(rows[i]) > 1 or width == 2]
    if not full:
        raise NoMatrix("no line names the samples.")
    named: list[int] = []
    for i in full:
        if _numeric(rows[i]) and (named or rows[i].cells[0][:1] != "#"):
            break
        named.append(i)
    return max(reversed(named), key=lambda i: len(set(rows[i].cells) - {""}), default=full[0])


def _is_number_column(body: list[Row], column: int) -> bool:
    cells = [row.cell(column) for row in body]
    if all(map(is_number, cells[:3])):
        return True
    cells = [cell for cell in cells if not is_gap(cell)]
    return 2 * sum(map(is_number, cells)) >= len(cells)


def _gene_evidence(names: list[str]) -> float:
    """From -1 for names of samples to 1 for names of genes."""
    names = _spread(names)
    genes = headings.share(headings.GENE_ID, names)
    samples = headings.share(headings.SAMPLE_ID, names)
    if max(genes, samples) < 0.5:
        # Short symbols such as C1, T2 and P3 are also what people call their samples.
        known = [len(name) > 2 and name.casefold() in meanings() for name in names]
        genes = sum(known) / max(len(names), 1)
    return genes - samples


def _names_column(header: list[str], numbers: list[int]) -> int:
    """The first column, unless that is a sample and the genes stand elsewhere."""
    named = [
        i
        for i, name in enumerate(header)
        if headings.GENE_HEADING.fullmatch(plain(name)) and not headings.GENE_ID.fullmatch(name)
    ]
    elsewhere = 0 in numbers and header[0] and not headings.describes_genes(header[0], False)
    # Sample names such as “transgene 1” come in numbers.
    return (
        named[0]
        if elsewhere
        and 0 < len(named) < 3
        and named[-1] >= len(header) - 2
        and not _is_heading(header[0])
        else 0
    )


def _is_heading(name: str) -> bool:
    return bool(
        headings.SAMPLE_HEADING.fullmatch(plain(name)) or headings.CLASSES.fullmatch(plain(name))
    )


def _lies_transposed(header: list[str], body: list[Row], numbers: list[int], whole: bool) -> bool:
    first = [row.cell(0) for row in body]
    if headings.GENE_HEADING.fullmatch(plain(header[0])) and not headings.GENE_ID.fullmatch(
        header[0]
    ):
        return False
    across = _gene_evidence(
        [header[i] for i in numbers if not headings.ABOUT_GENES.fullmatch(plain(header[i]))]
    )
    down = _gene_evidence(first)
    if _is_heading(header[0]):
        return down - across < 0.4
    # A few samples may well be named like genes, so a tall table needs sample names to be turned.
    tall = len(numbers) < 200 and (not whole or len(body) > 3 * len(numbers))
    if abs(evidence := (min(across, 0) if tall else across) - down) > 0.4:
        return evidence > 0
    measured = sum(is_number(cell) and not cell.isdigit() for cell in first) > len(first) / 2
    return measured or len(numbers) > 5000 or (whole and len(numbers) > max(200, 3 * len(body)))


def _class_lines(above: list[Row], below: list[Row], numbers: list[int]) -> dict[str, list[str]]:
    """Lines that label the samples: under the header, or over it as merged cells do."""
    classes = {}
    for row in [*above[-2:], *below]:
        cells = [row.cell(i) for i in numbers]
        if row in below or (
            cells[0] and len(set(cells) - {""}) > 1 and row.cell(0)[:1] not in ("#", "!")
        ):
            spread = list(cells)
            for i in range(1, len(cells) * (row not in below)):
                spread[i] = cells[i] or spread[i - 1]
            classes[row.cell(0) or ("group" if "group" not in classes else f"line {row.line}")] = (
                spread
            )
    return classes


def find_layout(rows: list[Row], separator: str, whole: bool, transposed: bool | None) -> Layout:
    """`whole` says that these are all of the rows. `transposed` is None unless the user chose."""
    if len(rows) < 2:
        raise NoMatrix("it has fewer than two lines.")
    at = _find_header(rows)
    header, body = list(rows[at].cells), [row for row in rows[at + 1 :] if row.cell(0)[:1] != "#"]
    header[0] = header[0].lstrip("# ")
    kind = "Table"
    flags = [""] * len(header)
    if body and all(ORANGE_TYPE.fullmatch(cell) or " " in cell for cell in _spread(body[0].cells)):
        kind = "Orange table"
        transposed = transposed is not False
        flags = body.pop(0).cells
        if body and not _numeric(body[0]):
            flags = [f"{flag} {body[0].cell(i)}" for i, flag in enumerate(flags)]
            body.pop(0)
    labels: list[Row] = []
    while (
        body and not _numeric(body[0]) and _filled(body[0]) > len(header) / 2 and len(labels) < 30
    ):
        if sum(not is_gap(cell) for cell in body[0].cells[1:]) <= (len(header) - 1) / 2:
            break  # a gene with gaps alone
        labels.append(body.pop(0))
    if not body:
        raise NoMatrix("there are no rows of numbers.")
    probe = body[: 5 * PROBED if len(header) < 100 else PROBED]
    if sum(len(row.cells) == len(header) + 1 for row in probe) > len(probe) / 2:
        # R leaves out the heading of the row names; others end each line with a separator.
        short = any(row.cell(len(header)) for row in probe)
        header = ["", *header] if short else [*header, ""]
    flags += [""] * len(header)
    if {plain(name) for name in header} >= VARIANTS:
        raise NoMatrix("it lists sequence variants.")

    numbers = [i for i in range(len(header)) if _is_number_column(probe, i)]
    numbers = [i for i in numbers if header[i] or (i and any(row.cell(i) for row in probe))]
    names = _names_column(header, numbers)
    if transposed is None:
        transposed = not names and _lies_transposed(header, probe, [i for i in numbers if i], whole)
    if transposed:
        meta = re.compile(r"class|meta|discrete|string|^[ds]\b")
        aside = [
            i
            for i in numbers
            if _is_heading(header[i])
            or plain(header[i]) in ("id", "index")
            or meta.search(flags[i])
        ]
    else:
        statistics = headings.has_statistics(header)
        aside = [
            i for i in numbers if i == names or headings.describes_genes(header[i], statistics)
        ]
    numbers = sorted(set(numbers) - set(aside))
    if len(numbers) < 2:
        described = [header[i] for i in aside if i]
        told = f" Left out as no samples: {name_list(described)}." * bool(described)
        raise NoMatrix(f"fewer than two columns hold measurements.{told}")
    cells = [row.cell(i) for row in probe for i in numbers[:: 1 + len(numbers) // PROBED]]
    decimal = find_decimal(cells, separator)
    if (
        sum(is_number(header[i]) and bool(re.search(r"[.,]\d\d", header[i])) for i in numbers)
        > len(numbers) / 2
    ):
        raise InputError(
            f"line {rows[at].line} holds values where the names of the columns belong. Add a header line."
        )

    taken = set(numbers)
    others = [i for i in range(len(header)) if i not in taken and any(row.cell(i) for row in probe)]
    classes = [
        i for i in others if "class" in flags[i] or headings.CLASSES.fullmatch(plain(header[i]))
    ]
    ids, symbols = _name_columns(
        header, probe, [i for i in others if not (transposed and i in classes)], transposed
    )
    texts = others if transposed else [i for i in dict.fromkeys((ids, symbols)) if i is not None]
    return Layout(
        Columns(header, texts, numbers, separator, decimal),
        (labels[-1].line + 1 if labels else rows[at].line + 1) if kind == "Table" else body[0].line,
        transposed,
        ids,
        symbols,
        {} if transposed else _class_lines(rows[:at], labels, numbers),
        [header[i] for i in aside if i not in texts],
        kind,
    )


def _name_columns(
    header: list[str], body: list[Row], others: list[int], transposed: bool
) -> tuple[int | None, int | None]:
    """Among the columns that hold no values: the one that names the rows, and the gene symbols."""

    def cells(column: int) -> list[str]:
        return [row.cell(column) for row in body]

    def counts_rows(column: int) -> bool:
        numbers = [
            int(cell)
            for cell in cells(column)
            if cell.isascii() and cell.isdigit() and len(cell) < 9
        ]
        return not header[column] and numbers in (
            list(range(len(body))),
            list(range(1, len(body) + 1)),
        )

    if len(others) > 1 and others[0] and not transposed:  # the samples come first
        others = sorted(others, key=lambda i: not headings.GENE_HEADING.fullmatch(plain(header[i])))
    if len(others) > 1 and counts_rows(others[0]):
        others = others[1:]
    if transposed:
        named = [i for i in others if headings.SAMPLE_HEADING.fullmatch(plain(header[i]))]
        distinct = [i for i in others if len(set(cells(i))) == len(body)]
        return next(iter(named + distinct), None), None
    if not others:
        raise NoMatrix("no column names the genes.")
    found = headings.symbol_column(header)
    # "Gene name" and "Description" hold symbols in some files, and phrases in others.
    wordy = [i for i in others if plain(header[i]) in ("description", "name", "gene")]
    for column in [*([found] if found in others else []), *wordy]:
        given = [cell for cell in cells(column) if not is_gap(cell)]
        short = sum(" " not in cell or "//" in cell for cell in given) > 0.8 * len(given)
        if (
            column != others[0]
            and short
            and 2 * len(set(given)) > len(given)
            and given != cells(others[0])
        ):
            return others[0], column
    return others[0], None
