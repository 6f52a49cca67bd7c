"""GCT 1.2 and 1.3 matrices."""

import re
from collections.abc import Sequence

from models.errors import InputError
from models.expression import Choices
from models.formats.cells import find_separator, split_rows
from models.formats.expression.headings import symbol_column
from models.formats.expression.numbers import (
    BLOCK,
    Columns,
    check_size,
    find_decimal,
    is_gap,
    read_body,
)
from models.formats.expression.reading import Reading, samples_of_columns, tidy_source
from models.formats.files import TextFile
from models.samples import Sheet

GCT = re.compile(r'\s*"?#1\.([23])\b')
NO_VALUE = "-666"


def read_gct(file: TextFile, version: str, choices: Choices) -> Reading:
    separator = find_separator(head := file.head())
    rows = split_rows(head, separator)
    sizes = (
        [int(size) for size in re.findall(r"\d{1,12}", " ".join(rows[1].cells))]
        if len(rows) > 2
        else []
    )
    if version == "2":
        sizes = [*sizes[:2], 1, 0]
    if len(sizes) != 4:
        raise InputError("line 2 of a GCT file must give the numbers of rows and samples.")
    genes, samples, about_genes, about_samples = sizes
    check_size(genes, samples)
    header = rows[2].cells
    named = len(header) - next((i for i, name in enumerate(reversed(header)) if name), 0)
    if named != 1 + about_genes + samples:
        raise InputError(
            f"line 2 promises {samples:,} samples, but line 3 names {named - 1 - about_genes:,}."
        )
    numbers = range(1 + about_genes, named)
    file.skip_to(rows[2].line + 1)
    first = file.line
    labels = split_rows(file.skip_to(first + about_samples), separator, first)
    probe = split_rows(file.peek(), separator)[:100]
    decimal = find_decimal([row.cell(i) for row in probe for i in numbers[:40]], separator)
    described = (
        1
        if version == "2"
        else symbol_column([name.removeprefix("pr_") for name in header[: numbers.start]])
    )
    body = read_body(
        file.blocks(BLOCK),
        Columns(header, [0, described] if described else [0], numbers, separator, decimal),
    )
    if len(body.values) != genes:
        cut = " It may be cut off." if len(body.values) < genes else ""
        raise InputError(
            f"line 2 promises {genes:,} rows, but the file has {len(body.values):,}.{cut}"
        )
    ids = body.texts[0]
    symbols = ["" if text == NO_VALUE else text for text in body.texts[-1]]
    source = tidy_source(
        ids,
        header[numbers.start : named],
        body.values,
        symbols if _are_symbols(symbols, ids) else (),
        merge_repeats=choices.merge_repeats,
        kind=f"GCT 1.{version}",
    )
    sample_names = samples_of_columns(source, header[numbers.start : named])
    cells = (
        (sample, row.cell(0), row.cell(i))
        for row in labels
        for sample, i in zip(sample_names, numbers, strict=True)
        if row.cell(i) != NO_VALUE
    )
    return Reading(source, Sheet.of(cells))


def _are_symbols(descriptions: Sequence[str], ids: Sequence[str]) -> bool:
    """The Description column holds gene symbols, phrases, the ids again, or nothing."""
    pairs = zip(descriptions, ids, strict=True)
    symbols = [
        text
        for text, own in pairs
        if text != own and not is_gap(text) and (" " not in text or "///" in text)
    ]
    return len(symbols) > len(ids) / 2 and len(set(symbols)) > len(symbols) / 10
