"""CLS files, which name the classes of a GCT file's samples."""

import re
from collections.abc import Sequence

from models.errors import InputError
from models.samples import Sheet

CLS = re.compile(r"\s*(\d{1,9})[ \t]+\d+[ \t]+1\s*\n#(.*)\n")


def parse_cls(text: str, samples: Sequence[str]) -> Sheet:
    """Labels are numbers that count the class names, or stand for them in order of appearance."""
    found = CLS.match(text)
    assert found
    names = found[2].split()
    labels = text[found.end() :].split()
    if not len(labels) == int(found[1]) == len(samples):
        raise InputError(f"it has {len(labels)} labels, but the data has {len(samples)} samples.")
    kinds = list(dict.fromkeys(labels))
    if set(kinds) <= set(names):
        meaning = {name: name for name in names}
    elif set(kinds) <= set(map(str, range(len(names)))):
        meaning = {str(i): name for i, name in enumerate(names)}
    elif len(kinds) == len(names):
        meaning = dict(zip(kinds, names, strict=True))
    else:
        raise InputError(f"line 2 names {len(names)} classes, but line 3 uses {len(kinds)}.")
    return Sheet.of((s, "class", meaning[label]) for s, label in zip(samples, labels, strict=True))
