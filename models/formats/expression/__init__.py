"""Readers for expression matrices. Formats are told apart by content, never by a file's name."""

import io
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from models.errors import InputError, name_list
from models.expression import Choices, Source
from models.formats.archives import holds_files, members
from models.formats.expression.collection import Gathered, Other, gather
from models.formats.expression.gct import GCT, read_gct
from models.formats.expression.geo import GEO, read_geo
from models.formats.expression.head import NoMatrix
from models.formats.expression.hints import hints_in_name
from models.formats.expression.reading import Reading
from models.formats.expression.table import OneSample, read_table
from models.formats.failures import file_errors
from models.formats.files import TextFile, open_text
from models.formats.foreign import Foreign
from models.formats.workbook import MOST_BYTES, is_workbook, open_workbook, starts_as_workbook
from models.monitor import SILENT, Monitor
from models.names import match_name, numbered

AS_FOUND = Choices()


def _read_text(file: TextFile, choices: Choices) -> Reading:
    head = file.peek()
    if head.lstrip()[:200].lower().startswith(("<!doctype", "<html", "<?xml")):
        raise NoMatrix("it is a web page or an XML file. If you downloaded it, try again.")
    version = GCT.match(head)
    if not (version or GEO.search(head[:20_000])):
        return read_table(file, choices)
    if choices.roles or choices.measure:
        raise InputError("its format fixes what each column is. A sample can be excluded instead.")
    return read_gct(file, version[1], choices) if version else read_geo(file, choices)


def _best_sheet(
    found: dict[str, Reading], faults: dict[str, InputError], sources: dict[str, Source]
) -> str:
    # A matrix with a bad cell must be reported, not passed over for a lesser sheet.
    broken = [name for name, error in faults.items() if not isinstance(error, NoMatrix)]
    if broken or (len(faults) == 1 and not sources):
        return (broken or list(faults))[0]
    if not sources:
        raise NoMatrix(f"none of its sheets ({', '.join([*found, *faults])}) has genes by samples.")
    return max(sources, key=lambda name: sources[name].values.size)


def _read_workbook(file: Path | bytes, choices: Choices, monitor: Monitor) -> Reading:
    """The chosen sheet, or else the one with the largest matrix."""
    found: dict[str, Reading] = {}
    faults: dict[str, InputError] = {}
    for_any_sheet = replace(choices, measure="", roles={})

    with open_workbook(file, monitor) as sheets:

        def read(name: str, choices: Choices) -> None:
            try:
                found[name] = _read_text(TextFile.of(sheets[name](), monitor), choices)
                faults.pop(name, None)
            except InputError as error:
                faults[name] = error

        for name in sheets:
            read(name, for_any_sheet)
        sources = {name: r.content for name, r in found.items() if isinstance(r.content, Source)}
        if choices.part:
            name = match_name(choices.part, list(sheets), "sheet")
        else:
            name = _best_sheet(found, faults, sources)
        if choices != for_any_sheet:
            read(name, choices)
    if name in faults:
        raise InputError(f"sheet “{name}”: {faults[name]}")
    if not isinstance(source := found[name].content, Source):
        raise NoMatrix(f"its sheet “{name}” describes samples, but has no values.")
    parts = tuple(sources | {name: source})
    return replace(
        found[name], content=replace(source, kind="Excel workbook", parts=parts, part=name)
    )


def _why_no_matrix(gathered: Gathered) -> InputError:
    """Of a folder or an archive."""
    problems = [other.problem for other in gathered.others if other.problem]
    if gathered.lone:
        return OneSample(gathered.lone.layout.kind)
    if telling := [p for p in problems if isinstance(p, Foreign)] or problems:
        kinds = Counter(str(problem).partition(": ")[2] for problem in telling)
        usual = kinds.most_common(1)[0][0]
        example = next(problem for problem in telling if str(problem).endswith(usual))
        return InputError(f"none of its files can be opened. {example}")
    return NoMatrix("it has no files.")


