"""Excel and OpenDocument workbooks. Each sheet becomes tab-separated text, and is read as such."""

import csv
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from models.errors import InputError
from models.formats.archives import ZIP, holds_files
from models.formats.files import check_expansion, unpacked, unpacked_bytes
from models.monitor import SILENT, Monitor

OLD_EXCEL = b"\xd0\xcf\x11\xe0"
MOST_BYTES = 2**30


def starts_as_workbook(content: bytes) -> bool:
    return unpacked(io.BufferedReader(io.BytesIO(content))).read(4) in (ZIP, OLD_EXCEL)


def is_workbook(path: Path) -> bool:
    if holds_files(path):
        return False
    with path.open("rb") as raw:
        return unpacked(raw).read(4) in (ZIP, OLD_EXCEL)


def _as_text(workbook: CalamineWorkbook, name: str, monitor: Monitor) -> str:
    sheet = workbook.get_sheet_by_name(name)
    if not sheet.height:
        return ""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for number, cells in enumerate(sheet.iter_rows()):
        monitor.report(min(1, number / sheet.height))
        # Excel keeps every number as a float, ids included.
        writer.writerow(
            int(cell) if type(cell) is float and cell.is_integer() else cell for cell in cells
        )
    return text.getvalue()


@contextmanager
def open_workbook(
    file: Path | bytes, monitor: Monitor = SILENT
) -> Iterator[dict[str, Callable[[], str]]]:
    """Each sheet's name, and a function that gives its text."""
    if isinstance(file, Path):
        with file.open("rb") as raw:
            file = raw.read(MOST_BYTES + 1)
    content = unpacked_bytes(file, MOST_BYTES)
    try:
        if content.startswith(ZIP):
            members = zipfile.ZipFile(io.BytesIO(content)).infolist()
            size = sum(member.file_size for member in members)
            check_expansion(size, packed=len(content), most=MOST_BYTES)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            yield {name: partial(_as_text, book, name, monitor) for name in book.sheet_names}
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        NotImplementedError,
        UnicodeError,
    ) as error:
        raise InputError(
            "it is cut off, damaged, locked by a password, or an archive that must be unpacked first."
        ) from error
