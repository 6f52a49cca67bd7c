"""Expression data: as read from a file, and as analysed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any, Literal

import numpy as np

from models.arrays import Floats, Ints
from models.errors import InputError, count, name_list
from models.genes import GeneIndex
from models.names import numbered
from models.profile import Profile
from models.recipe import Recipe
from models.table import Column, Table, Text

Role = Literal["sample", "id", "symbol", "ignore"]
ROLES: dict[Role, str] = {
    "sample": "Sample",
    "id": "Row id",
    "symbol": "Gene symbol",
    "ignore": "Left out",
}


@dataclass(frozen=True)
class Choices:
    """What the user may decide where a file can be read in several ways."""

    part: str = ""  # a workbook's sheet, a series' platform or an archive's file
    samples_in_rows: bool | None = None
    measure: str = ""  # such as TPM, or a strand, where each sample has several
    roles: Mapping[str, Role] = field(default_factory=dict)  # by the column's name
    merge_repeats: bool | None = None  # whether columns of one name are one sample


@dataclass(frozen=True)
class FileColumn:
    """What one column of a table was taken for."""

    name: str  # its heading, made unique
    role: Role
    reason: str  # why it was left out
    example: str  # its first cells


@dataclass(frozen=True)
class Origin:
    """What a file says about where its data comes from."""

    platform: str = ""  # GEO's name for it, such as GPL96
    organism: str = ""

    @property
    def human(self) -> bool:
        """Whether the human tables may be tried: the file names no other species."""
        return self.organism.casefold() in ("", "homo sapiens", "human")


@dataclass(frozen=True, eq=False)
class Source:
    """One file's matrix, as read. It equals itself alone, which keeps result keys cheap."""

    name: str
    ids: tuple[str, ...]
    samples: tuple[str, ...]
    values: Floats  # rows x samples; NaN is a gap
    symbols: tuple[str, ...] = ()  # the file's own gene names for its rows, if it has any
    id_name: str = ""  # the heading over the ids
    kind: str = "Table"
    origin: Origin = Origin()
    samples_in_rows: bool = False
    parts: tuple[str, ...] = ()  # the file's sheets or platforms that hold a matrix
    part: str = ""
    notes: tuple[str, ...] = ()
    credit: str = ""
    hints: tuple[str, ...] = ()  # what the file says of its numbers, such as log10
    columns: tuple[FileColumn, ...] = ()  # of a table with its samples in columns
    measures: tuple[str, ...] = ()  # that the file has of each sample
    measure: str = ""
    repeats_merged: bool | None = None  # None if no sample name repeats
    choices: Choices = field(default_factory=Choices)  # that it was read with

    def __post_init__(self) -> None:
        fits = self.values.shape == (len(self.ids), len(self.samples))
        if (
            not fits
            or self.values.dtype != np.float64
            or len(self.symbols) not in (0, len(self.ids))
        ):
            raise InputError(f"{self.name}: the values do not fit the row and sample names.")
        self.values.flags.writeable = False

    @cached_property
    def profile(self) -> Profile:
        return Profile.of(self.values)

    @property
    def summary(self) -> str:
        facts = [self.kind]
        if len(self.parts) > 1:
            facts = [f"{self.kind}, {self.part} (of {name_list(self.parts)})"]
        facts.append(self.measure)
        if self.origin.platform != self.part:
            facts.append(self.origin.platform)
        facts.append(self.origin.organism)
        shape = f"{len(self.ids):,} rows × {len(self.samples):,} samples"
        if self.samples_in_rows:
            shape += ", with the samples in rows"
        return f"{'; '.join(filter(None, facts))}: {shape}."


@dataclass(frozen=True)
class Series:
    """A GEO series whose file describes its samples but holds no values."""

    name: str
    origin: Origin
    files: tuple[str, ...]  # its supplementary files

    @property
    def request(self) -> str:
        likely = [name for name in self.files if "count" in name.lower()] or self.files
        which = f" ({name_list(likely, 3)})" if likely else ""
        return (
            f"{self.name} holds no expression values, as is usual for RNA-seq. Download the counts "
            f"file from the series' GEO page{which} and open it with this one."
        )


@dataclass(frozen=True, eq=False)
class Annotation:
    """A platform file's gene name for each probe."""

    name: str
    symbols: Mapping[str, str]


@dataclass(frozen=True)
class Input:
    """A matrix, and how to prepare it."""

    source: Source
    recipe: Recipe = field(default_factory=Recipe)
    annotation: Annotation | None = None


@dataclass(frozen=True)
class Dataset:
    """Everything that decides the matrix as analysed."""

    inputs: tuple[Input, ...]
    excluded: tuple[str, ...] = ()

    @cached_property
    def sample_names(self) -> tuple[tuple[str, ...], ...]:
        """Each input's samples, with names that no other input uses."""
        names = iter(numbered([name for item in self.inputs for name in item.source.samples]))
        return tuple(tuple(islice(names, len(item.source.samples))) for item in self.inputs)

    @cached_property
    def all_samples(self) -> tuple[str, ...]:
        return sum(self.sample_names, ())

    @cached_property
    def samples(self) -> tuple[str, ...]:
        excluded = set(self.excluded)
        return tuple(name for name in self.all_samples if name not in excluded)

    def with_input(self, index: int, **changes: Any) -> Dataset:
        inputs = list(self.inputs)
        inputs[index] = replace(inputs[index], **changes)
        return replace(self, inputs=tuple(inputs))


@dataclass(frozen=True)
class Preparation:
    """What each step did to one input, in sentences with their counts."""

    scale: str  # the one used
    scaling: str
    gaps: str
    naming: str
    warnings: tuple[str, ...]
    normalising: str = ""
    method: str = ""  # all of it, for a paper


@dataclass(frozen=True, eq=False)
class Expression:
    """The matrix as analysed: one row a gene."""

    genes: tuple[str, ...]
    samples: tuple[str, ...]
    values: Floats
    steps: tuple[Preparation, ...] = field(default=(), compare=False)
    joining: str = field(default="", compare=False)
    species: str = "human"
    failed: tuple[str, ...] = field(default=(), compare=False)  # samples that look it
    # Each sample's box, as in `Overview`, before the samples were normalised. None if they were not.
    before: Floats | None = field(default=None, compare=False)

    @property
    def shape(self) -> str:
        return f"{count(len(self.genes), 'gene')} × {count(len(self.samples), 'sample')}"

    @property
    def linear(self) -> bool:
        return any(step.scale == "linear" for step in self.steps)

    @property
    def from_counts(self) -> bool:
        return any(step.scale == "counts" for step in self.steps)

    @property
    def has_fold_changes(self) -> bool:
        return all(step.scale != "z-scores" for step in self.steps)

    @property
    def unit(self) -> str:
        if not self.has_fold_changes:
            return "Z-score"
        return "Expression" if self.linear else "log2 expression"

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    @cached_property
    def gappy(self) -> int:
        """How many genes have gaps."""
        return int(np.isnan(self.values.sum(axis=1)).sum())

    @cached_property
    def index(self) -> GeneIndex:
        return GeneIndex(self.genes, self.species)

    def table(self) -> Table:
        samples = (Column(s, s, self.values[:, i], style=".3f") for i, s in enumerate(self.samples))
        return Table((Column("gene", "Gene", Text.of(self.genes)), *samples))

    def columns(self, samples: tuple[str, ...]) -> Ints:
        position = {sample: column for column, sample in enumerate(self.samples)}
        return np.array([position[sample] for sample in samples], dtype=np.intp)
