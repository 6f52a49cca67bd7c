"""The first lines of a table: its header, the lines around that, and some rows to judge it by."""

import math
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from models.arrays import Floats, thinned
from models.errors import InputError
from models.formats.cells import Row, plain
from models.formats.expression import headings
from models.formats.expression.measures import STRANDS, is_measure
from models.formats.expression.numbers import is_gap, is_number, number
from models.names import numbered

PROBED = 40  # columns and rows that are looked at
MOST_LABEL_LINES = 30
ORANGE_TYPE = re.compile(r"continuous|discrete|string|time|[cdst]")
STAR_HEADER = ["gene", "unstranded", "stranded_first", "stranded_second"]


class NoMatrix(InputError):
    """The file is readable, but holds something else."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"it holds no expression matrix: {reason}")


@dataclass(frozen=True, kw_only=True)
class Head:
    header: list[str]
    line: int  # of the header; 0 if the file has none
    first_line: int  # of the body
    probe: list[Row]  # the body's first rows
    above: list[Row]
    labels: list[Row]  # lines of text between the header and the body
    flags: list[str]  # what an Orange table says of each column; empty in any other

    def cells(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.probe]

    def given(self, column: int) -> list[str]:
        return [cell for cell in self.cells(column) if not is_gap(cell)]

    def values(self, columns: list[int]) -> Floats:
        """Rows by columns, with gaps for text."""
        return np.array([[_value(row.cell(i)) for i in columns] for row in self.probe])

    def flag(self, column: int) -> str:
        return self.flags[column] if column < len(self.flags) else ""

    @cached_property
    def names(self) -> list[str]:
        """By which the user can tell the columns apart."""
        return numbered([name or f"column {i + 1}" for i, name in enumerate(self.header)])

    @cached_property
    def plain_header(self) -> list[str]:
        return [plain(name) for name in self.header]


def _value(cell: str) -> float:
    try:
        value: float | None = float(cell)
    except ValueError:
        value = number(cell, ",")
    return value if value is not None and abs(value) < 1e100 else math.nan


def spread[T](cells: list[T]) -> list[T]:
    return thinned(cells, PROBED)


def filled_rightwards(cells: list[str]) -> list[str]:
    """A merged cell has its text in the first of its columns."""
    result = list(cells)
    for i in range(1, len(result)):
        result[i] = result[i] or result[i - 1]
    return result


def _has_many_numbers(row: Row) -> bool:
    cells = [cell for cell in spread(row.cells[1:]) if not is_gap(cell)]
    numbers = sum(map(is_number, cells))
    return 3 * numbers > len(cells) or numbers > 1


def _test_for_data(rows: list[Row]) -> Callable[[Row], bool]:
    """One sample's file, or a long table, may have a single number among several columns of text."""
    last = rows[-PROBED // 4 :]
    if 2 * sum(map(_has_many_numbers, last)) < len(last):
        for column in reversed(range(min(_usual_width(rows), PROBED))):
            if 2 * sum(is_number(row.cell(column)) for row in last) > len(last):
                return partial(_has_a_value, column)
    return _has_many_numbers


def _has_a_value(column: int, row: Row) -> bool:
    return number(row.cell(column), ".") is not None or is_number(row.cell(column))


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _usual_width(rows: list[Row]) -> int:
    return Counter(len(row.cells) for row in rows[-PROBED:]).most_common(1)[0][0]


def _find_header(rows: list[Row], is_data: Callable[[Row], bool]) -> int:
    """The last full line of distinct names before the numbers; or the first full line at all."""
    width = _usual_width(rows)
    used = max(_filled(row) for row in rows[-PROBED:] if len(row.cells) == width)
    fewest = max(0.7 * (used - 1), 1 if width == 2 else 2)
    full = [
        i for i, row in enumerate(rows) if _filled(row) >= fewest and len(row.cells) >= width - 1
    ]
    if not full:
        raise NoMatrix("no line names the samples.")
    named: list[int] = []
    for i in full:
        if is_data(rows[i]) and (named or rows[i].cells[0][:1] != "#"):
            break
        named.append(i)
    return max(reversed(named), key=lambda i: len(set(rows[i].cells) - {""}), default=full[0])


def _supplied_header(rows: list[Row]) -> list[str] | None:
    """For the read counters that write none: STAR, and those that write a gene and its count."""
    first = rows[0].cells
    if first[0] == "N_unmapped" and len(first) == 1 + len(STRANDS):
        return STAR_HEADER
    ends_with_separator = not any(row.cells[-1] for row in rows[:PROBED])
    if len(first) != _usual_width(rows) or headings.names_genes(first[0]) or not first[0]:
        return None
    if len(first) == 2 and first[1] and _has_a_value(1, rows[0]):
        return ["gene", ""]
    if len(first) == 3 and ends_with_separator and is_number(first[1]):
        return ["gene", "", ""]
    if len(first) == 3 and is_number(first[2]) and not any(is_number(r.cell(1)) for r in rows[:9]):
        return ["gene", "symbol", ""]
    return None


def _is_orange(types: Row) -> bool:
    return all(ORANGE_TYPE.fullmatch(cell) or " " in cell for cell in spread(types.cells))


def _take_orange_flags(body: list[Row]) -> list[str]:
    """Orange has a line of types, and mostly one of roles."""
    if not (body and _is_orange(body[0])):
        return []
    flags = body.pop(0).cells
    if body and not _has_many_numbers(body[0]):
        roles = body.pop(0)
        flags = [f"{flag} {roles.cell(i)}" for i, flag in enumerate(flags)]
    return flags


def _take_labels(body: list[Row], width: int, is_data: Callable[[Row], bool]) -> list[Row]:
    def labels_samples(row: Row) -> bool:
        words = sum(not is_gap(cell) for cell in row.cells[1:])
        return not is_data(row) and _filled(row) > width / 2 and words > (width - 1) / 2

    labels: list[Row] = []
    while body and labels_samples(body[0]) and len(labels) < MOST_LABEL_LINES:
        labels.append(body.pop(0))
    return labels


def _as_wide_as_the_rows(header: list[str], probe: list[Row]) -> list[str]:
    """R leaves out the heading of the row names; others end each line with a separator."""
    if sum(len(row.cells) == len(header) + 1 for row in probe) <= len(probe) / 2:
        return header
    return ["", *header] if any(row.cell(len(header)) for row in probe) else [*header, ""]


def _names_several_measures(cells: list[str]) -> bool:
    names = {cell for cell in set(cells[1:]) if is_measure(cell)}
    return len(names) > 1 and 3 * sum(cell in names for cell in cells[1:]) > len(cells)


def _with_two_line_header(head: Head) -> Head:
    """One line may name the samples, and the next their measures; or the other way round."""
    width = len(head.header)
    for row in (*head.labels[:1], *head.above[-1:]):
        if row.cell(0).startswith("#") or not any(row.cells[1:]):
            continue
        other = [row.cell(i) for i in range(width)]
        upper, lower = (head.header, other) if row.line > head.line else (other, head.header)
        upper = [upper[0], *filled_rightwards(upper[1:])]
        measures_repeat = len(set(lower[1:])) < width - 1
        if _names_several_measures(lower) and measures_repeat:
            pairs = [
                (a, b) if is_measure(b) else ("", b) for a, b in zip(upper, lower, strict=True)
            ]
        elif _names_several_measures(upper) and measures_repeat:
            pairs = [
                (b, a) if is_measure(a) else ("", b) for a, b in zip(upper, lower, strict=True)
            ]
        else:
            continue
        return replace(
            head,
            header=[" ".join(pair).strip() for pair in pairs],
            above=[line for line in head.above if line is not row],
            labels=[line for line in head.labels if line is not row],
        )
    return head


def find_head(rows: list[Row]) -> Head:
    if len(rows) < 2:
        raise NoMatrix("it has fewer than two lines.")
    uncommented = [row for row in rows if not row.cell(0).startswith("#")]
    if uncommented and (header := _supplied_header(uncommented)):
        return Head(
            header=header,
            line=0,
            first_line=uncommented[0].line,
            probe=uncommented[: 5 * PROBED],
            above=[row for row in rows if row.line < uncommented[0].line],
            labels=[],
            flags=[],
        )
    is_data = _test_for_data(rows)
    at = _find_header(rows, is_data)
    header = list(rows[at].cells)
    header[0] = header[0].lstrip("# ")
    body = [row for row in uncommented if row.line > rows[at].line]
    flags = _take_orange_flags(body)
    labels = _take_labels(body, len(header), is_data)
    if not body:
        raise NoMatrix(
            "there are no rows of numbers. If it is a sample sheet, open it together with the values."
        )
    probe = body[: 5 * PROBED if len(header) < 100 else PROBED]
    head = Head(
        header=_as_wide_as_the_rows(header, probe),
        line=rows[at].line,
        first_line=body[0].line if flags else [rows[at], *labels][-1].line + 1,
        probe=probe,
        above=rows[:at],
        labels=labels,
        flags=flags,
    )
    return _with_two_line_header(head)
