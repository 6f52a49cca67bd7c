"""Remarks wait until a command has succeeded, so that a failure prints its one message alone."""

import sys
from contextlib import suppress

from models.errors import duration

WORTH_KNOWING = 5  # seconds

remarks: list[str] = []
say = remarks.append


def announce(work: str, seconds: float) -> None:
    """An estimate is of no use afterwards, so that of a long run comes at once."""
    text = f"{work}: about {duration(seconds)}."
    if seconds < WORTH_KNOWING:
        say(text)
    else:
        with suppress(OSError):
            print(text, file=sys.stderr, flush=True)
