"""How work ends early without a fault of the program, and the wording that messages share."""

from collections.abc import Sequence

NO_MEMORY = "needs more memory than this computer has free. Close other programs, or use less data."


class InputError(Exception):
    """Something that the user can put right. The message names the cause in their words."""


class TooManyPushes(InputError):
    """Pushing fewer genes at once would put it right."""


class Stopped(InputError):
    """The user cancelled a step that would otherwise start again by itself."""


class Cancelled(Exception):
    """The result is no longer wanted."""


def name_list(names: Sequence[str], most: int = 6) -> str:
    """A list short enough for a message."""
    shown = ", ".join(name[:60] for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def sentences(*parts: str) -> str:
    """Those that are not empty, as one text."""
    return " ".join(part for part in parts if part)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
