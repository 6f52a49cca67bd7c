"""One sample's own file, as read counters write it."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from models.arrays import Flags, Floats, Ints
from models.formats.expression.layout import Layout
from models.formats.expression.measures import MEASURES, STRANDS
from models.formats.expression.numbers import read_frame
from models.formats.expression.reading import SUMMARY_ROW
from models.formats.expression.table import Content
from models.names import match_name

# What programs and people put after a sample's name.
ENDING = re.compile(
    r"((^|[._ -])(gz|txt|tsv|csv|tab|xlsx?|sf|rcc|out|results?|quant|abundances?|abund|expression"
    r"|(raw|read|gene|feature)?_?counts?|genes?|isoforms?|transcripts?|htseq|rsem|salmon|kallisto"
    r"|star|rna_seq|augmented|[fr]pkm|uq|tpm|tracking|sorted|bam|mirnas|quantification)"
    r"|[._-]?ReadsPerGene)*$",
    re.IGNORECASE,
)
STRANDED = 0.8  # the share of the reads that one strand has in a stranded library
NEWLINE = ord("\n")


@dataclass(frozen=True, eq=False, kw_only=True)
class SampleFile:
    path: PurePosixPath
    layout: Layout
    ids: list[str]
    symbols: list[str]
    values: Floats
    measure: str
    notes: list[str]

    @property
    def hint(self) -> str:
        return MEASURES[self.measure].hint if self.measure in MEASURES else ""


def split_name(path: PurePosixPath) -> tuple[str, str]:
    """A file's name as its sample's, which may be empty, and its ending."""
    name = path.name[-200:]
    ending = ENDING.search(name)
    cut = ending.start() if ending else len(name)
    return name[:cut], name[cut:].lower().removesuffix(".gz")


def _strand(layout: Layout, ids: list[str], values: Floats) -> str:
    genes = next((row for row, name in enumerate(ids) if not SUMMARY_ROW.fullmatch(name)), 0)
    forward, reverse = (np.nansum(values[genes:, layout.names.index(s)]) for s in STRANDS[1:])
    if max(forward, reverse) <= STRANDED * (forward + reverse):
        return STRANDS[0]
    return STRANDS[1] if forward > reverse else STRANDS[2]


def _measured(layout: Layout, ids: list[str], values: Floats, wanted: str) -> tuple[str, Floats]:
    """The measure that is wanted, or else the best; and its values."""
    if layout.measures == ("",):  # the file does not say what its one column is
        column = values[:, 0]
        whole = np.array_equal(column, column.round(), equal_nan=True)
        return "counts" if whole else "", column
    if wanted:
        measure = match_name(wanted, layout.measures, "measure")
    elif set(STRANDS) <= set(layout.measures):
        measure = _strand(layout, ids, values)
    else:
        measure = layout.measures[0]
    return measure, values[:, layout.names.index(measure)].copy()


def sample_file(path: PurePosixPath, layout: Layout, content: Content, wanted: str) -> SampleFile:
    ids = content.texts[layout.ids or 0]
    measure, values = _measured(layout, ids, content.values, wanted)
    return SampleFile(
        path=path,
        layout=layout,
        ids=ids,
        symbols=[] if layout.symbols is None else content.texts[layout.symbols],
        values=values,
        measure=measure,
        notes=content.notes,
    )


def _line_starts(text: bytes) -> Ints:
    ends = np.flatnonzero(np.frombuffer(text, np.uint8) == NEWLINE)
    starts = np.concatenate([[0], ends + 1])
    return starts[starts < len(text)]


class Template:
    """Reads files that list the same genes as one already read, without making text of their ids.

    That would take most of the time. The ids are compared as bytes instead.
    """

    WIDEST = 64  # bytes of each line's start that are compared

    def __init__(self, first: SampleFile, text: bytes) -> None:
        self._first = first
        self._skipped = first.layout.first_line - 1
        self._separator = first.layout.columns.separator.encode()
        starts = _line_starts(text)
        self._lines = len(starts)
        lengths = np.array([len(name.encode()) + 1 for name in first.ids])
        self._width = min(int(lengths.max()), self.WIDEST)
        self._beyond: Flags = np.arange(self._width) >= lengths[:, None]
        plainly_laid_out = self._lines - self._skipped == len(first.ids) and b'"' not in text[-200:]
        self.usable = plainly_laid_out and first.layout.ids == 0 and self._separator != b" "
        if self.usable:
            self._heading = self._heading_of(text, starts)
            self._ids = self._ids_of(text, starts)

    def _heading_of(self, text: bytes, starts: Ints) -> tuple[int, bytes]:
        """The width of the table; and its header, unless that names the sample."""
        first = text[starts[self._skipped] : starts[min(self._skipped + 1, len(starts) - 1)]]
        if not self._skipped or self._first.layout.measures == ("",):
            return first.count(self._separator), b""
        return first.count(self._separator), text[starts[self._skipped - 1] : starts[self._skipped]]

    def _ids_of(self, text: bytes, starts: Ints) -> Ints:
        letters = np.frombuffer(text + bytes(self._width), np.uint8)
        return sliding_window_view(letters, self._width)[starts[self._skipped :]]

    def read(self, path: PurePosixPath, text: bytes, wanted: str) -> SampleFile | None:
        """None if the file differs in any way but its numbers."""
        starts = _line_starts(text)
        if len(starts) != self._lines or self._heading_of(text, starts) != self._heading:
            return None
        if not ((self._ids_of(text, starts) == self._ids) | self._beyond).all():
            return None
        layout = self._first.layout
        try:
            body = text[starts[self._skipped] :]
            frame = read_frame(body, layout.columns, usecols=layout.columns.numbers)
        except ValueError:
            return None
        values = frame.to_numpy()
        if values.dtype.kind not in "if" or len(values) != len(self._first.ids):
            return None
        if np.isnan(values[-1]).any():  # it may be cut off
            return None
        measure, column = _measured(layout, self._first.ids, values.astype(float), wanted)
        return replace(self._first, path=path, values=column, measure=measure)
