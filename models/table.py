"""The one table type behind every result view and export."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from models.arrays import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class Text:
    """Cells made of words from a short list, so that a million sort and filter as numbers."""

    words: Sequence[str]
    codes: Ints  # rows x parts; -1 is no word
    separator: str = ""
    empty: str = ""

    @staticmethod
    def of(cells: Sequence[str]) -> Text:
        return Text.coded(cells, np.arange(len(cells)))

    @staticmethod
    def coded(words: Sequence[str], codes: Ints) -> Text:
        return Text(words, codes.reshape(-1, 1))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        words = [self.words[code] for code in self.codes[row].tolist() if code >= 0]
        return self.separator.join(words) if words else self.empty

    def take(self, rows: Ints) -> Text:
        return replace(self, codes=self.codes[rows])

    def tolist(self) -> list[str]:
        if self.codes.size < len(self.words):  # a few rows need not go through all the words
            return [self[row] for row in range(len(self))]
        first = np.array([*self.words, self.empty], dtype=object)
        later = np.array([*(self.separator + word for word in self.words), ""], dtype=object)
        cells = first[self.codes[:, 0]]
        for part in self.codes.T[1:]:
            cells = cells + later[part]
        return list(cells)

    @cached_property
    def _folded(self) -> list[str]:
        return [word.casefold() for word in self.words]

    def contains(self, needle: str) -> Flags:
        hits = np.array([*(needle in word for word in self._folded), False])
        return np.asarray(hits[self.codes].any(axis=1))

    def ranks(self) -> Floats:
        """Numbers that sort as the cells do."""
        rank = np.append(np.unique(self._folded, return_inverse=True)[1] + 1.0, 0)
        place_values = float(len(rank)) ** np.arange(self.codes.shape[1])[::-1]
        return rank[self.codes] @ place_values


@dataclass(frozen=True, eq=False)
class Column:
    name: str  # in files; a column without one is for the window only
    label: str  # in the window; a column without one is for files only
    values: Text | Floats | Ints
    help: str = ""
    style: str = ".3g"  # in the window; files get full precision
    floor: float = -np.inf  # a value here stands for any at or below it

    def shown(self, row: int) -> str:
        if isinstance(self.values, Text):
            return self.values[row]
        value = self.values[row]
        if np.isnan(value):
            return ""
        text = format(value, self.style).replace("inf", "∞").rstrip(".")
        return f"< {text}" if value <= self.floor else text


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def __getitem__(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)

    def take(self, rows: Ints) -> Table:
        return Table(
            tuple(replace(column, values=column.values.take(rows)) for column in self.columns)
        )

    def matching(self, query: str) -> Flags:
        """The rows whose text holds every word of the query."""
        keep = np.ones(len(self), dtype=bool)
        shown = [column.values for column in self.columns if column.label]
        texts = [values for values in shown if isinstance(values, Text)]
        for needle in query.casefold().split():
            keep &= np.any([text.contains(needle) for text in texts], axis=0)
        return keep


def sorted_rows(column: Column, rows: Ints, descending: bool) -> Ints:
    """`rows` in the order of one column. Ties keep their order, and gaps come last."""
    values = column.values
    keys = (values.ranks() if isinstance(values, Text) else values.astype(float))[rows]
    return rows[np.argsort(-keys if descending else keys, kind="stable")]
