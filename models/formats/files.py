"""The user's text files, read in bounded pieces."""

import codecs
import gzip
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from charset_normalizer import from_bytes

from models.errors import InputError
from models.formats.foreign import refuse_foreign
from models.monitor import SILENT, Monitor

GZIP = b"\x1f\x8b"
MOST_BYTES = 8 * 2**30
HEAD = 2**18
MOST_LINE = 16 * 2**20
SMALL = 2**25  # so much may be unpacked, however well it was packed
MOST_EXPANSION = 300  # deflate stops near 1,000; tables of mostly zeros stay under 100
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def unpacked(raw: io.BufferedReader) -> IO[bytes]:
    if raw.peek(len(GZIP)).startswith(GZIP):
        return cast(IO[bytes], gzip.GzipFile(fileobj=raw))
    return raw


def check_expansion(size: int, packed: int, most: int = MOST_BYTES) -> None:
    if size > most:
        limit = f"{most // 2**30} GB" if most >= 2**30 else f"{most // 2**20} MB"
        raise InputError(f"it holds more than {limit}, which is the limit.")
    if size > SMALL + MOST_EXPANSION * packed:
        raise InputError(
            f"it unpacks to over {MOST_EXPANSION} times its size, as no real table does."
        )


def unpacked_bytes(content: bytes, most: int) -> bytes:
    packed = len(content)
    if content.startswith(GZIP):
        bound = min(most, SMALL + MOST_EXPANSION * packed)
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(bound + 1)
    check_expansion(len(content), packed, most)
    return content


class TextFile:
    """A text file's lines, gzipped or not, in bounded pieces. It counts them for messages."""

    def __init__(self, raw: io.BufferedReader, monitor: Monitor) -> None:
        self._raw = raw
        self.monitor = monitor
        self._size = max(raw.seek(0, os.SEEK_END), 1)
        check_expansion(self._size, packed=self._size)
        raw.seek(0)
        stream = unpacked(raw)
        head = stream.read(HEAD)
        stream.seek(0)
        refuse_foreign(head)
        guesses = from_bytes(_whole_characters(head), cp_isolation=ENCODINGS, threshold=1.0)
        # Valid UTF-8 is no accident, though a short one may look tidier as cp1252.
        guess = min(guesses, key=lambda g: g.encoding != "utf_8" or "\0" in str(g), default=None)
        if guess is None or "\0" in str(guess):
            raise InputError("this is not a text table or an Excel workbook.")
        encoding = "utf_8_sig" if guess.encoding == "utf_8" else guess.encoding
        self._text = io.TextIOWrapper(stream, encoding, errors="replace")
        self._characters = 0
        self._pending = ""
        self.line = 1  # the number of the next line

    @staticmethod
    def of(text: str, monitor: Monitor = SILENT) -> TextFile:
        return TextFile(io.BufferedReader(io.BytesIO(text.encode("utf_8_sig"))), monitor)

    def peek(self, size: int = HEAD) -> str:
        """Whole lines, at least `size` characters of them unless the file ends first."""
        if len(self._pending) < size:
            more = self._text.read(size - len(self._pending))
            end = self._text.readline(MOST_LINE)
            if len(end) == MOST_LINE:
                raise InputError(f"a line is longer than {MOST_LINE // 2**20} MB.")
            self._pending = "".join((self._pending, more, end))
            self._characters += len(more) + len(end)
            check_expansion(self._characters, packed=self._raw.tell())
            self.monitor.report(self._raw.tell() / self._size)
        return self._pending

    def head(self, lines: int = 60) -> str:
        """At least this many lines, unless they are very long or the file ends first."""
        size = HEAD
        while True:
            text = self.peek(size)
            file_ended = len(text) < size
            if text.count("\n") >= lines or file_ended or len(text) >= 4 * MOST_LINE:
                return text
            size = 2 * len(text)

    def take(self, length: int) -> str:
        """Move past this much of what `peek` gave."""
        taken, self._pending = self._pending[:length], self._pending[length:]
        self.line += taken.count("\n")
        return taken

    def end_at(self, mark: str) -> None:
        """Ignore all from this mark on. It must lie within what `peek` gave."""
        self._pending = self._pending.partition(mark)[0]
        self._text.seek(0, os.SEEK_END)

    def skip_to(self, line: int) -> str:
        """Move to the start of a line, and return what was passed."""
        passed = ""
        while self.line < line and (text := self.peek()):
            *whole_lines, rest = text.split("\n", line - self.line)
            passed += self.take(len(text) - len(rest) if whole_lines else len(text))
        return passed

    def _closing_quotes(self, text: str) -> str:
        """A quoted cell may hold line breaks, and must stay in one piece."""
        for _ in range(8):
            if text.count('"') % 2 == 0:
                break
            text = self.peek(len(text) + 1)
        return text

    def blocks(self, size: int, until: str = "") -> Iterator[tuple[int, str]]:
        """Pieces of whole lines, each with its first line's number, up to a line that starts so."""
        end = re.compile(f'\n"?{re.escape(until)}')
        while text := self.peek(size):
            length = len(text)
            if until:
                if end.match("\n" + text[:80]):
                    return
                if until in text and (match := end.search(text)):  # `in` is much the faster
                    length = match.start() + 1
            elif '"' in text:
                length = len(self._closing_quotes(text))
            yield self.line, self.take(length)


def _whole_characters(head: bytes) -> bytes:
    """The head of a file without a UTF-8 character that the cut split."""
    if len(head) < HEAD:  # nothing was cut
        return head
    decoder = codecs.getincrementaldecoder("utf_8")("ignore")
    decoder.decode(head[-4:])
    unfinished, _ = decoder.getstate()
    return head[: len(head) - len(unfinished)]


@contextmanager
def open_text(path: Path, monitor: Monitor = SILENT) -> Iterator[TextFile]:
    with path.open("rb") as raw:
        yield TextFile(raw, monitor)
