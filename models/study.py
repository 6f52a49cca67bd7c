"""What every analysis takes: the prepared matrix, and how its samples relate to each other."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from models.arrays import Floats, Ints
from models.expression import Expression
from models.samples import Group


@dataclass(frozen=True)
class Covariate:
    """Something to allow for, such as a batch."""

    name: str
    values: Mapping[str, str]  # by sample


@dataclass(frozen=True)
class Design:
    """The groups are the reference and the case, or else all samples as one."""

    groups: tuple[Group, ...]
    subjects: Mapping[str, str] = field(default_factory=dict)  # by sample, where they are matched
    covariates: tuple[Covariate, ...] = ()

    @property
    def samples(self) -> tuple[str, ...]:
        return tuple(sample for group in self.groups for sample in group.samples)

    @property
    def comparison(self) -> str:
        """Such as “Tumour (40) against Normal (8)”."""
        return comparison_of(self.groups)

    def within(self, which: str) -> "Design":
        """With one group: the reference, the case, or both together."""
        if len(self.groups) == 1:
            return self
        reference, case = self.groups
        both = Group(f"{reference.name} and {case.name}", self.samples)
        return replace(self, groups=({"reference": reference, "case": case}.get(which, both),))


def comparison_of(groups: tuple[Group, ...]) -> str:
    return " against ".join(f"{group.name} ({len(group.samples)})" for group in reversed(groups))


@dataclass(frozen=True, eq=False)
class Study:
    data: Expression
    design: Design

    @property
    def groups(self) -> tuple[Group, ...]:
        return self.design.groups

    def within(self, which: str) -> "Study":
        return replace(self, design=self.design.within(which))

    def matrices(self, rows: Ints | None = None) -> list[Floats]:
        """Each group's columns, for all genes or for these rows."""
        values = self.data.values if rows is None else self.data.values[rows]
        return [values.take(self.data.columns(group.samples), axis=1) for group in self.groups]
