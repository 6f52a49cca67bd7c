"""What every analysis takes: the prepared matrix, with its design."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analysis.linear import LinearModel
from analysis.stats import moments
from models.arrays import Floats, Ints
from models.design import Design, as_number, matched_samples
from models.errors import InputError
from models.expression import Expression
from models.samples import Group


def _coded(cells: Mapping[str, str], samples: Sequence[str]) -> Ints:
    """A number for each value. A sample without one stands alone, and so counts for nothing."""
    return np.unique([cells.get(s, f"\0{s}") for s in samples], return_inverse=True)[1]


def _indicators(codes: Ints) -> Floats:
    return (np.arange(1, codes.max(initial=0) + 1)[:, None] == codes).astype(float)


def linear_model(design: Design, groups: Sequence[Group], matched: bool) -> LinearModel:
    """The effects of interest are each later group's difference from the first."""
    samples = [sample for group in groups for sample in group.samples]
    factors = [_coded(design.subjects, samples)] if matched and design.subjects else []
    columns: list[Floats] = [np.empty((0, len(samples)))]
    for covariate, cells in design.covariates.items():
        if covariate.numeric:
            numbers = np.array([as_number(cells.get(sample, "")) for sample in samples])
            blank = np.isnan(numbers)
            numbers = np.nan_to_num(numbers - moments(numbers[None])[1])
            columns += [numbers[None], _indicators(blank * np.cumsum(blank))]
        else:
            factors.append(_coded(cells, samples))
    factors.sort(key=np.max)
    blocks = factors.pop() if factors else np.zeros(len(samples), int)
    group_of = np.repeat(np.arange(len(groups)), [len(group.samples) for group in groups])
    nuisance = np.vstack([*columns, *map(_indicators, factors)])
    return LinearModel(blocks, nuisance, interest=_indicators(group_of))


def check_design(design: Design) -> None:
    """Refuse what would remove the very difference that is sought."""
    groups = design.whole or design.groups
    if not (design.covariates or design.subjects) or not all(group.samples for group in groups):
        return
    names = " and ".join(group.name for group in groups)

    def fit(part: Design) -> tuple[bool, float]:
        model = linear_model(part, groups, matched=len(groups) == 2)
        found = model.fit(np.zeros((1, len(model.blocks))))
        return len(groups) != 2 or not np.isnan(found.unscaled[0]), found.freedom[0]

    if len(groups) == 2 and design.subjects and not matched_samples(design.subjects, groups):
        raise InputError(
            f"No sample of {groups[1].name} is matched to one of {groups[0].name}. Under Design in "
            "the Data workspace, match them otherwise or not at all."
        )
    for covariate, cells in design.covariates.items():
        if not fit(Design(groups, covariates={covariate: cells}))[0]:
            raise InputError(
                f"“{covariate.column}” coincides with the groups: its value tells {names} apart. "
                "Allowing for it would remove the very difference between them, and no analysis can "
                "tell which of the two is the cause."
            )
    separable, freedom = fit(design)
    if not separable:
        raise InputError(
            f"Together, the columns to allow for tell {names} apart, so no difference between the "
            "groups would be left. Allow for fewer."
        )
    if freedom < 1:
        raise InputError(
            "The columns to allow for use up all the samples, and leave no replicates. Allow for "
            "fewer, or take a column with many different numbers as a number."
        )