def _check_whole_matrices(matrices: list[Other]) -> None:
    if (
        len(matrices) > 2
        and len({other.samples for other in matrices}) == 1
        and matrices[0].samples
    ):
        raise InputError(
            f"its {len(matrices):,} files all have the columns {name_list(matrices[0].samples)}. If "
            "each is one sample, name the column to read with --measure, or join them in one table."
        )


def _read_member(path: Path, wanted: Other, choices: Choices, monitor: Monitor) -> Reading:
    for member in members(path):
        if member.name == wanted.path and member.path:
            return read_expression(member.path, choices, monitor)
        if member.name == wanted.path:
            with file_errors(Path(member.name)), member.open() as stream:
                content = stream.read(MOST_BYTES + 1)
                if len(content) > MOST_BYTES:
                    raise InputError("it is too large to be read from an archive. Unpack it first.")
                if starts_as_workbook(content):
                    return _read_workbook(content, choices, monitor)
                return _read_text(
                    TextFile(io.BufferedReader(io.BytesIO(content)), monitor), choices
                )
    raise InputError("it has changed while it was being read.")


def _read_files_in(path: Path, choices: Choices, monitor: Monitor) -> Reading:
    """The samples' files as one matrix; or else the chosen matrix, or the largest."""
    gathered = gather([path], replace(choices, part=""), monitor)
    beside = gathered.on_disk
    if gathered.reading:
        return replace(gathered.reading, beside=beside)
    with file_errors(path):
        matrices = [other for other in gathered.others if other.problem is None]
        if not matrices:
            raise _why_no_matrix(gathered)
        _check_whole_matrices(matrices)
        matrices.sort(key=lambda other: -other.size)
        parts = dict(zip(numbered([other.path.name for other in matrices]), matrices, strict=True))
        part = next(iter(parts))
        if choices.part and len(parts) > 1:
            part = match_name(choices.part, list(parts), "file")
            choices = replace(choices, part="")
    reading = _read_member(path, parts[part], choices, monitor)
    source = reading.content
    if isinstance(source, Source):
        source = replace(source, hints=source.hints or hints_in_name(part))
        if len(parts) > 1:
            source = replace(source, parts=tuple(parts), part=part)
    return replace(reading, content=source, beside=beside)


def named(reading: Reading, name: str, choices: Choices) -> Reading:
    """With the name of its file, which may also say what the numbers are."""
    content = replace(reading.content, name=name)
    if isinstance(content, Source):
        in_names = hints_in_name(f"{name} {content.part}")
        if content.measure or {"log2", "log10", "ln", "ct"}.intersection(content.hints):
            in_names = ()
        hints = tuple(sorted({*content.hints, *in_names}))
        content = replace(content, hints=hints, choices=choices)
    return replace(reading, content=content)


def read_expression(path: Path, choices: Choices = AS_FOUND, monitor: Monitor = SILENT) -> Reading:
    """A file, a folder or an archive."""
    with file_errors(path):
        several = holds_files(path)
    if several:
        return named(_read_files_in(path, choices, monitor), path.resolve().name, choices)
    with file_errors(path):
        if is_workbook(path):
            reading = _read_workbook(path, choices, monitor)
        else:
            with open_text(path, monitor) as file:
                reading = _read_text(file, choices)
    return named(reading, path.name, choices)


def read_together(
    paths: Sequence[Path], choices: Choices = AS_FOUND, monitor: Monitor = SILENT
) -> Reading | None:
    """The matrix that the files of one sample each make, if there are several such."""
    gathered = gather(paths, choices, monitor) if len(paths) > 1 else None
    if gathered is None or gathered.reading is None:
        return None
    archives = [path for path in paths if holds_files(path)]
    folder = Path(os.path.commonpath([path.absolute() for path in paths]))
    name = archives[0].name if len(archives) == 1 else folder.name or paths[0].name
    return named(replace(gathered.reading, beside=gathered.on_disk), name, choices)
