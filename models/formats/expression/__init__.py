"""Readers for expression matrices. Formats are told apart by content, never by a file's name."""

from dataclasses import replace
from pathlib import Path

from models.errors import InputError
from models.expression import Choices, Source
from models.formats.expression.gct import GCT, read_gct
from models.formats.expression.geo import GEO, read_geo
from models.formats.expression.layout import NoMatrix
from models.formats.expression.reading import Reading
from models.formats.expression.table import read_table
from models.formats.failures import file_errors
from models.formats.files import TextFile, open_text
from models.formats.workbook import is_workbook, open_workbook
from models.monitor import SILENT, Monitor
from models.names import match_name

AS_FOUND = Choices()


def _read_text(file: TextFile, choices: Choices) -> Reading:
    head = file.peek()
    if version := GCT.match(head):
        return read_gct(file, version[1])
    if head.lstrip()[:200].lower().startswith(("<!doctype", "<html", "<?xml")):
        raise NoMatrix("it is a web page or an XML file. If you downloaded it, try again.")
    return read_geo(file, choices) if GEO.search(head[:20_000]) else read_table(file, choices)


def _read_workbook(path: Path, choices: Choices, monitor: Monitor) -> Reading:
    """The chosen sheet, or else the one with the largest matrix."""
    found: dict[str, Reading] = {}
    faults: dict[str, InputError] = {}
    with open_workbook(path, monitor) as sheets:
        wanted = match_name(choices.part, list(sheets), "sheet") if choices.part else ""
        for name, text in sheets.items():
            try:
                found[name] = _read_text(TextFile.of(text(), monitor), choices)
            except InputError as error:
                faults[name] = error
    sources = {name: r.content for name, r in found.items() if isinstance(r.content, Source)}
    # A matrix with a bad cell must be reported, not passed over for a lesser sheet.
    broken = [name for name, error in faults.items() if not isinstance(error, NoMatrix)]
    name = (
        wanted
        or next(iter(broken), "")
        or max(sources, key=lambda n: sources[n].values.size, default="")
    )
    if name in faults or (len(faults) == 1 and not name):
        name = name or next(iter(faults))
        raise InputError(f"sheet “{name}”: {faults[name]}")
    if name not in sources:
        raise NoMatrix(f"none of its sheets ({', '.join(sheets)}) has genes by samples.")
    source = replace(sources[name], kind="Excel workbook", parts=tuple(sources), part=name)
    return Reading(source, found[name].sheet)


def read_expression(path: Path, choices: Choices = AS_FOUND, monitor: Monitor = SILENT) -> Reading:
    with file_errors(path):
        if is_workbook(path):
            reading = _read_workbook(path, choices, monitor)
        else:
            with open_text(path, monitor) as file:
                reading = _read_text(file, choices)
    return replace(reading, content=replace(reading.content, name=path.name))
