"""What goes wrong with files, told in the user's words."""

import errno
import gzip
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from models.errors import InputError

FULL = "the disk is full. Free some space, or save to another disk."
ADVICE = {
    errno.ENOSPC: FULL,
    errno.EDQUOT: FULL,
    errno.EROFS: "the folder is read-only. Save to another one.",
    errno.EACCES: "permission denied. It or its folder is read-only, or another program has it open.",
}


def advice_for(error: OSError) -> str:
    return ADVICE.get(error.errno or 0, f"{error.strerror or error}.")


@contextmanager
def file_errors(path: Path) -> Iterator[None]:
    """Name the file in whatever goes wrong while it is read or written."""
    try:
        yield
    except InputError as error:
        error.args = (f"{path.name}: {error}",)
        raise
    except EOFError as error:
        raise InputError(f"{path.name} is cut off. Download or copy it again.") from error
    except (gzip.BadGzipFile, zlib.error, zipfile.BadZipFile, tarfile.TarError) as error:
        raise InputError(
            f"{path.name} is a damaged or cut off archive. Download it again."
        ) from error
    except OSError as error:
        raise InputError(f"{path}: {advice_for(error)}") from error
