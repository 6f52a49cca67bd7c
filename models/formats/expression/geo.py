"""GEO's series matrix, DataSet and family files."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from models.errors import InputError
from models.expression import Choices, Origin, Series
from models.formats.cells import find_column, find_separator, split_rows
from models.formats.expression.head import NoMatrix
from models.formats.expression.headings import symbol_column
from models.formats.expression.hints import hints_in_record
from models.formats.expression.numbers import (
    BLOCK,
    Body,
    Columns,
    check_size,
    find_decimal,
    read_body,
)
from models.formats.expression.platform import gene_names, name_columns
from models.formats.expression.reading import Reading, tidy_source
from models.formats.files import TextFile
from models.names import match_name
from models.samples import Sheet

GEO = re.compile(
    r'^"?(\^(DATABASE|DATASET|SERIES|PLATFORM|SAMPLE|Annotation)|!(Series|Sample|series_matrix)_)',
    re.I | re.M,
)
TABLE_BEGINS = re.compile(r'^"?!(\w+)_table_begin.*\n?', re.I | re.M)
TABLE_ENDS = "!"
PLATFORMS = ("platform", "annotation")
MOST_METADATA = 2**28


@dataclass
class Entity:
    """A ^ record of a SOFT file, or one sample's column in a series matrix."""

    kind: str
    name: str
    facts: dict[str, list[str]] = field(default_factory=dict)
    table: Body | None = None
    header: list[str] = field(default_factory=list)  # of the table's number columns

    def add(self, key: str, value: str) -> None:
        self.facts.setdefault(key.lower().partition("_")[2], []).append(value)

    def fact(self, *keys: str) -> str:
        return next((self.facts[key][0] for key in keys if key in self.facts), "")


def _sections(file: TextFile) -> Iterator[tuple[str, str]]:
    """The text before each table, and the table's kind. The caller reads the table itself."""
    before: list[str] = []
    while text := file.peek():
        found = TABLE_BEGINS.search(text)
        before.append(file.take(found.end() if found else len(text)))
        if sum(map(len, before)) > MOST_METADATA:
            raise InputError("it holds far more description than any GEO record.")
        if found:
            yield "".join(before), found[1].lower()
            before = []
    yield "".join(before), ""


