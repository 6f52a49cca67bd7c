"""Delimited tables, as spreadsheets, R, read counters, cBioPortal and Orange write them."""

import re

from models.errors import InputError, name_list
from models.expression import Choices
from models.formats.cells import find_separator, split_rows
from models.formats.expression.layout import find_layout
from models.formats.expression.numbers import BLOCK, check_size, is_gap, read_body
from models.formats.expression.reading import Reading, tidy_source
from models.formats.files import TextFile
from models.samples import Sheet

PROBED_LINES = 300


def read_table(file: TextFile, choices: Choices) -> Reading:
    while (text := file.peek()) and not text.strip():
        file.take(len(text))
    head = file.head()
    whole = len(file.peek(len(head) + 1)) == len(head)
    lines = head.split("\n", PROBED_LINES)
    if len(lines) > PROBED_LINES:
        head = head[: len(head) - len(lines[-1])]
        whole = False
    separator = find_separator(head)
    rows = split_rows(head, separator, file.line)
    check_size(max((len(row.cells) for row in rows), default=0), 1)
    layout = find_layout(rows, separator, whole, choices.samples_in_rows)
    columns = layout.columns
    file.skip_to(layout.first_line)
    body = read_body(file.blocks(BLOCK), columns, layout.transposed)
    texts = dict(zip(columns.texts, body.texts, strict=True))
    across = [columns.header[i] for i in columns.numbers]
    down = [""] * len(body.values) if layout.ids is None else texts.pop(layout.ids)

    if layout.transposed:
        source = tidy_source(across, down, body.values.T, kind=layout.kind, samples_in_rows=True)
        classes = {columns.header[i] or "class": cells for i, cells in texts.items()}
    else:
        aside = f"Columns that are no samples were left out: {name_list(layout.set_aside)}."
        source = tidy_source(
            down,
            across,
            body.values,
            [] if layout.symbols is None else texts[layout.symbols],
            [aside] * bool(layout.set_aside),
            id_name=columns.header[layout.ids or 0],
            kind="featureCounts" if re.match("# Program:featureCounts", head) else layout.kind,
        )
        classes = layout.classes
    if len(source.samples) < 2:
        raise InputError("it holds a single sample.")
    cells = (
        (sample, name, value)
        for name, values in classes.items()
        for sample, value in zip(source.samples, values, strict=True)
        if not is_gap(value) or value.casefold() == "none"
    )
    return Reading(source, Sheet.of(cells))
