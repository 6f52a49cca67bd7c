"""What the writers of text and of workbooks take from a table."""

from collections.abc import Iterator

import numpy as np

from models.arrays import Ints
from models.monitor import Monitor
from models.table import Table

BLOCK_CELLS = 50_000


def for_files(table: Table) -> Table:
    return Table(tuple(column for column in table.columns if column.name))


def blocks(table: Table, monitor: Monitor) -> Iterator[Ints]:
    """The rows, a few at a time, so that writing can be cancelled."""
    size = 1 + BLOCK_CELLS // max(1, len(table.columns))
    for start in range(0, len(table), size):
        monitor.report(start / len(table))
        yield np.arange(start, min(start + size, len(table)))
