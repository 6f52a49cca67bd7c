"""What is known of human genes: regulons, footprints, drugs. All name genes by official symbol."""

import gzip
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from resources import resource


def rows(name: str) -> list[list[str]]:
    text = gzip.decompress(resource(f"knowledge/{name}.tsv.gz").read_bytes()).decode()
    return [line.split("\t") for line in text.splitlines()[1:]]


@cache
def regulons() -> tuple[tuple[str, str, float], ...]:
    """CollecTRI: a transcription factor, its target, and the sign."""
    return tuple((source, target, float(sign)) for source, target, sign in rows("regulons"))


@cache
def transcription_factors() -> frozenset[str]:
    return frozenset(row[0] for row in rows("transcription_factors"))


class KnownLink(NamedTuple):
    sign: int
    origin: str  # such as CollecTRI


@cache
def known_links() -> Mapping[tuple[str, str], KnownLink]:
    """By source and target."""
    return {(a, b): KnownLink(int(sign), "CollecTRI") for a, b, sign in regulons()}
