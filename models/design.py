"""How a study's samples relate to each other: groups, matched samples and covariates."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from models.samples import Group, Grouping

LABEL_HEADING = re.compile(
    r"batch|plate|lane|chip|slide|cent(er|re)|site|patient|subject|donor|pair|individual|litter"
    r"|cage|(?<![a-z])(run|id)(?![a-z])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Covariate:
    """A sheet column to allow for: a number such as age, or a label such as a batch."""

    column: str
    numeric: bool


@dataclass(frozen=True)
class Comparison:
    name: str
    grouping: Grouping


def as_number(text: str) -> float:
    """NaN unless the cell is a finite number."""
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return math.nan
    return number if math.isfinite(number) else math.nan


def holds_numbers(cells: Sequence[str]) -> bool:
    return bool(cells) and not any(math.isnan(as_number(cell)) for cell in cells)


def covariate_of(column: str, cells: Sequence[str]) -> Covariate:
    """Numbers are measurements, unless they merely number something, as batches 1, 2 and 3 do."""
    if not holds_numbers(cells) or LABEL_HEADING.search(column):
        return Covariate(column, numeric=False)
    distinct = sorted(set(map(as_number, cells)))
    counts_up = distinct[0] in (0, 1) and distinct == [
        distinct[0] + i for i in range(len(distinct))
    ]
    return Covariate(column, numeric=not (counts_up and len(distinct) <= len(cells) / 2))


def matched_samples(subjects: Mapping[str, str], groups: Sequence[Group]) -> int:
    """How many samples have a subject that occurs in every group."""
    in_each = [Counter(subjects[s] for s in group.samples if s in subjects) for group in groups]
    shared = set.intersection(*map(set, in_each))
    return sum(sizes[subject] for sizes in in_each for subject in shared)


def is_pairing(cells: Mapping[str, str], groups: Sequence[Group]) -> bool:
    """Whether each value names at most one sample of each group, and some name one of both."""
    sizes = [Counter(cells[s] for s in group.samples if s in cells) for group in groups]
    single = all(size == 1 for group in sizes for size in group.values())
    return len(groups) == 2 and single and matched_samples(cells, groups) >= 4


def comparison_of(groups: Sequence[Group]) -> str:
    """Such as “Tumour (40) against Normal (8)”."""
    return " against ".join(f"{group.name} ({len(group.samples)})" for group in reversed(groups))


@dataclass(frozen=True)
class Design:
    """The groups are the reference and the case, or else all samples as one."""

    groups: tuple[Group, ...]
    subjects: Mapping[str, str] = field(default_factory=dict)  # by sample, where they are matched
    covariates: Mapping[Covariate, Mapping[str, str]] = field(default_factory=dict)
    whole: tuple[Group, ...] = ()  # the groups that it was cut from, if covariates need them

    @property
    def samples(self) -> tuple[str, ...]:
        return tuple(sample for group in self.groups for sample in group.samples)

    @property
    def comparison(self) -> str:
        return comparison_of(self.groups)

    @property
    def allowances(self) -> str:
        """Such as “in 19 matched pairs, allowing for batch”; empty for a plain design."""
        parts = []
        if self.subjects and len(self.groups) == 2:
            matched = matched_samples(self.subjects, self.groups)
            pairs = is_pairing(self.subjects, self.groups)
            parts.append(f"in {matched // 2} matched pairs" if pairs else "in matched samples")
        if self.covariates:
            parts.append(f"allowing for {' and '.join(item.column for item in self.covariates)}")
        return ", ".join(parts)

    def within(self, which: str) -> Design:
        """With one group: the reference, the case, or both together."""
        if len(self.groups) == 1:
            return self
        reference, case = self.groups
        both = Group(f"{reference.name} and {case.name}", self.samples)
        return replace(
            self,
            groups=({"reference": reference, "case": case}.get(which, both),),
            subjects=self.subjects if which not in ("reference", "case") else {},
            whole=self.groups if self.covariates else (),
        )

    def without(self, samples: Sequence[str]) -> Design:
        def kept(groups: tuple[Group, ...]) -> tuple[Group, ...]:
            return tuple(
                Group(group.name, tuple(s for s in group.samples if s not in samples))
                for group in groups
            )

        return replace(self, groups=kept(self.groups), whole=kept(self.whole))
