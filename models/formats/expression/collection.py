"""One matrix from one file a sample: several files, a folder or an archive."""

import io
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import numpy as np

from models.arrays import Floats
from models.errors import InputError, count, name_list
from models.expression import Choices
from models.formats.archives import Member, holds_files, is_tar, members, on_disk
from models.formats.cells import text_of_workbook
from models.formats.expression.geo import GEO
from models.formats.expression.head import NoMatrix
from models.formats.expression.hints import hints_in_name
from models.formats.expression.measures import STRANDS
from models.formats.expression.numbers import THREADS, check_size, check_values
from models.formats.expression.reading import SUMMARY_ROW, Reading, tidy_source
from models.formats.expression.sample_file import SampleFile, Template, sample_file, split_name
from models.formats.expression.table import content_of, layout_of
from models.formats.failures import file_errors
from models.formats.files import TextFile, check_expansion, unpacked_bytes
from models.formats.workbook import starts_as_workbook
from models.monitor import SILENT, Monitor
from models.names import numbered
from models.samples import Sheet

MOST_SAMPLE_BYTES = 2**27
MOST_WORKBOOK_BYTES = 2**23
# What programs and systems leave beside the counts.
CLUTTER = re.compile(
    r"(.*/)?(\.[^/]*|Thumbs\.db|desktop\.ini|__MACOSX/.*|(aux_info|libParams)/[^/]*"
    r"|[^/]*(SJ\.out\.tab|Log(\.\w+)?\.out|MANIFEST\.txt|\.(json|log|summary|md5|bai|parcel|html)))"
)
PLAIN_ENDINGS = ("", ".txt", ".tsv", ".csv", ".tab", ".xls", ".xlsx")
GEO_NAME = re.compile(r"GSM\d+[_.](.+)")
UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass(frozen=True)
class Other:
    """A file that is not one sample's."""

    path: PurePosixPath
    problem: InputError | None = None  # None if it may hold a matrix
    damaged: bool = False  # it may be a sample's after all
    size: int = 0
    samples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Gathered:
    reading: Reading | None  # None unless several files hold a sample each
    others: list[Other]
    lone: SampleFile | None = None

    @property
    def on_disk(self) -> tuple[Path, ...]:
        """The other files, but for those in archives, whose names are relative."""
        paths = (Path(other.path) for other in self.others)
        return tuple(path for path in paths if path.is_absolute())


class _Reader:
    """Tells what each file is, on several threads."""

    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._templates: dict[str, Template] = {}

    def _in_full(self, path: PurePosixPath, content: bytes) -> SampleFile | Other:
        file = TextFile(io.BufferedReader(io.BytesIO(content)), SILENT)
        if re.match(r"\s*\"?#1\.[23]", file.peek()) or GEO.search(file.peek()[:20_000]):
            return Other(path, size=len(content))
        layout = layout_of(file, self._choices)
        if layout.shape != "one sample":
            return Other(path, size=len(content), samples=tuple(layout.names))
        try:
            with file_errors(Path(path)):
                sample = sample_file(path, layout, content_of(file, layout), self._choices.measure)
                text = unpacked_bytes(content, MOST_SAMPLE_BYTES)
        except InputError as error:
            return Other(path, error, damaged=True)
        ending = split_name(path)[1]
        if sample.ids and ending not in self._templates and (made := Template(sample, text)).usable:
            self._templates[ending] = made
        return sample

    def read(self, path: PurePosixPath, content: bytes) -> SampleFile | Other:
        try:
            with file_errors(Path(path)):
                if is_tar(content):
                    raise InputError("it is an archive within an archive. Unpack it first.")
                if starts_as_workbook(content):
                    if len(content) > MOST_WORKBOOK_BYTES:
                        return Other(path, size=len(content))
                    content = text_of_workbook(content).encode("utf_8_sig")
                if template := self._templates.get(split_name(path)[1]):
                    text = unpacked_bytes(content, MOST_SAMPLE_BYTES)
                    if sample := template.read(path, text, self._choices.measure):
                        return sample
                return self._in_full(path, content)
        except InputError as error:
            return Other(path, error, damaged=not content or error.__cause__ is not None)


def all_members(paths: Sequence[Path], monitor: Monitor) -> Iterator[tuple[Member, bytes | None]]:
    """Each file that may hold data, with its bytes unless it is too large for one sample's."""
    for number, path in enumerate(paths):
        part = monitor.part(number / len(paths), (number + 1) / len(paths))
        with file_errors(path):
            for member in members(path) if holds_files(path) else [on_disk(path)]:
                part.report(member.progress)
                if CLUTTER.fullmatch(str(member.name)):
                    continue
                with member.open() as stream:
                    yield member, stream.read() if member.size <= MOST_SAMPLE_BYTES else None


