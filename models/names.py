"""Names as people give them: repeated, or in another letter case."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from models.errors import InputError, name_list


def numbered(names: Sequence[str]) -> list[str]:
    """The names, with repeats told apart as “name (2)”."""
    taken = set(names)
    repeats = Counter[str]()
    result = []
    for name in names:
        unique = name
        repeats[name] += 1
        while repeats[name] > 1 and (unique := f"{name} ({repeats[name]})") in taken:
            repeats[name] += 1
        result.append(unique)
    return result


def ordinary(name: str) -> str:
    """With full-width letters and the like as ordinary ones, and without invisible characters."""
    if name.isascii():
        return name
    normal = unicodedata.normalize("NFKC", name)
    return "".join(c for c in normal if unicodedata.category(c) != "Cf")


def folded(name: str) -> str:
    """What stays the same however a name is typed."""
    return ordinary(name).strip().casefold()


def match_name(wanted: str, names: Sequence[str], what: str) -> str:
    """The one of `names` that the user means, whatever the letter case."""
    if wanted in names:
        return wanted
    alike = [name for name in names if folded(name) == folded(wanted)]
    if len(alike) == 1:
        return alike[0]
    offer = (
        f"The choices are: {name_list(names, 12)}." if names else "There is none to choose from."
    )
    raise InputError(f"There is no {what} “{wanted}”. {offer}")


def short(name: str, most: int = 22) -> str:
    """For a heading. Names that start alike often differ at their ends."""
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"


def file_stem(name: str) -> str:
    """A name that is safe as a file's on any system."""
    return "".join(c if c.isalnum() or c in " -_" else "-" for c in name[:60])
