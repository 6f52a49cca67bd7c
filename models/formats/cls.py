"""CLS files, which name the classes of a GCT file's samples."""

import re
from collections.abc import Sequence
from dataclasses import replace

from models.errors import InputError
from models.samples import Sheet

CLS = re.compile(r"\s*(\d{1,9})[ \t]+(\d{1,9})[ \t]+1\s*\n#(.*)\n")
# The two columns of a file that tools read in two ways.
READINGS = ("class, by number", "class, as in GSEA")


def _fields(line: str, expected: int) -> list[str]:
    """Parted by tabs where that gives the expected number, so that a name may hold spaces."""
    tabbed = [cell.strip() for cell in line.split("\t") if cell.strip()]
    return tabbed if len(tabbed) == expected else line.split()


def _by_name(labels: list[str], names: list[str]) -> dict[str, str] | None:
    """For labels that are the classes' names, or the starts of them: T for tumor."""
    meaning = {}
    for label in labels:
        fitting = [name for name in names if name.casefold().startswith(label.casefold())]
        fitting = [name for name in fitting if name.casefold() == label.casefold()] or fitting
        if label in names:
            fitting = [label]
        elif len(fitting) != 1 or label.isdigit():
            return None
        meaning[label] = fitting[0]
    return meaning if len(set(meaning.values())) == len(labels) else None


def _by_number(labels: list[str], names: list[str]) -> dict[str, str] | None:
    for first in (0, 1):
        meaning = {str(number): name for number, name in enumerate(names, first)}
        if meaning.keys() >= set(labels):
            return meaning
    return None


def parse_cls(text: str, samples: Sequence[str]) -> Sheet:
    """GSEA gives the first label that occurs to the first class. Other tools count from 0."""
    found = CLS.match(text)
    assert found
    classes = int(found[2])
    names = _fields(found[3], classes)
    labels = _fields(text[found.end() :].strip(), len(samples))
    if not len(labels) == int(found[1]) == len(samples):
        raise InputError(f"it has {len(labels)} labels, but the data has {len(samples)} samples.")
    if len(names) > classes:
        raise InputError(
            f"line 1 promises {classes} classes, but line 2 has {len(names)} words. Part names "
            "that hold spaces by tabs."
        )
    kinds = list(dict.fromkeys(labels))
    in_order = dict(zip(kinds, names, strict=True)) if len(kinds) == len(names) else None
    named = _by_name(kinds, names)
    meaning = named or _by_number(kinds, names) or in_order
    if meaning is None:
        raise InputError(f"line 2 names {len(names)} classes, but line 3 uses {len(kinds)}.")
    pairs = list(zip(samples, labels, strict=True))
    if named or in_order in (None, meaning):
        return Sheet.of((sample, "class", meaning[label]) for sample, label in pairs)
    assert in_order
    sheet = Sheet.of(
        (sample, column, reading[label])
        for column, reading in zip(READINGS, (meaning, in_order), strict=True)
        for sample, label in pairs
    )
    note = (
        f"The CLS file can be read in two ways. Its first label, {kinds[0]}, is "
        f"{in_order[kinds[0]]} to GSEA, and {meaning[kinds[0]]} to tools that go by the number."
    )
    return replace(sheet, notes=(note,))
