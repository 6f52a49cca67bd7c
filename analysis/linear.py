"""Least squares for many genes at once, each on the samples that it has."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from models.arrays import Floats, Ints

NOTHING_LEFT = 1e-9  # of a column's squared length, once the earlier columns are taken out


class Fit(NamedTuple):
    """One row a gene."""

    effects: Floats  # genes x columns of interest; 0 where one cannot be estimated
    unscaled: Floats  # the last effect's variance, in units of the residual variance
    residuals: Floats  # 0 at a gap
    freedom: Floats


@dataclass(frozen=True, eq=False)
class LinearModel:
    """A mean for each block, a slope for each nuisance column, and the effects of interest.

    The blocks are removed as means, not as columns, so hundreds of patients cost no more than one.
    """

    blocks: Ints  # samples
    nuisance: Floats  # columns x samples
    interest: Floats  # columns x samples

    def without_interest(self) -> LinearModel:
        return LinearModel(self.blocks, self.nuisance, self.interest[:0])

    def _without_block_means(self, rows: Floats, present: Floats) -> Floats:
        if not self.blocks.any() and present.all():
            return rows - rows.mean(axis=-1, keepdims=True)
        order = np.argsort(self.blocks, kind="stable")
        starts = np.flatnonzero(np.diff(self.blocks[order], prepend=-1))
        totals = np.add.reduceat((rows * present)[..., order], starts, axis=-1)
        sizes = np.add.reduceat(present[..., order], starts, axis=-1)
        return (rows - (totals / np.maximum(sizes, 1))[..., self.blocks]) * present

    def _fit(self, values: Floats, present: Floats) -> Fit:
        """`present` has a row for each gene, or one for all. This is Gram and Schmidt's method."""
        blocks_seen = np.zeros((len(present), self.blocks.max() + 1), bool)
        blocks_seen[np.nonzero(present)[0], self.blocks[np.nonzero(present)[1]]] = True
        freedom = present.sum(axis=1) - blocks_seen.sum(axis=1)
        residuals = self._without_block_means(values, present)
        units: list[Floats] = []
        lengths, overlaps, shares = [], [], []
        for column in (*self.nuisance, *self.interest):
            rest = self._without_block_means(np.broadcast_to(column, present.shape), present)
            overlaps.append([(unit * rest).sum(axis=1) for unit in units])
            for unit, overlap in zip(units, overlaps[-1], strict=True):
                rest = rest - overlap[:, None] * unit
            squared = (rest**2).sum(axis=1)
            useful = squared > NOTHING_LEFT * (column @ column)
            lengths.append(np.where(useful, np.sqrt(squared), np.inf))
            units.append(rest / lengths[-1][:, None])
            shares.append(np.einsum("...j,...j->...", residuals, units[-1]))
            residuals -= shares[-1][:, None] * units[-1]
            freedom = freedom - useful
        effects = np.zeros((len(values), len(units)))
        for i in reversed(range(len(self.nuisance), len(units))):
            later = sum(overlaps[j][i] * effects[:, j] for j in range(i + 1, len(units)))
            effects[:, i] = (shares[i] - later) / lengths[i]
        last = lengths[-1] if len(self.interest) else np.full(len(present), np.inf)
        unscaled = np.where(np.isfinite(last), 1 / last**2, np.nan)
        return Fit(
            effects=effects[:, len(self.nuisance) :],
            unscaled=np.broadcast_to(unscaled, len(values)).copy(),
            residuals=residuals,
            freedom=np.broadcast_to(freedom, len(values)).astype(float),
        )

    def fit(self, values: Floats) -> Fit:
        gappy = np.flatnonzero(np.isnan(values.sum(axis=1)))
        gaps = np.isnan(values) if len(gappy) else np.zeros((0, values.shape[1]), bool)
        # Measured from one of its values, a constant gene leaves exactly nothing.
        origin = values[:, 0].copy()
        origin[gappy] = np.fmin.reduce(values[gappy], axis=1)
        values = values - origin[:, None]
        values[gappy] = np.nan_to_num(values[gappy])
        whole = self._fit(values, np.ones((1, values.shape[1])))
        size = 1 + 2**21 // (values.shape[1] * (1 + len(self.nuisance) + len(self.interest)))
        for start in range(0, len(gappy), size):
            rows = gappy[start : start + size]
            part = self._fit(values[rows], 1.0 - gaps[rows])
            for all_genes, these in zip(whole, part, strict=True):
                all_genes[rows] = these
        return whole
