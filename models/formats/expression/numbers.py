"""The body of a matrix: lines of numbers, with a few columns of text among them."""

import io
import math
import re
from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy import pandas as pd

from models.arrays import Floats
from models.errors import InputError
from models.formats.cells import SPACES, Row, split_rows

MOST_ROWS = 1_000_000
MOST_SAMPLES = 20_000
MOST_VALUES = 400_000_000
MOST_LINES = 20_000_000  # of a table with a line for each value
BLOCK = 8 * 2**20  # characters
THREADS = 2  # more would only wait for the text to be decoded

USUAL_GAPS = ("", "NA", "NaN", "nan", "null", "NULL", "N/A", "n/a", "#N/A")
GAPS = frozenset(
    {gap.casefold() for gap in USUAL_GAPS}
    | {"none", "nd", "n.d.", "n.a.", "missing", "filtered", "-", "--", "---", "–", "—", ".", "?"}
    | {"<na>", "#na", "#nv", "#div/0!", "#value!", "#num!", "#ref!", "#null!", "#wert!", "#zahl!"}
    | {"-nan", "undetermined", "undet.", "no ct", "n/d", "n. def.", "not detected", "<lod", "bdl"}
)
PLAIN = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)", re.IGNORECASE | re.ASCII)
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,' \xa0\u202f’]\d{3})+(\.\d*)?", re.ASCII)
ONLY_DECIMAL = re.compile(r"-?\d+\.(\d{1,2}|\d{4,})", re.ASCII)
SWAP_MARKS = str.maketrans(",.", ".,")


def is_gap(cell: str) -> bool:
    return cell.casefold() in GAPS


def number(cell: str, decimal: str) -> float | None:
    """A cell's value, NaN for a gap, or None if it is text."""
    if is_gap(cell):
        return math.nan
    cell = (cell.translate(SWAP_MARKS) if decimal == "," else cell).replace("−", "-")
    if GROUPED.fullmatch(cell):
        return float(re.sub(r"[^-\d.]", "", cell))
    return float(cell) if PLAIN.fullmatch(cell) else None


def is_number(cell: str) -> bool:
    return not is_gap(cell) and (number(cell, ".") is not None or number(cell, ",") is not None)


def find_decimal(cells: Sequence[str], separator: str) -> str:
    """Whether the point or the comma is the decimal mark of these numbers."""
    if not any("," in cell for cell in cells) and any(map(ONLY_DECIMAL.fullmatch, cells)):
        return "."
    marked = [cell for cell in cells if ("," in cell or "." in cell) and is_number(cell)]
    only = {
        mark: sum(number(cell, other) is None for cell in marked) for mark, other in (".,", ",.")
    }
    if only["."] or only[","]:
        return max(only, key=only.__getitem__)
    # Every mark is followed by three digits, so it could also part thousands.
    mark = "," if any("," in cell for cell in marked) else "."
    bare = sum(cell.isdigit() and len(cell) > 1 for cell in cells)
    if marked and 10 * bare > len(marked):
        if mark == separator:
            return "."
        if mark == "," or separator == ";":
            raise InputError(
                f"“{marked[0]}” could mean {re.sub('[.,]', '', marked[0])} or a decimal number. Save "
                "the table without thousands separators."
            )
    return mark


TOO_LARGE = (
    f"it is too large. The limits are {MOST_ROWS:,} rows, {MOST_SAMPLES:,} samples and "
    f"{MOST_VALUES // 10**6} million values."
)


def check_values(number: int) -> None:
    if number > MOST_VALUES:
        raise InputError(TOO_LARGE)


def check_size(rows: int, samples: int) -> None:
    if rows > MOST_ROWS or samples > MOST_SAMPLES:
        raise InputError(TOO_LARGE)
    check_values(rows * samples)


@dataclass(frozen=True)
class Columns:
    """Which cells of a line to read, and how."""

    header: Sequence[str]
    texts: Sequence[int]
    numbers: Sequence[int]
    separator: str = "\t"
    decimal: str = "."
    lenient: bool = False  # GEO's machine-made tables leave empty last cells out


@dataclass(frozen=True)
class Body:
    texts: list[list[str]]  # one list for each text column
    values: Floats


def read_frame(lines: bytes, columns: Columns, **options: Any) -> Any:
    return pd.read_csv(
        io.BytesIO(lines),
        sep=r"\s+" if columns.separator == SPACES else columns.separator,
        decimal=columns.decimal,
        header=None,
        keep_default_na=False,
        na_values=USUAL_GAPS,
        low_memory=False,
        **options,
    )


