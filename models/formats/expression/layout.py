"""From the first lines of a table: what it holds, which way round it lies, and what is what."""

import re
from dataclasses import dataclass, field
from typing import Literal

from models.errors import InputError, name_list
from models.expression import Choices, FileColumn, Role
from models.formats.cells import Row, find_column
from models.formats.expression import headings, roles
from models.formats.expression.head import (
    PROBED,
    Head,
    NoMatrix,
    filled_rightwards,
    find_head,
    spread,
)
from models.formats.expression.hints import hints_in
from models.formats.expression.measures import MEASURES, best_first, is_measure, split_heading
from models.formats.expression.numbers import Columns, find_decimal, is_number
from models.formats.expression.orientation import evidence_of_genes, lies_transposed
from models.formats.expression.row_names import (
    counts_rows,
    is_distinct,
    names_column,
    naming_columns,
    text_columns,
)
from models.names import match_name

# Headings, in their plain form, by which a program's file for one sample is known.
PROGRAMS = {
    "GDC": {"unstranded", "strandedfirst", "genetype"},
    "STAR": {"unstranded", "strandedfirst", "strandedsecond"},
    "RSEM": {"expectedcount", "tpm"},
    "salmon": {"numreads", "tpm"},
    "kallisto": {"estcounts", "tpm"},
    "StringTie": {"coverage", "fpkm", "tpm"},
    "Cufflinks": {"fpkm", "fpkmconflo"},
    "NanoString": {"codeclass", "count"},
}
ORANGE_NO_GENE = re.compile(r"class|meta|discrete|string|^[ds]\b")
RESULTS = (
    "it is a table of results, with statistics for each gene and no values for each sample. Open "
    "the counts or the values that they were computed from."
)


@dataclass(frozen=True, kw_only=True)
class Layout:
    # Samples in columns or in rows; a file for each; or a line for each gene in each sample.
    shape: Literal["columns", "rows", "one sample", "long"]
    columns: Columns
    first_line: int  # of the body
    kind: str
    names: list[str]  # of the number columns: samples, genes or measures
    ids: int | None  # the column that names the rows
    symbols: int | None = None
    samples: int | None = None  # the column that names them, in a long table
    flags: list[int] = field(default_factory=list)  # columns that mark control rows
    classes: dict[str, list[str]] = field(default_factory=dict)  # what lines say of the samples
    roles: tuple[FileColumn, ...] = ()
    hints: tuple[str, ...] = ()
    measures: tuple[str, ...] = ()
    measure: str = ""


def _is_number_column(head: Head, column: int) -> bool:
    if all(is_number(row.cell(column)) for row in head.probe[:3]):
        return True
    given = head.given(column)
    unnamed_and_empty = not head.header[column] and not any(head.cells(column))
    return not unnamed_and_empty and 2 * sum(map(is_number, given)) >= len(given)


def _class_lines(head: Head, numbers: list[int]) -> dict[str, list[str]]:
    """Lines that label the samples: under the header, or over it as merged cells do."""
    lines = []
    for row in head.above[-2:]:
        cells = [row.cell(i) for i in numbers]
        if cells[0] and len(set(cells) - {""}) > 1 and row.cell(0)[:1] not in ("#", "!"):
            lines.append((row, filled_rightwards(cells)))
    lines += [(row, [row.cell(i) for i in numbers]) for row in head.labels]
    classes: dict[str, list[str]] = {}
    for row, cells in lines:
        classes[row.cell(0) or ("group" if "group" not in classes else f"line {row.line}")] = cells
    return classes


def _hints(head: Head, numbers: list[int]) -> tuple[str, ...]:
    """From the titles, the corner cell, and whatever all columns of values have in common."""
    some = spread(numbers)
    titles = [" ".join(row.cells) for row in head.above if len(set(row.cells) - {""}) <= 2]
    found = set(hints_in(*titles))
    found.update({"log2", "log10", "ln", "z-scores", "ct"}.intersection(hints_in(head.header[0])))
    for cells in (head.header, *(row.cells for row in head.labels)):
        each = (hints_in(*cells[i : i + 1]) for i in some)
        if first := set(next(each)):
            found |= first.intersection(*each)
    measures = {split_heading(head.header[i])[0] for i in some}
    if len(measures) == 1 and (measure := measures.pop()):
        found.add(MEASURES[measure].hint)
    if any(row.cell(i).casefold() == "undetermined" for row in head.probe for i in some):
        found.add("ct")
    return tuple(sorted(found - {""}))


def _columns(head: Head, separator: str, texts: list[int | None], numbers: list[int]) -> Columns:
    # Counts may not show the decimal mark, where the FPKM beside them do.
    measures = [
        i for i in spread(list(range(len(head.header)))) if split_heading(head.header[i])[0]
    ]
    cells = [row.cell(i) for row in head.probe for i in sorted({*spread(numbers), *measures})]
    wanted = [i for i in dict.fromkeys(texts) if i is not None]
    return Columns(head.header, wanted, numbers, separator, find_decimal(cells, separator))


