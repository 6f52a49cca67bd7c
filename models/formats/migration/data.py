"""The data, its recipe and its results, from format 1."""

from typing import Any

Json = Any


def work(old: Json) -> Json:
    """The keys of the project that change."""
    return {}


def prepared(old: Json) -> Json:
    kept = {key: value for key, value in old.items() if key != "human"}
    return kept | {"species": "human" if old["human"] else "", "failed": []}


def overview(old: Json) -> Json:
    return old