def _quickly(text: str, columns: Columns) -> Body | None:
    """A block of ordinary lines. None if any needs a closer look."""
    if "\0" in text:
        return None
    try:
        frame = read_frame(
            text.encode(), columns, converters=dict.fromkeys(columns.texts, str.strip)
        )
    except ValueError, IndexError, OverflowError:
        return None
    width = len(columns.header)
    if frame.shape[1] != width:
        return None
    # pandas fills a short line with gaps.
    doubtful = not columns.lenient and (width - 1 in columns.texts or frame[width - 1].isna().any())
    if doubtful and text.count(columns.separator) != len(frame) * (width - 1):
        return None
    texts = [frame[i].astype(object).fillna("").tolist() for i in columns.texts]
    for other in set(range(width)).difference(columns.numbers):
        del frame[other]
    values = frame.to_numpy()
    if values.dtype.kind not in "if" or (texts and any(cell[:1] in "#" for cell in texts[0])):
        return None
    return Body(texts, values)


def _is_remark(row: Row, columns: Columns) -> bool:
    """A comment, a footnote, or the header again."""
    first = row.cells[0]
    if first.startswith("#") and not re.fullmatch(r"#(N/A|[A-Z/0]+[?!])", first):
        return True
    if not any(row.cells[1:]) and len(row.cells) < len(columns.header):
        return " " in first
    return all(row.cell(i) == columns.header[i] != "" for i in columns.numbers)


def _row_values(row: Row, columns: Columns) -> list[float | None]:
    cells = [row.cell(i) for i in columns.numbers]
    joined = "".join(cells)
    if columns.decimal == "." and joined.isascii() and "_" not in joined:
        try:
            return list(map(float, cells))
        except ValueError:
            pass
    return [number(cell, columns.decimal) for cell in cells]


def _carefully(text: str, line: int, columns: Columns) -> Body:
    rows = [
        row for row in split_rows(text, columns.separator, line) if not _is_remark(row, columns)
    ]
    values = np.empty((len(rows), len(columns.numbers)))
    width = len(columns.header)
    needed = 0 if columns.lenient else max(columns.numbers, default=0) + 1
    for i, row in enumerate(rows):
        if len(row.cells) < needed or any(row.cells[width:]):
            last = row is rows[-1] and len(row.cells) < needed
            cause = " The file may be cut off: download or copy it again." if last else ""
            cells = f"{len(row.cells):,} cells, but the header has {width:,}"
            raise InputError(f"line {row.line} has {cells}.{cause}")
        found = _row_values(row, columns)
        if None in found:
            at = columns.numbers[found.index(None)]
            raise InputError(
                f"line {row.line}, column “{columns.header[at][:40]}”: "
                f"“{row.cells[at][:40]}” is not a number."
            )
        values[i] = found
    return Body([[row.cell(i) for row in rows] for i in columns.texts], values)


def _block(text: str, line: int, columns: Columns) -> Body:
    few_lines = len(columns.header) > 10_000  # pandas pays for every column
    return (not few_lines and _quickly(text, columns)) or _carefully(text, line, columns)


def _check_shape(lines: int, numbers: int, shape: str) -> None:
    if shape == "rows":
        check_size(numbers, lines)
    elif shape != "long":
        check_size(lines, numbers)
    elif lines > MOST_LINES:
        raise InputError(f"it has more than {MOST_LINES:,} lines, which is the limit.")


def read_body(blocks: Iterable[tuple[int, str]], columns: Columns, shape: str = "columns") -> Body:
    """Parse the blocks on two threads while the next are read. The matrix is never held twice."""
    parts: deque[Body] = deque()
    queued: deque[Future[Body]] = deque()
    rows = 0

    def collect(leave: int) -> None:
        nonlocal rows
        while len(queued) > leave:
            parts.append(queued.popleft().result())
            rows += len(parts[-1].values)
            _check_shape(rows, len(columns.numbers), shape)

    with ThreadPoolExecutor(THREADS) as pool:
        for line, text in blocks:
            queued.append(pool.submit(_block, text, line, columns))
            collect(THREADS)
        collect(0)
    body = Body(
        [[] for _ in columns.texts],
        np.empty((rows, len(columns.numbers)), order="F" if shape == "rows" else "C"),
    )
    start = 0
    while parts:
        part = parts.popleft()
        body.values[start : start + len(part.values)] = part.values
        start += len(part.values)
        for whole, more in zip(body.texts, part.texts, strict=True):
            whole += more
    return body