def _check_header(head: Head, numbers: list[int]) -> None:
    names = [head.header[i] for i in numbers]
    fractions = sum(is_number(name) and bool(re.search(r"[.,]\d\d", name)) for name in names)
    a_genes_counts = all(map(str.isdigit, names)) and headings.is_gene_id(head.header[0])
    if fractions > len(names) / 2 or a_genes_counts:
        raise InputError(
            f"line {head.line} holds values where the names of the columns belong. Add a header line."
        )


def _too_few(head: Head, aside: list[int]) -> NoMatrix:
    reason = "fewer than two columns hold measurements."
    if described := [head.header[i] for i in aside if i]:
        reason += f" Left out as no samples: {name_list(described)}."
    return NoMatrix(reason)


def _describes_samples(head: Head, numbers: list[int]) -> bool:
    """Its rows are samples, and its few columns of numbers are no genes."""
    texts = text_columns(head, numbers)
    if len(numbers) > max(len(texts), 3) or head.flags:
        return False
    distinct = [i for i in texts[:PROBED] if is_distinct(head, i)]
    for i in distinct:
        if headings.names_genes(head.header[i]) or evidence_of_genes(head.cells(i)) > 0.4:
            return False
    has_samples = any(
        headings.SAMPLE_HEADING.fullmatch(head.plain_header[i])
        or evidence_of_genes(head.cells(i)) < -0.5
        for i in distinct
    )
    names = [head.header[i] for i in numbers]
    has_traits = len(texts) > 2 or any(map(headings.is_about_samples, names)) or len(names) < 2
    return has_samples and has_traits and evidence_of_genes(names) < 0.3


def _long(head: Head, separator: str, numbers: list[int], wanted: str) -> Layout | None:
    """One line for each gene in each sample, as qPCR machines and tidy data have."""
    samples = find_column(head.header, headings.LONG_SAMPLES)
    genes = find_column(head.header, headings.LONG_GENES)
    if (
        samples is None
        or genes is None
        or (is_distinct(head, samples) and is_distinct(head, genes))
    ):
        return None
    numbers = [i for i in numbers if i not in (samples, genes)]
    offered = {split_heading(head.header[i])[0]: i for i in numbers if is_measure(head.header[i])}
    if not offered and len(numbers) != 1:
        return None
    measures = best_first(list(offered))
    measure = match_name(wanted, measures, "measure") if wanted else next(iter(measures), "")
    column = offered[measure] if offered else numbers[0]
    return Layout(
        shape="long",
        columns=_columns(head, separator, [genes, samples, *text_columns(head, numbers)], [column]),
        first_line=head.first_line,
        kind="Table with a line for each value",
        names=[],
        ids=genes,
        samples=samples,
        hints=_hints(head, [column]),
        measures=tuple(measures),
        measure=measure,
    )


def _in_rows(head: Head, separator: str, numbers: list[int], chosen: dict[int, Role]) -> Layout:
    def is_no_gene(column: int) -> bool:
        if column in chosen:
            return chosen[column] != "sample"
        about_samples = headings.is_about_samples(head.header[column])
        numbers_them = head.plain_header[column] in ("", "id", "index") and not column
        return about_samples or numbers_them or bool(ORANGE_NO_GENE.search(head.flag(column)))

    genes = [
        i for i in numbers if not is_no_gene(i) and head.plain_header[i] not in ("id", "index")
    ]
    if len(genes) < 2:
        raise _too_few(head, [i for i in numbers if i not in genes])
    _check_header(head, genes)
    others = text_columns(head, genes)
    candidates = [
        i
        for i in others
        if "class" not in head.flag(i) and not headings.CLASSES.fullmatch(head.plain_header[i])
    ]
    if len(candidates) > 1 and counts_rows(head, candidates[0]):
        candidates = candidates[1:]
    picked = [i for i, role in chosen.items() if role == "id" and i in others]
    named = [i for i in candidates if headings.SAMPLE_HEADING.fullmatch(head.plain_header[i])]
    distinct = [i for i in candidates if len(set(head.cells(i))) == len(head.probe)]
    return Layout(
        shape="rows",
        columns=_columns(head, separator, [*others], genes),
        first_line=head.first_line,
        kind="Orange table" if head.flags else "Table",
        names=[head.header[i] for i in genes],
        ids=next(iter(picked + named + distinct), None),
        hints=hints_in(*(" ".join(row.cells) for row in head.above)),
    )


def _program(head: Head) -> str:
    names = set(head.plain_header)
    return next((program for program, own in PROGRAMS.items() if own <= names), "")


