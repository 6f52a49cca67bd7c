"""The files in a folder, a zip or a tar. Nothing is unpacked to the disk."""

import os
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

from models.errors import InputError
from models.formats.files import check_expansion, unpacked

ZIP = b"PK\x03\x04"
MOST_FILES = 50_000
WORKBOOK_PARTS = ("xl/", "[Content_Types].xml", "content.xml")
DAMAGED = "it is a damaged or cut off archive. Download or copy it again."


@dataclass(frozen=True)
class Member:
    """One file. It can be opened until the next is asked for."""

    name: PurePosixPath  # with the folders that it lies in
    size: int
    open: Callable[[], IO[bytes]]
    progress: float  # the share of the whole that came before it
    path: Path | None = None  # if it lies on the disk


def is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar" and b"\0" in head[:257]


def _is_zip_of_files(path: Path) -> bool:
    """A workbook is a zip too, and a damaged zip is left to its reader."""
    try:
        with zipfile.ZipFile(path) as archive:
            return not any(name.startswith(WORKBOOK_PARTS) for name in archive.namelist())
    except zipfile.BadZipFile, NotImplementedError, ValueError:
        return False


def holds_files(path: Path) -> bool:
    if path.is_dir():
        return True
    with path.open("rb") as raw:
        head = unpacked(raw).read(tarfile.BLOCKSIZE)
    return is_tar(head) or (head.startswith(ZIP) and _is_zip_of_files(path))


def _check_number(files: int) -> None:
    if files > MOST_FILES:
        raise InputError(f"it holds more than {MOST_FILES:,} files, which is the limit.")


def on_disk(path: Path, progress: float = 0) -> Member:
    name = PurePosixPath(path.absolute().as_posix())
    return Member(name, path.stat().st_size, lambda: path.open("rb"), progress, path)


def _in_folder(folder: Path) -> Iterator[Member]:
    paths: list[Path] = []
    entries = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths += (Path(parent, name) for name in names)
        entries += len(folders) + len(names)
        _check_number(entries)
    for number, path in enumerate(sorted(paths)):
        if path.is_file():
            yield on_disk(path, number / len(paths))


def _in_zip(path: Path) -> Iterator[Member]:
    with zipfile.ZipFile(path) as archive:
        entries = archive.infolist()
        _check_number(len(entries))
        check_expansion(sum(entry.file_size for entry in entries), packed=path.stat().st_size)
        for number, entry in enumerate(entries):
            if entry.flag_bits & 1:
                raise InputError("it is locked by a password. Unpack it first.")
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError("it is packed in an unusual way. Unpack it first.")
            if not entry.is_dir():
                name = PurePosixPath(path.stem, entry.filename.replace("\\", "/").lstrip("/"))
                opener = partial(archive.open, entry)
                yield Member(name, entry.file_size, opener, number / len(entries))


def _in_tar(path: Path) -> Iterator[Member]:
    packed = path.stat().st_size
    with path.open("rb") as raw, tarfile.open(fileobj=(stream := unpacked(raw)), mode="r:") as tar:
        total = 0
        for number, entry in enumerate(tar, 1):
            _check_number(number)
            total += entry.size
            check_expansion(total, packed)
            if entry.isfile():
                name = PurePosixPath(path.name.partition(".")[0], entry.name.lstrip("/"))
                opener = cast(Callable[[], IO[bytes]], partial(tar.extractfile, entry))
                yield Member(name, entry.size, opener, raw.tell() / packed)
        if stream.tell() < tar.offset + tarfile.BLOCKSIZE:  # tarfile takes that for the end
            raise InputError(DAMAGED)


def members(path: Path) -> Iterator[Member]:
    """Of something that `holds_files`. Links in an archive, and to folders, are not followed."""
    if path.is_dir():
        return _in_folder(path)
    with path.open("rb") as raw:
        return _in_zip(path) if raw.read(len(ZIP)) == ZIP else _in_tar(path)