def _read_all(
    paths: Sequence[Path], choices: Choices, monitor: Monitor
) -> list[SampleFile | Other]:
    reader = _Reader(choices)
    found: list[SampleFile | Other] = []
    queued: deque[Future[SampleFile | Other]] = deque()
    packed = 0
    values = 0

    def collect(leave: int) -> None:
        nonlocal values
        while len(queued) > leave:
            found.append(file := queued.popleft().result())
            if isinstance(file, SampleFile):
                values += len(file.values)
                check_values(values)
                check_expansion(values, packed)

    with ThreadPoolExecutor(THREADS) as pool:
        for member, content in all_members(paths, monitor):
            if content is None:
                found.append(Other(member.name, size=member.size))
                continue
            packed += len(content)
            queued.append(pool.submit(reader.read, member.name, content))
            collect(2 * THREADS)
        collect(0)
    return found


def _folder_of(path: PurePosixPath) -> str:
    """For a message, where the file's own name does not tell its sample."""
    return "" if split_name(path)[0] else f"{path.parent.name}/"


def _shown(file: SampleFile) -> str:
    return _folder_of(file.path) + file.path.name


def _natural(name: str) -> list[str]:
    """So that sample 2 comes before sample 10."""
    return [part.zfill(20) if part.isdigit() else part.lower() for part in re.split(r"(\d+)", name)]


def _sample_names(paths: Sequence[PurePosixPath]) -> list[str]:
    """A file's own name, unless others have it too; then the folders that tell it from them."""
    namesakes: dict[str, list[PurePosixPath]] = {}
    for path in paths:
        namesakes.setdefault(path.name, []).append(path)
    telling = {
        name: [
            level
            for level in range(-min(len(path.parts) for path in alike), -1)
            if len({path.parts[level] for path in alike}) > 1
        ]
        for name, alike in namesakes.items()
    }
    stems = {split_name(path)[0] for path in paths}
    names = []
    for path in paths:
        folders = [path.parts[level] for level in telling[path.name]]
        stem = split_name(path)[0]
        if folders and stem and len(stems) > 1:  # control/rep1.txt and treated/rep1.txt
            folders.append(stem)
        names.append("_".join(folders) or stem or path.parent.name)
    return names


def _one_file_each(files: list[SampleFile]) -> dict[str, SampleFile]:
    """Where a program writes several files for a sample: counts, and of genes, if there are such."""

    def merit(file: SampleFile) -> tuple[bool, int]:
        return file.hint == "counts", -len(file.ids)

    best: dict[str, SampleFile] = {}
    for name, file in zip(_sample_names([file.path for file in files]), files, strict=True):
        if name not in best or merit(file) > merit(best[name]):
            best[name] = file
    return {name: best[name] for name in sorted(best, key=_natural)}