def _measures_of_one_sample(head: Head, named: roles.Named, wanted: str) -> dict[str, int]:
    """Each measure's column, the best first; none unless the table holds just one sample."""
    splits = {column: split_heading(name) for column, name in named.items()}
    if _program(head):
        splits = {column: split for column, split in splits.items() if not split[1]}
    measured = {measure: column for column, (measure, _) in splits.items() if measure}
    others = [column for column, (measure, _) in splits.items() if not measure]
    samples = {sample for measure, sample in splits.values() if measure} - {""}
    alone = len(measured) + len(others) == len(splits) and len(samples) < 2
    if measured and alone and len(others) < 2:
        return {measure: measured[measure] for measure in best_first(list(measured))}
    by_heading = {name: column for column, name in named.items()}
    if wanted in by_heading and not measured:
        return {wanted: by_heading[wanted]}
    return {"": others[0]} if len(named) == 1 else {}


def _holds_results(head: Head, samples: roles.Named) -> bool:
    """A test needs more samples than two; so two such columns are the groups' means."""
    return len(samples) < 3 and headings.has_test(head.header)


def _overrule(head: Head, samples: roles.Samples, chosen: dict[int, Role]) -> None:
    for column, role in chosen.items():
        if role == "sample":
            samples.named.setdefault(column, head.header[column])
            samples.aside.pop(column, None)
        elif column in samples.named:
            samples.leave_out([column], "by your choice")
    samples.named = dict(sorted(samples.named.items()))


def _file_columns(
    head: Head, samples: roles.Samples, ids: int, symbols: int | None
) -> tuple[FileColumn, ...]:
    known: dict[int | None, Role] = dict.fromkeys(samples.named, "sample")
    known |= {symbols: "symbol", ids: "id"}
    return tuple(
        FileColumn(
            name=name,
            role=known.get(i, "ignore"),
            reason="" if i in known else samples.aside.get(i, ""),
            example=", ".join(row.cell(i)[:24] for row in head.probe[:3]),
        )
        for i, name in enumerate(head.names)
        if i in known or head.header[i] or any(head.cells(i))
    )


def _in_columns(
    head: Head, separator: str, numbers: list[int], choices: Choices, chosen: dict[int, Role]
) -> Layout:
    samples = roles.without_annotation(head, numbers)
    by_user = "sample" in chosen.values()
    measures = {} if by_user else _measures_of_one_sample(head, samples.named, choices.measure)
    if not measures:
        roles.narrow_down(head, samples, choices.measure)
    _overrule(head, samples, chosen)
    if not by_user and _holds_results(head, samples.named):
        raise NoMatrix(RESULTS)
    if not measures and len(samples.named) < 2:
        raise _too_few(head, list(samples.aside))
    if head.line:
        _check_header(head, list(samples.named))
    ids, symbols = naming_columns(head, list(samples.named), chosen)
    flags = [i for i, name in enumerate(head.plain_header) if name in headings.CONTROL_FLAGS]
    flags = [i for i in flags if i not in samples.named and i not in chosen]
    numbers = sorted(measures.values()) if measures else list(samples.named)
    measure_of = {column: measure for measure, column in measures.items()}
    counted = any(row.cell(0).startswith("# Program:featureCounts") for row in head.above)
    return Layout(
        shape="one sample" if measures else "columns",
        columns=_columns(head, separator, [ids, symbols, *flags], numbers),
        first_line=head.first_line,
        kind="featureCounts" if counted else _program(head) or "Table",
        names=[measure_of[i] if measures else samples.named[i] for i in numbers],
        ids=ids,
        symbols=symbols,
        flags=flags,
        classes=_class_lines(head, numbers),
        roles=_file_columns(head, samples, ids, symbols),
        hints=_hints(head, numbers),
        measures=tuple(measures) or samples.measures,
        measure=samples.measure,
    )


def find_layout(rows: list[Row], separator: str, whole: bool, choices: Choices) -> Layout:
    """`whole` says that these are all of the rows."""
    head = find_head(rows)
    if set(head.plain_header) >= {"ref", "alt"}:
        raise NoMatrix("it lists sequence variants.")
    chosen = {
        head.names.index(match_name(name, head.names, "column")): role
        for name, role in choices.roles.items()
    }
    numbers = [i for i in range(len(head.header)) if _is_number_column(head, i)]
    in_rows = choices.samples_in_rows
    if in_rows is None and not chosen:
        if long := _long(head, separator, numbers, choices.measure):
            return long
        if _describes_samples(head, numbers):
            raise NoMatrix("it describes samples. Open it together with their expression values.")
    names = names_column(head, numbers)
    if in_rows is None:
        in_rows = bool(head.flags) or (not names and lies_transposed(head, numbers, whole))
    if in_rows:
        return _in_rows(head, separator, numbers, chosen)
    return _in_columns(head, separator, [i for i in numbers if i != names], choices, chosen)
