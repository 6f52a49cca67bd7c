"""Names cut to fit, but never so far that two look alike."""

from collections.abc import Sequence

from models.names import short

HEADING = 22  # letters of a name above a column


def _shared_start(words: list[list[str]]) -> int:
    places = enumerate(zip(*words, strict=False))
    return next((i for i, place in places if len(set(place)) > 1), min(map(len, words)))


def short_names(names: Sequence[str], most: int) -> list[str]:
    """The words that all share go first. If the rest would look alike when cut, it stays whole."""
    if all(len(name) <= most for name in names):
        return list(names)
    words = [name.split() for name in names]
    spare = min(map(len, words)) - 1 if len(names) > 1 else 0
    start = min(_shared_start(words), spare)
    end = min(_shared_start([own[::-1] for own in words]), spare - start)
    telling = [" ".join(own[start : len(own) - end]) for own in words]
    cut = [short(name, max(most, 6)) for name in telling]
    return cut if len(set(cut)) == len(set(names)) else telling
