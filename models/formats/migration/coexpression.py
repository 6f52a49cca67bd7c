"""Pairs, screens and scans, from format 1. Its rules of calling are still choices by their names."""

from collections.abc import Callable

from models.formats.migration.keys import Json, with_groups


def _curve(old: Json) -> Json:
    return old | {"tail": "shuffles"}


def work(old: Json) -> Json:
    """The keys of the project that change."""
    return {"curve": _curve(old["curve"]), "scan": old["scan"] | {"rule": "cod"}}


def _pair(old: Json) -> Json:
    return old | {"settings": _curve(old["settings"])}


def _screen(old: Json) -> Json:
    return with_groups(_pair(old)) | {"tests": None}


def _scan(old: Json) -> Json:
    return _screen(old) | {"samples": None}


RESULTS: dict[str, Callable[[Json], Json]] = {
    "pair": _pair,
    "screen": _screen,
    "gene_scan": _scan,
    "genome_scan": _scan,
}
