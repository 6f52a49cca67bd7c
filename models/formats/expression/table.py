"""Delimited tables, as spreadsheets, R, read counters, cBioPortal and Orange write them."""

from dataclasses import dataclass

import numpy as np

from models.arrays import Floats
from models.errors import InputError, count, name_list
from models.expression import Choices
from models.formats.cells import find_separator, plain, split_rows
from models.formats.expression.head import NoMatrix
from models.formats.expression.headings import CONTROL_FLAGS
from models.formats.expression.layout import Layout, find_layout
from models.formats.expression.numbers import BLOCK, check_size, is_gap, read_body
from models.formats.expression.reading import Reading, samples_of_columns, tidy_source
from models.formats.files import TextFile
from models.samples import Sheet

PROBED_LINES = 300
NANOSTRING_TABLE = "<Code_Summary>"


class OneSample(NoMatrix):
    def __init__(self, kind: str = "Table") -> None:
        self.program_known = kind != "Table"
        source = f", from {kind}" if self.program_known else ""
        InputError.__init__(
            self,
            f"it holds one sample{source}. Open it together with the other samples' files, or open "
            "their folder.",
        )


@dataclass(frozen=True)
class Content:
    """A table's body, without the rows that it marks as controls."""

    texts: dict[int, list[str]]
    values: Floats
    notes: list[str]


def layout_of(file: TextFile, choices: Choices) -> Layout:
    while (text := file.peek()) and not text.strip():
        file.take(len(text))
    if text.startswith("<Header>") and NANOSTRING_TABLE in text:
        file.take(text.index(NANOSTRING_TABLE) + len(NANOSTRING_TABLE))
        file.end_at("</")
    head = file.head()
    whole = len(file.peek(len(head) + 1)) == len(head)
    lines = head.split("\n", PROBED_LINES)
    if len(lines) > PROBED_LINES:
        head = head[: len(head) - len(lines[-1])]
        whole = False
    separator = find_separator(head)
    rows = split_rows(head, separator, file.line)
    check_size(max((len(row.cells) for row in rows), default=0), 1)
    return find_layout(rows, separator, whole, choices)


def content_of(file: TextFile, layout: Layout) -> Content:
    columns = layout.columns
    file.skip_to(layout.first_line)
    body = read_body(file.blocks(BLOCK), columns, layout.shape)
    texts = dict(zip(columns.texts, body.texts, strict=True))
    controls = np.zeros(len(body.values), bool)
    for column in layout.flags:
        marks = CONTROL_FLAGS[plain(columns.header[column])]
        controls |= np.array([bool(marks.fullmatch(cell)) for cell in texts[column]], bool)
    if not controls.any():
        return Content(texts, body.values, [])
    kept = np.flatnonzero(~controls)
    marked_by = name_list([columns.header[column] for column in layout.flags])
    return Content(
        {column: [cells[row] for row in kept] for column, cells in texts.items()},
        body.values[kept],
        [f"{count(int(controls.sum()), 'row')} left out, as marked under {marked_by}."],
    )


def _sheet(samples: list[str], classes: dict[str, list[str]]) -> Sheet:
    return Sheet.of(
        (sample, name, value)
        for name, values in classes.items()
        for sample, value in zip(samples, values, strict=True)
        if not is_gap(value) or value.casefold() == "none"
    )


def _in_rows(layout: Layout, content: Content, choices: Choices) -> Reading:
    texts = dict(content.texts)
    samples = [""] * len(content.values) if layout.ids is None else texts.pop(layout.ids)
    source = tidy_source(
        layout.names,
        samples,
        content.values.T,
        merge_repeats=choices.merge_repeats,
        kind=layout.kind,
        samples_in_rows=True,
        hints=layout.hints,
    )
    classes = {layout.columns.header[i] or "class": cells for i, cells in texts.items()}
    return Reading(source, _sheet(list(samples_of_columns(source, samples)), classes))


def _in_columns(layout: Layout, content: Content, choices: Choices) -> Reading:
    notes = list(content.notes)
    if aside := [column.name for column in layout.roles if column.reason]:
        shown = 6 if max(map(len, aside)) < 25 else 2
        notes.append(f"Columns that are no samples were left out: {name_list(aside, shown)}.")
    symbols = [] if layout.symbols is None else content.texts[layout.symbols]
    if "intensities" in layout.hints:  # a group of proteins goes by its leading gene
        symbols = [symbol.partition(";")[0] for symbol in symbols]
    source = tidy_source(
        content.texts[layout.ids or 0],
        layout.names,
        content.values,
        symbols,
        notes,
        merge_repeats=choices.merge_repeats,
        id_name=layout.columns.header[layout.ids or 0],
        kind=layout.kind,
        hints=layout.hints,
        columns=layout.roles,
        measures=layout.measures,
        measure=layout.measure,
    )
    return Reading(source, _sheet(list(samples_of_columns(source, layout.names)), layout.classes))


def _places(names: list[str]) -> tuple[list[str], np.ndarray]:
    """The distinct names in their order, and each name's place among them."""
    places: dict[str, int] = {}
    found = [places.setdefault(name, len(places)) for name in names]
    return list(places), np.array(found, dtype=np.intp)


def _from_long(layout: Layout, content: Content, choices: Choices) -> Reading:
    texts = dict(content.texts)
    gene_cells = texts.pop(layout.ids or 0)
    sample_cells = texts.pop(layout.samples or 0)
    lines = [i for i, names in enumerate(zip(gene_cells, sample_cells, strict=True)) if all(names)]
    genes, rows = _places([gene_cells[i] for i in lines])
    samples, columns = _places([sample_cells[i] for i in lines])
    check_size(len(genes), len(samples))
    given = content.values[lines, 0]
    seen = np.isfinite(given)
    sums = np.zeros((len(genes), len(samples)))
    uses = np.zeros(sums.shape, np.int32)
    np.add.at(sums, (rows[seen], columns[seen]), given[seen])
    np.add.at(uses, (rows[seen], columns[seen]), 1)
    repeated = ["Repeated measurements of a gene in a sample were averaged."]
    source = tidy_source(
        genes,
        samples,
        np.where(uses, sums / uses.clip(1), np.nan),
        notes=repeated if uses.max(initial=0) > 1 else [],
        id_name=layout.columns.header[layout.ids or 0],
        kind=layout.kind,
        hints=layout.hints,
        measures=layout.measures,
        measure=layout.measure,
    )
    classes = {}
    for column, cells in texts.items():
        pairs = {(sample_cells[i], cells[i]) for i in lines}
        if len(pairs) == len(samples):  # it is about the samples
            classes[layout.columns.header[column]] = list(map(dict(pairs).__getitem__, samples))
    return Reading(source, _sheet(list(source.samples), classes))


READERS = {"columns": _in_columns, "rows": _in_rows, "long": _from_long}


def read_table(file: TextFile, choices: Choices) -> Reading:
    layout = layout_of(file, choices)
    if layout.shape == "one sample":
        raise OneSample(layout.kind)
    reading = READERS[layout.shape](layout, content_of(file, layout), choices)
    if len(getattr(reading.content, "samples", ())) < 2:
        raise InputError("it holds a single sample.")
    return reading