def _read_table(file: TextFile, kind: str, separator: str = "\t") -> tuple[list[str], Body]:
    """The names of the columns of values, and the body: ids, perhaps symbols, and values."""
    while (text := file.peek())[:1] == "\n":
        file.take(len(text) - len(text.lstrip("\n")))
    rows = split_rows("\n".join(text.split("\n", 40)[:40]), separator)
    header = rows[0].cells if rows and not rows[0].cell(0).startswith("!") else []
    if header:
        file.skip_to(file.line + 1)
    if kind in PLATFORMS:
        named = name_columns(header)
    else:
        named = [symbols] if (symbols := symbol_column(header)) else []
    numbers = {
        "sample": [column] if (column := find_column(header, ["value"])) else [],
        "dataset": [i for i, name in enumerate(header) if name.startswith("GSM")],
        "series_matrix": [i for i, name in enumerate(header) if i and name],
    }.get(kind, [])
    decimal = find_decimal([row.cell(i) for row in rows[1:] for i in numbers[:40]], separator)
    columns = Columns(
        header=header,
        texts=[0, *named],
        numbers=numbers,
        separator=separator,
        decimal=decimal,
        lenient=kind != "series_matrix",
    )
    try:
        body = read_body(
            file.blocks(BLOCK if len(numbers) > 1 else BLOCK // 8, TABLE_ENDS), columns
        )
    except InputError:
        if file.peek(1):
            raise
    if not file.peek(1):  # whatever is wrong with the last line, this is its cause
        raise InputError("it is cut off before the end of its table. Download it again.")
    if kind in PLATFORMS:
        genes = gene_names([header[i] for i in named], body.texts[1:])
        body.texts[1:] = [genes] if genes else []
    return [header[i] for i in numbers], body


def read_entities(file: TextFile) -> list[Entity]:
    """The records of a SOFT file. A record that comes twice is one."""
    entities: dict[tuple[str, str], Entity] = {}
    current = Entity("", "")
    ids: list[str] = []
    for text, table in _sections(file):
        for line in text.split("\n"):
            key, _, value = (part.strip() for part in line[1:].partition("="))
            if line.startswith("^"):
                current = entities.setdefault((key.lower(), value), Entity(key.lower(), value))
            elif line.startswith("!") and value:
                current.add(key, value)
            elif line.upper().startswith("#VALUE") and key.upper() == "VALUE":
                current.add("_value_type", value)
        if table:
            current.header, current.table = _read_table(file, table)
            if current.table.texts[0] == ids:  # samples share their platform's ids
                current.table.texts[0] = ids
            ids = current.table.texts[0]
    return list(entities.values())


def _sample_cells(sample: Entity) -> Iterator[tuple[str, str]]:
    """Characteristics are `key: value`, and their order may differ from sample to sample."""
    yield "title", sample.fact("title")
    for channel, suffix in (("ch1", ""), ("ch2", " (channel 2)")):
        # Records of one channel may leave its number out.
        unnumbered = [] if suffix else [""]
        endings = [f"_{channel}", *unnumbered]
        yield "source" + suffix, sample.fact(*(f"source_name{ending}" for ending in endings))
        seen = Counter[str](["title", "source"])
        texts = [text for end in endings for text in sample.facts.get(f"characteristics{end}", [])]
        for text in filter(None, texts):
            key, colon, value = text.partition(":")
            key = key.strip().lower() if colon else "characteristics"
            seen[key] += 1
            column = key if seen[key] == 1 else f"{key} {seen[key]}"
            yield column + suffix, value if colon else text
    for i, text in enumerate(sample.facts.get("description", [])[:4]):
        yield f"description {i + 1}".removesuffix(" 1"), text


def _reading(
    samples: list[Entity], series: Entity, body: Body | None, kind: str, **facts: Any
) -> Reading:
    first = samples[0] if samples else Entity("", "")
    origin = Origin(first.fact("platform_id"), first.fact("organism_ch1", "organism"))
    sheet = Sheet.of((sample.name, *cell) for sample in samples for cell in _sample_cells(sample))
    if body is None or not body.values.size:
        files = (link.rpartition("/")[2] for link in series.facts.get("supplementary_file", []))
        return Reading(Series("", origin, tuple(files)), sheet)
    names = [sample.name for sample in samples]
    symbols = body.texts[1] if len(body.texts) > 1 else ()
    source = tidy_source(
        body.texts[0],
        names,
        body.values,
        symbols,
        id_name="ID_REF",
        kind=kind,
        origin=origin,
        hints=hints_in_record(
            definition=first.fact("value_type") or series.fact("value_type"),
            processing=" ".join(first.facts.get("data_processing", [])),
        ),
        **facts,
    )
    return Reading(source, sheet)


def _read_series_matrix(file: TextFile) -> Reading:
    text, table = next(_sections(file))
    if not table:
        raise InputError("it is cut off before its table. Download it again.")
    separator = "\t" if "\t" in text + file.peek()[:2000] else find_separator(file.head())
    names, body = _read_table(file, "series_matrix", separator)
    series = Entity("series", "")
    samples = [Entity("sample", name) for name in names]
    for line in text.split("\n"):  # one by one, since summaries hold stray quotation marks
        for row in split_rows(line, separator):
            is_sample = row.cell(0).lower().startswith("!sample")
            for entity, value in zip(
                samples if is_sample else [series], row.cells[1:], strict=False
            ):
                entity.add(row.cell(0), value)
    return _reading(samples, series, body, "GEO series matrix")


def _dataset(dataset: Entity, entities: list[Entity]) -> Reading:
    if dataset.table is None:
        raise InputError("it is cut off before its table. Download it again.")
    samples = {name: Entity("sample", name) for name in dataset.header}
    for sample in samples.values():
        sample.facts = {
            "platform_id": [dataset.fact("platform")],
            "organism": [dataset.fact("sample_organism")],
        }
    for subset in (entity for entity in entities if entity.kind == "subset"):
        for name in samples.keys() & subset.fact("sample_id").split(","):
            samples[name].add(
                "_characteristics", f"{subset.fact('type')}: {subset.fact('description')}"
            )
    return _reading(list(samples.values()), dataset, dataset.table, "GEO DataSet")


def _family(entities: list[Entity], choices: Choices) -> Reading:
    series = next((entity for entity in entities if entity.kind == "series"), Entity("", ""))
    samples = [entity for entity in entities if entity.kind == "sample"]
    if not samples:
        raise NoMatrix("it describes a platform or a series, but no samples.")
    if len(samples) < len(series.facts.get("sample_id", [])):
        raise InputError(
            f"it is cut off after {len(samples)} of its {len(series.facts['sample_id'])} samples."
        )
    measured = [(s, s.table) for s in samples if s.table and s.table.values.size]
    if not measured:
        return _reading(samples, series, None, "")
    parts = [name for name, _ in Counter(s.fact("platform_id") for s, _ in measured).most_common()]
    part = match_name(choices.part, parts, "platform") if choices.part else parts[0]
    measured = [(s, table) for s, table in measured if s.fact("platform_id") == part]
    lists = {id(table.texts[0]): table.texts[0] for _, table in measured}
    ids = list(dict.fromkeys(name for names in lists.values() for name in names))
    check_size(len(ids), len(measured))
    row_of = {name: row for row, name in enumerate(ids)}
    rows = {key: np.array([row_of[name] for name in names]) for key, names in lists.items()}
    values = np.full((len(ids), len(measured)), np.nan)
    for column, (_, table) in enumerate(measured):
        values[rows[id(table.texts[0])], column] = table.values[:, 0]
    symbols = platform_symbols([entity for entity in entities if entity.name == part])
    texts = [ids, [symbols.get(name, "") for name in ids]] if symbols else [ids]
    chosen = [sample for sample, _ in measured]
    return _reading(
        chosen, series, Body(texts, values), "GEO family", parts=tuple(parts), part=part
    )


def platform_symbols(entities: list[Entity]) -> dict[str, str]:
    """The gene names of the probes in all platform tables among the records."""
    tables = (e.table for e in entities if e.kind in PLATFORMS and e.table)
    return {
        probe: name
        for t in tables
        if len(t.texts) > 1
        for probe, name in zip(*t.texts, strict=True)
    }


def is_series_matrix(head: str) -> bool:
    return bool(GEO.search(head)) and not re.search(r"^\^", head, re.M)


def read_geo(file: TextFile, choices: Choices) -> Reading:
    if is_series_matrix(file.peek()):
        return _read_series_matrix(file)
    entities = read_entities(file)
    dataset = next((entity for entity in entities if entity.kind == "dataset"), None)
    return _dataset(dataset, entities) if dataset else _family(entities, choices)
