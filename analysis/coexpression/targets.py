"""All genes as targets, laid out for the scans' bounds."""

import math
from typing import NamedTuple

import numpy as np

from analysis.coexpression.lanes import GREATEST, WIDTH, aligned
from analysis.kernels import kernel
from analysis.parallel import chunks, run_all
from models.arrays import Floats, Ints
from models.monitor import Monitor


@kernel
def _lay_out(values: Floats, length: float, flat: Floats, tiles: Ints) -> None:
    for gene in range(len(values)):
        row = values[gene]
        present = 0
        total = squares = 0.0
        for value in row:
            if not np.isnan(value):
                present += 1
                total += value
        mean = total / present
        for value in row:
            if not np.isnan(value):
                squares += (value - mean) ** 2
        factor = 1 / np.sqrt(squares) if squares > 0 else 0.0
        for i in range(len(row)):
            flat[gene, i] = 0.0 if np.isnan(row[i]) else (row[i] - mean) * factor
            tiles[gene // WIDTH, i, gene % WIDTH] = round(flat[gene, i] * length)


class Targets(NamedTuple):
    """Each has mean 0 and length 1 over its own samples, and 0 at a gap."""

    flat: Floats  # genes x samples
    tiles: Ints  # tiles x samples x lanes, in int16; the last is padded with zeros
    length: float  # of a target in the tiles
    gaps: Ints  # each one's sample and lane, tile by tile
    gap_starts: Ints

    @staticmethod
    def of(values: Floats, summed: int, monitor: Monitor) -> Targets:
        """A sum of up to `summed` of a target's values must fit the tiles' numbers."""
        genes, samples = values.shape
        flat = np.empty((genes, samples), np.float32)
        tiles = aligned(np.int16, math.ceil(genes / WIDTH), samples)
        length = (GREATEST - summed) / math.sqrt(summed)
        parts = chunks(genes, WIDTH * (1 + 2**13 // samples))
        run_all(
            lambda part: _lay_out(values[part], length, flat[part], tiles[part.start // WIDTH :]),
            parts,
            monitor.quiet(),
        )
        gene, sample = np.divmod(np.flatnonzero(np.isnan(values)), samples)
        return Targets(
            flat=flat,
            tiles=tiles,
            length=length,
            gaps=np.column_stack([sample, gene % WIDTH]),
            gap_starts=np.searchsorted(gene, WIDTH * np.arange(len(tiles) + 1)),
        )
