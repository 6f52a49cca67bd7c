"""What is known about the samples, and how they fall into groups."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from models.errors import InputError
from models.names import folded, ordinary

ALL_SAMPLES = "All samples"
GROUP_HEADING = re.compile(
    "group|class|condition|disease|diagnosis|phenotype|treat|agent|type|tissue", re.IGNORECASE
)


def _usual_spellings(values: Iterable[str]) -> dict[str, str]:
    """For each value, the commonest of those that differ from it in case, width or a full stop."""
    uses = Counter(values)
    # Short values keep their case: AA and Aa are two genotypes.
    keys = {v: ordinary(v) if len(ordinary(v)) == 2 else folded(v).rstrip(".") for v in uses}
    usual: dict[str, str] = {}
    for value in sorted(uses, key=lambda v: (v != ordinary(v), -uses[v])):
        usual.setdefault(keys[value], value)
    return {value: usual[key] for value, key in keys.items()}


@dataclass(frozen=True)
class Sheet:
    """Text about samples. Each column maps a sample's name to its value, and skips blanks."""

    columns: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @staticmethod
    def of(cells: Iterable[tuple[str, str, str]]) -> Sheet:
        """From (sample, column, value). Values that differ only in how they are typed become one."""
        columns: dict[str, dict[str, str]] = {}
        for sample, column, value in cells:
            if value := " ".join(value.split()):
                columns.setdefault(column, {})[sample] = value
        for values in columns.values():
            usual = _usual_spellings(values.values())
            values.update({sample: usual[value] for sample, value in values.items()})
        return Sheet(columns)

    @property
    def samples(self) -> list[str]:
        return list({sample: None for values in self.columns.values() for sample in values})

    def sizes(self, column: str, samples: Sequence[str]) -> Counter[str]:
        values = self.columns.get(column, {})
        return Counter(values[sample] for sample in samples if sample in values)

    def members(self, column: str, value: str, samples: Sequence[str]) -> tuple[str, ...]:
        values = self.columns.get(column, {})
        return tuple(sample for sample in samples if values.get(sample) == value)

    def divides(self, column: str, samples: Sequence[str]) -> bool:
        """Whether the column could hold groups: it varies, and is no list of names."""
        sizes = self.sizes(column, samples)
        return len(sizes) > 1 and max(sizes.values()) > 1

    def merged(self, other: Sheet) -> Sheet:
        columns = dict(self.columns)
        for name, values in other.columns.items():
            columns[name] = {**columns.get(name, {}), **values}
        return Sheet(columns, other.notes or self.notes)

    def assigned(self, column: str, samples: Iterable[str], value: str) -> Sheet:
        return self.merged(Sheet({column: dict.fromkeys(samples, value)}))

    def renamed(self, names: Mapping[str, str]) -> Sheet:
        """The same sheet under other sample names, without the samples that get none."""
        columns = {
            column: {names[sample]: value for sample, value in values.items() if sample in names}
            for column, values in self.columns.items()
        }
        return replace(self, columns={name: values for name, values in columns.items() if values})


@dataclass(frozen=True)
class Grouping:
    """The two values of one sheet column that are compared."""

    column: str
    reference: str
    case: str

    def __post_init__(self) -> None:
        if self.reference == self.case:
            raise InputError(f"The two groups must differ, but both are “{self.case}”.")


@dataclass(frozen=True)
class Group:
    name: str
    samples: tuple[str, ...]
