"""Writing a file so that a crash, a full disk or another writer loses nothing."""

import errno
import glob
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from models.errors import InputError
from models.formats.failures import file_errors

ABANDONED_SECONDS = 3600


class Stamp(NamedTuple):
    """Enough to notice that someone else has written a file."""

    size: int
    modified: int

    @staticmethod
    def of(path: Path) -> Stamp:
        with file_errors(path):
            status = path.stat()
        return Stamp(size=status.st_size, modified=status.st_mtime_ns)


def _clear_abandoned(folder: Path, start: str) -> None:
    """Remove the halves that a killed program left."""
    for partial in folder.glob(f"{glob.escape(start)}.{'[0-9a-f]' * 8}.part"):
        with suppress(OSError):
            if time.time() - partial.stat().st_mtime > ABANDONED_SECONDS:
                partial.unlink()


@contextmanager
def replacing(path: Path, stamp: Stamp | None = None) -> Iterator[IO[bytes]]:
    """The new file takes the old one's place once it is whole, and if that still has the stamp."""
    with file_errors(path):
        if path.exists() and not path.is_file():  # a pipe or a device is written, never replaced
            with path.open("wb") as stream:
                yield stream
            return
        path = path.resolve()
        if path.exists() and not os.access(path, os.W_OK):  # a rename would not mind
            raise PermissionError(errno.EACCES, "")
        start = f".{path.name[:50]}"
        _clear_abandoned(path.parent, start)
        partial = path.with_name(f"{start}.{secrets.token_hex(4)}.part")
        stream = partial.open("xb")
        try:
            with stream:
                if path.exists():
                    partial.chmod(path.stat().st_mode)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if stamp and path.exists() and Stamp.of(path) != stamp:
                raise InputError(
                    "another window or program has saved it since you opened it. "
                    "Use Save as, which keeps both."
                )
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)
