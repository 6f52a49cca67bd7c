"""The network, from format 1."""

from collections.abc import Callable

from models.formats.migration.keys import Json, without


def _edge_settings(old: Json) -> Json:
    return old | {
        "method": "forward" if old["method"] == "predictors" else old["method"],
        "failed_samples": "keep",
        "hidden_factors": "keep",
        "balance": "largest",
        "sources": "any",
    }


def work(old: Json) -> Json:
    """The keys of the project that change."""
    return {"edges": _edge_settings(old["edges"])}


def _edge_scores(old: Json) -> Json:
    return without(old, "false") | {
        "by_chance": old["false"],
        "settings": _edge_settings(old["settings"]),
        "damping": None,
    }


RESULTS: dict[str, Callable[[Json], Json]] = {"edge_scores": _edge_scores}