def _of_the_same_genes(samples: dict[str, SampleFile]) -> dict[str, SampleFile]:
    """Without the short lists of other things, such as library sizes, that lie among them."""
    usual = sorted(samples.values(), key=lambda file: len(file.ids))[len(samples) // 2]
    known = set(usual.ids)
    kept = {}
    for name, file in samples.items():
        shared = len(known) if file.ids is usual.ids else len(known.intersection(file.ids))
        if 2 * shared >= min(len(known), len(file.ids)) and shared:
            kept[name] = file
        elif 4 * len(file.ids) > len(usual.ids):
            raise InputError(
                f"{_shown(file)} and {_shown(usual)} do not list the same genes: one has "
                f"{name_list(file.ids[-2:])}, and the other {name_list(usual.ids[-2:])}."
            )
    return kept


def _check_alike(files: list[SampleFile], others: list[Other]) -> None:
    endings = {split_name(file.path)[1] for file in files}
    for other in others:
        ending = split_name(other.path)[1]
        surely_a_sample = other.damaged or ending not in PLAIN_ENDINGS
        if other.problem and ending in endings and surely_a_sample:
            raise InputError(f"{_folder_of(other.path)}{other.problem}")
    longest = max(files, key=lambda file: len(file.ids))
    for file in files:
        if file.measure != longest.measure and not file.hint == longest.hint == "counts":
            raise InputError(
                f"{_shown(file)} holds {file.measure or 'fractions'}, but {_shown(longest)} "
                f"holds {longest.measure or 'fractions'}. Open the files of one kind."
            )
        if len(file.ids) < len(longest.ids) and file.ids == longest.ids[: len(file.ids)]:
            missing = longest.ids[len(file.ids) :]
            if not all(map(SUMMARY_ROW.fullmatch, missing)):
                raise InputError(
                    f"{_shown(file)} ends after {len(file.ids):,} of {len(longest.ids):,} rows. "
                    "It may be cut off: download or copy it again."
                )


def _side_by_side(files: list[SampleFile]) -> tuple[list[str], list[str], Floats]:
    """All ids, their symbols, and the values, with gaps where a file lacks a gene."""
    lists = {id(file.ids): file for file in files}
    rows: dict[str, int] = {}
    ids: list[str] = []
    symbols: list[str] = []
    places = {}
    for key, file in lists.items():
        own = numbered(file.ids)  # an id may repeat
        for at, name in enumerate(own):
            if name not in rows:
                rows[name] = len(rows)
                ids.append(file.ids[at])
                symbols.append(file.symbols[at] if file.symbols else "")
        places[key] = np.array([rows[name] for name in own])
    check_size(len(ids), len(files))
    by_sample = np.full((len(files), len(ids)), np.nan)
    for values, file in zip(by_sample, files, strict=True):
        values[places[id(file.ids)]] = file.values
    return ids, symbols if any(symbols) else [], np.ascontiguousarray(by_sample.T)


def _sheet(samples: dict[str, SampleFile]) -> Sheet:
    """GEO's files bear a title after their accession. GDC's sheet knows a sample by its file."""
    folders = Counter(file.path.parent for file in samples.values())
    sorted_into_folders = len(folders) > 1 and min(folders.values()) > 1
    cells = []
    for name, file in samples.items():
        if sorted_into_folders:
            cells.append((name, "folder", file.path.parent.name))
        if found := GEO_NAME.fullmatch(name):
            cells.append((name, "title", found[1]))
        elif UUID.fullmatch(name):
            cells.append((name, "title", file.path.name))
    return Sheet.of(cells)


def _matrix(samples: dict[str, SampleFile], unused: list[str]) -> Reading:
    files = list(samples.values())
    first = files[0]
    ids, symbols, values = _side_by_side(files)
    notes = list(first.notes)
    if any(len(file.ids) < len(ids) for file in files):
        if first.hint == "counts" and not (values == 0).any():
            values[np.isnan(values)] = 0
            notes.append("The files list only the genes that have reads. The others count as 0.")
        else:
            notes.append("Not all files list the same rows. Those that a file lacks are gaps.")
    if unused:
        notes.append(f"{count(len(unused), 'other file')} not used: {name_list(unused, 4)}.")
    kinds = Counter(file.layout.kind for file in files)
    program = " and ".join(kind for kind in kinds if kind != "Table")
    kind = f"{len(files):,} files of one sample each"
    hints = (first.hint,) if first.hint else hints_in_name(split_name(first.path)[1])
    if program and first.hint:
        hints += ("unprocessed",)  # no such program writes logarithms
    source = tidy_source(
        ids,
        list(samples),
        values,
        symbols,
        notes,
        id_name=first.layout.columns.header[first.layout.ids or 0],
        kind=f"{kind}, from {program}" if program else kind,
        hints=hints,
        measures=tuple(filter(None, first.layout.measures)),
        measure=first.measure,
    )
    return Reading(source, _sheet(samples))


def gather(paths: Sequence[Path], choices: Choices, monitor: Monitor = SILENT) -> Gathered:
    found = _read_all(paths, choices, monitor)
    files = [file for file in found if isinstance(file, SampleFile) and file.ids]
    others = [file for file in found if isinstance(file, Other)]
    samples = _of_the_same_genes(_one_file_each(files)) if files else {}
    if samples:
        _check_alike(list(samples.values()), others)
    used = {file.path for file in samples.values()} if len(samples) > 1 else set()
    others += [
        Other(file.path, NoMatrix("it holds one sample."))
        for file in files
        if file.path not in used
    ]
    if not used:
        return Gathered(None, others, next(iter(samples.values()), None))
    if len({file.measure for file in samples.values()} & set(STRANDS)) > 1:
        return gather(paths, replace(choices, measure=STRANDS[0]), monitor)  # they disagree
    return Gathered(_matrix(samples, [other.path.name for other in others]), others)