@dataclass(frozen=True, eq=False)
class Study:
    data: Expression
    design: Design

    def __post_init__(self) -> None:
        check_design(self.design)

    @property
    def groups(self) -> tuple[Group, ...]:
        return self.design.groups

    @cached_property
    def group_of(self) -> Ints:
        """For each of the design's samples."""
        return np.repeat(np.arange(len(self.groups)), [len(g.samples) for g in self.groups])

    def within(self, which: str) -> Study:
        return replace(self, design=self.design.within(which))

    def measured(self, rows: Ints | slice) -> Floats:
        """The design's samples as they were prepared, for a model that has the covariates in it."""
        return self.data.values[rows].take(self._columns, axis=1)

    @cached_property
    def _columns(self) -> Ints:
        return self.data.columns(self.design.samples)

    @cached_property
    def model(self) -> LinearModel:
        """Of the groups' difference, with all of the design."""
        return linear_model(self.design, self.groups, matched=True)

    @cached_property
    def _batch_model(self) -> tuple[LinearModel, Ints, Ints]:
        """Without the matching, its samples' columns in the data, and the places of ours in them."""
        groups = self.design.whole or self.groups
        samples = tuple(sample for group in groups for sample in group.samples)
        place = {sample: i for i, sample in enumerate(samples)}
        ours = np.array([place[sample] for sample in self.design.samples], dtype=int)
        return linear_model(self.design, groups, matched=False), self.data.columns(samples), ours

    def values(self, rows: Ints | None = None) -> Floats:
        """The design's samples without the covariates' effects, as limma's removeBatchEffect."""
        values = self.data.values if rows is None else self.data.values[rows]
        if not self.design.covariates:
            return values.take(self._columns, axis=1)
        model, columns, ours = self._batch_model
        values = values.take(columns, axis=1)
        fit = model.fit(values)
        adjusted = fit.residuals + fit.effects @ model.interest
        adjusted[np.isnan(values)] = np.nan
        adjusted += (moments(values)[1] - moments(adjusted)[1])[:, None]
        return adjusted.take(ours, axis=1)

    def by_group[T: np.generic](self, values: NDArray[T]) -> list[NDArray[T]]:
        return [np.compress(self.group_of == i, values, axis=1) for i in range(len(self.groups))]

    def matrices(self, rows: Ints | None = None) -> list[Floats]:
        """Each group's columns of `values`."""
        if self.design.covariates or rows is not None:
            return self.by_group(self.values(rows))
        return [self.data.values.take(own[0], axis=1) for own in self.by_group(self._columns[None])]

    @cached_property
    def spent(self) -> Floats:
        """For each group, the degrees of freedom that removing the covariates has used up."""
        if not self.design.covariates:
            return np.zeros(len(self.groups))
        model, columns, ours = self._batch_model
        sizes = np.array([len(group.samples) for group in self.design.whole or self.groups])
        leverage = 1 - model.fit(np.eye(len(columns))).residuals.diagonal()
        beyond_mean = (leverage - np.repeat(1 / sizes, sizes))[ours]
        return np.array([own.sum() for own in self.by_group(beyond_mean[None])])

    @cached_property
    def subjects(self) -> Ints:
        """A number for each sample, which matched samples share."""
        return _coded(self.design.subjects, self.design.samples)

    @cached_property
    def strata(self) -> Ints:
        """Samples with one number may swap their groups: a subject's, or else a batch's."""
        if self.design.subjects:
            return self.subjects
        labelled = (cells for item, cells in self.design.covariates.items() if not item.numeric)
        codes = [_coded(cells, self.design.samples) for cells in labelled]
        codes.append(np.zeros(len(self.group_of), int))
        return np.unique(codes, axis=1, return_inverse=True)[1]

    def relabelled(self, rng: np.random.Generator) -> Ints:
        """Each sample's group, after a shuffle that the design permits."""
        labels = np.empty_like(self.group_of)
        shuffled = np.lexsort((rng.random(len(labels)), self.strata))
        labels[np.argsort(self.strata, kind="stable")] = self.group_of[shuffled]
        return labels

    @cached_property
    def _exchangeable(self) -> list[Ints]:
        """Classes of units that may stand in for each other, each as units x samples.

        A unit is a subject with all its samples, or else one sample of a group and batch.
        """
        if not self.design.subjects:
            kinds = np.unique([self.group_of, self.strata], axis=1, return_inverse=True)[1]
            return [np.flatnonzero(kinds == kind)[:, None] for kind in range(kinds.max() + 1)]
        classes: dict[bytes, list[Ints]] = {}
        for subject in range(self.subjects.max() + 1):
            samples = np.flatnonzero(self.subjects == subject)
            classes.setdefault(self.group_of[samples].tobytes(), []).append(samples)
        return [np.array(units) for units in classes.values()]

    def resampled(self, rng: np.random.Generator) -> Ints:
        """A bootstrap sample, as the sample that stands in for each. Matched ones stay together."""
        drawn = np.empty_like(self.group_of)
        for units in self._exchangeable:
            drawn[units] = units[rng.choice(len(units), len(units))]
        return drawn

    def shuffled[T: np.generic](self, rows: NDArray[T], rng: np.random.Generator) -> NDArray[T]:
        """Each row shuffled on its own, within the groups, so that no two genes are related."""
        mixed = np.empty_like(rows)
        for units in self._exchangeable:
            orders = rng.permuted(np.tile(np.arange(len(units)), (len(rows), 1)), axis=1)
            sources = units[orders].reshape(len(rows), -1)
            mixed[:, units.ravel()] = np.take_along_axis(rows, sources, axis=1)
        return mixed

    def likeness(self, centred: Floats) -> Floats:
        """For each row, how far a subject's samples repeat each other: from 0 to about 1.

        The correlation of two unrelated genes has 1 + the product of theirs times its usual variance.
        """
        values = np.nan_to_num(centred)
        if not self.design.subjects:
            return np.zeros(len(values))
        totals = values @ (self.subjects[:, None] == np.arange(self.subjects.max() + 1))
        squares = np.maximum((values**2).sum(axis=1), 1e-300)
        return np.maximum((totals**2).sum(axis=1) / squares - 1, 0)
